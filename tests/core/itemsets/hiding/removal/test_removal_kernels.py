"""Each step's own count of what it loses, against counting every subset."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Rule
from veilmatch.core.itemsets.hiding.interface import HideRequest
from veilmatch.core.itemsets.hiding.progress import State
from veilmatch.core.itemsets.hiding.removal import annealing, exposure, steps
from veilmatch.core.itemsets.hiding.removal.greedy import greedy, judged
from veilmatch.core.itemsets.hiding.removal.problem import Share
from veilmatch.core.itemsets.hiding.removal.programme import Programme

from ..... import plain_itemsets as plain


def random_request(seed, with_rules=False):
    baskets, support, chance = plain.random_baskets(seed, 60, 9), Fraction(1, 6), random.Random(seed)
    rows = baskets.rows.tolist()
    sensitive = chance.sample(sorted(one for one in plain.frequent(rows, support) if len(one) > 1), 4)
    if with_rules:
        sensitive[1:] = [Rule(one[1:], one[:1]) for one in sensitive[1:]]
        sensitive.append(Rule(sensitive[1].then, sensitive[1].given))
    margin = Fraction(seed % 2, 10)
    return HideRequest(baskets, support, tuple(sensitive), margin, confidence=Fraction(1, 2))


def rows_after(request, problem, choice):
    stays = np.ones(len(request.baskets.rows.items), np.bool_)
    stays[problem.places[choice.cells]] = False
    return request.baskets.rows.keeping(stays).tolist()


def through_every_step(request, seed, parts):
    chance = np.random.default_rng(seed)
    problem, start = steps.start(request, chance)
    cooled = annealing._cool(problem, start, annealing.FIRST._replace(shunned=0), 500_000, chance)
    answers = []
    for place in range(parts):
        share, told = Share(np.arange(len(problem.room)) % parts == place, place, parts), []
        steps.solve_part(problem, start, share, 0.3, chance, told.append)
        answers.append((share.baskets, told[-1][1]))
    relaxed = steps.relax_and_improve(problem, start, 0.2, 30, chance, lambda _: None)
    return problem, [start, relaxed, cooled, steps.combine(problem, start, answers)]


@pytest.mark.parametrize("seed", range(6))
def test_each_step_hides_and_counts_its_losses_rightly(seed):
    request = random_request(seed)
    problem, choices = through_every_step(request, seed, 1 + seed % 3)
    for choice in choices:
        rows = rows_after(request, problem, choice)
        assert all(rows)
        assert not plain.still_found(request, rows)
        assert choice.lost == len(plain.lost(request, rows))
        assert problem.minimum <= len(set(choice.cells.tolist())) == len(choice.cells)
    assert max(choice.cost for choice in choices[2:]) <= choices[0].cost


@pytest.mark.parametrize("seed", range(6))
def test_each_step_keeps_rules_hidden_though_their_first_sides_lose_baskets(seed):
    request = random_request(seed, with_rules=True)
    problem, choices = through_every_step(request, seed, 1 + seed % 3)
    for choice in choices:
        assert not plain.still_found(request, rows_after(request, problem, choice))
        assert judged(problem, choice.cells).cost == choice.cost


@pytest.mark.parametrize(("limit", "value"), [("LISTING_LIMIT", 10), ("MOST_WORDS", 1)])
def test_it_still_hides_when_not_every_itemset_can_be_watched(limit, value, monkeypatch):
    request = random_request(2)
    whole, _ = steps.start(request, np.random.default_rng(0))
    monkeypatch.setattr(exposure, limit, value)
    problem, choices = through_every_step(request, 0, 1)
    assert len(problem.counts) < len(whole.counts)
    assert not plain.still_found(request, rows_after(request, problem, choices[-1]))


def test_the_programme_trades_a_lost_itemset_for_none():
    baskets = Baskets.of(["abc"] * 2 + ["ab"] * 2 + ["ac", "bc", "bc", "bc", "a", "b"])
    request = HideRequest(baskets, Fraction(3, 10), ((0, 1),), Fraction(0))
    problem, _ = steps.start(request, np.random.default_rng(0))
    poor, told = judged(problem, np.array([0, 2])), []
    share = Share(np.ones(4, np.bool_), 0, 1)
    steps.solve_part(problem, poor, share, 30, np.random.default_rng(0), told.append)
    part, cells = told[-1]
    assert (poor.cost, judged(problem, cells).cost, part.state) == ((1, 2), (0, 2), State.OPTIMAL)


def test_the_parts_shares_add_up():
    spare = np.arange(20)
    assert (
        sum(Share(np.ones(1, np.bool_), place, 7).of(spare) for place in range(7)).tolist() == spare.tolist()
    )


@pytest.mark.parametrize("seed", range(8))
def test_the_greedy_choice_trades_where_a_basket_can_lose_only_one_of_two_sensitive_items(seed):
    baskets = Baskets.of(["xy"] * 4 + ["x"] * 4 + ["yz"] * 4)
    request = HideRequest(baskets, Fraction(5, 12), ((0,), (1,)), Fraction(0))
    problem, choice = steps.start(request, np.random.default_rng(seed))
    assert rows_after(request, problem, choice)[:4] == [(1,)] * 4


@pytest.mark.parametrize("parts", [1, 3])
def test_the_relaxation_moves_hundreds_of_removals_at_once(parts):
    baskets = Baskets.of(["abc"] * 600 + ["ab"] * 900 + ["ac", "bc"] * 450)
    request, chance = HideRequest(baskets, Fraction(3, 10), ((0, 1),), Fraction(0)), np.random.default_rng(0)
    problem, _ = steps.start(request, chance)
    poor = judged(problem, np.arange(0, 2 * 781, 2))
    shares = Share.deal(problem, parts, chance)
    cells = np.concatenate([Programme(problem, poor, share, chance).relax(math.inf) for share in shares])
    assert (poor.cost, greedy(problem, cells, chance).cost) == ((1, 781), (0, 781))
