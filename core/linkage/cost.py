"""What a search costs, in seconds on one core."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from .search.plan import LANES
from .survey import Rates, Survey


class Cost(NamedTuple):
    hashing: Floats
    comparing: Floats

    @property
    def total(self) -> Floats:
        return self.hashing + self.comparing


def search_cost(
    survey: Survey,
    rates: Rates,
    rows: tuple[int, int],
    collision_rates: Floats,
    k: ArrayLike,
    groups: ArrayLike,
) -> Cost:
    """The cost of one pass over so many rows a side, for each K and Λ given. K = 0 compares all pairs."""
    k, groups = np.asarray(k), np.asarray(groups, float)
    records = rows[0] + rows[1]
    sweeps = np.ceil(groups / (LANES // np.maximum(k, 1)))
    hashing = records * (sweeps * survey.bits_set * rates.rank + groups * rates.sort) * (k > 0)
    collisions = rows[0] * rows[1] * collision_rates[k]
    fetched = sum(count * share_in_blocks(collisions / count) for count in rows)
    comparing = groups * survey.words * (collisions * rates.compare + fetched * rates.fetch)
    return Cost(hashing, comparing)


def share_in_blocks(collisions_per_record: Floats) -> Floats:
    """The share of records that meet the other side in one group.

    Popular keys take most of the collisions, so it grows more slowly than if keys were equally likely.
    """
    return np.asarray(
        collisions_per_record / (collisions_per_record + 1 + 3 * np.sqrt(collisions_per_record))
    )
