"""The private report of one hiding."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...reports import Block, Facts, Grid, Notice, Plot, Report, Section, Series, write_report
from ..baskets.itemsets import Baskets, Itemsets
from ..baskets.source import BasketFile
from ..checking.findings import Changes, Verification
from ..hiding.interface import Answer, HideResult, Sanitisation
from ..mining.thresholds import percent
from . import summary

MOST_LISTED = 10_000
MEANING_OF_CLUES = (
    "Shown one real and one added basket, how often does each clue pick the added one? 50% is a guess. "
    "Someone who knows the real data may have better clues."
)
MEANING_OF_LENGTHS = "Where the two lines part, length gives added baskets away."


def length_shares(rows: Itemsets) -> tuple[list[int], list[float]]:
    """The percentage of baskets with each number of items."""
    counts = np.bincount(rows.lengths, minlength=2)[1:]
    return list(range(1, len(counts) + 1)), (100 * counts / max(1, len(rows))).tolist()


def write_hiding_report(
    path: Path, file: BasketFile, result: HideResult, answer: Answer, export_notes: Sequence[str]
) -> None:
    check, baskets = answer.verification, file.baskets
    notes = [*summary.cautions(result, answer), *filter(None, export_notes)]
    sections = [
        Section(
            "Outcome",
            [
                Notice(summary.PRIVATE),
                summary.verdict(check),
                Facts(summary.facts(result, answer)),
                *map(Notice, notes),
            ],
        ),
        Section(
            "Sensitive itemsets",
            [
                f"Each must be in fewer than {percent(check.support)} of the baskets. Mining again at a "
                "lower threshold brings them back, and every real basket that holds one is still there.",
                *_listed(baskets, check.sensitive, check),
            ],
        ),
        Section("Lost itemsets", ["Frequent before, and not after.", *_listed(baskets, check.lost, check)]),
        Section(
            "Ghost itemsets", ["Frequent after, and not before.", *_listed(baskets, check.ghosts, check)]
        ),
    ]
    if check.added:
        sections.append(_disguise(baskets, answer.change))
    source = [
        ("File", file.path.name),
        ("SHA-256", file.sha256),
        ("Read as", file.layout.shape.label),
        ("Baskets", f"{len(baskets):,}"),
        ("Items", f"{len(baskets.names):,}"),
        ("Method", f"{result.method}, {result.seconds:.1f} s"),
    ]
    sections.append(Section("Source", [Facts(source), *file.notes]))
    write_report(path, Report("Hiding report (private)", sections))


def _listed(baskets: Baskets, changes: Changes, check: Verification) -> list[Block]:
    if not changes:
        return ["There are none."]
    grid = Grid(
        ("Itemset", "Before", "After"), list(summary.change_rows(baskets, changes, check, MOST_LISTED))
    )
    rest = len(changes) - MOST_LISTED
    return [grid, f"And {rest:,} more."] if rest > 0 else [grid]


def _disguise(baskets: Baskets, change: Sanitisation) -> Section:
    clues = [(clue, f"{chance:.0%}") for clue, chance in change.detectability.clues]
    lengths = [Series("Real", *length_shares(baskets.rows)), Series("Added", *length_shares(change.added))]
    return Section(
        f"Added baskets are {change.detectability.verdict}",
        [
            MEANING_OF_CLUES,
            Grid(("Clue", "Picks the added basket"), clues),
            Plot("Basket lengths", MEANING_OF_LENGTHS, "Items in a basket", "% of baskets", lengths),
        ],
    )
