"""Learning from one side, in which a single person may have hundreds of different records."""

from dataclasses import replace
from itertools import product

import numpy as np

from ...arrays import Bools, Words
from ..fields.kinds import Kind
from ..fields.meanings import PERSON_NAMES, Meaning
from ..scoring.fitting import Model, fit_within
from ..scoring.frequencies import Frequencies, count_values, joint_values
from ..scoring.sides import Sides
from ..search.plan import pack, unpack

MOST_ALIKE = 6
_ANCHORS = (Meaning.BIRTH_DATE, Meaning.NATIONAL_NUMBER, Meaning.PHONE, Meaning.EMAIL, Meaning.ADDRESS)


class Thinned:
    """The side with only a few people of each crowd. The rest would make one person's values look common."""

    def __init__(self, sides: Sides, frequencies: Frequencies) -> None:
        self._is_kept, self._sides, self.frequencies = ~_surplus(sides, frequencies), sides, frequencies
        if not self._is_kept.all():
            side = sides.a.only(np.flatnonzero(self._is_kept))
            self._sides = replace(sides, a=side, b=side)
            self.frequencies = count_values(self._sides, [frequencies.values[0]])

    def fit(self, pairs: Words, seed: int) -> Model:
        if not self._is_kept.all():
            (one, other), numbers = unpack(pairs), self._is_kept.cumsum(dtype=np.int32) - np.int32(1)
            pairs = pack(numbers[one], numbers[other])[self._is_kept[one] & self._is_kept[other]]
        return fit_within(self._sides, self.frequencies, pairs, seed)


def _surplus(sides: Sides, frequencies: Frequencies) -> Bools:
    """All but the first few who share a name, a birthday or the like, and a third value."""
    fields, firsts = list(enumerate(sides.settings.filters)), sides.a.firsts
    names = [place for place, field in fields if field.meaning in PERSON_NAMES]
    anchors = [place for place, field in fields if field.meaning in _ANCHORS]
    thirds = [place for place, field in fields if field.kind is not Kind.CATEGORY]
    keys = {frozenset(key) for key in product(names, anchors, thirds) if len(set(key)) == 3}
    is_common = np.ascontiguousarray(frequencies.counts[0][:, firsts] > MOST_ALIKE)
    is_surplus = np.zeros(len(firsts), bool)
    for key in map(sorted, keys):
        people = np.flatnonzero(is_common[key].all(axis=0))
        joint = joint_values(frequencies.values[0][key].take(firsts[people], axis=1))
        held, holders = unpack(np.sort(pack(joint >> np.uint64(33), people)))
        is_surplus[holders[MOST_ALIKE:][held[MOST_ALIKE:] == held[:-MOST_ALIKE]]] = True
    return is_surplus
