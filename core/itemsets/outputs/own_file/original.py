"""The steward's file, opened again, with the places that a removal concerns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np

from ....arrays import Bools, Rows
from ....errors import VeilmatchError
from ....tables import open_rows
from ....tables.layout import column_names
from ....tables.problems import name_columns
from ....tables.rows import RawRows, read_bytes
from ....tables.sheets import hidden_columns
from ...baskets.headings import is_heading
from ...baskets.read import read_mentions
from ...baskets.source import BasketFile, Mentions, Shape
from ...hiding.interface import Sanitisation

SAMPLE_ROWS = 2000

Cells = list[str]
Edits = dict[int, Cells | None]  # By row: its cells as they are sent, or None if it goes.


@dataclass(frozen=True, eq=False)
class Original:
    """Rows count from 0 here, and include titles and the header. Mention i stands in row `rows[i]`.

    `goes` marks the mentions that are removed. `head` has the first rows, from which habits are learnt.
    `dropped` names the columns that the steward leaves out.
    """

    file: BasketFile
    mentions: Mentions
    rows: Rows
    goes: Bools
    returns: Rows
    head: list[Cells]
    sheets: tuple[str, ...]
    dropped: Sequence[str]

    @classmethod
    def of(cls, file: BasketFile, change: Sanitisation, dropped: Sequence[str] = ()) -> "Original":
        check_spare(file, dropped)
        mentions, raw = read_mentions(file), _open(file)
        baskets, items = change.removals(file.baskets)
        count = len(file.baskets.names)
        goes = np.isin(mentions.baskets.astype(np.int64) * count + mentions.items, baskets * count + items)
        # A table of variables numbers its records from 1, as its own program does, and not its names.
        first = 0 if raw.variables and file.layout.shape.is_table else 1
        head = list(islice(raw.rows, (file.options.read.skip_rows or 0) + SAMPLE_ROWS))
        return cls(
            file, mentions, mentions.rows - first, goes, file.returns - first, head, raw.sheets, dropped
        )

    def open(self) -> RawRows:
        return _open(self.file)

    def all_rows(self) -> Iterator[Cells]:
        return self.open().rows

    @property
    def shape(self) -> Shape:
        return self.file.layout.shape

    @property
    def start(self) -> int:
        """The first row below any title."""
        return self.file.options.read.skip_rows or 0

    @property
    def first_record(self) -> int:
        return self.start + bool(self.file.options.read.header)

    @cached_property
    def sample(self) -> list[Cells]:
        """Those of the first rows that name an item."""
        return [self.head[row] for row in np.unique(self.rows[self.rows < len(self.head)]).tolist()]

    @cached_property
    def names(self) -> list[str]:
        header = self.head[self.start] if self.file.options.read.header else []
        return column_names(header, max(map(len, self.head[self.start :])))

    def places(self, *names: str | None) -> list[int]:
        """Of those among `names` that are columns."""
        wanted = (" ".join(name.split()) for name in names if name)
        return [self.names.index(name) for name in wanted if name in self.names]

    @cached_property
    def id_places(self) -> list[int]:
        return self.places(*self.file.options.id_columns)

    @cached_property
    def other_places(self) -> list[int]:
        """The columns that were not read as baskets or items."""
        return self.places(*self.file.layout.dropped)

    @cached_property
    def hidden(self) -> set[int]:
        """The columns that a workbook hides, unless the baskets are read from them."""
        options = self.file.options
        spare = set(self.places(*spare_columns(self.file)))
        if not (spare and options.read.sheet and options.read.header):
            return set()
        return spare & hidden_columns(self.data(), options.read.sheet)

    @cached_property
    def left_out(self) -> set[int]:
        return self.hidden.union(self.places(*self.dropped))

    @cached_property
    def unmarks_returns(self) -> bool:
        """Whether some returns would pass for purchases, without the columns that are left out."""
        marks = self.file.return_marks
        shown = [rows for name, rows in marks if self.left_out.isdisjoint(self.places(name))]
        return not np.isin(self.file.returns, np.concatenate([self.file.returns[:0], *shown])).all()

    def data(self) -> bytes:
        data, sha256 = read_bytes(self.file.path)
        self.file.check_unchanged(sha256)
        return data


def spare_columns(file: BasketFile) -> list[str]:
    """Those that an export can do without."""
    names = (" ".join(name.split()) for name in file.layout.dropped)
    return [name for name in names if name != file.options.quantity_column]


def check_spare(file: BasketFile, names: Sequence[str]) -> None:
    spare = spare_columns(file)
    if wrong := [name for name in names if " ".join(name.split()) not in spare]:
        raise VeilmatchError(
            f"{name_columns(wrong)} cannot be left out: there is no such column, or the baskets are read "
            f"from it. {f'Choose from {name_columns(spare)}.' if spare else 'This file has none to spare.'}"
        )


def _open(file: BasketFile) -> RawRows:
    read, shape = file.options.read, file.layout.shape
    read = replace(read, delimiter="\t") if shape is Shape.FIMI else read
    raw = open_rows(file.path, read, is_heading, keeps_ticks=not shape.is_table)
    file.check_unchanged(raw.sha256)
    return raw
