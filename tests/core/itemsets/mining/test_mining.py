import csv
import gzip
import json
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets
from veilmatch.core.itemsets.mining.borders import revised_positive_border
from veilmatch.core.itemsets.mining.frequent import frequent
from veilmatch.core.itemsets.mining.index import count
from veilmatch.core.itemsets.mining.listing import list_itemsets
from veilmatch.core.itemsets.mining.mined import Kind, MineRequest, TooManyItemsets

itemsets = st.frozensets(st.integers(0, 7), min_size=1)
# Copies exercise the merging of equal rows, and fill more than one word.
data_sets = st.lists(st.tuples(itemsets, st.sampled_from([1, 1, 1, 2, 7, 70])), min_size=1, max_size=20).map(
    lambda rows: [row for row, copies in rows for _ in range(copies)]
)


def all_counts(rows):
    return Counter(
        frozenset(subset)
        for row in rows
        for size in range(len(row))
        for subset in combinations(row, size + 1)
    )


def brute_force(rows, least, kind, items):
    counts = all_counts(rows)
    often = {itemset: count for itemset, count in counts.items() if count >= least}
    if kind is Kind.NEGATIVE_BORDER:
        grown = {itemset | {item} for itemset in [frozenset(), *often] for item in range(items)} - set(often)
        return {s: counts[s] for s in grown if len(s) == 1 or all(s - {item} in often for item in s)}
    beaten = {
        itemset - {item}
        for itemset in often
        for item in itemset
        if kind is Kind.MAXIMAL or (kind is Kind.CLOSED and counts[itemset - {item}] == counts[itemset])
    }
    return {itemset: count for itemset, count in often.items() if itemset not in beaten}


def check(rows, least, kind, items):
    baskets = Baskets(Itemsets.of(rows), tuple(map(str, range(items))))
    mined = list_itemsets(MineRequest(baskets, Fraction(least, len(rows)), kind))
    found = dict(zip(map(frozenset, mined.itemsets.tolist()), mined.counts.tolist(), strict=True))
    assert len(found) == len(mined)
    assert found == brute_force(rows, least, kind, items)
    assert mined.counts.tolist() == sorted(found.values(), reverse=True)


@pytest.mark.parametrize("kind", Kind)
@settings(max_examples=60)
@given(data_sets, st.floats(0, 1))
def test_agrees_with_brute_force(kind, rows, share):
    check(rows, max(1, int(share**2 * len(rows))), kind, 8)


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize(("items", "length", "least"), [(150, 7, 1), (100, 8, 2), (70, 8, 4), (12, 9, 20)])
def test_agrees_with_brute_force_on_many_items_and_rows(kind, items, length, least):
    draw = random.Random(items)
    check([draw.sample(range(items), draw.randint(1, length)) for _ in range(200)], least, kind, items)


@given(data_sets, st.lists(st.frozensets(st.integers(0, 9), min_size=1)))
def test_counts_any_itemsets(rows, wanted):
    expected = [sum(itemset <= row for row in rows) for itemset in wanted]
    assert count(Itemsets.of(rows), Itemsets.of(wanted)).tolist() == expected


@given(data_sets, st.lists(st.frozensets(st.integers(0, 7), min_size=1, max_size=3), max_size=4))
def test_revised_positive_border(rows, sensitive):
    kept = [itemset for itemset in all_counts(rows) if not any(secret <= itemset for secret in sensitive)]
    expected = [tuple(sorted(itemset)) for itemset in kept if not any(itemset < other for other in kept)]
    maximal, _ = frequent(Itemsets.of(rows), 1, Kind.MAXIMAL)
    assert sorted(revised_positive_border(maximal, list(map(tuple, sensitive)), 1000).tolist()) == sorted(
        expected
    )


def test_an_explosion_is_stopped_while_maximal_itemsets_still_work():
    baskets = Baskets.of([map(str, range(100))] + [map(str, range(start, start + 90)) for start in range(9)])
    with pytest.raises(TooManyItemsets, match="mine maximal itemsets"):
        list_itemsets(MineRequest(baskets, Fraction(1, 5)))
    assert len(list_itemsets(MineRequest(baskets, Fraction(1, 5), Kind.MAXIMAL))) == 9


@pytest.mark.parametrize("kind", Kind)
def test_the_limit_is_exact(kind):
    baskets = Baskets.of(combinations("abcdef", 2))
    size = len(list_itemsets(MineRequest(baskets, Fraction(1, 15), kind)))
    assert len(list_itemsets(MineRequest(baskets, Fraction(1, 15), kind, limit=size))) == size
    with pytest.raises(TooManyItemsets):
        list_itemsets(MineRequest(baskets, Fraction(1, 15), kind, limit=size - 1))


def test_finds_the_published_number_of_itemsets(shared):
    folder = shared / "data" / "baskets"

    @cache
    def read(name):
        if name.endswith(".csv"):
            rows = csv.reader((folder / name).read_text().splitlines())
            return Baskets.of(filter(None, map(str.strip, row)) for row in rows)
        with gzip.open(folder / name, "rt") as file:
            return Baskets.of(map(str.split, file))

    for case in json.loads((folder / "cases.json").read_text()):
        mined = list_itemsets(MineRequest(read(case["file"]), Fraction(case["min_support"])))
        assert len(mined) == case["frequent"], case["name"]
