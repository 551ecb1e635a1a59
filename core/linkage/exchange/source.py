"""One of the files of a linkage, as exports and reports need to know it."""

from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase

import numpy as np

from ...arrays import Words
from ...tables.table import Column, Table
from ..grouping.ids import row_keys

LETTERS = ascii_uppercase  # What the sources are called, in order.


@dataclass(frozen=True, eq=False)
class Source:
    """`ids` names each record: by real ID or row number in a table, by token in an encoded file.

    Only a table has `table`, and only an encoded file has `encoding_id`. Of those, a clkhash file
    has row numbers for tokens, and no `fingerprint` of its secret.
    """

    path: Path
    sha256: str
    ids: Column
    table: Table | None = None
    encoding_id: str | None = None
    fingerprint: str | None = None
    tokens: Words | None = None
    sheet: str | None = None
    id_column: str = ""  # Empty if the IDs are row numbers or tokens.

    def row_keys(self, place: int) -> Words:
        """What the IDs are made from. `place` tells apart one file that is given twice."""
        if self.encoding_id and self.tokens is not None:
            return row_keys(self.encoding_id, self.tokens)
        rows = len(self.ids)
        return row_keys(f"{place} {self.sha256} {self.sheet} {rows}", np.arange(rows, dtype=np.uint64))
