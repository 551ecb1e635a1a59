"""Merging groups, against plain versions."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given

from veilmatch.core.linkage.encoding.bloom import value_filters
from veilmatch.core.linkage.encoding.encodings import FieldFilters
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.linkage.fields.meanings import Meaning
from veilmatch.core.linkage.grouping.group_odds import MOST_GAINED, GroupOdds, Members, first_odds
from veilmatch.core.linkage.grouping.judges import HOPELESS, ByDistance, Evidence
from veilmatch.core.linkage.grouping.merging import Merger
from veilmatch.core.linkage.scoring.result import BLANK
from veilmatch.core.linkage.scoring.sides import Side, Sides, by_owner
from veilmatch.core.linkage.scoring.similarity import NEARLY_BEST, compare_fields
from veilmatch.core.linkage.search.plan import Metric, pack, unpack
from veilmatch.core.linkage.tuning.sampling import distances
from veilmatch.core.tables.table import Texts

from .test_grouping import EVERY_PAIR, NO_FORMS, PEOPLE, SETTINGS, one_each, random_file, seeds


def within(side):
    return Sides(side, side, SETTINGS, NO_FORMS)


class MeanJudge:
    """Scores two groups by the mean of their people's scores."""

    def __init__(self, scores):
        self.scores, self.start = scores, SimpleNamespace(a=SimpleNamespace(size=len(scores)))

    def between(self, groups, one, other):
        return self.scores[np.ix_(groups == one, groups == other)].mean()

    def weigh(self, groups, pairs):
        score = np.array([self.between(groups, *pair) for pair in zip(*unpack(pairs), strict=True)])
        places = np.flatnonzero(score >= HOPELESS)
        return places, Evidence(score[places], *np.zeros((3, len(places), 1)))


def merged(scores):
    merger = Merger(MeanJudge(scores), pack(*np.triu_indices(len(scores), 1)))
    merger.merge_down_to(4, 0)
    return merger


@given(seeds)
def test_merges_form_a_forest_and_leave_no_likely_pair(rng):
    scores = np.triu(rng.uniform(-11, 8, (12, 12)), 1)
    merger = merged(scores + scores.T)
    labels = np.arange(12)
    for one, other in zip(*unpack(merger.merges.pairs), strict=True):
        assert labels[one] != labels[other]
        labels[labels == labels[other]] = labels[one]
    assert np.array_equal(labels[:, None] == labels, merger.groups[:, None] == merger.groups)
    assert (merger.merges.evidence.score >= 0).all()
    for pair in combinations(set(merger.groups), 2):
        assert merger.judge.between(merger.groups, *pair) < 0


def test_a_row_that_fits_two_people_does_not_bridge_them():
    groups = merged(np.array([[0, 9, 8], [9, 0, -11], [8, -11, 0.0]])).groups
    assert groups[0] == groups[1] != groups[2]


@given(seeds)
def test_support_is_the_share_of_values_nearly_as_alike_as_the_best(rng):
    file = random_file(rng)
    found = compare_fields(within(Side.of(file.filters, file.people)), EVERY_PAIR)
    for pair, people in enumerate(product(range(PEOPLE), repeat=2)):
        rows = np.array(list(product(*(np.flatnonzero(file.people == own) for own in people))))
        for field, percent in enumerate(
            compare_fields(within(one_each(file.filters)), pack(*rows.T)).percent.T
        ):
            filled = percent[percent != BLANK].astype(int)
            plain = (filled >= filled.max() - NEARLY_BEST).mean() if len(filled) else 1
            assert found.support[pair, field] == pytest.approx(plain)


def test_a_swapped_row_does_not_pass_a_surname_for_the_first_name():
    meanings = (Meaning.FIRST_NAME, Meaning.LAST_NAME)
    settings = FieldSettings(tuple(Field(m, Kind.NAME, "name", 512, 4, m) for m in meanings), FieldFilters())
    names = (["Joseph", "Heacock", "William", "Joseph"], ["Heacock", "Joseph", "Heacock", "Heacock"])
    filters = np.hstack(
        [value_filters(Texts.of(own), at, settings, bytes(32)) for at, own in enumerate(names)]
    )
    side = Side.of(filters, np.array([0, 0, 1, 2], np.int32))
    twin, same = compare_fields(
        Sides(side, side, settings, NO_FORMS), pack(np.zeros(2), np.arange(1, 3))
    ).percent
    assert twin[0] < 30 and same.tolist() == [100, 100]


@given(seeds)
def test_a_judge_weighs_groups_and_lone_people_on_all_their_records(rng):
    file = random_file(rng)
    sides, sources = within(Side.of(file.filters, file.people)), np.zeros(PEOPLE, np.int32)
    judge = ByDistance(sides, sources, first_odds(1, np.zeros(1, bool)), lambda distance: -distance)
    groups = np.array([0, 1, 0, 3, 1, 1], np.int32)
    places, evidence = judge.weigh(groups, pack(np.array([0, 1, PEOPLE + 4]), np.array([1, 3, 0])))
    assert places.tolist() == [0, 1, 2]
    for score, people in zip(
        evidence.score, ([[0, 2], [1, 4, 5]], [[1, 4, 5], [3]], [[4], [0, 2]]), strict=True
    ):
        rows = np.array(list(product(*(np.flatnonzero(np.isin(file.people, own)) for own in people))))
        plain = distances(file.filters, file.filters, pack(*rows.T), Metric(SETTINGS.word_bounds, 1))
        assert score == pytest.approx(-plain.mean())


@given(seeds)
def test_each_source_that_both_groups_hold_counts_once(rng):
    sources, repeats = np.sort(rng.integers(0, 4, 20)).astype(np.int32), -rng.random(4)
    groups = rng.permutation(np.arange(20) % PEOPLE).astype(np.int32)
    starts, people = by_owner(groups)
    points = GroupOdds(-9, repeats).points(Members(starts, sources[people]), *unpack(EVERY_PAIR))
    plain = [
        repeats[np.intersect1d(sources[groups == one], sources[groups == other])].sum() - 9
        for one, other in product(range(PEOPLE), repeat=2)
    ]
    assert points == pytest.approx(plain)


def test_a_lone_person_gains_only_where_few_stay_alone():
    def gain(sizes):
        groups = np.repeat(np.arange(len(sizes)), sizes).astype(np.int32)
        odds = first_odds(sum(s * (s - 1) for s in sizes) / len(groups) ** 2, np.zeros(1, bool))
        members = Members(np.array([0, 1, 3], np.int32), np.zeros(3, np.int32))
        learned = odds.with_sizes(groups, np.array([len(groups)]))
        return learned.points(members, *unpack(pack(np.array([0]), np.array([1]))))[0] - odds.base

    assert gain([1] * 20 + [2] * 300 + [3] * 900) == MOST_GAINED
    assert gain([1] * 3000 + [2] * 300) == 0
