"""A linkage's figures in words, for the audit report and the command line."""

import numpy as np

from ...tables.problems import counted
from ..exchange.source import LETTERS
from ..scoring.evaluation import Evaluation
from .linkage import Linkage

Lines = list[tuple[str, str]]


def outcome_facts(linkage: Linkage) -> Lines:
    result, selection = linkage.result, linkage.selection
    estimate, headcount = result.estimate_rows(selection), linkage.headcount
    facts = [("People in both files", f"{headcount.shared:,}")]
    for letter, source, people in zip(LETTERS, linkage.sources, headcount.people, strict=False):
        facts.append((f"People in {letter}", f"{people:,}, in {counted(len(source.ids), 'row')}"))
    if result.is_learned and (by_people := result.estimate(selection)).links != estimate.links:
        facts += [
            ("People wrongly joined (estimate)", f"about {by_people.false_links:,.0f}"),
            ("People missed (estimate)", f"about {by_people.missed_links:,.0f}"),
        ]
    facts.append(("Links", f"{estimate.links:,} ({result.options.matching})"))
    for side, source in enumerate(linkage.sources):
        linked, records = len(linkage.linked_rows(side)), len(source.ids)
        facts.append(
            (f"Records of {LETTERS[side]} linked", f"{linked:,} of {records:,} ({linked / records:.1%})")
        )
    if result.is_learned:
        facts += [
            ("False links (estimate)", f"about {estimate.false_links:,.0f}"),
            ("Missed links (estimate)", f"about {estimate.missed_links:,.0f}"),
        ]
    if result.exact_agreements is not None:
        facts.append(("Pairs that agree exactly", f"{result.exact_agreements:,}"))
    how = linkage.balance or "set by hand"
    cutoff = (
        f"score {selection.cutoff:z.2f} ({how})"
        if result.is_learned
        else f"similarity {selection.cutoff:.2f}"
    )
    facts.append(("Cut-off", cutoff))
    if tied := np.count_nonzero(result.links.tied[linkage.kept]):
        facts.append(("Links with a near-equal rival", f"{tied:,}"))
    if selection.accepted or selection.rejected:
        facts.append(
            ("Reviewed", f"{len(selection.accepted):,} accepted, {len(selection.rejected):,} rejected")
        )
    return facts


def search_facts(linkage: Linkage) -> Lines:
    result, tuning = linkage.result, linkage.result.tuning
    blocking = f"K = {tuning.k}, Λ = {tuning.groups:,}" if tuning.k else "none: all pairs were compared"
    return [
        ("Largest difference allowed (ϑ)", f"{tuning.threshold:g}"),
        ("Chance of missing a pair (δ)", f"{tuning.delta:g}"),
        ("Blocking", blocking),
        ("Chance of finding a pair at ϑ", f"{tuning.recall:.1%}"),
        ("Seed", str(result.options.seed)),
        ("Comparisons", f"{result.comparisons:,}"),
        ("Pairs within ϑ", f"{result.retrieved:,}"),
        (
            "Search time",
            f"{result.search_seconds:,.1f} s (predicted {tuning.predicted_seconds:,.1f} s without a cluster)",
        ),
    ]


def accuracy_facts(evaluation: Evaluation) -> Lines:
    return [
        ("True pairs", f"{evaluation.true_pairs:,}"),
        ("False links", f"{evaluation.false_links:,}"),
        ("Pairs completeness (PC)", f"{evaluation.pairs_completeness:.4f}"),
        ("Pairs quality (PQ)", f"{evaluation.pairs_quality:.3g}"),
        ("Reduction ratio (RR)", f"{evaluation.reduction_ratio:.4f}"),
        ("Precision", f"{evaluation.precision:.4f}"),
        ("F1", f"{evaluation.f1:.4f}"),
    ]
