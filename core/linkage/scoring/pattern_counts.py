"""Weighted counts of patterns, from which the weights are estimated.

A condition is something that may explain why a further field agrees: one field at a level of at
least LEAST_ALIKE, numbered `field * STATES + state`, or two fields that are both close, numbered
`fields * (STATES + first) + second`. The state is the level, plus the commonness of an equal value:
strangers who share a rare surname often share an address too, and those who share a common one do not.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats
from ...compiled import kernel
from .patterns import (
    BAND_OF_LEVEL,
    BANDS,
    CLOSE,
    COMMONNESS_CLASSES,
    COMMONNESS_STEPS,
    DIFFERENT_LEVELS,
    EXACT,
    LEVELS,
    NO_LEVEL,
    Patterns,
)

LEAST_ALIKE = 3
STATES = EXACT + COMMONNESS_STEPS
NEGLIGIBLE = 1e-5
FULL_TRUST, NO_TRUST = np.ones(1), np.empty(0)


class Tally(NamedTuple):
    levels: Floats  # By field and level; the last level is the blanks.
    commonness: Floats  # By field, band of levels and class.
    swaps: Floats  # By field.
    inexact: Floats  # By the number of fields that are filled and not the same.
    given: Floats  # By condition, field and level.
    variance: Floats  # The sampling variance of `given`.

    def plus(self, other: "Tally") -> "Tally":
        return Tally._make(mine + theirs for mine, theirs in zip(self, other, strict=True))

    def thinned(self, step: int) -> "Tally":
        """As if only one pair in `step` had been counted."""
        return Tally._make(counts / step for counts in self)._replace(variance=self.variance / step**2)


def tally(patterns: Patterns, counts: Floats, trust: Floats = FULL_TRUST) -> Tally:
    """In `given`, a pair counts by the `trust` for the number of its other fields that wholly differ."""
    return Tally(*_tally(patterns.level, patterns.commonness, patterns.swapped, counts, trust))


@kernel
def _tally(
    level: Bytes, commonness: Bytes, swapped: Bools, counts: Floats, trust: Floats
) -> tuple[Floats, Floats, Floats, Floats, Floats, Floats]:
    fields = level.shape[1]
    levels, classes = np.zeros((fields, LEVELS + 1)), np.zeros((fields, BANDS, COMMONNESS_CLASSES))
    swaps, inexact, conditions = np.zeros(fields), np.zeros(fields + 1), fields * (STATES + fields)
    given = np.zeros((conditions, fields, LEVELS + 1))
    variance, met = np.zeros_like(given), np.empty(conditions, np.int64)
    for i in range(len(level)):
        count = counts[i]
        if count < NEGLIGIBLE:
            continue
        differing = apart = met_count = 0
        for field in range(fields):
            own = level[i, field]
            levels[field, own] += count
            classes[field, BAND_OF_LEVEL[own], commonness[i, field]] += count
            swaps[field] += count * swapped[i, field]
            differing += own < EXACT
            apart += own < DIFFERENT_LEVELS
            if LEAST_ALIKE <= own < NO_LEVEL:
                met[met_count] = (
                    field * STATES + own + (own == EXACT) * (commonness[i, field] % COMMONNESS_STEPS)
                )
                met_count += 1
            for first in range(field if CLOSE <= own < NO_LEVEL else 0):
                if CLOSE <= level[i, first] < NO_LEVEL:
                    met[met_count] = fields * (STATES + first) + field
                    met_count += 1
        inexact[differing] += count
        for field in range(fields if len(trust) else 0):
            own = level[i, field]
            share = trust[min(apart - (own < DIFFERENT_LEVELS), len(trust) - 1)]
            for place in range(met_count):
                given[met[place], field, own] += share * count
                variance[met[place], field, own] += share**2 * count * max(count, 1)
    return levels, classes, swaps, inexact, given, variance
