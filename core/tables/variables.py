"""What is read from a file that names its columns apart from its records."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from . import limits
from .gather import ROWS_PER_BATCH
from .table import Column


@dataclass(frozen=True, eq=False)
class Variables:
    """Names may repeat. `encoding` is the one that was used, and `notes` follow the file's name."""

    columns: list[Column]
    encoding: str | None = None
    notes: tuple[str, ...] = ()

    def rows(self) -> Iterator[list[str]]:
        """The names, and then the records."""
        yield [column.name for column in self.columns]
        texts = [np.array(column.values.tolist(), object) for column in self.columns]
        for first in range(0, len(self.columns[0]) if self.columns else 0, ROWS_PER_BATCH):
            codes = (column.codes[first : first + ROWS_PER_BATCH] for column in self.columns)
            yield from np.column_stack([own[at] for own, at in zip(texts, codes, strict=True)]).tolist()

    def check_cells(self, name: str) -> None:
        for column in self.columns:
            # Characters are no more than bytes, so few cells have to be decoded.
            for code in np.flatnonzero(np.diff(column.values.offsets) > limits.MAX_CELL_CHARACTERS):
                if len(column.values[int(code)]) > limits.MAX_CELL_CHARACTERS:
                    raise limits.cell_too_long(name, int(np.argmax(column.codes == code)) + 1)
