import numpy as np
import pytest

from veilmatch.core.itemsets.baskets.completion import MOST_OFFERED, Suggester, term_at, terms_of
from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets, Rule
from veilmatch.core.itemsets.baskets.sensitive import Catalogue
from veilmatch.core.itemsets.mining.mined import Rules
from veilmatch.core.itemsets.outputs.listing import search_itemsets, search_rules, spell

AWKWARD = ["milk, whole", '12" pizza, thin', '7" plate', '"Best" jam', "tea", "milk", "in->out"]


@pytest.mark.parametrize(
    ("line", "term"),
    [
        ("bre|", "bre"),
        ("bread, mi|", "mi"),
        ("bread,|", ""),
        ("bread, |", ""),
        ("| bread", "bread"),
        ("br|ead, milk", "bread"),
        ("bread -> ja|", "ja"),
        ("bread→semi-sk|", "semi-sk"),
        ('tea, "milk, wh|', "milk, wh"),
        ('7" plate, te|', "te"),
    ],
)
def test_the_term_at_the_cursor(line, term):
    assert term_at(line.replace("|", ""), line.index("|")).text == term


@pytest.mark.parametrize("other", range(1, len(AWKWARD)))
def test_what_is_shown_can_be_typed_and_searched_for(other):
    baskets = Baskets.of([AWKWARD])
    for one in ((0, other), Rule((0,), (other,)), Rule((other,), (0,))):
        text = spell(baskets, one)
        assert Catalogue(baskets.names).typed(text) == one
        assert {term.text for term in terms_of(text)} == {AWKWARD[0], AWKWARD[other]}


def test_the_name_itself_is_offered_first_and_then_the_commonest():
    names = ["Tea", "GREEN TEA", "steak", "jam", *(f"teapot {number}" for number in range(50_000))]
    suggester = Suggester(names, np.array([1, 5, 9, 99, *[2] * 50_000]))
    assert suggester.offer("tea")[:4] == ["Tea", "steak", "GREEN TEA", "teapot 0"]
    assert len(suggester.offer("tea")) == MOST_OFFERED
    assert suggester.offer(" tea  gre") == ["GREEN TEA"]
    assert suggester.offer("coffee") == []


def test_a_name_in_quotation_marks_finds_only_itself():
    baskets = Baskets.of([["milk"], ["milk, whole"], ["whole", "buttermilk"]])
    found = {query: search_itemsets(baskets.rows, baskets.names, query).tolist() for query in QUERIES}
    assert found == QUERIES


QUERIES = {"milk": [0, 1, 2], '"Milk"': [0], '"milk, whole"': [1], '"milk, wh': [1], "milk, whole": [1, 2]}


def test_an_arrow_searches_each_side_of_the_rules():
    ones = np.ones(3, np.int64)
    rules = Rules(Itemsets.of([[0], [1], [0, 1]]), Itemsets.of([[1], [0], [2]]), ones, ones, ones, 1)
    expected = {"": [0, 1, 2], "jam": [2], "tea ->": [0, 2], "-> tea": [1], "bun → tea": [1]}
    assert {
        query: search_rules(rules, ("tea", "bun", "jam"), query).tolist() for query in expected
    } == expected
