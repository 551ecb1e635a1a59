"""How common each value is. Equal values have equal filters, so they can be counted without the secret."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Integers, Rows, Words
from ...compiled import kernel
from ..encoding.numbering import number_distinct
from ..encoding.scheme import Scheme
from ..fields.kinds import Kind
from ..search.plan import KEY_MULTIPLIER

NO_VALUE = -1
LEAST_UNSEEN = 0.05
PRIOR_VALUES = 50  # A handful of rows cannot show that a name or a date is rare.


class Frequencies(NamedTuple):
    """The first four have a row per field and a column per record.

    Values are counted in their own file only, so that having a partner does not make one look common.
    """

    values_a: Rows  # A number for each distinct value in either file, or NO_VALUE.
    values_b: Rows
    counts_a: Rows
    counts_b: Rows
    most: Rows  # By field: the highest count.
    filled: Floats  # By field: the records of both files that are not blank.
    unseen: Floats  # By field: how many more holders to expect of a value that was seen once (Good-Turing).

    def within(self, side: int) -> "Frequencies":
        """As if file A (0) or B (1) were linked with itself."""
        values, counts = (self.values_b, self.counts_b) if side else (self.values_a, self.counts_a)
        return self._replace(values_a=values, values_b=values, counts_a=counts, counts_b=counts)


def count_values(a: Words, b: Words, scheme: Scheme) -> Frequencies:
    bounds = np.array(scheme.word_bounds, np.int64)
    digests = np.concatenate([_digests(a, bounds), _digests(b, bounds)], axis=1)
    values = np.stack([np.where(field == 0, NO_VALUE, number_distinct(field)[0]) for field in digests])
    sides = np.ascontiguousarray(values[:, : len(a)]), np.ascontiguousarray(values[:, len(a) :])
    counts_a, counts_b = (np.stack([_holders(field) for field in side]) for side in sides)
    once, twice = ((counts_a == n).sum(axis=1) + (counts_b == n).sum(axis=1) for n in (1, 2))
    most = np.maximum(counts_a.max(axis=1), counts_b.max(axis=1))
    filled = np.maximum((values != NO_VALUE).sum(axis=1), 1.0)
    unseen = np.clip((twice + 1) / (once + 1), LEAST_UNSEEN, 1)
    unseen *= filled / (
        filled + [PRIOR_VALUES * (field.kind is not Kind.CATEGORY) for field in scheme.fields]
    )
    return Frequencies(*sides, counts_a, counts_b, most, filled, unseen)


def _holders(values: Rows) -> Rows:
    counts = np.bincount(values + 1).astype(np.int32)
    counts[0] = 0
    return counts[values + 1]


@kernel
def _digests(filters: Words, bounds: Integers) -> Words:
    """One word for each filter, which is zero for a blank."""
    digests = np.empty((len(bounds) - 1, len(filters)), np.uint64)
    for row in range(len(filters)):
        for field in range(len(bounds) - 1):
            digest = np.uint64(0)
            for word in range(bounds[field], bounds[field + 1]):
                digest = (digest ^ filters[row, word]) * np.uint64(KEY_MULTIPLIER)
                digest ^= digest >> np.uint64(29)
            digests[field, row] = digest
    return digests
