"""The numbers behind the Tune page's plots. Each takes a millisecond or so, at any data size."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from .cost import search_cost
from .lsh import collision_probability, optimal_groups
from .options import MAX_GROUPS
from .survey import K_VALUES, MIDPOINTS, Survey
from .tuning import best_k


@dataclass(frozen=True, eq=False)
class RuntimeCurve:
    """E[RT] for each K whose Λ_opt is within the limit, in this machine's seconds and in the paper's units."""

    k: Integers
    groups: Integers
    hashing_seconds: Floats
    comparing_seconds: Floats
    hashes: Floats  # RT_T, equation 5.
    unique_collisions: Floats  # E[UC], equation 6.
    best_k: int
    all_pairs_seconds: float


@dataclass(frozen=True, eq=False)
class TimeMap:
    """`seconds[i, j]` and `recall[i, j]` belong to `k[i]` and `groups[j]`; the groups are evenly spaced in log."""

    k: Integers
    groups: Floats
    seconds: Floats
    recall: Floats
    groups_needed: Floats  # For each K, Λ_opt: the 1 − δ contour.


def runtime_curve(survey: Survey, threshold: float, delta: float) -> RuntimeCurve:
    needed = _groups_needed(threshold, delta)
    k, groups = K_VALUES[1:][needed <= MAX_GROUPS], needed[needed <= MAX_GROUPS].astype(np.int64)
    rows = survey.rows_a, survey.rows_b
    cost = search_cost(survey, survey.rates, rows, survey.collision_rates, k, groups)
    all_pairs = search_cost(survey, survey.rates, rows, survey.collision_rates, 0, 1)
    return RuntimeCurve(
        k=k,
        groups=groups,
        hashing_seconds=cost.hashing / survey.workers,
        comparing_seconds=cost.comparing / survey.workers,
        hashes=groups * k * float(sum(rows)),
        unique_collisions=collision_probability(MIDPOINTS, k[:, None], groups[:, None]) @ survey.pairs,
        best_k=best_k(survey, threshold, delta),
        all_pairs_seconds=float(all_pairs.total) / survey.workers,
    )


def time_map(survey: Survey, threshold: float, delta: float, steps: int = 64) -> TimeMap:
    k, groups = K_VALUES[1:], np.geomspace(1, MAX_GROUPS, steps)
    rows = survey.rows_a, survey.rows_b
    cost = search_cost(survey, survey.rates, rows, survey.collision_rates, k[:, None], groups)
    recall = collision_probability(threshold, k[:, None], groups)
    return TimeMap(k, groups, cost.total / survey.workers, recall, _groups_needed(threshold, delta))


def _groups_needed(threshold: float, delta: float) -> Floats:
    return np.array([optimal_groups(threshold, delta, k) for k in K_VALUES[1:].tolist()], float)
