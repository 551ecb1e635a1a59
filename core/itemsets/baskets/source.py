"""How a basket file is to be read, and what reading it gives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Rows
from ...errors import VeilmatchError
from ...tables import ReadOptions, Texts
from .itemsets import Baskets, Itemset

NO_COLUMN = ""


class Shape(StrEnum):
    ROWS = "rows"
    FIMI = "fimi"
    ORDERS = "orders"
    ONE_HOT = "one-hot"
    ATTRIBUTES = "attributes"

    @property
    def is_table(self) -> bool:
        """Whether it is read by its columns, as other input files are."""
        return self in (Shape.ORDERS, Shape.ATTRIBUTES)

    @property
    def label(self) -> str:
        return {
            Shape.ROWS: "One basket a row",
            Shape.FIMI: "FIMI: spaces between items",
            Shape.ORDERS: "Order table: one item a row",
            Shape.ONE_HOT: "One-hot: one column for each item",
            Shape.ATTRIBUTES: "Attributes: items such as loan=yes",
        }[self]


@dataclass(frozen=True)
class BasketOptions:
    """None asks for a guess, and NO_COLUMN says that there is no such column.

    `id_column` names baskets, in an order table perhaps together with `second_id_column` and even
    `further_id_columns`. If `item_column` holds codes, `name_column` has their names. An ID or item column
    that is given stands alone, unless its partner is given too. `suspects_returns` also leaves out the lines
    that only look like returns. The codes that bear one of `merged_names` are one item.
    """

    shape: Shape | None = None
    read: ReadOptions = ReadOptions()  # noqa: RUF009
    id_column: str | None = None
    item_column: str | None = None
    second_id_column: str | None = None
    name_column: str | None = None
    quantity_column: str | None = None
    keeps_returns: bool = False
    merges_spellings: bool = False
    merged_names: tuple[str, ...] = ()
    further_id_columns: tuple[str, ...] = ()
    suspects_returns: bool = False

    @property
    def id_columns(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.id_column, self.second_id_column, *self.further_id_columns)))


def named_by(columns: Sequence[str]) -> dict[str, Any]:
    """The options by which exactly these columns name a basket."""
    first, second, *_ = *columns, NO_COLUMN, NO_COLUMN
    return {"id_column": first, "second_id_column": second, "further_id_columns": tuple(columns[2:])}


@dataclass(frozen=True)
class Offer:
    """A note on the reading, with an `action` that reads the file again with `changes` to the options."""

    note: str
    action: str
    changes: Mapping[str, Any]
    is_doubt: bool = False


@dataclass(frozen=True)
class Layout:
    """What it takes to write baskets as the file had them.

    `header` names the columns that are written, of which `id_place` holds the IDs. Rows are filled to
    `width` cells with `blank`. Items that share a cell or line have `between` between them, `start` before
    and `end` after. `products` has the name and the code of each item that has both columns. `renumbered`
    are columns that name a basket together, in whose place the baskets are numbered.
    """

    shape: Shape
    delimiter: str = ","
    encoding: str = "utf-8"
    header: tuple[str, ...] = ()
    has_header: bool = False
    id_place: int | None = None
    width: int = 0
    blank: str = ""
    tick: str = "1"
    start: str = ""
    between: str = ""
    end: str = ""
    dropped: tuple[str, ...] = ()
    products: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    renumbered: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class BasketFile:
    """`ids` has one entry for each basket, if the file names them. `notes` say what was left out.

    `options` read it in the same way again. `groups` has the items under each value of a column that
    describes them, such as a supplier. `returns` are the rows left out as returns, as a spreadsheet
    numbers them, and `return_ids` the orders that have no other rows. `offers` go with some of the notes.
    `doubts` are reasons to believe that the file was misread, each a short sentence that starts a note.
    `return_marks` pairs each column that marks returns ("" for a quantity or an ID) with those rows.
    """

    path: Path
    sha256: str
    baskets: Baskets
    ids: Texts | None
    layout: Layout
    options: BasketOptions
    notes: tuple[str, ...] = ()
    groups: Mapping[str, Mapping[str, Itemset]] = field(default_factory=dict)
    returns: Rows = field(default_factory=lambda: np.zeros(0, np.int32))
    return_ids: tuple[str, ...] = ()
    offers: tuple[Offer, ...] = ()
    doubts: tuple[str, ...] = ()
    return_marks: tuple[tuple[str, Rows], ...] = ()

    def check_unchanged(self, sha256_now: str) -> None:
        if sha256_now != self.sha256:
            raise VeilmatchError(
                f"{self.path.name} has changed since it was read. Read it again, and hide again."
            )


@dataclass(frozen=True, eq=False)
class Mentions:
    """Where a file names its items.

    Row `rows[i]`, as a spreadsheet numbers it, puts item `items[i]` in basket `baskets[i]`, and spells it
    `spellings[codes[i]]`.
    """

    baskets: Rows
    items: Rows
    rows: Rows
    codes: Rows
    spellings: Sequence[str]


@dataclass(frozen=True, eq=False)
class Inspection:
    """An attempt to read a file, with enough to correct it: either `file` or `problem` is set.

    `options` holds what was guessed as well as what was asked for, and `head` the first rows as they stand.
    """

    options: BasketOptions
    sheets: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    head: tuple[tuple[str, ...], ...] = ()
    file: BasketFile | None = None
    problem: str = ""
