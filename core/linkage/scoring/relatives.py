"""Relatives who are one in each file, so that neither file alone shows how alike they are.

They agree on a surname and a home, which outweighs all else, and differ in a name and a date together.
Errors strike together too, but then they do so in the other fields as well.
"""

from itertools import product

import numpy as np

from ...arrays import Bools, Floats
from ..encoding.scheme import Scheme
from ..fields.kinds import Kind
from .patterns import NO_LEVEL, Patterns

LEAST_ALIKE_LEVEL = 4
ALLOWANCE = 3.0  # So many times more pairs may differ in both than errors would explain,
SPARE_PAIRS = 4.0  # and so many more besides.


def share_of_true(patterns: Patterns, probability: Floats, scheme: Scheme) -> Floats:
    """For each pair, the chance that it is one person if it is either that or two relatives."""
    likely = np.flatnonzero(probability > 0.5)
    differs, is_filled = patterns.level < LEAST_ALIKE_LEVEL, patterns.level[likely] != NO_LEVEL
    in_likely = differs[likely]

    def together(first: int, second: int) -> tuple[float, float]:
        return _seen_and_expected(
            *in_likely[:, [first, second]][is_filled[:, first] & is_filled[:, second]].T
        )

    kinds = [field.kind for field in scheme.fields]
    names, dates = (
        [i for i, kind in enumerate(kinds) if kind is wanted] for wanted in (Kind.NAME, Kind.DATE)
    )
    shares = np.ones(len(probability))
    for pair in product(names, dates):
        others = [together(own, other) for own in pair for other in range(len(kinds)) if other not in pair]
        if not others:
            continue
        clustering = max(1, (sum(seen for seen, _ in others) + 1) / (sum(usual for _, usual in others) + 1))
        seen, expected = together(*pair)
        if seen > ALLOWANCE * clustering * expected + SPARE_PAIRS:
            in_both = differs[:, pair[0]] & differs[:, pair[1]]
            shares[in_both] = np.minimum(shares[in_both], (clustering * expected + 1) / seen)
    return shares


def _seen_and_expected(first: Bools, second: Bools) -> tuple[float, float]:
    """How many pairs differ in both fields, and how many would if each differed on its own."""
    neither, only_second, only_first, both = np.bincount(2 * first + second, minlength=4)
    return float(both), float((only_first + 1) * (only_second + 1) / (neither + 1))
