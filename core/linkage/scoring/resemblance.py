"""How much two things resemble each other: the mean similarity of their fields, each by what it tells.

Things come in families, such as the tracks of an album. Left to itself, expectation-maximisation either takes
a family for one thing or explains true pairs away as families. This rule does not move, and so anchors it.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats, Singles, Words
from ..fields.meanings import Meaning
from ..search.plan import unpack
from .patterns import CLOSE, LEVELS
from .result import BLANK
from .sides import Sides
from .similarity import SAME

EVEN_ODDS = 0.6  # The mean squared similarity at which two records are as likely one thing as two.
POINTS = 40.0  # From nothing alike to all alike.
BLANK_COST = 0.3  # Against that of values with nothing in common.
LEAST_POINTS_OF_NEIGHBOURS = -6.0
ROUNDS, PRIOR_PAIRS, USUAL_SIMILARITY = 4, 5.0, 0.9
# Neighbours may be a family, so those with other names teach nothing, and full agreement has a floor.
LEAST_PERCENT_OF_NAME, LEAST_AGREEMENT = 90, 0.8


class Resemblance(NamedTuple):
    """Points by percent and field. A pair's add up to log2 of the odds that it is one thing."""

    table: Singles

    def by_field(self, percent: Bytes) -> Singles:
        return self.table[percent, np.arange(percent.shape[1])]


def fit_resemblance(sides: Sides, pairs: Words, percent: Bytes, levels: Floats) -> Resemblance:
    """A field counts as far as strangers differ in it and nearest neighbours agree.

    `levels` counts all pairs by field and level.
    """
    information = np.log2(
        (levels[:, :LEVELS].sum(axis=1) + 2) / (levels[:, CLOSE + 1 : LEVELS].sum(axis=1) + 1)
    )
    may_be_one = np.ones(len(pairs), bool)
    if sides.settings.fields[0].meaning in (Meaning.NAME, Meaning.TITLE):
        may_be_one = (percent[:, 0] >= LEAST_PERCENT_OF_NAME) & (percent[:, 0] != BLANK)
    usual = filled = np.ones(len(levels))
    for _ in range(ROUNDS):
        points = _resemblance(information, usual, filled).by_field(percent).sum(axis=1)
        nearest = percent[
            _are_nearest(sides, pairs, points) & may_be_one & (points > LEAST_POINTS_OF_NEIGHBOURS)
        ]
        compared = (nearest != BLANK).sum(axis=0) + PRIOR_PAIRS
        usual = ((nearest % BLANK).sum(axis=0) / SAME + PRIOR_PAIRS * USUAL_SIMILARITY) / compared
        filled = compared / (len(nearest) + PRIOR_PAIRS)
    return _resemblance(information, usual, filled)


def _resemblance(information: Floats, usual: Floats, filled: Floats) -> Resemblance:
    weights = (information * usual) ** 2
    table = (
        np.minimum(np.arange(BLANK + 1)[:, None] / SAME / np.maximum(usual, LEAST_AGREEMENT), 1) ** 2
        - EVEN_ODDS
    )
    table[BLANK] = -BLANK_COST * EVEN_ODDS * filled
    return Resemblance(np.round(POINTS * table * weights / (weights @ filled), 3).astype(np.float32))


def _are_nearest(sides: Sides, pairs: Words, points: Singles) -> Bools:
    one, other = unpack(pairs)
    other = other + sides.a.size * (not sides.is_one_file)
    best = np.full(sum(sides.sizes), -np.inf, np.float32)
    np.maximum.at(best, one, points)
    np.maximum.at(best, other, points)
    return np.asarray((points == best[one]) & (points == best[other]))
