"""What a way of hiding is: what it is asked for, and what it returns."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import ClassVar

from ...arrays import Integers
from ...tables.problems import counted
from ..baskets.itemsets import Baskets, Itemset, Itemsets
from ..checking.findings import Detectability, Verification
from ..mining.thresholds import DEFAULT_MARGIN, percent
from .progress import Part, Plan, Workers

DEFAULT_TIME_LIMIT = 120.0
LARGE_SHARE = Fraction(1, 4)


class Goal(StrEnum):
    """What gives way when the minimum Q cannot be free of side effects."""

    CLEAN = "clean"
    FEWEST = "fewest"


@dataclass(frozen=True)
class HideRequest:
    """`time_limit` bounds the search, in seconds. Without `disguise`, rows are not filled to real lengths."""

    baskets: Baskets
    support: Fraction
    sensitive: tuple[Itemset, ...]
    margin: Fraction = DEFAULT_MARGIN
    method: str = "auto"
    partitions: int = 4
    goal: Goal = Goal.CLEAN
    time_limit: float | None = DEFAULT_TIME_LIMIT
    disguise: bool = True
    seed: int | None = None


def is_large(added: int, rows: int) -> bool:
    """Whether the user should be asked before so many rows are added."""
    return added > LARGE_SHARE * rows


def added_share(added: int, rows: int) -> str:
    return f"{counted(added, 'basket')} ({percent(Fraction(added, rows), 3)} of the original)"


@dataclass(frozen=True, eq=False)
class Sanitisation:
    """A change to the baskets, which claims to keep `margin`.

    Row i of the release is row `order[i]` of `rows`. Originals keep their order.
    """

    added: Itemsets
    order: Integers
    margin: Fraction
    detectability: Detectability

    def rows(self, baskets: Baskets) -> Itemsets:
        """What is verified and exported: the real rows, followed by the added ones."""
        return Itemsets.joined(baskets.rows, self.added)


@dataclass(frozen=True, eq=False)
class Answer:
    change: Sanitisation
    verification: Verification


@dataclass(frozen=True, eq=False)
class HideResult:
    """At least one of `clean` and `fewest` is set. `fewest` exists only where the minimum Q loses itemsets.

    No clean answer has fewer rows than `lower_bound`. `notes` are sentences for the user.
    """

    clean: Answer | None
    fewest: Answer | None
    minimum_rows: int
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
    has_parts: ClassVar[bool] = False  # Whether it heeds the request's `partitions`.
    plan: ClassVar[Callable[[HideRequest], Plan] | None] = None  # A step, if it can be too large to finish.

    def __init__(self, request: HideRequest, workers: Workers) -> None:
        self.request, self.workers = request, workers

    @classmethod
    def parts_for(cls, partitions: int) -> int:
        return partitions if cls.has_parts else 1

    @classmethod
    def describe(cls, largest: Part) -> str:
        size = f"{largest.variables:,} variables and {largest.constraints:,} constraints"
        return f"{'The largest part' if cls.has_parts else 'The model'} has {size}. {largest.outlook}"

    @staticmethod
    @abstractmethod
    def minimum_rows(highest: int, rows: int, support: Fraction, margin: Fraction) -> int:
        """The fewest rows that it must add to hide an itemset that is in `highest` of `rows`."""

    @abstractmethod
    def search(self) -> dict[Goal, Sanitisation]:
        """A change for one goal or both. The job verifies each."""

    @abstractmethod
    def result(self, answers: dict[Goal, Answer]) -> HideResult:
        """The verified changes, with the search's figures and notes."""

    @staticmethod
    @abstractmethod
    def facts(result: HideResult, answer: Answer) -> list[tuple[str, str]]:
        """What was done to the baskets, for the summary and the report."""
