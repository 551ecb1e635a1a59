"""The private report of one hiding."""

from pathlib import Path

import numpy as np

from ...reports import Block, Facts, Grid, Notice, Plot, Report, Section, Series, write_report
from ..baskets.itemsets import Baskets, Itemsets
from ..baskets.source import BasketFile
from ..hiding.interface import Answer, HideResult, Sanitisation
from . import summary
from .changes import Listing, listings
from .judgement import Grade, judge, of_export
from .release_notes import ReleaseNotes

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
    path: Path, file: BasketFile, result: HideResult, answer: Answer, export_notes: ReleaseNotes
) -> None:
    check, baskets = answer.verification, file.baskets
    judgement = judge(file, answer, of_export(export_notes))
    notes = [
        *(each.warning for each in judgement.concerns),
        *summary.cautions(result, answer),
        *export_notes.texts,
    ]
    outcome: list[Block] = [
        Notice(summary.PRIVATE),
        judgement.headline if judgement.grade is Grade.GOOD else Notice(judgement.headline),
        summary.verdict(check),
        Facts(summary.facts(baskets, result, answer)),
        *map(Notice, filter(None, notes)),
    ]
    sections = [Section("Outcome", outcome), *map(_listed, listings(baskets, check).values())]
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


def _listed(listing: Listing) -> Section:
    rows = Grid(listing.header, listing.first(MOST_LISTED)) if listing.size else "There are none."
    rest = [f"And {listing.size - MOST_LISTED:,} more."] if listing.size > MOST_LISTED else []
    return Section(listing.title, [listing.about, rows, *rest])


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
