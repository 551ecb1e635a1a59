"""From a data set and its sensitive itemsets to the revised borders."""

from fractions import Fraction

import numpy as np

from ...baskets.itemsets import Baskets, Itemset, Itemsets, restricted
from ...mining.borders import negative_border, revised_positive_border
from ...mining.frequent import frequent
from ...mining.index import count
from ...mining.mined import ITEMSET_LIMIT, Kind
from ...mining.thresholds import least_count
from .problem import Problem

NEGATIVE_BORDER_LIMIT = 12_000_000


def revised_borders(
    baskets: Baskets, support: Fraction, sensitive: tuple[Itemset, ...], margin: Fraction
) -> Problem:
    hidden = Itemsets.of(sensitive)
    maximal, _ = frequent(baskets.rows, least_count(support, len(baskets)), Kind.MAXIMAL)
    positive = revised_positive_border(maximal, hidden.tolist(), ITEMSET_LIMIT)
    core = np.unique(positive.items).astype(np.int64)
    positive = restricted(positive, core)
    negative = negative_border(positive, len(core), NEGATIVE_BORDER_LIMIT)
    within = restricted(hidden, core)
    itemsets = Itemsets.joined(positive, negative, within.take(within.lengths == hidden.lengths))
    places = np.arange(len(itemsets))
    return Problem(
        baskets, support, margin, tuple(hidden.tolist()), count(baskets.rows, hidden), core, itemsets,
        count(restricted(baskets.rows, core), itemsets),
        places < len(positive), places >= len(positive) + len(negative),
    )  # fmt: skip
