"""What the readers of all shapes share."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice
from pathlib import Path

import numpy as np

from ...arrays import Rows
from ...errors import VeilmatchError
from ...tables.problems import name_columns
from .names import loose_key
from .source import NO_COLUMN, BasketOptions, Layout


@dataclass(frozen=True, eq=False)
class Found:
    """Basket `owners[i]`, of `count`, holds the item spelt `spellings[codes[i]]`."""

    owners: Rows
    codes: Rows
    spellings: Sequence[str]
    count: int
    ids: Sequence[str] | None
    layout: Layout

    @classmethod
    def of(cls, baskets: Iterable[Sequence[str]], ids: Sequence[str] | None, layout: Layout) -> "Found":
        numbers: dict[str, int] = defaultdict(count().__next__)
        codes, lengths = array("i"), array("i")
        for basket in baskets:
            codes.extend(map(numbers.__getitem__, basket))
            lengths.append(len(basket))
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        return cls(owners, np.array(codes, np.int32), list(numbers), len(lengths), ids, layout)


@dataclass
class Reader:
    """A file being read. Guesses go into `options` as they are made, so that a failure can show them."""

    path: Path
    options: BasketOptions
    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    head: list[list[str]] = field(default_factory=list)
    rows: Iterator[list[str]] = field(default_factory=lambda: iter(()))
    notes: list[str] = field(default_factory=list)

    def settle_start(self, start: int, has_header: bool) -> None:
        read = replace(self.options.read, skip_rows=start, header=has_header)
        self.options = replace(self.options, read=read)
        if any(map(any, self.head[:start])):
            self.notes.append(f"Skipped the title above row {start + 1}.")

    def first_filled(self, start: int) -> int:
        """The first row to read: the user's choice, or else `start`, and never a blank one."""
        asked = self.options.read.skip_rows
        places = range(start if asked is None else asked, len(self.head))
        return next(place for place in places if any(self.head[place]))

    def settle_ids(self, guess: Callable[[], int | None]) -> int | None:
        """The place of the column of IDs, if there is one: the user's choice, or else a guess."""
        asked = self.options.id_column
        place = guess() if asked is None else None if asked == NO_COLUMN else self.place_of(asked)
        self.options = replace(self.options, id_column=NO_COLUMN if place is None else self.columns[place])
        return place

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """The rows that are not blank, a code fence or the header, each with its number in a spreadsheet."""
        start, has_header = self.options.read.skip_rows or 0, self.options.read.header
        header = self.head[start] if has_header else None
        for number, row in enumerate(islice(self.rows, start, None), start + 1):
            if row != header and any(map(str.strip, row)) and row[0] != "```":
                yield number, row

    def place_of(self, column: str) -> int:
        if column in self.columns:
            return self.columns.index(column)
        for place, name in enumerate(self.columns):
            if loose_key(name) == loose_key(column):
                return place
        raise VeilmatchError(
            f"{self.path.name} has no column named “{column}”. It has {name_columns(self.columns)}."
        )
