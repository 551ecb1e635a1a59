"""The probabilities of MinHash blocking (section 4 of the paper)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Floats


def optimal_groups(threshold: float, delta: float, k: int) -> int:
    """Λ_opt: the fewest groups in which a pair at distance ϑ collides with probability 1 − δ."""
    if threshold == 0:
        return 1
    return max(1, math.ceil(math.log(delta) / math.log1p(-((1 - threshold) ** k)) - 1e-9))


def collision_probability(distance: ArrayLike, k: ArrayLike, groups: ArrayLike) -> Floats:
    """Q(τ) = 1 − (1 − (1 − τ)^K)^Λ. K = 0 stands for comparing all pairs, and gives 1."""
    in_one_group = (1 - np.asarray(distance, float)) ** np.asarray(k)
    return np.asarray(1 - (1 - in_one_group) ** np.asarray(groups))
