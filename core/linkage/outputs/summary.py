"""report.json: the settings and counts of a linkage, for programs. It holds no ID or value."""

import json
import math
from dataclasses import asdict
from pathlib import Path

import msgspec
import numpy as np

from ...files import atomic_write
from ...reports import program_version
from ..exchange.formats.live import stored_settings
from ..exchange.source import LETTERS
from .linkage import Linkage

FORMAT = "veilmatch link-report 1"


def write_summary(path: Path, linkage: Linkage) -> None:
    result, selection = linkage.result, linkage.selection
    options, tuning, estimate = result.options, result.tuning, result.estimate_rows(selection)
    summary: dict[str, object] = {
        "format": FORMAT,
        "version": program_version(),
        **{LETTERS[side].lower(): _source(linkage, side) for side in range(len(linkage.sources))},
        "people": linkage.headcount.total,
        "shared_people": linkage.headcount.shared,
        "settings": msgspec.to_builtins(stored_settings(linkage.settings)),
        "rule": options.rule,
        "matching": options.matching,
        "seed": options.seed,
        "threshold": tuning.threshold,
        "delta": tuning.delta,
        "k": tuning.k,
        "groups": tuning.groups,
        "guaranteed_recall": tuning.recall,
        "comparisons": result.comparisons,
        "retrieved": result.retrieved,
        "cutoff": selection.cutoff if math.isfinite(selection.cutoff) else None,
        "balance": linkage.balance,
        "matches": estimate.links,
        "tied": np.count_nonzero(result.links.tied[linkage.kept]),
        "accepted": len(selection.accepted),
        "rejected": len(selection.rejected),
        "predicted_seconds": tuning.predicted_seconds,
        "search_seconds": result.search_seconds,
        "notices": result.notices,
    }
    if estimate.false_links is not None and estimate.missed_links is not None:
        summary["estimated_false_links"] = round(estimate.false_links, 1)
        summary["estimated_missed_links"] = round(estimate.missed_links, 1)
        by_people = result.estimate(selection)
        summary["estimated_false_people"] = round(by_people.false_links or 0, 1)
        summary["estimated_missed_people"] = round(by_people.missed_links or 0, 1)
        summary["exact_agreements"] = result.exact_agreements
        summary["weights"] = [asdict(weight) for weight in result.weights]
    if linkage.evaluation:
        summary["evaluation"] = asdict(linkage.evaluation)
    with atomic_write(path) as file:
        file.write(json.dumps(summary, indent=2, default=lambda number: number.item()).encode() + b"\n")


def _source(linkage: Linkage, side: int) -> dict[str, object]:
    source = linkage.sources[side]
    facts = {
        "file": source.path.name,
        "sha256": source.sha256,
        "records": len(source.ids),
        "people": linkage.headcount.people[side],
        "linked_records": len(linkage.linked_rows(side)),
        "encoding_id": source.encoding_id,
        "secret_fingerprint": source.fingerprint,
    }
    return {name: value for name, value in facts.items() if value is not None}
