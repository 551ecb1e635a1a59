"""The odds that two groups are one person before their values are compared.

They are n(x ∪ y) / (n(x) n(y)), where n is how likely so many people of just those sources are to be a whole
group. So two lone people gain where few stay alone, and two of one source lose if it seldom repeats anyone.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Integers, Rows
from ...compiled import kernel

LARGEST = 40  # Larger groups count as of this size.
LEAST_REPEAT, PRIOR_REPEATS = 1e-4, 2.0


class Members(NamedTuple):
    """Group i has the sources `sources[starts[i]:starts[i + 1]]`, one for each of its people, in order."""

    starts: Rows
    sources: Rows


class GroupOdds(NamedTuple):
    """In points: by size, log2 n; and by source, for two groups that both hold it."""

    by_size: Floats
    repeats: Floats

    def points(self, members: Members, one: Rows, other: Rows) -> Floats:
        a, b = (np.minimum(np.diff(members.starts)[ends], LARGEST) for ends in (one, other))
        by_size = self.by_size[a + b] - self.by_size[a] - self.by_size[b]
        return np.asarray(by_size + _shared_points(members, one, other, self.repeats))


def flat_odds(odds: float, repeats: Floats) -> GroupOdds:
    return GroupOdds(np.log2(odds) * (np.arange(2 * LARGEST + 1) - 1.0), repeats)


def repeat_points(ends: tuple[Rows, ...], probability: Floats, people: Integers, once: Bools) -> Floats:
    """By source: log2 of how often two of its people are one, against two of different sources.

    `ends` are the sources of some pairs, and `people` counts each source's.
    """
    is_within = ends[0] == ends[1]
    within = np.bincount(ends[0][is_within], probability[is_within], len(people))
    across = (probability[~is_within].sum() + 1) / ((people.sum() ** 2 - people @ people) / 2 + 1)
    ratio = (within + PRIOR_REPEATS) / (across * people**2 / 2 + PRIOR_REPEATS) if len(people) > 1 else 1
    return np.where(once, -np.inf, np.log2(np.clip(ratio, LEAST_REPEAT, 1)))


@kernel
def _shared_points(members: Members, one: Rows, other: Rows, repeats: Floats) -> Floats:
    starts, sources = members
    points = np.zeros(len(one))
    for pair in range(len(one)):
        i, j, counted = starts[one[pair]], starts[other[pair]], -1
        while i < starts[one[pair] + 1] and j < starts[other[pair] + 1]:
            left, right = sources[i], sources[j]
            if left == right and left != counted:
                points[pair] += repeats[left]
                counted = left
            i += int(left <= right)
            j += int(left >= right)
    return points
