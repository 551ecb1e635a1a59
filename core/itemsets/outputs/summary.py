"""What a hiding did, in the words that the window, the command line and the report all use."""

from collections.abc import Iterator, Mapping
from decimal import ROUND_UP, Context
from fractions import Fraction

from ...tables.problems import counted, listed
from ..baskets.itemsets import Baskets, Itemset
from ..checking.findings import Changes, Verification
from ..hiding.interface import Answer, HideResult
from ..hiding.methods import METHODS
from ..mining.thresholds import least_count, percent
from .listing import spell

PRIVATE = "Private: this names the sensitive itemsets. Never share it with those who get the baskets."
LARGE_ADDITION = "So much invented data shifts the support of everything else."
ITEMSETS_NAMED = 3


def describe_file(baskets: Baskets) -> str:
    mean = len(baskets.rows.items) / len(baskets)
    return (
        f"{counted(len(baskets), 'basket')} of {counted(len(baskets.names), 'item')}, {mean:.1f} to a basket"
    )


def already_rare(baskets: Baskets, counts: Mapping[Itemset, int], support: Fraction) -> str:
    """Explains the sensitive itemsets that are not frequent to begin with, if there are any."""
    least = least_count(support, len(baskets))
    rare = [itemset for itemset, count in counts.items() if count < least]
    if not rare:
        return ""
    names = [
        f"“{spell(baskets, one)}” (in {counted(counts[one], 'basket')})" for one in rare[:ITEMSETS_NAMED]
    ]
    if len(rare) > ITEMSETS_NAMED:
        names.append(f"{len(rare) - ITEMSETS_NAMED:,} more")
    return (
        f"{listed(names)} {'is' if len(rare) == 1 else 'are'} already infrequent, since it takes {least:,} "
        f"to reach {percent(support)}. Hiding keeps that so, margin included."
    )


def share_of(count: int, rows: int) -> str:
    """Exact to one basket, and rounded down: just under the threshold must not read as equal to it."""
    places = max(1, len(str(rows - 1)) - 2)
    return f"{count * 10 ** (places + 2) // rows / 10**places:.{places}f}%"


def reappears_below(count: int, rows: int) -> str:
    """Rounded up, so that the itemset is hidden at every threshold above the one named."""
    return percent(Fraction(Context(4, ROUND_UP).divide(count, rows)))


def support_of(count: int, rows: int) -> str:
    return f"{share_of(count, rows)} ({count:,})"


def verdict(check: Verification) -> str:
    if not check.hidden:
        return "Not hidden: a sensitive itemset is still frequent."
    count = len(check.sensitive)
    subjects = {1: "The sensitive itemset is", 2: "Both sensitive itemsets are"}
    subject = subjects.get(count, f"All {count:,} sensitive itemsets are")
    effects = [f"{counted(len(check.lost), 'other')} lost"] if check.lost else []
    effects += [counted(len(check.ghosts), "ghost")] if check.ghosts else []
    return f"{subject} hidden at {percent(check.support)}, with {listed(effects) or 'no side effects'}."


def reappearance(check: Verification) -> str:
    return reappears_below(*check.reappears_at.as_integer_ratio()) if check.reappears_at else "no threshold"


def facts(result: HideResult, answer: Answer) -> list[tuple[str, str]]:
    check, detectability = answer.verification, answer.change.detectability
    clue, chance = detectability.strongest
    least = least_count(check.support, check.rows_after)
    rows = [
        ("Minimum support", f"{percent(check.support)}: {least:,} of {check.rows_after:,} baskets"),
        *METHODS[result.method].facts(result, answer),
        ("Safety margin kept", percent(answer.change.margin)),
        ("Reappears below", reappearance(check)),
        ("Lost itemsets", f"{len(check.lost):,} of {check.kept:,}"),
        ("Ghost itemsets", f"{len(check.ghosts):,}"),
        ("Supports moved", f"{check.mean_shift:.1%} on average, {check.largest_shift:.1%} at most"),
    ]
    if check.added:
        rows.append(("Added baskets", f"{detectability.verdict} (best clue: {clue}, {chance:.0%})"))
    return rows


def cautions(result: HideResult, answer: Answer) -> list[str]:
    notes = list(result.notes)
    if not answer.verification.complete:
        notes.append("There are too many itemsets to list, so the counts are of maximal itemsets alone.")
    return notes


def change_row(baskets: Baskets, changes: Changes, check: Verification, row: int) -> tuple[str, str, str]:
    """An itemset, and its support before and after."""
    return (
        spell(baskets, changes.itemsets[row]),
        support_of(int(changes.before[row]), check.rows_before),
        support_of(int(changes.after[row]), check.rows_after),
    )


def change_rows(
    baskets: Baskets, changes: Changes, check: Verification, most: int
) -> Iterator[tuple[str, ...]]:
    return (change_row(baskets, changes, check, row) for row in range(min(most, len(changes))))
