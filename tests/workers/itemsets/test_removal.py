"""Hiding by removal through real workers, judged by counting every subset of every row."""

import random
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.itemsets import Baskets, Rule
from veilmatch.core.itemsets.hiding.interface import HideRequest
from veilmatch.core.itemsets.hiding.progress import HideProgress
from veilmatch.workers.itemsets import hiding
from veilmatch.workers.pool.monitor import Monitor

from ... import plain_itemsets as plain

A, B, C = range(3)


def ask(baskets, support, *sensitive, margin=0, **options):
    return HideRequest(
        baskets, Fraction(support), sensitive, Fraction(margin), "remove", **{"seed": 1} | options
    )


def rows_of(request, result):
    return result.choose().change.rows(request.baskets).tolist()


def best_by_brute_force(request):
    rows, items = request.baskets.rows.tolist(), {item for one in request.sensitive for item in one}
    choices = [
        [part for part in plain.subsets(row) if set(row) - set(part) <= items]
        if any(set(one) <= set(row) for one in request.sensitive)
        else [row]
        for row in rows
    ]
    return min(
        (len(plain.lost(request, after)), sum(map(len, rows)) - sum(map(len, after)))
        for after in product(*choices)
        if not plain.frequent(after, request.support) & set(request.sensitive)
    )


@pytest.mark.parametrize("seed", [0, 3, 5])
def test_it_loses_the_fewest_itemsets_and_then_removes_the_fewest_items(seed, pool, monitor):
    baskets = plain.random_baskets(seed, 6, 4)
    pairs = sorted(one for one in plain.frequent(baskets.rows.tolist(), Fraction(1, 3)) if len(one) == 2)
    request = ask(baskets, "1/3", *random.Random(seed).sample(pairs, 2))
    result = hiding.hide(request, pool, monitor)
    answer = result.choose()
    assert (len(answer.verification.lost), len(answer.change.removed)) == best_by_brute_force(request)
    assert (result.clean is answer) == (not answer.verification.lost)
    assert not answer.verification.ghosts


def test_one_removal_serves_two_itemsets_and_the_parts_report_progress(pool):
    heard = []
    baskets = Baskets.of(["abc"] * 10 + ["ab", "ac"] * 25 + ["bc"] * 40)
    request = ask(baskets, "0.3", (A, B), (A, C), (B, C), partitions=3)
    result = hiding.hide(request, pool, Monitor(heard.append))
    rows = rows_of(request, result)
    assert not plain.still_found(request, rows) and not plain.lost(request, rows)
    # The pairs must lose 6, 6 and 21 baskets, and ten removals can lower two at once.
    assert len(result.clean.change.removed) == 23
    assert [len(result.parts), sum(part.items for part in result.parts)] == [3, 23]
    assert any(isinstance(one.detail, HideProgress) and len(one.detail.parts) == 3 for one in heard)


@pytest.mark.parametrize(
    ("confidence", "removed", "stays_frequent"), [(None, 31, False), ("0.7", 6, True), ("0.1", 31, False)]
)
def test_a_rule_is_hidden_in_the_cheaper_way(confidence, removed, stays_frequent, pool, monitor):
    baskets = Baskets.of(["ab"] * 40 + ["a"] * 10 + ["b"] * 20 + ["c"] * 30)
    request = ask(baskets, "0.1", Rule((A,), (B,)), confidence=confidence and Fraction(confidence))
    result = hiding.hide(request, pool, monitor)
    check = result.choose().verification
    assert not plain.still_found(request, rows_of(request, result))
    assert len(result.choose().change.removed) == removed
    assert (check.rules.after.counts[0] >= 10) == check.unconfident()[0] == stays_frequent


def test_adding_hides_a_rule_by_its_support(pool, monitor):
    baskets = Baskets.of(["ab"] * 40 + ["ac"] * 15 + ["bd"] * 15 + ["cd"] * 30)
    request = HideRequest(
        baskets, Fraction(3, 10), (Rule((A,), (B,)),), Fraction(0), confidence=Fraction(1, 2)
    )
    check = hiding.hide(request, pool, monitor).clean.verification
    assert (check.added, check.rules.after.counts.tolist()) == (34, [40])


def test_removals_are_spread_over_the_file(pool, monitor):
    request = ask(Baskets.of(["ab"] * 400 + ["a", "b"] * 300), "0.2", (A, B))
    baskets, _ = hiding.hide(request, pool, monitor).clean.change.removals(request.baskets)
    assert np.histogram(baskets, 4, (0, 400))[0].min() > 30


def test_what_is_already_rare_needs_no_removal(pool, monitor):
    result = hiding.hide(ask(Baskets.of(["ab", "a", "b", "c"]), "0.5", (A, B)), pool, monitor)
    assert not len(result.clean.change.removed)
    assert "Nothing has to be removed" in result.notes[0]


def test_it_refuses_to_empty_a_basket(pool, monitor):
    with pytest.raises(VeilmatchError, match=r"never empties a basket.*Add baskets"):
        hiding.hide(ask(Baskets.of(["a"] * 3 + ["ab"] * 3), "0.5", (A,)), pool, monitor)


def test_with_no_time_the_greedy_answer_stands(pool, monitor):
    request = ask(Baskets.of(["abc"] * 10), "0.8", (A, B), (B, C), (A, C), time_limit=0)
    result = hiding.hide(request, pool, monitor)
    assert result.timed_out and not plain.still_found(request, rows_of(request, result))
