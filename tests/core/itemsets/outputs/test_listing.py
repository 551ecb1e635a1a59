from fractions import Fraction

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets
from veilmatch.core.itemsets.baskets.sensitive import Catalogue
from veilmatch.core.itemsets.mining.mined import Mined
from veilmatch.core.itemsets.mining.thresholds import parse_support
from veilmatch.core.itemsets.outputs.listing import alphabetical_ranks, search_itemsets, spell, write_mined
from veilmatch.core.itemsets.outputs.summary import reappears_below, share_of


@given(st.sets(st.frozensets(st.integers(0, 7), min_size=1)))
def test_ranks_follow_a_plain_sort(sets):
    itemsets = Itemsets.of(sets)
    chosen = np.arange(0, len(sets), 2)
    order = chosen[np.argsort(alphabetical_ranks(itemsets, chosen))]
    assert itemsets.take(order).tolist() == sorted(itemsets.take(chosen).tolist())


def test_a_number_finds_only_itself_and_a_word_any_part():
    baskets = Baskets.of([["3"], ["39"], ["3", "Green tea"]])
    assert search_itemsets(baskets.rows, baskets.names, "3").tolist() == [0, 2]
    assert search_itemsets(baskets.rows, baskets.names, "TEA,").tolist() == [2]
    assert search_itemsets(baskets.rows, baskets.names, "", shortest=2).tolist() == [2]


def test_an_itemset_can_be_typed_as_it_is_shown():
    baskets = Baskets.of([["milk, whole", "tea", "milk"]])
    assert Catalogue(baskets.names).typed(spell(baskets, (0, 1))) == (0, 1)


def test_a_list_for_a_spreadsheet_holds_no_formula(tmp_path):
    mined = Mined(Itemsets.of([[0]]), np.array([1]), 1)
    for for_spreadsheet, cell in ((True, "'=A1"), (False, "=A1")):
        write_mined(tmp_path / "a.csv", mined, ("=A1",), for_spreadsheet)
        assert (tmp_path / "a.csv").read_text("utf-8-sig").split(",")[-1].strip() == cell


@given(st.integers(1, 10**7), st.integers(1, 10**7))
def test_shown_supports_round_to_the_safe_side(count, more):
    rows = count + more
    shown = parse_support(share_of(count, rows))
    assert Fraction(count - 1, rows) < shown <= Fraction(count, rows)
    assert parse_support(reappears_below(count, rows)) >= Fraction(count, rows)
