"""The programme's variables: one for each group of like baskets and each *cut*, a set of items to remove."""

import time
from collections import Counter, defaultdict
from functools import cache, reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Integers, Words
from .problem import Problem

MOST_CUTS = 200  # For one basket.
MOST_TERMS = 400_000  # Beyond this, building the model takes longer than solving it may.

Cut = frozenset[int]


class Column(NamedTuple):
    """Taking `cut` out of one of `baskets` lowers these `rows`. The starting choice does so `now` times."""

    baskets: list[int]
    cut: Cut
    now: int
    rows: Integers


class Columns:
    """For some of a problem's baskets. Among like ones, the earlier are changed first."""

    def __init__(self, problem: Problem, baskets: Integers) -> None:
        self.problem, self.baskets = problem, baskets
        self.has_every_cut = True
        self._cuts = cache(self._cuts_for)

    def over(self, rows: Integers, cells: Integers, deadline: float) -> list[Column] | None:
        """None if they are too many. Baskets that are alike in the itemsets `rows` make one group."""
        problem = self.problem
        kinds, kind_of = np.unique(problem.kinds[self.baskets], return_inverse=True)
        if len(kinds) * len(rows) > 100 * MOST_TERMS:
            return None
        patterns, has = [row.tobytes() for row in flags(problem.holds[kinds], rows)], flags(problem.has, rows)
        groups: dict[tuple[int, int], list[int]] = defaultdict(list)
        firsts: dict[bytes, int] = {}
        alike = np.array([firsts.setdefault(pattern, kind) for kind, pattern in enumerate(patterns)])[kind_of]
        for basket, *key in np.c_[self.baskets, alike, problem.room[self.baskets]].tolist():
            groups[key[0], key[1]].append(basket)
        columns, terms, cuts = [], 0, self._cuts_of(cells)
        lowered_by = cache(lambda cut: has[list(cut)].any(axis=0))
        for (kind, room), baskets in groups.items():
            now = Counter(cuts[basket] for basket in baskets if basket in cuts)
            for cut in dict.fromkeys([*self._cuts(patterns[kind][: problem.targets], room), *now]):
                [lowered] = np.nonzero(np.frombuffer(patterns[kind], np.bool_) & lowered_by(cut))
                columns.append(Column(baskets, cut, now[cut], lowered))
                terms += len(lowered)
            if terms > MOST_TERMS or time.monotonic() > deadline:
                return None
        return columns

    def cells(self, columns: list[Column], wanted: list[int], earlier: Integers) -> Integers:
        """Baskets keep their `earlier` cuts where they can: those spare the itemsets outside the model."""
        problem, before, cuts = self.problem, self._cuts_of(earlier), dict[int, Cut]()
        for is_same in (True, False):
            for place, (baskets, cut, _, _) in enumerate(columns):
                free = (one for one in baskets if one not in cuts and (not is_same or before.get(one) == cut))
                for basket in list(islice(free, wanted[place])):
                    cuts[basket] = cut
                    wanted[place] -= 1
        starts, items = problem.starts.tolist(), problem.cell_items.tolist()
        spans = ((range(starts[basket], starts[basket + 1]), cut) for basket, cut in cuts.items())
        return np.array([cell for span, cut in spans for cell in span if items[cell] in cut], np.int64)

    def _cuts_of(self, cells: Integers) -> dict[int, Cut]:
        cuts: dict[int, Cut] = defaultdict(frozenset)
        for basket, item in np.c_[self.problem.cell_baskets[cells], self.problem.cell_items[cells]].tolist():
            cuts[basket] |= {item}
        return dict(cuts)

    def _cuts_for(self, held: bytes, room: int) -> list[Cut]:
        """Sets of up to `room` items, of which each lowers a `held` target that no other does."""
        has = flags(self.problem.has, np.flatnonzero(np.frombuffer(held, np.bool_)))
        items = np.flatnonzero(has.any(axis=1)).tolist()
        lowers = {item: int.from_bytes(np.packbits(has[item]).tobytes()) for item in items}

        def is_minimal(cut: tuple[int, ...]) -> bool:
            return all(
                lowers[one] & ~reduce(or_, (lowers[other] for other in cut if other != one)) for one in cut
            )

        cuts: list[tuple[int, ...]] = [(item,) for item in items] if room else []
        for cut in cuts:  # It grows as it is gone through.
            if len(cuts) > MOST_CUTS:
                self.has_every_cut = False
                break
            if len(cut) < room:
                cuts += filter(is_minimal, ((*cut, item) for item in items if item > cut[-1]))
        return list(map(frozenset, cuts))


def flags(bitsets: Words, bits: Integers) -> Bools:
    """For each of `bitsets`, these of its `bits`."""
    octets = bitsets.astype("<u8", copy=False).view(np.uint8)[:, bits >> 3]
    return np.ascontiguousarray(octets >> (bits & 7).astype(np.uint8) & 1, np.bool_)
