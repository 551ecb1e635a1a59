from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets
from veilmatch.core.itemsets.hiding.extension import pricing, repair, search
from veilmatch.core.itemsets.hiding.extension.problem import Rules
from veilmatch.core.itemsets.hiding.extension.programme import Programme
from veilmatch.core.itemsets.hiding.extension.revised_borders import revised_borders
from veilmatch.core.itemsets.hiding.extension.rounding import whole_rows
from veilmatch.core.itemsets.hiding.highs import Model, central_solution

ITEMS = 8
NEVER = float("inf")
EVERY_PATTERN = np.array(list(product([False, True], repeat=ITEMS)))


@pytest.fixture(params=range(4))
def random(request):
    return np.random.default_rng(request.param)


def some_itemsets(random, count=25):
    return Itemsets.of(random.choice(ITEMS, random.integers(1, 5), replace=False) for _ in range(count))


def plain_holders(patterns, itemsets):
    return np.array([[all(row[item] for item in one) for row in patterns] for one in itemsets.tolist()])


def obeyed(rules, rows):
    counts = plain_holders(rows.table(ITEMS), rules.itemsets).sum(axis=1)
    return np.where(rules.keep, counts >= rules.limits, counts <= rules.limits).all()


def rules_met_by(table, random, room=0):
    itemsets = some_itemsets(random)
    keep = random.random(len(itemsets)) < 0.5
    return Rules(itemsets, keep, plain_holders(table, itemsets).sum(axis=1) - np.where(keep, room, -room))


def dense_problem(seed, margin):
    table = np.random.default_rng(seed).random((300, ITEMS)) < 0.93
    baskets = Baskets(Itemsets.from_table(table), tuple("abcdefgh"))
    sensitive = sorted(combinations(range(ITEMS), 3), key=lambda one: baskets.rows.holding(one).sum())[20:23]
    return revised_borders(baskets, Fraction(3, 4), tuple(sensitive), Fraction(margin))


def test_counts_patterns_as_the_plain_version_does(random):
    itemsets, patterns = some_itemsets(random), random.random((150, ITEMS)) < 0.6
    copies = random.random(150) * (random.random(150) < 0.8)
    plain = plain_holders(patterns, itemsets)
    assert (pricing.holders(patterns, itemsets) == plain).all()
    assert pricing.weighted_counts(patterns, copies, itemsets) == pytest.approx(plain @ copies)


@pytest.mark.parametrize("most_to_enumerate", [0, ITEMS])
def test_exact_pricing_finds_the_best_pattern(random, most_to_enumerate, monkeypatch):
    monkeypatch.setattr(pricing, "MOST_ITEMS_TO_ENUMERATE", most_to_enumerate)
    itemsets, prices = some_itemsets(random), random.normal(size=25)
    best = (prices @ plain_holders(EVERY_PATTERN, itemsets)).max()
    found, ceiling = pricing.best_patterns(itemsets, prices, ITEMS, NEVER)
    assert ceiling == pytest.approx(best, abs=1e-5)
    assert (prices @ plain_holders(found, itemsets)).max() == pytest.approx(best)


def test_tabu_search_never_descends_and_knows_its_worth(random):
    itemsets, prices, starts = some_itemsets(random), random.normal(size=25), random.random((40, ITEMS)) < 0.5
    found, worths = pricing.tabu_search(starts, itemsets, prices, random)
    assert worths == pytest.approx(prices @ plain_holders(found, itemsets))
    assert (worths >= prices @ plain_holders(starts, itemsets) - 1e-9).all()
    assert worths.max() == pytest.approx((prices @ plain_holders(EVERY_PATTERN, itemsets)).max())


def test_the_interior_point_method_agrees_with_the_simplex_method():
    random = np.random.default_rng(0)
    matrix, needs = np.c_[random.normal(0.1, size=(90, 140)), np.ones(90)], random.normal(size=90) * 20
    costs, model = np.r_[np.ones(140), 1000], Model("plain")
    for cost in costs:
        model.variable(cost, upper=None)
    for line, need in zip(matrix, needs.tolist(), strict=True):
        model.at_least(enumerate(line), need)
    values, prices = central_solution(matrix, needs, costs, 1e-5)
    assert [costs @ values, needs @ prices] == pytest.approx([model.solve().getObjectiveValue()] * 2, 1e-3)


@pytest.mark.parametrize(("window", "room"), [(1024, 3), (64, 15)])
def test_repair_reaches_rules_that_some_rows_obey(random, window, room, monkeypatch):
    """A window at a time needs more room, as no step can trade between windows."""
    monkeypatch.setattr(repair, "WINDOW_ROWS", window)
    rules = rules_met_by(random.random((150, ITEMS)) < 0.6, random, room)
    start = Itemsets.from_table(random.random((150, ITEMS)) < 0.3)
    rows, clean = repair.repair(start, rules, ITEMS, random, 1e7)
    assert not obeyed(rules, start)
    assert clean and len(rows) == 150 and obeyed(rules, rows)


def test_repair_admits_defeat(random):
    rules = Rules(Itemsets.of([[0], [1], [0, 1]]), np.array([True, True, False]), np.array([9, 9, 7]))
    assert not repair.repair(Itemsets.of([[0]] * 10), rules, 2, random, 1e5)[1]


@pytest.mark.parametrize("scale", [3, 3000])
def test_rounding_keeps_the_total_and_the_rules(random, scale):
    patterns, whole = random.random((30, ITEMS)) < 0.6, random.integers(1, scale, 30)
    rules, noise = rules_met_by(patterns.repeat(whole, axis=0), random, room=1), random.uniform(-0.4, 0.4, 30)
    rows = whole_rows(patterns, whole + noise - noise.mean(), rules, np.ones(len(rules)), NEVER, random)
    assert len(rows) == whole.sum()
    assert repair.slack_of(rules, rows).min() >= 0


@pytest.mark.parametrize("margin", ["0", "0.3"])
@pytest.mark.parametrize("seed", range(2))
def test_the_interior_point_search_ends_where_the_simplex_method_does(seed, margin, monkeypatch):
    problem, random, ends = dense_problem(seed, margin), np.random.default_rng(seed), []
    monkeypatch.setattr(search, "PATIENCE", 1e6)
    start = search.at_minimum(problem, random)
    assert start.clean is None
    for work in (NEVER, 0):
        monkeypatch.setattr(search, "SIMPLEX_WORK", work)
        ends.append(search.CleanSearch(problem, start, NEVER, random, lambda _: None).run())
    plain, rough = ends
    assert rough.margin == plain.margin
    assert len(rough.clean) == pytest.approx(len(plain.clean), rel=0.02)
    assert 0.8 * plain.lower_bound < rough.lower_bound <= len(plain.clean)
    assert obeyed(problem.with_margin(rough.margin).rules(len(rough.clean)), rough.clean)


@pytest.mark.parametrize("parts", [2, 4, 7])
def test_the_shares_of_the_parts_add_up_exactly(random, parts):
    valid = random.random((30, ITEMS)) < 0.6
    whole = Programme(rules_met_by(valid, random, room=2), 30, np.arange(ITEMS))
    for pieces in (whole.split(parts), whole.split_like(Itemsets.from_table(valid), parts)):
        assert sum(piece.rows for piece in pieces) == 30
        assert (sum(piece.rules.limits for piece in pieces) == whole.rules.limits).all()


def test_remainders_are_spread_over_the_parts():
    rules = Rules(Itemsets.singles(range(12)), np.ones(12, np.bool_), np.ones(12, np.int64))
    assert [piece.rules.limits.sum() for piece in Programme(rules, 12, np.arange(12)).split(4)] == [3] * 4


def test_the_size_shown_is_the_size_built(random):
    programme = Programme(rules_met_by(random.random((6, ITEMS)) < 0.6, random), 6, np.arange(ITEMS))
    solver, size = programme.model().solve(), programme.size()
    assert (size.variables, size.constraints) == (solver.getNumCol(), solver.getNumRow())
