from collections import Counter
from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets
from veilmatch.core.itemsets.mining.smallest import smallest_among, smallest_with
from veilmatch.core.itemsets.outputs.together import Pair, fitting, lined_up, strongest_pairs

SHOPS = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1), min_size=1).map(Baskets.of)


def counts_of(baskets, size):
    return Counter(itemset for row in baskets.rows.tolist() for itemset in combinations(row, size))


@given(SHOPS, st.sets(st.integers(0, 5)), st.booleans(), st.integers(1, 3))
def test_the_smallest_with_some_items_follow_a_plain_count(baskets, items, alone, least):
    items = tuple(item for item in items if item < len(baskets.names))
    counts = counts_of(baskets, 1 if alone else 2)
    expected = {one: count for one, count in counts.items() if count >= least and set(one) & set(items)}
    assert smallest_with(baskets, items, alone, least, len(expected)) == expected
    assert smallest_with(baskets, items, alone, least, len(expected) - 1) is None


@given(st.lists(st.frozensets(st.integers(0, 5), min_size=1), min_size=1, unique=True))
def test_the_smallest_among_itemsets_contain_no_other(sets):
    expected = [place for place, one in enumerate(sets) if not any(other < one for other in sets)]
    assert smallest_among(Itemsets.of(sets), len(expected)).tolist() == expected
    assert smallest_among(Itemsets.of(sets), len(expected) - 1) is None


@given(SHOPS, st.integers(1, 3))
def test_the_strongest_pairs_are_furthest_beyond_chance(baskets, least):
    def excess(pair):
        return pair[2] * len(baskets) - baskets.item_supports[pair[0]] * baskets.item_supports[pair[1]]

    frequent = sorted((*pair, count) for pair, count in counts_of(baskets, 2).items() if count >= least)
    expected = sorted((pair for pair in frequent if excess(pair) > 0), key=excess, reverse=True)
    assert strongest_pairs(baskets, least) == expected


def test_a_chain_of_pairs_is_lined_up_in_its_order():
    pairs = [Pair(*items, 9) for items in ((1, 4), (2, 3), (7, 8), (1, 3), (5, 6), (2, 4))]
    assert fitting(pairs, 6, 4) == pairs[:4]
    assert fitting(pairs, 6, 9) == [*pairs[:4], pairs[5]]
    assert lined_up(pairs[:4]) == [4, 1, 3, 2, 7, 8]
