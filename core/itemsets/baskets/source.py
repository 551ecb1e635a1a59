"""How a basket file is to be read, and what reading it gives."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from ...tables import ReadOptions, Texts
from .itemsets import Baskets

NO_COLUMN = ""


class Shape(StrEnum):
    ROWS = "rows"
    FIMI = "fimi"
    ORDERS = "orders"
    ONE_HOT = "one-hot"

    @property
    def label(self) -> str:
        return {
            Shape.ROWS: "One basket a row",
            Shape.FIMI: "FIMI: spaces between items",
            Shape.ORDERS: "Order table: one item a row",
            Shape.ONE_HOT: "One-hot: one column for each item",
        }[self]


@dataclass(frozen=True)
class BasketOptions:
    """None asks for a guess. `id_column` names baskets or orders, and may be NO_COLUMN."""

    shape: Shape | None = None
    read: ReadOptions = ReadOptions()  # noqa: RUF009
    id_column: str | None = None
    item_column: str | None = None


@dataclass(frozen=True)
class Layout:
    """What it takes to write baskets as the file had them.

    `header` names the columns that are written, of which `id_place` holds the IDs. Rows are filled to
    `width` cells with `blank`. Items that share a cell or line have `between` between them, `start` before
    and `end` after.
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


@dataclass(frozen=True, eq=False)
class BasketFile:
    """`ids` has one entry for each basket, if the file names them. `notes` say what was left out."""

    path: Path
    sha256: str
    baskets: Baskets
    ids: Texts | None
    layout: Layout
    notes: tuple[str, ...] = ()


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
