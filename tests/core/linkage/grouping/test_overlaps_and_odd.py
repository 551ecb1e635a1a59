"""What is said of the people once they are grouped, against plain versions."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.grouping.across import join_people
from veilmatch.core.linkage.grouping.odd import FIRM_SCORE, find_odd, giant_warnings
from veilmatch.core.linkage.grouping.overlaps import count_overlaps
from veilmatch.core.linkage.grouping.overruled import overruled, settled
from veilmatch.core.linkage.outputs.pictures import MOST_BARS, overlap_picture
from veilmatch.core.linkage.scoring.evaluation import evaluate_people
from veilmatch.core.linkage.scoring.result import LinkResult, Links, Selection

seeds = st.integers(0, 999).map(np.random.default_rng)


def result_of(sizes, links=(), people=None):
    """Each link is two pooled rows and a score. Every row starts alone, unless `people` are given."""
    links = sorted(links, key=lambda link: -link[2])
    starts, ends = np.cumsum([0, *sizes]), np.array([link[:2] for link in links], np.int32).reshape(-1, 2)
    sides = (np.searchsorted(starts, ends, side="right") - 1).astype(np.int32)
    score, none = np.array([link[2] for link in links], np.float32), [None] * 5
    made = Links(tuple((ends - starts[sides]).T), None, score, *none, np.ones(len(links), bool), sides)
    people = people or tuple(np.arange(size, dtype=np.int32) for size in sizes)
    return LinkResult(None, None, 0, 0, 0, people, made, None, {}, expected_true=len(links))


def odd_of(result, selection=Selection(0), once=()):  # noqa: B008
    """Each odd person's rows, with the reason."""
    people = join_people(result, selection)
    odd, pooled = find_odd(result, selection, people, once), np.concatenate(people)
    return {
        tuple(np.flatnonzero(pooled == person).tolist()): odd.reason(place, "xyz")
        for place, person in enumerate(odd.people)
    }


def chain(rows, score=20):
    return [(row, row + 1, score) for row in rows[:-1]]


@given(seeds, st.sampled_from([1, 2, 3, 6, 70]))
def test_each_combination_has_the_people_who_are_in_just_its_sources(rng, sources):
    people = [3 * rng.integers(0, 40, rng.integers(1, 30), dtype=np.int32) for _ in range(sources)]
    rows = Counter(np.concatenate(people).tolist())
    plain = Counter(tuple(side for side, own in enumerate(people) if person in own) for person in rows)
    found = count_overlaps(people)
    every, rest = found.largest(1000)
    assert (sorted(every), rest) == (sorted(plain.items()), 0)
    assert [count for _, count in every] == sorted(plain.values(), reverse=True)
    assert found.shared == sum(count for sides, count in plain.items() if len(sides) > 1)
    classes = Counter(min(count, 3) for count in rows.values())
    assert [count for _, count in found.by_rows(3)] == [classes[n] for n in range(1, max(classes) + 1)]
    assert found.in_both == [[len({*one} & {*other}) for other in people] for one in people]
    files = Counter(len(sides) for sides in plain.elements())
    assert found.by_sources == [files[n] for n in range(1, max(files) + 1)]
    picture = overlap_picture(found, ["name"] * sources)
    assert len(picture.bars) == min(len(plain), MOST_BARS)
    hidden = len(rows) - sum(bar.count for bar in picture.bars)
    assert (f"Not shown: {hidden} p" in picture.how_to_read) == (len(plain) > MOST_BARS) == (hidden > 0)


@given(seeds)
def test_people_are_measured_by_their_pairs_of_rows(rng):
    found, true = rng.integers(0, 25, 30, dtype=np.int32), rng.integers(-1, 25, 30, dtype=np.int32)
    found[:12] = true[:12] + 1
    known = np.flatnonzero(true >= 0).tolist()
    made, real = ({(x, y) for x, y in combinations(known, 2) if own[x] == own[y]} for own in (found, true))
    groups, persons = (
        {frozenset(y for y in known if own[x] == own[y]) for x in known} for own in (found, true)
    )
    measured = evaluate_people(found, true)
    assert (measured.true_pairs, measured.false_pairs) == (len(real), len(made - real))
    assert measured.precision * len(made) == pytest.approx(len(made & real))
    assert measured.recall * len(real) == pytest.approx(len(made & real))
    assert measured.f1 * (len(made) + len(real)) == pytest.approx(2 * len(made & real))
    assert measured.people_right == len(groups & persons) / len(persons)
    assert (measured.people_found, measured.people_true) == (len(groups), len(persons))


@given(seeds)
def test_three_rows_or_more_with_a_weak_link_are_odd_the_weakest_first(rng):
    links = [(int(rng.integers(max(row - 3, 0), row)), row, rng.uniform(-2, 5)) for row in range(1, 10)]

    def part(row, least):
        rows = {row}
        for _ in links:
            rows |= {end for *ends, score in links if score >= least and rows & set(ends) for end in ends}
        return tuple(sorted(rows))

    weak = [part(one, 0) for one, _, score in sorted(links, key=lambda x: x[2]) if 0 <= score < FIRM_SCORE]
    plain = [rows for rows in dict.fromkeys(weak) if len(rows) > 2]
    assert list(odd_of(result_of([3, 3, 4], links))) == plain


def test_a_weak_link_is_no_longer_odd_once_it_is_decided_or_backed_by_another():
    links = [(0, 3, 9), (1, 4, 9), (1, 5, 9), (0, 4, 1)]
    result, whole = result_of([3, 3], links), (0, 1, 3, 4, 5)
    assert odd_of(result) == {whole: "One weak link joins 2 of the 5 rows to the others."}
    odd = find_odd(result, Selection(0), join_people(result, Selection(0)), ())
    assert np.flatnonzero(odd.is_weakly_held).tolist() == [0, 3]
    for selection in (
        Selection(2),
        Selection(0, accepted=frozenset({3})),
        Selection(0, rejected=frozenset({3})),
        Selection(0, rulings=((whole,),)),
        Selection(0, rulings=(((0, 3), (1, 4, 5)),)),
    ):
        assert odd_of(result, selection) == {}
    assert odd_of(result_of([3, 3], [*links, (1, 3, 1)])) == {}


def test_two_rows_of_a_source_are_odd_only_if_it_has_each_person_once():
    result = result_of([2, 3, 2], [(0, 1, 9), (2, 3, 9), (3, 5, 9)])
    assert odd_of(result) == {}
    assert odd_of(result, once=[1, 2]) == {(2, 3, 5): "Has 2 rows in y, which should have each person once."}


def test_very_large_is_judged_against_what_is_usual():
    large = chain(range(12))
    assert odd_of(result_of([300], large)) == {
        tuple(range(12)): "Very large: 12 rows, where nearly everyone has 1 at most."
    }
    fives = [link for start in range(20, 300, 5) for link in chain(range(start, start + 5))]
    assert odd_of(result_of([300], large + fives)) == {}


@pytest.mark.parametrize(
    ("rows", "crowds", "warning"),
    [
        (3000, [range(20)], None),
        (3000, [range(60)], "One person has 60 of the 3,000 rows"),
        (60, [range(60)], "One person has 60 of the 60 rows"),
        (120, [range(60), range(60, 120)], "2 people have 120 of the 120 rows"),
    ],
)
def test_giants_give_a_warning_even_where_nobody_else_is_left(rows, crowds, warning):
    result = result_of([rows], [link for crowd in crowds for link in chain(crowd)])
    said = giant_warnings(result, join_people(result, Selection(0)))
    assert [each.partition(". That ")[0] for each in said] == [warning] * bool(warning)
    assert odd_of(result).keys() == set(map(tuple, crowds))


def test_patients_who_all_have_many_visits_are_no_giants():
    result = result_of([600], people=(np.arange(600, dtype=np.int32) // 60,))
    assert (giant_warnings(result, join_people(result, Selection(0))), odd_of(result)) == ((), {})


def test_the_latest_ruling_that_names_both_ends_settles_a_link():
    result = result_of([6], [(0, 1, 3), (1, 2, 2), (3, 4, 1), (2, 5, -1)])
    rulings = ((0,), (1, 2)), ((1, 2, 5),), ((1,), (2, 5)), ((3, 0),)
    ruled = overruled(result, rulings)
    assert ruled == {0: False, 1: False, 3: True}
    selection = settled(Selection(0, frozenset({0}), frozenset({2, 3})), ruled)
    assert (selection.accepted, selection.rejected) == ({3}, {0, 1, 2})
