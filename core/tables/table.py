"""Tables of text held in a few flat arrays, so that millions of rows move between processes at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Bools, Bytes, Integers, Rows


@dataclass(frozen=True, eq=False)
class Texts:
    """Strings packed end to end as UTF-8: string i is `data[offsets[i]:offsets[i + 1]]`."""

    data: Bytes
    offsets: Integers

    @classmethod
    def of(cls, values: Iterable[str]) -> "Texts":
        strings = list(values)
        joined = "".join(strings)
        sizes = map(len, strings if joined.isascii() else map(str.encode, strings))
        offsets = np.zeros(len(strings) + 1, np.int64)
        np.cumsum(np.fromiter(sizes, np.int64, len(strings)), out=offsets[1:])
        return cls(np.frombuffer(joined.encode(), np.uint8), offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def then(self, other: "Texts") -> "Texts":
        """These strings, followed by the other's."""
        offsets = np.concatenate([self.offsets, other.offsets[1:] + self.offsets[-1]])
        return Texts(np.concatenate([self.data, other.data]), offsets)

    def find(self, text: str) -> int:
        """The index of `text`, or -1."""
        wanted = text.encode()
        found = np.flatnonzero(np.diff(self.offsets) == len(wanted))
        for place, byte in enumerate(wanted):
            found = found[self.data[self.offsets[found] + place] == byte]
        return int(found[0]) if len(found) else -1

    def tolist(self) -> list[str]:
        data = self.data.tobytes()
        return [data[start:stop].decode() for start, stop in pairwise(self.offsets.tolist())]


@dataclass(frozen=True, eq=False)
class Column:
    """Row i holds `values[codes[i]]`. A blank cell is the empty string."""

    name: str
    codes: Rows
    values: Texts

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> "Column":
        distinct: dict[str, int] = {}
        codes = np.fromiter((distinct.setdefault(cell, len(distinct)) for cell in cells), np.int32)
        return cls(name, codes, Texts.of(distinct))

    @classmethod
    def counting(cls, name: str, count: int) -> "Column":
        """1, 2, 3 and so on."""
        rows = np.arange(count, dtype=np.int32)
        digits = (rows[:, None] + 1) // 10 ** np.arange(len(str(count)), dtype=np.int32)[::-1]
        offsets = np.concatenate([[0], np.count_nonzero(digits, axis=1).cumsum()])
        data = (digits[digits > 0] % 10 + ord("0")).astype(np.uint8)
        return cls(name, rows, Texts(data, offsets))

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, row: int) -> str:
        return self.values[self.codes[row]]

    def tolist(self) -> list[str]:
        values = self.values.tolist()
        return [values[code] for code in self.codes.tolist()]

    def take(self, rows: Bools | Rows | Integers) -> "Column":
        """These rows, by mask or by number."""
        return Column(self.name, self.codes[rows], self.values)

    def is_filled(self) -> Bools:
        is_filled: Bools = np.diff(self.values.offsets) > 0
        return is_filled[self.codes]


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length, with distinct names."""

    columns: tuple[Column, ...]

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.names.index(name)]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)
