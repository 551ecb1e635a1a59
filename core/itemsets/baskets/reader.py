"""What the readers of all shapes share."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from pathlib import Path

import numpy as np

from ...arrays import Rows
from ...errors import VeilmatchError
from ...tables import load_table
from ...tables.problems import name_columns, refuse
from ...tables.read import LoadedTable
from .headings import is_heading
from .names import loose_key
from .source import NO_COLUMN, BasketOptions, Layout, Offer

NumberedRow = tuple[int, list[str]]


@dataclass(frozen=True, eq=False)
class Found:
    """Basket `owners[i]`, of `count`, holds the item spelt `spellings[codes[i]]` in row `rows[i]`.

    `aliases` and `groups` list spellings by their codes. The rest is as in `BasketFile`.
    """

    owners: Rows
    codes: Rows
    rows: Rows
    spellings: Sequence[str]
    count: int
    ids: Sequence[str] | None
    layout: Layout
    aliases: Mapping[str, Sequence[int]] = field(default_factory=dict)
    groups: Mapping[str, Mapping[str, Sequence[int]]] = field(default_factory=dict)
    returns: Rows = field(default_factory=lambda: np.zeros(0, np.int32))
    return_ids: tuple[str, ...] = ()
    return_marks: tuple[tuple[str, Rows], ...] = ()

    @classmethod
    def of(cls, baskets: Iterable[NumberedRow], ids: Sequence[str] | None, layout: Layout) -> "Found":
        numbers: dict[str, int] = defaultdict(count().__next__)
        codes, lengths, rows = array("i"), array("i"), array("i")
        for row, basket in baskets:
            rows.append(row)
            codes.extend(map(numbers.__getitem__, basket))
            lengths.append(len(basket))
        owners = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        places = np.array(codes, np.int32), np.array(rows, np.int32)[owners]
        return cls(owners, *places, list(numbers), len(lengths), ids, layout)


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
    offers: list[Offer] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def offer(self, *offers: Offer) -> None:
        self.offers += offers
        self.notes += (offer.note for offer in offers)

    @cached_property
    def loaded(self) -> LoadedTable:
        return load_table(self.path, self.options.read, is_heading)

    def load(self) -> LoadedTable:
        """Read the file again as a table, which brings its own notes."""
        self.rows, self.notes = iter(()), []
        loaded = self.loaded
        self.columns, self.options = loaded.table.names, replace(self.options, read=loaded.options)
        refuse(loaded.problems)
        self.notes += loaded.notes
        return loaded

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

    def records(self) -> Iterator[NumberedRow]:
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
