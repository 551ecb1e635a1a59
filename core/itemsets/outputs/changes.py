"""The lists of what a hiding changed, which the window, the command line and the report all show."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from ...arrays import Floats, Integers
from ..baskets.itemsets import Baskets
from ..checking.findings import Changes, RuleChanges, Verification
from ..mining.thresholds import least_count, percent
from .listing import spell
from .summary import share_of, support_of

MEANING_OF_GAPS = (
    "Lift is how often an itemset occurs, over what its items predict. Oddness 1 is the one that falls "
    "furthest short among those of its size, where a recipient would look first."
)


@dataclass(frozen=True, eq=False)
class Listing:
    """`cells` gives a row under `header`, and `line` words those cells for the command line.

    `keys` has numbers to sort some columns by.
    """

    title: str
    about: str
    header: tuple[str, ...]
    size: int
    cells: Callable[[int], tuple[str, ...]]
    columns_named: str
    line: str
    keys: Mapping[int, Integers | Floats] = field(default_factory=dict)

    def first(self, most: int) -> list[tuple[str, ...]]:
        return [self.cells(row) for row in range(min(most, self.size))]


def listings(baskets: Baskets, check: Verification) -> dict[str, Listing]:
    """Those that apply to this hiding, under short names."""

    def itemsets(title: str, about: str, changes: Changes) -> Listing:
        def cells(row: int) -> tuple[str, ...]:
            before = support_of(int(changes.before[row]), check.rows_before)
            after = support_of(int(changes.after[row]), check.rows_after)
            return spell(baskets, changes.itemsets[row]), before, after

        header, keys = ("Itemset", "Before", "After"), {1: changes.before, 2: changes.after}
        return Listing(title, about, header, len(changes), cells, "support", "{}: {} -> {}", keys)

    def rules(title: str, about: str, changes: RuleChanges, cause: str = "") -> Listing:
        sides = changes.before, changes.after

        def cells(row: int) -> tuple[str, ...]:
            supports = (share_of(int(side.counts[row]), side.rows) for side in sides)
            confidences = (share_of(int(s.counts[row]), max(1, int(s.given_counts[row]))) for s in sides)
            figures = spell(baskets, sides[0][row]), " → ".join(supports), " → ".join(confidences)
            return (*figures, _shortfall(changes, row, check)) if cause else figures

        header = ("Rule", "Support", "Confidence", *filter(None, [cause]))
        line = "{}: support {}, confidence {}" + (cause and f", {cause.lower()} {{}}")
        keys = {1: changes.before.counts / check.rows_before, 2: changes.before.confidences}
        return Listing(title, about, header, len(changes), cells, "support and confidence", line, keys)

    def gap(row: int) -> tuple[str, ...]:
        one = check.gaps[row]
        lifts, rank = f"{one.lift_before:.2f} → {one.lift:.2f}", f"{one.rank:,} of {one.peers:,}"
        return spell(baskets, one.itemset), lifts, rank, "shows" if one.shows else "does not show"

    found = {}
    rare = f"Each must be in fewer than {percent(check.support)} of the baskets"
    if check.sensitive:
        about = f"{rare}. Mining again at a lower threshold brings them back"
        about += ", and every real basket that holds one is still there." if check.added else "."
        found["Sensitive"] = itemsets("Sensitive itemsets", about, check.sensitive)
    if check.rules:
        weak = f", or have a confidence under {percent(check.confidence)}" if check.confidence else ""
        found["Sensitive rules"] = rules("Sensitive rules", f"{rare}{weak}.", check.rules, "Hidden by")
    found["Lost"] = itemsets("Lost itemsets", "Frequent before, and not after.", check.lost)
    if check.added or check.ghosts:
        found["Ghosts"] = itemsets("Ghost itemsets", "Frequent after, and not before.", check.ghosts)
    if effects := check.rule_effects:
        found["Lost rules"] = rules("Lost rules", "Found before, and not after.", effects.lost, "Lost by")
        found["Ghost rules"] = rules("Ghost rules", "Found after, and not before.", effects.ghosts)
    if check.gaps:
        header, line = ("Itemset", "Lift", "Oddness", "The gap"), "{}: {}, oddness {}, {}"
        found["Gaps"] = Listing("Gaps", MEANING_OF_GAPS, header, len(check.gaps), gap, "lift", line)
    return found


def _shortfall(changes: RuleChanges, row: int, check: Verification) -> str:
    """Which of its thresholds a rule is now under."""
    count, given = int(changes.after.counts[row]), int(changes.after.given_counts[row])
    is_rare = count < least_count(check.support, check.rows_after)
    is_weak = check.confidence is not None and count < check.confidence * given
    return ("neither", "support", "confidence", "both")[is_rare + 2 * is_weak]
