from fractions import Fraction

import numpy as np
import pytest

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets
from veilmatch.core.itemsets.checking.detectability import detectability
from veilmatch.core.itemsets.checking.verification import verify

A, B, C, D = range(4)
BASKETS = Baskets.of(["ab"] * 4 + ["ac"] * 4 + ["d"] * 2)
SUPPORT, SENSITIVE = Fraction(2, 5), ((A, B),)


def extended(*added):
    return Itemsets.joined(BASKETS.rows, Itemsets.of(added))


@pytest.mark.parametrize(("limit", "lost"), [(100, [(C,), (A, C)]), (2, [(A, C)])])
def test_side_effects_are_found_even_among_too_many_to_list(limit, lost):
    check = verify(BASKETS, extended([B, D], [D], [D], [B]), Fraction(7, 20), SENSITIVE, limit=limit)
    assert check.hidden and not check.clean
    assert check.complete == (limit == 100)
    assert sorted(check.lost.itemsets.tolist(), key=len) == lost
    assert check.ghosts.itemsets.tolist() == [(D,)]
    assert (check.ghosts.before.tolist(), check.ghosts.after.tolist()) == ([2], [5])


def test_measures_how_far_supports_moved():
    check = verify(BASKETS, extended([A, C], [B]), SUPPORT, SENSITIVE)
    assert check.clean and check.kept == 4 and (check.sensitive.after[0], check.rows_after) == (4, 12)
    # a falls from 8/10 to 9/12, and b, c and ac rise from 4/10 to 5/12.
    assert (check.largest_shift, check.mean_shift) == pytest.approx((1 / 16, (1 / 16 + 3 / 24) / 4))


@pytest.mark.parametrize("clue", [None, "their length", "being repeated", "their items"])
def test_each_way_of_standing_out_is_noticed(clue):
    random = np.random.default_rng(0)

    def rows(items=60, length=6):
        return Itemsets.of(random.choice(items, length, replace=False) for _ in range(800))

    added = {
        None: rows(),
        "their length": rows(length=12),
        "being repeated": rows().take(np.arange(800) // 4),
        "their items": rows(items=30),
    }[clue]
    found = detectability(Baskets(rows(), tuple(map(str, range(60)))), added, random)
    assert found.verdict == ("easy to pick out" if clue else "hard to pick out")
    assert clue is None or dict(found.clues)[clue] > 0.95
