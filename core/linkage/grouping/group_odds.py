"""The odds that two groups are one person before their values are compared.

They are n(x ∪ y) / (n(x) n(y)), where n is how likely so many people of just those sources are to be a whole
group. So a lone person gains where few stay alone, and two of one source lose if it seldom repeats anyone.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Integers, Rows
from ...compiled import kernel

LARGEST = 40  # Larger groups count as of this size.
LEAST_REPEAT, PRIOR_REPEATS = 1e-4, 2.0
PRIOR_GROUPS = 20.0
# Sizes are learned from groups that are not finished. Unbounded, they would feed on their own merges;
# and if they could count against a merge, a person with more rows than any other would stay in pieces.
MOST_GAINED = 3.0


class Members(NamedTuple):
    """Group i has the sources `sources[starts[i]:starts[i + 1]]`, one for each of its people, in order."""

    starts: Rows
    sources: Rows


class GroupOdds(NamedTuple):
    """In points: for any two people; by source, for two groups that both hold it; and by size, log2 n."""

    base: float
    repeats: Floats
    by_size: Floats = np.zeros(2 * LARGEST + 1)

    def points(self, members: Members, one: Rows, other: Rows) -> Floats:
        a, b = (np.minimum(members.starts[ends + 1] - members.starts[ends], LARGEST) for ends in (one, other))
        by_size = np.clip(self.by_size[a + b] - self.by_size[a] - self.by_size[b], 0, MOST_GAINED)
        return np.asarray(self.base + by_size + _shared_points(members, one, other, self.repeats))

    def with_repeats(self, ends: tuple[Rows, ...], probability: Floats, people: Integers) -> "GroupOdds":
        """Learn how often two people of a source are one, against two of different sources.

        `ends` are the sources of some pairs, and `people` counts each source's. There are several sources.
        """
        is_within = ends[0] == ends[1]
        within = np.bincount(ends[0][is_within], probability[is_within], len(people))
        across = (probability[~is_within].sum() + 1) / ((people.sum() ** 2 - people @ people) / 2)
        ratio = (within + PRIOR_REPEATS) / (across * people**2 / 2 + PRIOR_REPEATS)
        return self._replace(repeats=np.minimum(self.repeats, np.log2(np.clip(ratio, LEAST_REPEAT, 1))))

    def with_sizes(self, groups: Rows, people: Integers) -> "GroupOdds":
        """Learn how much more often each size occurs than the other odds would have it."""
        sizes, steps = np.bincount(groups), np.arange(1, 2 * LARGEST + 1)
        found = np.bincount(np.minimum(sizes[sizes > 0], steps[-1]), minlength=len(steps) + 1)[1:]
        # The ways to pick a group of each size: the coefficients of a product over the sources.
        ways = np.ones(1)
        for share, repeat in zip(people / people.sum(), np.exp2(self.repeats), strict=True):
            own = np.cumprod(np.r_[1, share * np.where(steps > 1, repeat, 1) / steps])
            ways = np.convolve(ways, own)[: len(steps) + 1]
        alone = max(found[0], 1)
        usual = 2**self.base * alone * (ways[2:] + 1e-300) / (ways[1:-1] + 1e-300)
        growth = (found[1:] + PRIOR_GROUPS * usual) / (found[:-1] + PRIOR_GROUPS)
        return self._replace(
            by_size=np.log2(alone / people.sum()) + np.r_[0, 0, np.log2(growth / usual).cumsum()]
        )


def first_odds(odds: float, once: Bools) -> GroupOdds:
    """`once` says which sources have each person once."""
    return GroupOdds(float(np.log2(odds)), np.where(once, -np.inf, 0.0))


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
