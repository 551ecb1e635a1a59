"""Numbers, dates and other typed values as the text that a table holds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime, time
from itertools import count
from typing import Any

import numpy as np

from ..arrays import Rows
from .gather import SPACES
from .table import Column, Texts

LARGEST_WHOLE = 1e20  # Longer numbers are measurements, and no IDs.

Show = Callable[[object], str]


def as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < LARGEST_WHOLE else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)


class Typed(str):
    """The text of a number, date or truth value, which a workbook can hold as that `value` again."""

    value: Any

    @classmethod
    def of(cls, cell: object) -> str:
        if isinstance(cell, str):
            return cell
        text = cls(as_text(cell))
        text.value = cell
        return text


def single_as_text(number: float) -> str:
    """For a number stored in four bytes: 1.1, and not 1.10000002384186."""
    return as_text(number if number.is_integer() else float(str(np.float32(number))))


class Distinct:
    """Numbers a column's values in the order met, so that each is made into text only once."""

    def __init__(self, cells: Iterable[Hashable] = ()) -> None:
        self._numbers: dict[Hashable, int] = defaultdict(count(1).__next__, {None: 0})
        self._codes: list[Rows] = []
        self.add(cells)

    def add(self, cells: Iterable[Hashable]) -> None:
        self._codes.append(np.fromiter(map(self._numbers.__getitem__, cells), np.int32))

    @property
    def values(self) -> list[Any]:
        """Those that are not missing."""
        return list(self._numbers)[1:]

    @property
    def filled(self) -> int:
        return sum(int(np.count_nonzero(codes)) for codes in self._codes)

    def column(self, name: str, show: Callable[[Any], str]) -> Column:
        """Trimmed, and with the blank as value 0, like a column of a text file."""
        numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        merged = np.array([0, *(numbers[show(value).strip(SPACES)] for value in self.values)], np.int32)
        return Column(name, merged[np.concatenate(self._codes)], Texts.of(numbers))
