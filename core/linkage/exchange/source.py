"""One side of a linkage, as exports and reports need to know it."""

from dataclasses import dataclass
from pathlib import Path

from ...tables.table import Column, Table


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
