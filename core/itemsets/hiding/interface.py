"""What hiding is asked for, what it reports on the way, and what it returns."""

from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from ...arrays import Integers
from ..baskets.itemsets import Baskets, Itemset, Itemsets
from ..checking.findings import Detectability, Verification
from ..mining.thresholds import DEFAULT_MARGIN

DEFAULT_TIME_LIMIT = 120.0
MOST_PARTITIONS = 64
LARGE_SHARE = Fraction(1, 4)


class Method(StrEnum):
    AUTO = "auto"
    EXACT = "exact"
    PARTITION = "partition"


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
    method: Method = Method.AUTO
    partitions: int = 4
    goal: Goal = Goal.CLEAN
    time_limit: float | None = DEFAULT_TIME_LIMIT
    disguise: bool = True
    seed: int | None = None


def is_large(added: int, rows: int) -> bool:
    """Whether the user should be asked before so many rows are added."""
    return added > LARGE_SHARE * rows


class Outlook(StrEnum):
    QUICK = "quick"
    SLOW = "slow"  # Likely to use the whole time limit.
    TOO_LARGE = "too large"  # Refused.


@dataclass(frozen=True)
class ModelSize:
    """The paper's binary programme, or the largest of its parts."""

    rows: int
    variables: int
    constraints: int

    @property
    def outlook(self) -> Outlook:
        if self.constraints > 600_000:
            return Outlook.TOO_LARGE
        return Outlook.SLOW if self.constraints > 20_000 else Outlook.QUICK


@dataclass(frozen=True)
class Plan:
    """What is known before solving. `sizes[k - 1]` is the programme in k parts, at the minimum Q."""

    minimum_rows: int
    sensitive_counts: tuple[int, ...]
    positive_border: int
    negative_border: int
    sizes: tuple[ModelSize, ...]

    def size(self, partitions: int = 1) -> ModelSize:
        return self.sizes[min(partitions, len(self.sizes)) - 1]


class State(StrEnum):
    WAITING = "waiting"
    BUILDING = "building"
    SOLVING = "solving"
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"  # Valid, but not proved the smallest.
    INFEASIBLE = "infeasible"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Part:
    """One row of the progress table. `items` counts the items in the best answer so far."""

    state: State
    rows: int
    variables: int
    constraints: int
    seconds: float = 0.0
    items: int | None = None


@dataclass(frozen=True)
class HideProgress:
    """The `detail` of a progress report. `best_rows` is the smallest clean answer so far."""

    parts: tuple[Part, ...]
    lower_bound: int
    best_rows: int | None


@dataclass(frozen=True, eq=False)
class Extension:
    """One verified answer, which keeps `margin`.

    Row i of the release is row `order[i]` of the original followed by `added`. Originals keep their order.
    """

    added: Itemsets
    order: Integers
    margin: Fraction
    verification: Verification
    detectability: Detectability

    def release(self, baskets: Baskets) -> Baskets:
        return Baskets(Itemsets.joined(baskets.rows, self.added).take(self.order), baskets.names)


@dataclass(frozen=True, eq=False)
class HideResult:
    """At least one of `clean` and `fewest` is set. `fewest` exists only where the minimum Q loses itemsets.

    No clean answer has fewer rows than `lower_bound`. `notes` are sentences for the user.
    """

    clean: Extension | None
    fewest: Extension | None
    minimum_rows: int
    lower_bound: int
    method: Method
    parts: tuple[Part, ...]
    seconds: float
    timed_out: bool
    notes: tuple[str, ...]

    def choose(self, goal: Goal = Goal.CLEAN) -> Extension:
        """The answer for `goal`, or the only one."""
        chosen = (self.clean or self.fewest) if goal is Goal.CLEAN else (self.fewest or self.clean)
        assert chosen is not None
        return chosen
