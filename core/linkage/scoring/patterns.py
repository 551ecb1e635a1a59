"""Each pair as the weights see it: for every field a level of agreement, and how common the values are."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats, Integers, Rows, Singles, Words
from ...compiled import kernel
from ..encoding.scheme import Scheme
from ..encoding.swaps import crosswise_fields
from ..search.plan import unpack
from .frequencies import Frequencies
from .result import BLANK
from .similarity import SAME, compare_fields

LEVEL_STARTS = (0, 15, 30, 42, 53, 64, 78, 90, SAME)  # In percent.
LEVELS = len(LEVEL_STARTS)
CLOSE, EXACT, NO_LEVEL = 5, LEVELS - 1, LEVELS
BAND_OF_LEVEL = np.array([0, 0, 1, 1, 2, 2, 2, 2, 3, 3])  # Different, partly alike, close, and the rest.
BANDS = 4
COMMONNESS_STEPS = 5
COMMONNESS_CLASSES = COMMONNESS_STEPS**2


class Patterns(NamedTuple):
    """A row per pair and a column per field."""

    percent: Bytes
    swapped: Bools
    level: Bytes
    commonness: Bytes  # One class for the rarer and the commoner of the two values.
    share: Singles  # If the values are equal, the share of all people who hold that value.

    def take(self, indices: Integers) -> "Patterns":
        return Patterns._make(array.take(indices, axis=0) for array in self)


def describe(a: Words, b: Words, scheme: Scheme, frequencies: Frequencies, pairs: Words) -> Patterns:
    percent, swapped = compare_fields(a, b, scheme, pairs)
    level_of = (np.searchsorted(LEVEL_STARTS, np.arange(BLANK + 1), side="right") - 1).astype(np.uint8)
    level_of[BLANK] = NO_LEVEL
    opposite = np.arange(percent.shape[1])
    for first, second in crosswise_fields(scheme):
        opposite[[first, second]] = second, first
    _, _, counts_a, counts_b, most, filled, unseen = frequencies
    powers = np.arange(1, COMMONNESS_STEPS) / COMMONNESS_STEPS
    steps = np.round((most[:, None] + 8.0) ** powers, 6).astype(float)
    counts = counts_a, counts_b
    commonness, share = _commonness(unpack(pairs), swapped, opposite, counts, steps, filled, unseen)
    return Patterns(percent, swapped, level_of[percent], commonness, share)


@kernel
def _commonness(
    rows: tuple[Rows, Rows],
    swapped: Bools,
    opposite: Integers,
    counts: tuple[Rows, Rows],
    steps: Floats,
    filled: Floats,
    unseen: Floats,
) -> tuple[Bytes, Singles]:
    commonness, share = np.empty(swapped.shape, np.uint8), np.empty(swapped.shape, np.float32)
    for field in range(swapped.shape[1]):
        for i in range(len(swapped)):
            other = opposite[field] if swapped[i, field] else field
            in_a, in_b = counts[0][field, rows[0][i]], counts[1][other, rows[1][i]]
            if other != field:  # The value is rare in the wrong field, however common it is.
                in_a = in_b = max(in_a, in_b)
            rarer = commoner = 0
            for step in range(steps.shape[1]):
                rarer += min(in_a, in_b) > steps[field, step]
                commoner += max(in_a, in_b) > steps[field, step]
            commonness[i, field] = rarer * COMMONNESS_STEPS + commoner
            share[i, field] = (max(in_a + in_b - 2, 0) + unseen[field]) / filled[field]
    return commonness, share
