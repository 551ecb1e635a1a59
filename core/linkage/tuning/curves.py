"""The numbers behind the Tune page's plots. Each takes a millisecond or so, at any data size."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Integers
from ..options import MAX_GROUPS
from .choosing import best_k
from .cost import main_load, search_cost
from .lsh import collision_probability, optimal_groups
from .survey import K_VALUES, MIDPOINTS, Survey


@dataclass(frozen=True, eq=False)
class RuntimeCurve:
    """E[RT] for each K whose Λ_opt is within the limit, in seconds and in the paper's units."""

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
    """`seconds[i, j]` and `recall[i, j]` belong to `k[i]` and `groups[j]`, which rise geometrically."""

    k: Integers
    groups: Floats
    seconds: Floats
    recall: Floats
    groups_needed: Floats  # For each K, Λ_opt: the 1 − δ contour.


def runtime_curve(survey: Survey, threshold: float, delta: float) -> RuntimeCurve:
    needed = _groups_needed(threshold, delta)
    k, groups = K_VALUES[1:][needed <= MAX_GROUPS], needed[needed <= MAX_GROUPS].astype(np.int64)
    load = main_load(survey, threshold)
    cost = search_cost(survey, survey.rates, load, k, groups, survey.workers)
    all_pairs = search_cost(survey, survey.rates, load, 0, 1, survey.workers)
    return RuntimeCurve(
        k=k,
        groups=groups,
        hashing_seconds=cost.hashing,
        comparing_seconds=cost.comparing,
        hashes=groups * k * float(sum(load.rows)),
        unique_collisions=collision_probability(MIDPOINTS, k[:, None], groups[:, None]) @ survey.pairs,
        best_k=best_k(survey, threshold, delta),
        all_pairs_seconds=float(all_pairs.total),
    )


def time_map(survey: Survey, threshold: float, delta: float, steps: int = 64) -> TimeMap:
    k, groups = K_VALUES[1:], np.geomspace(1, MAX_GROUPS, steps)
    load = main_load(survey, threshold)
    cost = search_cost(survey, survey.rates, load, k[:, None], groups, survey.workers)
    recall = collision_probability(threshold, k[:, None], groups)
    return TimeMap(k, groups, cost.total, recall, _groups_needed(threshold, delta))


def _groups_needed(threshold: float, delta: float) -> Floats:
    return np.array([optimal_groups(threshold, delta, k) for k in K_VALUES[1:].tolist()], float)
