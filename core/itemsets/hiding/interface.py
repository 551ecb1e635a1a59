"""What a way of hiding is: what it is asked for, and what it returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

import numpy as np

from ...arrays import Integers, Rows
from ...tables.problems import counted
from ..baskets.itemsets import Baskets, Itemset, Itemsets, Sensitive, items_of
from ..checking.findings import Detectability, Verification
from ..mining.thresholds import DEFAULT_MARGIN, percent
from .progress import Part, Plan, Workers

DEFAULT_TIME_LIMIT = 120.0
USUAL_PARTITIONS = 4
LARGE_SHARE = Fraction(1, 4)


class Goal(StrEnum):
    """What gives way when the minimum Q cannot be free of side effects."""

    CLEAN = "clean"
    FEWEST = "fewest"


@dataclass(frozen=True)
class HideRequest:
    """`time_limit` bounds the search, in seconds. Without `disguise`, rows are not filled to real lengths.

    Without a `confidence`, rules are hidden by their support. Without `partitions`, the method chooses.
    """

    baskets: Baskets
    support: Fraction
    sensitive: tuple[Sensitive, ...]
    margin: Fraction = DEFAULT_MARGIN
    method: str = "auto"
    partitions: int | None = None
    goal: Goal = Goal.CLEAN
    time_limit: float | None = DEFAULT_TIME_LIMIT
    disguise: bool = True
    seed: int | None = None
    confidence: Fraction | None = None

    @property
    def itemsets(self) -> tuple[Itemset, ...]:
        """What must be infrequent, if every rule is hidden by its support."""
        return tuple(dict.fromkeys(map(items_of, self.sensitive)))


def is_large(added: int, rows: int) -> bool:
    """Whether the user should be asked before so many rows are added."""
    return added > LARGE_SHARE * rows


def added_share(added: int, rows: int) -> str:
    return f"{counted(added, 'basket')} ({percent(Fraction(added, rows), 3)} of the original)"


@dataclass(frozen=True, eq=False)
class Sanitisation:
    """A change to the baskets, which claims to keep `margin`.

    Row i of the release is row `order[i]` of `rows`. Originals keep their order.
    `removed` has ascending places in the `items` of the real rows.
    """

    added: Itemsets
    order: Integers
    margin: Fraction
    detectability: Detectability
    removed: Integers = field(default_factory=lambda: np.zeros(0, np.int64))

    def rows(self, baskets: Baskets) -> Itemsets:
        """What is verified and exported: the real rows less what is removed, and then the added ones."""
        real = baskets.rows
        if len(self.removed):
            stays = np.ones(len(real.items), np.bool_)
            stays[self.removed] = False
            real = real.keeping(stays)
        return Itemsets.joined(real, self.added)

    def removals(self, baskets: Baskets) -> tuple[Integers, Rows]:
        """The basket and the item of each removal."""
        rows = baskets.rows
        return np.searchsorted(rows.offsets, self.removed, "right") - 1, rows.items[self.removed]

    def baskets_touched(self, baskets: Baskets) -> int:
        return len(np.unique(self.removals(baskets)[0]))


def removed_share(change: Sanitisation, baskets: Baskets) -> str:
    items, touched = len(change.removed), change.baskets_touched(baskets)
    shares = percent(items / len(baskets.rows.items), 2), percent(touched / len(baskets), 2)
    return f"{counted(items, 'item')} ({shares[0]} of all) from {counted(touched, 'basket')} ({shares[1]})"


@dataclass(frozen=True, eq=False)
class Answer:
    change: Sanitisation
    verification: Verification
    asked_margin: Fraction = Fraction(0)


@dataclass(frozen=True, eq=False)
class HideResult:
    """At least one of `clean` and `fewest` is set. `fewest` exists only where it loses itemsets.

    No answer adds or removes fewer than `minimum`, and no clean one fewer than `lower_bound`.
    `notes` are sentences for the user.
    """

    clean: Answer | None
    fewest: Answer | None
    minimum: int
    lower_bound: int
    method: str
    parts: tuple[Part, ...]
    seconds: float
    timed_out: bool
    notes: tuple[str, ...]

    def choose(self, goal: Goal = Goal.CLEAN) -> Answer:
        """The answer for `goal`, or the only one."""
        chosen = (self.clean or self.fewest) if goal is Goal.CLEAN else (self.fewest or self.clean)
        assert chosen is not None
        return chosen


class Method(ABC):
    """A way of hiding, and one run of it. The window imports it, so only its steps may import kernels."""

    title: ClassVar[str]
    about: ClassVar[str]
    verb: ClassVar[str] = "add"
    unit: ClassVar[str] = "basket"
    keeps_file: ClassVar[bool] = False  # Whether the export is the user's own file, less what is removed.
    lowers_confidence: ClassVar[bool] = False  # Whether it can hide a rule that stays frequent.
    has_parts: ClassVar[bool] = False  # Whether it heeds the request's `partitions`.
    plan: ClassVar[Callable[[HideRequest], Plan] | None] = None  # A step, if it can be too large to finish.

    def __init__(self, request: HideRequest, workers: Workers) -> None:
        self.request, self.workers = request, workers

    @classmethod
    def parts_for(cls, partitions: int | None) -> int:
        return (USUAL_PARTITIONS if partitions is None else partitions) if cls.has_parts else 1

    @classmethod
    def describe(cls, largest: Part) -> str:
        size = f"{largest.variables:,} variables and {largest.constraints:,} constraints"
        return f"{'The largest part' if cls.has_parts else 'The model'} has {size}. {largest.outlook}"

    @staticmethod
    @abstractmethod
    def least_change(request: HideRequest, count: int, given: int | None = None) -> int:
        """The fewest `unit`s that hide what is in `count` rows. A rule's first side is in `given` rows."""

    @staticmethod
    def least_for_all(needs: Sequence[tuple[Itemset, int]]) -> int:
        """A lower bound for several itemsets, from the `least_change` of each."""
        return max((need for _, need in needs), default=0)

    @abstractmethod
    def search(self) -> dict[Goal, Sanitisation]:
        """A change for one goal or both. The job verifies each."""

    @abstractmethod
    def result(self, answers: dict[Goal, Answer]) -> HideResult:
        """The verified changes, with the search's figures and notes."""

    @staticmethod
    @abstractmethod
    def facts(baskets: Baskets, result: HideResult, answer: Answer) -> list[tuple[str, str]]:
        """What was done to the baskets, for the summary and the report."""
