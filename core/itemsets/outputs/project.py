"""The hiding project: settings and answers, with a pointer to the baskets (see docs/basket-files.md)."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Integers
from ...stored import Format, read_stored, write_stored
from ..baskets.itemsets import Baskets, Itemsets
from ..baskets.source import BasketOptions
from ..hiding.interface import DEFAULT_TIME_LIMIT, Answer, Goal, HideRequest, HideResult
from ..hiding.progress import Part
from ..mining.mined import Kind
from ..mining.thresholds import parse_margin, parse_support
from .summary import PRIVATE

PROJECT = Format("hide-project", 1, "Open a copy of it, or start again from the basket file.")
SUFFIX = ".vmhide"

Named = tuple[str, ...]


@dataclass(frozen=True)
class HideSettings:
    """The steward's choices. Thresholds stay as typed, and itemsets are named, so both outlive a reading."""

    support: str = ""
    kind: Kind = Kind.ALL
    sensitive: tuple[Named, ...] = ()
    margin: str = "10%"
    method: str = HideRequest.method
    partitions: int = 4
    time_limit: float | None = DEFAULT_TIME_LIMIT
    goal: Goal = Goal.CLEAN
    renumber: bool = False

    def __post_init__(self) -> None:
        parse_margin(self.margin)
        if self.support:
            parse_support(self.support)


@dataclass(frozen=True, eq=False)
class SavedAnswer:
    """An extension without its verification, which is done again on opening."""

    added: Itemsets
    order: Integers
    margin: tuple[int, int]
    clues: tuple[tuple[str, float], ...]

    @classmethod
    def of(cls, answer: Answer | None) -> "SavedAnswer | None":
        if answer is None:
            return None
        change = answer.change
        return cls(change.added, change.order, change.margin.as_integer_ratio(), change.detectability.clues)

    def fits(self, baskets: Baskets) -> bool:
        """Whether this can extend `baskets`. The kernels that verify it check no bounds."""
        items, offsets = self.added.items, self.added.offsets
        return (
            items.ndim == offsets.ndim == 1
            and [*offsets[:1], *offsets[-1:]] == [0, len(items)]
            and bool((self.added.lengths > 0).all() and ((items >= 0) & (items < len(baskets.names))).all())
            and np.array_equal(Itemsets.from_pairs(self.added.owners, items, len(self.added)).items, items)
            and np.array_equal(np.sort(self.order, None), np.arange(len(baskets) + len(self.added)))
            and 0 <= self.margin[0] < self.margin[1]
        )


@dataclass(frozen=True, eq=False)
class SavedResult:
    """`names` gives the meaning of the item numbers in the answers."""

    names: Named
    clean: SavedAnswer | None
    fewest: SavedAnswer | None
    minimum_rows: int
    lower_bound: int
    method: str
    parts: tuple[Part, ...]
    seconds: float
    timed_out: bool
    notes: tuple[str, ...]

    @classmethod
    def of(cls, result: HideResult, names: Named) -> "SavedResult":
        answers = SavedAnswer.of(result.clean), SavedAnswer.of(result.fewest)
        bounds = result.minimum_rows, result.lower_bound
        return cls(
            names,
            *answers,
            *bounds,
            result.method,
            result.parts,
            result.seconds,
            result.timed_out,
            result.notes,
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class HideProject:
    """`folder` is where it was saved, so that baskets which move with it can be found."""

    notice: str = PRIVATE
    folder: Path = Path()
    source: Path
    sha256: str
    options: BasketOptions
    settings: HideSettings
    result: SavedResult | None = None


def write_project(path: Path, project: HideProject) -> None:
    write_stored(path, PROJECT, project)


def read_project(path: Path) -> HideProject:
    return read_stored(path, PROJECT, HideProject)
