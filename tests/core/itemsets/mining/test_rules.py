from fractions import Fraction

import pytest

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Rule, items_of
from veilmatch.core.itemsets.mining import rules as mining
from veilmatch.core.itemsets.mining.mined import RuleRequest, TooManyItemsets

from .... import plain_itemsets as plain


@pytest.mark.parametrize("seed", range(12))
def test_rules_and_their_figures_are_those_of_plain_counting(seed, monkeypatch):
    monkeypatch.setattr(mining, "RULES_AT_ONCE", 7)
    baskets, support, confidence = plain.random_baskets(seed, 40, 7), Fraction(1, 8), Fraction(seed + 1, 12)
    rows = baskets.rows.tolist()
    found, counts = mining.list_rules(RuleRequest(baskets, support, confidence)), plain.counts_in(rows)
    listed = [found[place] for place in range(len(found))]
    assert len(listed) == len(set(listed))
    assert set(listed) == plain.rules(rows, support, confidence)
    assert found.counts.tolist() == [counts[items_of(rule)] for rule in listed]
    confidences = [counts[items_of(rule)] / counts[rule.given] for rule in listed]
    assert found.confidences.tolist() == confidences == sorted(confidences, reverse=True)
    lifts = [share * 40 / counts[rule.then] for share, rule in zip(confidences, listed, strict=True)]
    assert found.lifts.tolist() == pytest.approx(lifts)


def test_a_rule_exactly_at_the_confidence_is_listed():
    baskets = Baskets.of(["ab"] * 7 + ["a"] * 18)
    found = mining.list_rules(RuleRequest(baskets, Fraction(1, 25), Fraction("0.28")))
    assert [found[0], found[1]] == [Rule((1,), (0,)), Rule((0,), (1,))]


def test_nothing_frequent_gives_no_rules():
    assert not len(mining.list_rules(RuleRequest(Baskets.of("ab"), Fraction(1), Fraction(1, 2))))


@pytest.mark.parametrize(("limit", "advice"), [(10, r"minimum support\."), (100, "support or confidence")])
def test_too_many_rules_are_refused(limit, advice):
    with pytest.raises(TooManyItemsets, match=advice):
        mining.list_rules(RuleRequest(Baskets.of(["abcde"]), Fraction(1), Fraction(1), limit))
