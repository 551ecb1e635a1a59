"""The kernels that deal in people, against plain versions."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.encoding.bloom import value_filters
from veilmatch.core.linkage.encoding.encoded import Encoded, digests
from veilmatch.core.linkage.encoding.encodings import FieldFilters
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.encoding.short_forms import short_forms
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.linkage.fields.meanings import Meaning
from veilmatch.core.linkage.grouping import across
from veilmatch.core.linkage.grouping.candidates import candidate_pairs
from veilmatch.core.linkage.options import Matching
from veilmatch.core.linkage.scoring import frequencies
from veilmatch.core.linkage.scoring.matching import take_disjoint
from veilmatch.core.linkage.scoring.patterns import describe
from veilmatch.core.linkage.scoring.result import BLANK, SHORT_FORM, LinkResult, Selection, a_and_b
from veilmatch.core.linkage.scoring.row_links import link_rows
from veilmatch.core.linkage.scoring.sides import Side, Sides
from veilmatch.core.linkage.scoring.similarity import compare_fields
from veilmatch.core.linkage.search.plan import Metric, pack, padded, unpack
from veilmatch.core.tables.table import Texts

SETTINGS = FieldSettings(tuple(Field(name, Kind.TEXT, name, 128, 2) for name in "xyz"), FieldFilters())
NO_FORMS = np.empty(0, np.uint64)
PEOPLE = 6
EVERY_PAIR = pack(*np.array(list(product(range(PEOPLE), repeat=2))).T)
seeds = st.integers(0, 999).map(np.random.default_rng)


def random_file(rng, rows=14):
    """Each field takes one of a few values, or is blank."""
    values = np.packbits(np.random.default_rng(0).random((5, 128)) < 0.2, axis=1).view(np.uint64)
    values[0], values[2] = 0, values[1] | values[2] & values[3]
    people = rng.permutation(np.r_[np.arange(PEOPLE), rng.integers(0, PEOPLE, rows - PEOPLE)]).astype(
        np.int32
    )
    return Encoded(SETTINGS, padded(np.hstack(values[rng.integers(0, 5, (3, rows))])), people=people)


def sides_of(a, b):
    return Sides(
        *(Side.of(each.filters_of(each.records), each.records.owners) for each in (a, b)), SETTINGS, NO_FORMS
    )


def one_each(filters):
    return Side.of(filters, np.arange(len(filters), dtype=np.int32))


@given(seeds)
def test_records_are_each_persons_different_filters(rng):
    file = random_file(rng, 60)
    records, held = (
        file.records,
        [(p, *row) for p, row in zip(file.people, file.filters.tolist(), strict=True)],
    )
    assert [held[place] for place in records.places] == list(dict.fromkeys(held))
    assert [held[records.places[record]] for record in records.of_row] == held


@given(seeds)
def test_people_are_compared_on_their_best_values_and_counted_once(rng):
    a, b = random_file(rng), random_file(rng)
    sides = sides_of(a, b)
    by_row = Sides(one_each(a.filters), one_each(b.filters), SETTINGS, NO_FORMS)
    counted = frequencies.count_values(sides)
    described = describe(sides, counted, EVERY_PAIR)
    for pair, (one, other) in enumerate(zip(*unpack(EVERY_PAIR), strict=True)):
        rows = np.array(list(product(np.flatnonzero(a.people == one), np.flatnonzero(b.people == other))))
        for field, percents in enumerate(compare_fields(by_row, pack(*rows.T)).percent.T):
            assert described.percent[pair, field] == max(percents[percents != BLANK], default=BLANK)
    for field, record in product(range(3), range(len(a.records.owners))):
        value = counted.values[0][field, record]
        holders = set(a.records.owners[counted.values[0][field] == value])
        assert counted.counts[0][field, record] == (len(holders) if value != frequencies.NO_VALUE else 0)


@given(seeds)
def test_the_compiled_digests_are_the_stored_ones(rng):
    filters = random_file(rng).filters
    found = np.zeros((2, 3 + len(filters)), np.uint64)
    frequencies._fill_digests(filters, np.array([0, 2, 6]), found, 3)
    assert np.array_equal(found[1, 3:], digests(filters[:, 2:6]))


@given(seeds)
def test_candidates_share_two_values_or_all(rng):
    file = random_file(rng, 20)
    side = Side.of(file.filters, file.people)
    sides = Sides(side, side, SETTINGS, NO_FORMS)
    counted = frequencies.count_values(sides)
    values, plain = counted.values[0].T, set()
    for one, other in combinations(range(20), 2):
        shared = np.count_nonzero((values[one] == values[other]) & (values[one] != frequencies.NO_VALUE))
        if file.people[one] != file.people[other] and (
            shared >= 2 or (shared and (values[one] == values[other]).all())
        ):
            plain.add(tuple(sorted(file.people[[one, other]])))
    assert set(zip(*unpack(candidate_pairs(sides, counted, False)), strict=True)) == plain


@given(seeds)
def test_disjoint_pairs_are_taken_in_turn(rng):
    pairs, taken, plain = rng.integers(0, 12, (20, 2)).astype(np.int32), set(), []
    for pair in pairs.tolist():
        plain.append(taken.isdisjoint(pair))
        taken.update(pair * plain[-1])
    assert take_disjoint(*pairs.T.copy()).tolist() == plain


@pytest.mark.parametrize("matching", Matching)
@given(seeds)
def test_rows_are_paired_as_far_as_the_matching_allows(matching, rng):
    a, b = random_file(rng), random_file(rng)
    sides, pairs = sides_of(a, b), rng.permutation(EVERY_PAIR)[:8]
    _, closest = sides.closest(pairs, Metric(SETTINGS.word_bounds, 1))
    found, *_ = link_rows(sides, (a.records, b.records), pairs, closest, matching)
    assert np.array_equal(pack(a.people[found.rows[0]], b.people[found.rows[1]]), pairs[found.link])
    free_a, free_b = np.bincount(a.people), np.bincount(b.people)
    for link, (one, other) in enumerate(zip(*unpack(pairs), strict=True)):
        count = {Matching.ALL: free_a[one] * free_b[other], Matching.ONE_TO_MANY: free_b[other]}.get(
            matching, min(free_a[one], free_b[other])
        )
        assert len(set(pack(found.rows[0], found.rows[1])[found.link == link])) == count
        free_a[one] -= count * (matching is Matching.ONE_TO_ONE)
        free_b[other] -= count * (matching is not Matching.ALL)
    assert matching is Matching.ALL or len(set(found.rows[1])) == len(found.link)
    assert matching is not Matching.ONE_TO_ONE or len(set(found.rows[0])) == len(found.link)


@given(seeds)
def test_links_join_all_that_they_connect(rng):
    a, b, count = random_file(rng), random_file(rng), rng.integers(0, 9)
    rows = rng.integers(0, 14, (2, count)).astype(np.int32)

    class Links(SimpleNamespace):
        def __len__(self):
            return count

    links = Links(
        rows=rows, score=np.ones(count, np.float32), joins=np.ones(count, bool), sides=a_and_b(count)
    )
    result = LinkResult(None, None, 0, 0, 0, (a.people, b.people), links, None, {})
    plain = np.r_[a.people, b.people + PEOPLE]
    for one, other in rows.T:
        plain[plain == plain[14 + other]] = plain[one]
    joined = across.join_people(result, Selection(0))
    assert (
        len(set(zip(plain, np.concatenate(joined), strict=True)))
        == len(set(plain))
        == len(set(np.concatenate(joined)))
    )
    shared = len(set(plain[:14]) & set(plain[14:]))
    assert across.count_shared(result, Selection(0)) == across.count_people(joined).shared == shared


def test_nicknames_initials_and_parts_are_short_forms():
    field = Field("first", Kind.NAME, "name", 256, 3, Meaning.FIRST_NAME)
    settings, names = (
        FieldSettings((field,), FieldFilters()),
        ["William", "Bill", "W.", "William Henry Peter", "Wanda", "Robert"],
    )
    side = one_each(padded(value_filters(Texts.of(names), 0, settings, bytes(32))))
    sides = Sides(side, side, settings, short_forms(Texts.of(names), 0, settings, bytes(32)))
    percent = compare_fields(sides, pack(np.zeros(5), np.arange(1, 6))).percent[:, 0]
    assert (percent == SHORT_FORM).tolist() == [True, True, True, False, False]
