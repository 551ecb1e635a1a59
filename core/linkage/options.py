"""What a user may choose about a linkage."""

from dataclasses import dataclass
from enum import StrEnum

from ..errors import VeilmatchError

MAX_K = 16
MAX_GROUPS = 20_000
MAX_THRESHOLD = 0.95
PAPER_THRESHOLD = 0.40


class Matching(StrEnum):
    ONE_TO_ONE = "one-to-one"
    ONE_TO_MANY = "one-to-many"  # A record of A may have several matches; a record of B has one.
    ALL = "all"


class RuleName(StrEnum):
    """Of the ways in which a retrieved pair becomes a link; see `scoring.rules`."""

    LEARNED = "learned"
    JACCARD = "jaccard"


class Balance(StrEnum):
    FEWER_FALSE = "fewer-false"
    BALANCED = "balanced"
    FEWER_MISSED = "fewer-missed"


@dataclass(frozen=True, kw_only=True)
class LinkOptions:
    """`threshold` is ϑ, `delta` δ, `k` K and `groups` Λ. Whatever is None is chosen from the data."""

    threshold: float | None = None
    delta: float = 0.1
    k: int | None = None
    groups: int | None = None
    matching: Matching = Matching.ONE_TO_ONE
    rule: RuleName = RuleName.LEARNED
    balance: Balance = Balance.BALANCED
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value, least, most in (
            ("The largest difference allowed (ϑ)", self.threshold, 0, MAX_THRESHOLD),
            ("The chance of missing a pair (δ)", self.delta, 0.000001, 0.99),
            ("The number of hashes per key (K)", self.k, 1, MAX_K),
            ("The number of blocking groups (Λ)", self.groups, 1, MAX_GROUPS),
            ("The seed", self.seed, 0, 2**63 - 1),
        ):
            if value is not None and not least <= value <= most:
                raise VeilmatchError(f"{name} must be between {least} and {most}, but is {value}.")


PAPER_OPTIONS = LinkOptions(threshold=PAPER_THRESHOLD, matching=Matching.ALL, rule=RuleName.JACCARD)
