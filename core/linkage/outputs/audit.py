"""The audit report: what was linked, how, and with what outcome. It holds no ID, value or secret."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...reports import Block, Facts, Grid, Marker, Notice, Plot, Report, Section, Series, write_report
from ..exchange.source import LETTERS, Source, source_names
from ..scoring.evaluation import Evaluation
from ..tuning.curves import runtime_curve
from ..tuning.lsh import collision_probability
from ..tuning.survey import EDGES
from .facts import accuracy_facts, outcome_facts, search_facts
from .linkage import Linkage
from .pictures import IN_BOTH, in_both_grid, overlap_picture, rows_picture

SCORE_BINS = 50
MOST_COLUMNS = 6
ESTIMATES = (
    "The estimates come from the scores, without knowing the truth. The real numbers can be several times "
    "as large."
)


def write_audit(path: Path, linkage: Linkage) -> None:
    names = source_names(linkage.sources)
    overlap: list[Block] = [overlap_picture(linkage.overlaps, names)] if len(names) > 1 else []
    overlap += [IN_BOTH, *_in_pieces(in_both_grid(linkage.overlaps, names))] if len(names) > 2 else []
    outcome: list[Block] = [*map(Notice, linkage.warnings), Facts(outcome_facts(linkage))]
    outcome += [ESTIMATES] * linkage.result.is_learned
    sections = [
        Section("Outcome", [*outcome, *overlap, rows_picture(linkage.overlaps), *_scores(linkage)]),
        Section("Inputs", list(map(_source, LETTERS, names, linkage.sources))),
        Section("Fields", [*_fields(linkage), *_weights(linkage)]),
        Section("Search", [Facts(search_facts(linkage)), *_tuning(linkage)]),
    ]
    if linkage.evaluation:
        known = "pairs" if isinstance(linkage.evaluation, Evaluation) else "people"
        sections.insert(
            1, Section(f"Against the known true {known}", [Facts(accuracy_facts(linkage.evaluation))])
        )
    write_report(path, Report("Linkage audit report", sections))


def _in_pieces(grid: Grid) -> Iterator[Grid]:
    """Each fits the page, and starts with the first column."""
    for start in range(1, len(grid.header), MOST_COLUMNS):
        header, *rows = ((line[0], *line[start : start + MOST_COLUMNS]) for line in (grid.header, *grid.rows))
        yield Grid(header, rows)


def _source(letter: str, name: str, source: Source) -> Facts:
    facts = [
        (f"File {letter}", source.path.name),
        ("Name", name),
        ("Records", f"{len(source.ids):,}"),
        ("Has each person once", "yes" * source.once),
        ("SHA-256", source.sha256),
        ("Encoding ID", source.encoding_id),
        ("Fingerprint of the secret", source.fingerprint),
    ]
    return Facts([(label, value) for label, value in facts if value])


def _fields(linkage: Linkage) -> list[Block]:
    settings = linkage.settings
    summary = (
        f"Encoded as {settings.encoding}: {sum(each.bits for each in settings.filters):,} bits a record."
    )
    rows = [
        (field.name, field.meaning or "", field.kind, f"{field.bits:,}", str(field.hashes))
        for field in settings.fields
    ]
    return (
        [summary, Grid(("Field", "Meaning", "Kind", "Bits (L)", "Hashes (F)"), rows)] if rows else [summary]
    )


def _weights(linkage: Linkage) -> list[Block]:
    rows = [
        (
            w.name,
            f"{w.agreeing:+.1f}",
            f"{w.differing:+.1f}",
            f"{w.agreeing_share:.1%}",
            f"{w.blank_share:.1%}",
        )
        for w in linkage.result.weights
    ]
    header = ("Field", "Points if the same", "Points if different", "Links that agree", "Links with a blank")
    return (
        ["The weights were learned from these files. Each point doubles the odds.", Grid(header, rows)]
        if rows
        else []
    )


def _scores(linkage: Linkage) -> list[Block]:
    scores = linkage.result.links.score.astype(float)
    if not len(scores):
        return []
    every, edges = np.histogram(scores, SCORE_BINS)
    kept, _ = np.histogram(scores[linkage.kept], edges)
    middles = ((edges[:-1] + edges[1:]) / 2).tolist()
    return [
        Plot(
            "Scores of the possible links",
            "Few pairs near the cut-off means that the choice of cut-off hardly matters.",
            "Score" if linkage.result.is_learned else "Jaccard similarity",
            "Pairs",
            [
                Series("Linked", middles, kept.tolist(), bars=True),
                Series("Not linked", middles, (every - kept).tolist(), bars=True),
            ],
            [Marker("Cut-off", linkage.selection.cutoff)],
            log_y=True,
        )
    ]


def _tuning(linkage: Linkage) -> list[Block]:
    tuning = linkage.result.tuning
    chance = collision_probability(EDGES, tuning.k, tuning.groups)
    found = Plot(
        "Chance that a pair is compared",
        "Pairs left of ϑ are wanted. The lower the curve is to its right, the less time is wasted.",
        "Jaccard distance",
        "Chance",
        [Series("Chance", EDGES.tolist(), chance.tolist())],
        [Marker("ϑ", tuning.threshold)],
    )
    if linkage.survey is None:
        return [found]
    curve = runtime_curve(linkage.survey, tuning.threshold, tuning.delta)
    parts = {
        "Total": curve.hashing_seconds + curve.comparing_seconds,
        "Hashing": curve.hashing_seconds,
        "Comparing": curve.comparing_seconds,
    }
    time = Plot(
        "Expected search time, E[RT]",
        "A larger K compares fewer pairs, but needs more blocking groups for the same recall.",
        "Hashes per key (K)",
        "Seconds",
        [Series(name, curve.k.tolist(), seconds.tolist()) for name, seconds in parts.items()],
        [Marker("K used", tuning.k)] if tuning.k else [],
        log_y=True,
    )
    return [found, time]
