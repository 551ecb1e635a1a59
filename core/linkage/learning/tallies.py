"""Weighted counts of patterns, from which the weights are estimated."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats
from ...compiled import kernel
from .patterns import BAND_OF_LEVEL, BANDS, COMMONNESS_CLASSES, EXACT, LEVELS, NO_LEVEL, Patterns

LEAST_ALIKE = 3  # From this level on, a field may explain why another agrees too.
NEGLIGIBLE = 1e-5


class Tally(NamedTuple):
    levels: Floats  # By field and level; the last level is the blanks.
    commonness: Floats  # By field, band of levels and class.
    swaps: Floats  # By field.
    inexact: Floats  # By the number of fields that are filled and not the same.
    together: Floats  # By field and level, then another field and its level.
    variance: Floats  # The sampling variance of `together`.

    def plus(self, other: "Tally") -> "Tally":
        return Tally._make(mine + theirs for mine, theirs in zip(self, other, strict=True))


def tally(patterns: Patterns, weight: Floats, with_pairs_of_fields: bool) -> Tally:
    return Tally(*_tally(patterns.level, patterns.commonness, patterns.swapped, weight, with_pairs_of_fields))


@kernel
def _tally(
    level: Bytes, commonness: Bytes, swapped: Bools, weight: Floats, with_pairs_of_fields: bool
) -> tuple[Floats, Floats, Floats, Floats, Floats, Floats]:
    fields = level.shape[1]
    levels, classes = np.zeros((fields, LEVELS + 1)), np.zeros((fields, BANDS, COMMONNESS_CLASSES))
    swaps, inexact = np.zeros(fields), np.zeros(fields + 1)
    together = np.zeros((fields, LEVELS + 1, fields, LEVELS + 1))
    variance = np.zeros_like(together)
    for i in range(len(level)):
        count = weight[i]
        if count < NEGLIGIBLE:
            continue
        differing = 0
        for field in range(fields):
            own = level[i, field]
            levels[field, own] += count
            classes[field, BAND_OF_LEVEL[own], commonness[i, field]] += count
            swaps[field] += count * swapped[i, field]
            differing += own < EXACT
            if with_pairs_of_fields and LEAST_ALIKE <= own < NO_LEVEL:
                for other in range(fields):
                    together[field, own, other, level[i, other]] += count
                    variance[field, own, other, level[i, other]] += count * max(count, 1)
        inexact[differing] += count
    return levels, classes, swaps, inexact, together, variance
