"""Choosing the cut-off, and estimating how many true pairs there are to find."""

import numpy as np

from ...arrays import Floats, Singles
from ..options import Balance
from ..tuning.choosing import Tuning
from ..tuning.lsh import collision_probability
from .result import probability_of

# β of the F-measure: how much more recall counts than precision.
RECALL_WEIGHTS = {Balance.FEWER_FALSE: 1 / 3, Balance.BALANCED: 1.0, Balance.FEWER_MISSED: 3.0}
LEAST_PROBABILITY = {Balance.FEWER_FALSE: 0.85, Balance.BALANCED: 0.4, Balance.FEWER_MISSED: 0.08}
LEAST_CHANCE_FOUND = 0.02
TAIL_WIDTH = 0.05
SLOWEST_DECAY = 0.7


def choose_cutoffs(score: Singles, expected_true: float) -> dict[Balance, float]:
    """For each balance, the cut-off with the best estimated F-measure. `score` is in falling order."""
    right = probability_of(score).cumsum()
    cutoffs = {}
    for balance, beta in RECALL_WEIGHTS.items():
        measure = (1 + beta**2) * right / (np.arange(1, len(right) + 1) + beta**2 * expected_true)
        # A link improves the best F-measure exactly if its probability exceeds this share of it.
        least = max(measure.max(initial=0) / (1 + beta**2), LEAST_PROBABILITY[balance])
        cutoffs[balance] = round(float(np.log2(least / (1 - least))), 2)
    return cutoffs


def expected_true_links(probability: Floats, distance: Floats, tuning: Tuning) -> float:
    """The true links among these pairs, with those that blocking missed and those beyond ϑ."""
    if not probability.sum():
        return 0.0
    found = collision_probability(np.minimum(distance, tuning.threshold), tuning.k, tuning.groups)
    within = probability / np.maximum(found, LEAST_CHANCE_FOUND)
    # True pairs thin out towards ϑ, and are taken to go on thinning at the same rate.
    steps = np.maximum(tuning.threshold - distance, 0) // TAIL_WIDTH
    last, before = within[steps == 0].sum(), within[steps == 1].sum()
    decay = min(last / (before + 1), SLOWEST_DECAY)
    return float(within.sum() + last * decay / (1 - decay))
