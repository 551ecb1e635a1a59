import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets, Rule, items_of
from veilmatch.core.itemsets.checking.gaps import _joined, _standings
from veilmatch.core.itemsets.checking.verification import verify

from .... import plain_itemsets as plain


def listed(changes):
    return {changes.before[place] for place in range(len(changes))}


@pytest.mark.parametrize("seed", range(8))
def test_lost_and_ghost_rules_are_those_of_plain_counting(seed):
    baskets, chance = plain.random_baskets(seed, 50, 6), random.Random(seed)
    support, confidence, original = Fraction(1, 5), Fraction(3, 5), baskets.rows.tolist()
    release = [row[1:] if len(row) > 1 and chance.random() < 0.2 else row for row in original]
    before, after = (plain.rules(rows, support, confidence) for rows in (original, release))
    rule = chance.choice(sorted(before, key=str))
    check = verify(baskets, Itemsets.of(release), support, [rule], confidence)
    is_gone = items_of(rule) not in plain.frequent(release, support)
    kept = {one for one in before - {rule} if not (is_gone and set(items_of(rule)) <= set(items_of(one)))}
    assert check.hidden == (rule not in after)
    assert check.rule_effects.kept == len(kept)
    assert listed(check.rule_effects.lost) == kept - after
    assert listed(check.rule_effects.ghosts) == after - before


def test_a_rule_keeps_a_margin_by_either_threshold():
    baskets = Baskets.of(["ab"] * 45 + ["a"] * 55)
    check = verify(baskets, baskets.rows, Fraction(1, 10), [Rule((0,), (1,))], Fraction(1, 2))
    assert check.keeps(Fraction(9, 100)) and not check.keeps(Fraction(10, 100))
    assert not verify(baskets, baskets.rows, Fraction(1, 10), [Rule((0,), (1,))]).hidden


def shop(seed):
    """Twelve items, bought independently."""
    table = np.random.default_rng(seed).random((3000, 12)) < 0.3
    return Baskets(Itemsets.from_table(table[table.any(axis=1)]), tuple("abcdefghijkl"))


def thinned(baskets, itemset, share):
    """With the itemset's first item taken from a share of its baskets."""
    rows = baskets.rows.tolist()
    holders = [place for place, row in enumerate(rows) if set(itemset) <= set(row)]
    for place in holders[: int(share * len(holders))]:
        rows[place] = tuple(item for item in rows[place] if item != itemset[0])
    return Itemsets.of(rows)


@pytest.mark.parametrize("itemset", [(0, 1), (0, 1, 2)])
@pytest.mark.parametrize(("share", "shows"), [(0.05, False), (0.6, True)])
def test_a_gap_shows_when_it_is_the_widest_of_its_size(itemset, share, shows):
    baskets = shop(1)
    [gap] = verify(baskets, thinned(baskets, itemset, share), Fraction(1, 20), [itemset]).gaps
    assert gap.shows == shows
    assert gap.peers == len(list(combinations(range(12), len(itemset))))
    assert gap.lift < gap.lift_before and (gap.rank == 1 or not shows)


def test_a_gap_that_was_there_before_is_not_blamed_on_hiding():
    release = thinned(shop(1), (0, 1), 0.6)
    [gap] = verify(Baskets(release, shop(1).names), release, Fraction(1, 20), [(0, 1)]).gaps
    assert gap.rank == 1 and not gap.shows


def test_a_pairs_shortfall_is_hypergeometric():
    rows = Baskets.of(["ab"] * 10 + ["a"] * 40 + ["b"] * 30 + ["c"] * 20).rows
    [(_, [shortfall], [lift])] = _standings(rows, [np.array([[0, 1]])])
    assert (shortfall, lift) == pytest.approx((10 / (20 * 50 * 60 / 100 / 99) ** 0.5, 0.5))


def test_peers_are_joined_from_the_commonest_parts():
    parts, counts = np.array([[0, 1], [0, 2], [1, 2], [0, 3]], np.int32), np.array([9, 8, 7, 6])
    assert _joined(parts, counts, 10).tolist() == [[0, 1, 2], [0, 1, 3], [0, 2, 3]]
    assert _joined(parts, counts, 2).tolist() == [[0, 1, 2]]


def test_items_that_never_meet_do_not_mask_a_gap():
    answers = np.random.default_rng(0).integers(3, size=(3000, 5)) + np.arange(0, 15, 3)
    baskets = Baskets(Itemsets.of(answers.tolist()), tuple("abcdefghijklmno"))
    [gap] = verify(baskets, thinned(baskets, (0, 3), 0.6), Fraction(1, 20), [(0, 3)]).gaps
    assert (gap.rank, gap.peers, gap.shows) == (1, 90, True)


@pytest.mark.parametrize(("hidden", "is_heaped"), [(3, False), (12, True)])
def test_many_itemsets_that_end_at_one_count_are_a_heap(hidden, is_heaped):
    pairs = [(2 * pair, 2 * pair + 1) for pair in range(hidden)]
    original = [pair for extra, pair in enumerate(pairs) for _ in range(20 + extra)]
    release = [row if original[:place].count(row) < 9 else row[:1] for place, row in enumerate(original)]
    baskets = Baskets(Itemsets.of(original), tuple(map(str, range(2 * hidden))))
    check = verify(baskets, Itemsets.of(release), Fraction(10, len(original)), pairs)
    assert {(gap.heap, gap.is_heaped) for gap in check.gaps} == {(hidden, is_heaped)}


@pytest.mark.parametrize(("others", "found"), [(1, ()), (2, ((0, 2),))])
def test_codes_that_share_a_name_are_counted_together_too(others, found):
    rows = Itemsets.of([(0, 2)] * 3 + [(1, 2)] * others + [(2,)] * (7 - others))
    baskets = Baskets(rows, ("mug [A]", "mug [B]", "tea"), {"mug": (0, 1), "tea": (2,), "A": (0,), "B": (1,)})
    check = verify(baskets, rows, Fraction(1, 2), [(0, 2)])
    assert (check.hidden, check.found_by_name) == (True, found)
