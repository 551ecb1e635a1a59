"""Measuring links against known true pairs (section 6.1 of the paper)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Rows
from ..search.plan import distinct, pack
from .result import LinkResult, Selection


@dataclass(frozen=True)
class Evaluation:
    true_pairs: int
    right_links: int
    false_links: int
    pairs_completeness: float  # PC, or recall: the share of true pairs that were linked.
    pairs_quality: float  # PQ: right links per comparison.
    reduction_ratio: float  # RR: the share of A × B that was not compared. Repeats count against it.
    precision: float
    f1: float


def evaluate(result: LinkResult, selection: Selection, true_rows: Sequence[Rows]) -> Evaluation:
    """`true_rows` has, for each source, the row of each true pair."""
    truth, found = distinct(pack(*true_rows)), pack(*result.kept_rows(selection).rows)
    right = len(np.intersect1d(found, truth, assume_unique=True))
    return Evaluation(
        true_pairs=len(truth),
        right_links=right,
        false_links=len(found) - right,
        pairs_completeness=right / max(len(truth), 1),
        pairs_quality=right / max(result.comparisons, 1),
        reduction_ratio=max(1 - result.comparisons / math.prod(result.sizes), 0),
        precision=right / max(len(found), 1),
        f1=2 * right / max(len(found) + len(truth), 1),
    )
