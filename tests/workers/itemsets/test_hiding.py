"""Hiding through real workers, judged by counting every subset of every row."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import psutil
import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemsets
from veilmatch.core.itemsets.checking.findings import Detectability
from veilmatch.core.itemsets.hiding.interface import Goal, HideRequest, Sanitisation
from veilmatch.core.itemsets.hiding.methods import METHODS
from veilmatch.core.itemsets.hiding.progress import HideProgress, Outlook, State
from veilmatch.workers.itemsets import hiding
from veilmatch.workers.pool.monitor import Cancelled, Monitor
from veilmatch.workers.pool.processes import WorkerPool

from ...plain_itemsets import frequent, subsets

# The paper's example: 100 rows, and an itemset in 40 of them.
PAPER = ["ab"] * 40 + ["ac"] * 15 + ["bd"] * 15 + ["cd"] * 30
# With a and b frequent at 0.8, ab is at 0.6 or more: a margin over 25% is impossible.
DENSE = ["ab"] * 85 + ["ax"] * 5 + ["by"] * 5 + ["xy"] * 5

ADDING = [name for name, way in METHODS.items() if not way.keeps_file]


def ask(rows, support, sensitive, margin=0, **options):
    baskets = Baskets.of(rows)
    numbered = tuple(tuple(sorted(map(baskets.names.index, itemset))) for itemset in sensitive)
    return HideRequest(baskets, Fraction(support), numbered, Fraction(margin), **{"seed": 1} | options)


def side_effects(request, added, margin=None):
    """The itemsets still showing, lost and newly frequent."""
    original = request.baskets.rows.tolist()
    before, after = frequent(original, request.support), frequent([*original, *added], request.support)
    kept = {one for one in before if not any(set(hidden) <= set(one) for hidden in request.sensitive)}
    lowered = request.support * (1 - (request.margin if margin is None else margin))
    return frequent([*original, *added], lowered) & set(request.sensitive), kept - after, after - before


def assert_clean(request, answer):
    added = answer.change.added.tolist()
    assert all(added)
    assert side_effects(request, added, answer.change.margin) == (set(), set(), set())
    assert answer.verification.clean


def released(answer, request):
    return answer.change.rows(request.baskets).take(answer.change.order)


def small_request(seed, items, rows, margin=0):
    draw = random.Random(seed)
    density, support = draw.uniform(0.35, 0.8), Fraction(draw.randint(25, 60), 100)
    data = [[item for item in "abcdefg"[:items] if draw.random() < density] or ["a"] for _ in range(rows)]
    baskets = Baskets.of(data)
    often = sorted(frequent(baskets.rows.tolist(), support))
    longer = [itemset for itemset in often if len(itemset) > 1]
    if not longer:
        return small_request(seed + 1000, items, rows, margin)
    sensitive = tuple(draw.sample(longer, min(len(longer), draw.randint(1, 2))))
    return HideRequest(baskets, support, sensitive, Fraction(margin), disguise=False, seed=seed)


def best_by_brute_force(request, most_rows):
    """The fewest rows of any clean extension, and the fewest items in so many."""
    kinds = subsets(tuple(range(len(request.baskets.names))))
    for count in range(most_rows + 1):
        tries = sorted(combinations_with_replacement(kinds, count), key=lambda rows: sum(map(len, rows)))
        for rows in tries:
            if not any(side_effects(request, rows)):
                return count, sum(map(len, rows))
    return None


def hard_programme():
    """A binary programme that HiGHS cannot finish within minutes."""
    rows = [np.flatnonzero(row).astype(str) for row in np.random.default_rng(0).random((200, 9)) < 0.8]
    request = ask(rows, "0.45", [("0", "1", "2")], method="exact")
    return replace(request, time_limit=None)


@pytest.mark.parametrize("method", ADDING)
def test_the_papers_example_takes_34_rows(pool, monitor, method):
    request = ask(PAPER, "0.3", ["ab"], method=method)
    result = hiding.hide(request, pool, monitor)
    assert (result.minimum, result.lower_bound, len(result.clean.change.added)) == (34, 34, 34)
    assert (result.method, result.fewest, result.timed_out) == (method, None, False)
    assert [part.state for part in result.parts] == [State.OPTIMAL] * (4 if method == "partition" else 1)
    assert result.clean.verification.sensitive.after.tolist() == [40]
    assert_clean(request, result.clean)


def test_q_is_exact_where_floats_slip(pool, monitor):
    request = ask(["ab"] * 7 + ["a", "b", "c"] * 31, "0.07", ["ab"], method="exact")
    assert hiding.plan(request, pool, monitor)[1].rows == 1


@pytest.mark.parametrize(("items", "rows", "most_rows"), [(3, 8, 6), (4, 6, 3)])
@pytest.mark.parametrize("seed", range(10))
def test_every_method_matches_brute_force(pool, monitor, seed, items, rows, most_rows):
    request = small_request(seed, items, rows)
    best = best_by_brute_force(request, most_rows)
    for method in ADDING:
        result = hiding.hide(replace(request, method=method, partitions=2), pool, monitor)
        added = result.clean.change.added
        assert_clean(request, result.clean)
        assert result.lower_bound <= len(added)
        assert len(added) == best[0] if best else len(added) > most_rows
        if best and method == "exact":
            assert len(added.items) == best[1]


@pytest.mark.parametrize("seed", range(12))
def test_any_data_is_hidden_with_the_margin_claimed(pool, monitor, seed):
    request = replace(small_request(seed, 7, 60, margin="0.1"), disguise=True)
    result = hiding.hide(request, pool, monitor)
    assert_clean(request, result.clean)
    assert result.lower_bound <= len(result.clean.change.added)
    if result.fewest:
        showing, lost, ghosts = side_effects(request, result.fewest.change.added.tolist())
        assert (showing, ghosts) == (set(), set())
        assert lost == set(result.fewest.verification.lost.itemsets.tolist())


def test_a_margin_keeps_the_itemset_hidden_below_the_threshold(pool, monitor):
    request = ask(PAPER, "0.3", ["ab"], margin="0.1")
    clean = hiding.hide(request, pool, monitor).clean
    assert (len(clean.change.added), clean.change.margin) == (49, Fraction(1, 10))
    assert clean.verification.sensitive.after[0] < Fraction(27, 100) * clean.verification.rows_after
    assert_clean(request, clean)


def test_an_impossible_margin_becomes_the_largest_that_works(pool, monitor):
    request = ask(DENSE, "0.8", ["ab"], margin="0.4")
    result = hiding.hide(request, pool, monitor)
    assert result.clean.change.margin == Fraction(24, 100)
    assert "24% is the largest that works" in result.notes[0]
    assert_clean(request, result.clean)
    assert not side_effects(request, result.fewest.change.added.tolist())[0]


def test_both_answers_are_offered_when_the_minimum_cannot_be_clean(pool, monitor):
    request = ask(["ab"] * 90 + ["x"] * 10, "0.8", ["ab"])
    result = hiding.hide(request, pool, monitor)
    # 13 rows make T = 91, which a and b can each reach alone.
    assert (len(result.clean.change.added), result.fewest) == (13, None)

    request = ask(["abcd"] * 9 + ["x"], "0.9", ["abcd"])
    result = hiding.hide(request, pool, monitor)
    assert len(result.choose(Goal.FEWEST).change.added) == result.minimum == 1
    assert len(result.choose().change.added) == result.lower_bound > 1
    assert "cannot be free of side effects" in result.notes[0]
    assert_clean(request, result.clean)

    alone = hiding.hide(replace(request, goal=Goal.FEWEST), pool, monitor)
    showing, lost, ghosts = side_effects(request, alone.fewest.change.added.tolist())
    assert (alone.clean, showing, ghosts) == (None, set(), set())
    # The best single row holds three of the items, and so saves 7 of the 14 kept itemsets.
    assert set(alone.fewest.verification.lost.itemsets.tolist()) == lost and len(lost) == 7


@pytest.mark.parametrize("method", ADDING)
@pytest.mark.parametrize(
    ("rows", "support", "sensitive", "added"),
    [
        (PAPER, "0.3", ["ad"], 0),
        (PAPER, "0.3", ["a"], 84),
        (["a"] * 5 + list("bcdef"), "0.5", ["a"], 1),
        (PAPER, "0.3", ["ab", "ab", "abc"], 34),
    ],
    ids=["already rare", "one item", "nothing stays frequent", "repeats and supersets"],
)
def test_odd_requests(pool, monitor, method, rows, support, sensitive, added):
    request = ask(rows, support, sensitive, method=method)
    clean = hiding.hide(request, pool, monitor).clean
    assert len(clean.change.added) == added
    assert_clean(request, clean)


def test_at_full_support_something_must_be_lost(pool, monitor):
    result = hiding.hide(ask(["ab"] * 5, 1, ["ab"]), pool, monitor)
    assert result.clean is None and len(result.fewest.verification.lost) == 1
    assert "No answer without side effects" in result.notes[-1]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (ask(PAPER, "0.3", []), "nothing to hide"),
        (ask(["a"] * 5, "0.5", ["a"]), "too few other items"),
        (ask(PAPER, "0.0000001", ["ab"]), "Raise the minimum support"),
        (ask(PAPER, "0.3", ["ab"], method="partition", partitions=0), "from 1 to 64"),
    ],
)
def test_refusals_say_what_to_do(pool, monitor, request_, message):
    with pytest.raises(VeilmatchError, match=message):
        hiding.hide(request_, pool, monitor)


def test_a_programme_that_cannot_finish_is_refused(pool, monitor):
    request = ask(PAPER * 300, "0.03", ["ab"], method="exact")
    plan = hiding.plan(request, pool, monitor)
    assert plan[1].outlook is Outlook.TOO_LARGE
    assert plan[4].constraints == pytest.approx(plan[1].constraints / 4, rel=0.01)
    with pytest.raises(VeilmatchError, match="Use the automatic method"):
        hiding.hide(request, pool, monitor)


def test_each_partition_reports_its_own_progress(pool):
    heard = []
    hiding.hide(ask(PAPER, "0.3", ["ab"], method="partition", partitions=3), pool, Monitor(heard.append))
    tables = [step.detail.parts for step in heard if isinstance(step.detail, HideProgress)]
    for history in zip(*(parts for parts in tables if len(parts) == 3), strict=True):
        states = list(dict.fromkeys(part.state for part in history))
        assert states == [State.WAITING, State.BUILDING, State.SOLVING, State.OPTIMAL]
    assert [part.rows for part in tables[-1]] == [12, 11, 11]


def test_the_time_limit_returns_a_valid_answer(pool, monitor):
    request = replace(hard_programme(), time_limit=0.5)
    result = hiding.hide(request, pool, monitor)
    assert result.timed_out and any("time limit" in note for note in result.notes)
    assert_clean(request, result.clean)


def test_with_no_time_for_a_clean_answer_the_fewest_rows_still_hide(pool, monitor):
    request = ask(["abcd"] * 9 + ["x"], "0.9", ["abcd"], time_limit=0)
    result = hiding.hide(request, pool, monitor)
    assert result.timed_out and result.clean is None
    assert not side_effects(request, result.choose().change.added.tolist())[0]


def test_cancelling_ends_the_solver_and_leaves_the_pool_usable(monitor):
    others, solvers = set(psutil.Process().children()), []

    def cancel_once_solving(step):
        if step.phase == "Solving" and step.detail.parts[0].state is State.SOLVING:
            solvers.extend(set(psutil.Process().children()) - others)
            cancelling.cancel()

    cancelling = Monitor(cancel_once_solving)
    with WorkerPool(1) as pool:
        with pytest.raises(Cancelled):
            hiding.hide(hard_programme(), pool, cancelling)
        assert not all(process.is_running() for process in solvers)
        assert hiding.plan(ask(PAPER, "0.3", ["ab"], method="exact"), pool, monitor)[1].rows == 34


@pytest.fixture(scope="module")
def shop():
    draw = random.Random(0)
    names, weights = [f"item{rank}" for rank in range(150)], [1 / (rank + 4) for rank in range(150)]
    rows = [draw.choices(names, weights, k=draw.randint(1, 7)) for _ in range(3000)]
    return ask(rows, "0.02", [("item0", "item1"), ("item0", "item2"), ("item0", "item3")], margin="0.4")


def test_added_rows_are_varied_of_real_lengths_and_shuffled_in(pool, monitor, shop):
    clean = hiding.hide(shop, pool, monitor).clean
    real, added = shop.baskets.rows, clean.change.added
    assert_clean(shop, clean)
    assert added.lengths.mean() == pytest.approx(real.lengths.mean(), rel=0.1)
    assert len(set(added.tolist())) > 0.8 * len(added)
    assert clean.change.detectability.verdict == "hard to pick out"
    assert len(set(clean.verification.sensitive.after.tolist())) > 1

    is_added = clean.change.order >= len(real)
    assert released(clean, shop).take(~is_added).tolist() == real.tolist()
    assert np.flatnonzero(is_added).mean() == pytest.approx(len(is_added) / 2, rel=0.1)

    bare = hiding.hide(replace(shop, disguise=False), pool, monitor).clean
    assert bare.change.detectability.verdict != "hard to pick out"


def test_a_seed_repeats_a_run_and_no_seed_does_not(pool, monitor, shop):
    runs = [hiding.hide(replace(shop, seed=seed), pool, monitor).clean for seed in (5, 5, None, None)]
    first, again, free, other = (released(run, shop).tolist() for run in runs)
    assert first == again and free != other


@pytest.mark.parametrize("seed", range(15))
def test_verification_agrees_with_brute_force_on_any_rows(pool, monitor, seed):
    request, draw = small_request(seed, 6, 12), random.Random(seed)
    items = range(len(request.baskets.names))
    added = Itemsets.of(draw.sample(items, draw.randint(1, len(items))) for _ in range(draw.randint(0, 15)))
    change = Sanitisation(added, np.arange(len(request.baskets) + len(added)), Fraction(0), Detectability(()))
    check = hiding.verify(request, {Goal.CLEAN: change}, pool, monitor)[Goal.CLEAN].verification
    showing, lost, ghosts = side_effects(request, added.tolist())
    assert check.hidden == (not showing)
    assert (set(check.lost.itemsets.tolist()), set(check.ghosts.itemsets.tolist())) == (lost, ghosts)
