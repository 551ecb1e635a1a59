"""A weighted sample of the pairs that were not retrieved, to show what strangers look like.

Random pairs seldom agree on anything, so pairs that share a value are drawn as well. They show
which fields agree together, as a town and its postcode do, or the surname and address of a household.
"""

import numpy as np

from ...arrays import Floats, Rows, Words
from ..sampling import random_rows
from ..search.plan import pack, unpack
from .frequencies import NO_VALUE, Frequencies

RANDOM_PAIRS = 120_000
SHARING_PAIRS = 120_000  # Over all fields.
_STREAM = 100


def sample_strangers(frequencies: Frequencies, retrieved: Words, seed: int) -> tuple[Words, Floats]:
    """Pairs outside the sorted `retrieved`, and how many pairs of A × B each stands for."""
    values_a, values_b = frequencies.values_a, frequencies.values_b
    fields, rows_a, rows_b = len(values_a), values_a.shape[1], values_b.shape[1]
    count = min(RANDOM_PAIRS, 4 * rows_a * rows_b)
    drawn = [pack(random_rows(count, rows_a, seed, _STREAM), random_rows(count, rows_b, seed, _STREAM + 1))]
    rates = []
    for field in range(fields):
        sharing, rate = _sharing_pairs(values_a[field], values_b[field], SHARING_PAIRS // fields, seed)
        drawn.append(sharing)
        rates.append(rate)
    pairs = np.sort(np.concatenate(drawn))
    if len(retrieved):
        pairs = pairs[retrieved.take(np.searchsorted(retrieved, pairs), mode="clip") != pairs]
    in_a, in_b = unpack(pairs)
    expected_draws = np.full(len(pairs), count / (rows_a * rows_b))
    for left, right, rate in zip(values_a, values_b, rates, strict=True):
        expected_draws += rate * ((left[in_a] == right[in_b]) & (left[in_a] != NO_VALUE))
    return pairs, 1 / expected_draws


def _sharing_pairs(values_a: Rows, values_b: Rows, most: int, seed: int) -> tuple[Words, float]:
    """Evenly spaced picks among the pairs that share a value, and the share of them that was picked."""
    holders = np.bincount(values_b + 1, minlength=values_a.max() + 2)
    first_holder = holders.cumsum() - holders
    holders[0] = 0
    pairs_so_far = holders[values_a + 1].cumsum()
    total = int(pairs_so_far[-1])
    count = min(most, total)
    if not count:
        return np.empty(0, np.uint64), 0
    step = total / count
    within_step = random_rows(count, 2**30, seed, _STREAM + 2) / 2**30 * (count < total)
    picks = np.minimum(((np.arange(count) + within_step) * step).astype(np.int64), total - 1)
    rows_a = np.searchsorted(pairs_so_far, picks, side="right")
    _, by_value = unpack(np.sort(pack(values_b + 1, np.arange(len(values_b)))))
    rows_b = by_value[first_holder[values_a[rows_a] + 1] + pairs_so_far[rows_a] - 1 - picks]
    return pack(rows_a, rows_b), 1 / step
