"""Whole linkages of one file, or of three and more."""

import csv
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from synthetic import mistype, write_sources
from veilmatch.core.linkage.encoding.encodings import PaperFilters, RecordFilters
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.core.linkage.options import PAPER_OPTIONS, LinkOptions
from veilmatch.core.linkage.scoring.rules import Tuned
from veilmatch.workers.linkage.pipeline import Job, Tables, link_files
from veilmatch.workers.linkage.reading import FileChoice

from ..cluster.fixtures import search_plainly


@pytest.fixture
def linked(tmp_path, pool, monitor):
    create_secret(tmp_path / "key", bytes(32))

    def run(paths, searcher=None, encoding=None, **job):
        tables = Tables(tuple(map(FileChoice, paths)))
        tables = replace(tables, encoding=encoding) if encoding else tables
        return link_files(Job(tables, secret=tmp_path / "key", **job), pool, monitor, searcher)

    return run


def found_and_true(linkage):
    true = [text.partition("-")[2] for source in linkage.sources for text in source.ids.tolist()]
    return np.concatenate(linkage.people).tolist(), true


def pair_f1(linkage):
    def pairs(labels):
        return sum(count * (count - 1) for count in Counter(labels).values())

    found, true = found_and_true(linkage)
    return 2 * pairs(zip(found, true, strict=True)) / (pairs(found) + pairs(true))


def rewrite(path, change):
    with path.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(change(rows))


@pytest.mark.parametrize(("files", "most_rows"), [(1, 12), (2, 4), (3, 3), (5, 1)])
def test_people_are_found_and_the_errors_estimated(tmp_path, linked, files, most_rows):
    linkage = linked(write_sources(tmp_path, 800, files, most_rows=most_rows))
    assert pair_f1(linkage) > 0.98
    if files != 2:
        found, true = found_and_true(linkage)
        parts = len(set(zip(found, true, strict=True)))
        estimate = linkage.result.estimate(linkage.result.default_selection)
        assert parts - len(set(found)) < 3 * estimate.false_links + 5
        assert parts - len(set(true)) < 3 * estimate.missed_links + 5
        assert linkage.result.notices == ()


@pytest.mark.parametrize(
    ("files", "encoding", "options", "least"),
    [
        (1, RecordFilters(), LinkOptions(), 0.8),
        (3, RecordFilters(), LinkOptions(), 0.9),
        (3, PaperFilters(), PAPER_OPTIONS, 0.85),
    ],
)
def test_distances_alone_group_too(tmp_path, linked, files, encoding, options, least):
    paths = write_sources(tmp_path, 600, files, most_rows=3, errors=0.04)
    assert pair_f1(linked(paths, encoding=encoding, options=options)) > least


def test_a_file_that_repeats_nobody_keeps_its_relatives_apart(tmp_path, linked):
    found, true = found_and_true(linked(write_sources(tmp_path, 1500, 1, errors=0.05)))
    assert len(set(found)) == len(true)


def test_a_person_with_hundreds_of_different_rows_is_one(tmp_path, linked):
    [path], clerk = write_sources(tmp_path, 1500, 1, errors=0.03), random.Random(0)
    usual = {"first_name": "Tobias", "last_name": "Quillfeather", "birth_date": "1971-03-14"}
    usual |= {"address": "8 Larch Way", "postcode": "40417", "national_id": ""}

    def visit(number):
        typed = {
            key: mistype(value, clerk) if value and clerk.random() < 0.12 else value
            for key, value in usual.items()
        }
        return {"id": f"{number}-x"} | typed

    rewrite(path, lambda rows: [*map(visit, range(300)), *rows])
    assert max(Counter(linked([path]).people[0][:300].tolist()).values()) > 290


def test_namesakes_with_different_numbers_stay_apart_where_duplicates_are_few(tmp_path, linked):
    [path], clerk = write_sources(tmp_path, 1500, 1, errors=0), random.Random(0)

    def namesake(row, other):
        own = {"id": f"n-n{row['id']}", "national_id": clerk.randrange(10**9, 10**10)}
        return row | {"address": other["address"], "postcode": other["postcode"]} | own

    def again(row):
        return row | {"id": f"a{row['id']}", "address": mistype(row["address"], clerk)}

    rewrite(path, lambda rows: [*rows, *map(namesake, rows[:15], rows[100:]), *map(again, rows[20:35])])
    assert pair_f1(linked([path])) == 1


def test_a_row_that_fits_either_twin_is_doubtful(tmp_path, linked):
    [path] = write_sources(tmp_path, 1000, 1, most_rows=3, errors=0.05)
    home = {
        "last_name": "Quillfeather",
        "birth_date": "1971-03-14",
        "address": "8 Larch Way",
        "postcode": "40417",
    }
    own = (("", ""), ("Tobias", "1415926535"), ("Marguerite", "2718281828"))
    added = [home | {"id": f"x-x{name}", "first_name": name, "national_id": number} for name, number in own]
    rewrite(path, lambda rows: [*added, *rows])
    result = linked([path]).result
    [probability, *_] = result.probability[np.minimum(*result.linked_rows) == 0]
    assert 0.3 < probability < 0.6


def test_no_row_joins_two_national_numbers(tmp_path, linked):
    """Two men of one name, birthday and home, and a row of theirs with no number."""
    paths = write_sources(tmp_path, 1000, 4, errors=0.03)
    shared = {"first_name": "Tobias", "last_name": "Quillfeather", "birth_date": "1971-03-14"}
    shared |= {"address": "8 Larch Way", "postcode": "40417"}
    for path, number in zip(paths, ("1415926535", "2718281828", "", "1415926535"), strict=True):
        rewrite(path, lambda rows, number=number: [shared | {"id": "x-x", "national_id": number}, *rows])
    linkage = linked(paths)
    first, second, _, fourth = (people[0] for people in linkage.people)
    assert first == fourth != second


@pytest.mark.parametrize("files", [2, 3])
def test_two_rows_of_a_file_that_has_each_person_once_are_never_joined(tmp_path, linked, files):
    paths = write_sources(tmp_path, 300, files, most_rows=2)
    said, other, *_ = linked(paths, once=("source_1",)).people
    assert len(set(said)) == len(said) and len(set(other)) < len(other)
    assert len(np.intersect1d(said, other)) > 80


@pytest.mark.parametrize(
    ("files", "options"), [(1, LinkOptions(k=2)), (3, LinkOptions(k=3)), (3, LinkOptions())]
)
def test_a_searcher_of_two_sides_gives_the_local_people(tmp_path, linked, files, options):
    """As a cluster does, it takes the pool for two equal files."""
    paths, options = write_sources(tmp_path, 60, files, most_rows=3), replace(options, threshold=0.5)
    here = linked(paths, options=options)
    there = linked(paths, lambda a, b, plan, _: search_plainly(a, b, plan)[0], options=options)
    assert here.result.retrieved == there.result.retrieved > 20
    assert np.array_equal(np.concatenate(here.people), np.concatenate(there.people))


def test_a_source_that_shares_nobody_is_named(tmp_path, linked):
    [strangers] = write_sources(tmp_path / "other", 400, 1, seed=2)
    paths = [*write_sources(tmp_path, 400, 2), strangers.rename(tmp_path / "abroad.csv")]
    [notice] = linked(paths).result.notices
    assert notice.startswith("abroad.csv seems to share nobody")


def test_a_source_with_numbers_of_its_own_is_linked_and_named(tmp_path, linked):
    paths, clerk = write_sources(tmp_path, 600, 3, errors=0.05), random.Random(0)
    rewrite(paths[2], lambda rows: [row | {"national_id": clerk.randrange(10**9, 10**10)} for row in rows])
    linkage = linked(paths)
    assert pair_f1(linkage) > 0.93
    assert any(
        "“national_id” agrees on almost none of the links of source_3.csv" in n
        for n in linkage.result.notices
    )


def test_rows_too_empty_to_link_count_as_missed(tmp_path, linked):
    [path] = write_sources(tmp_path, 500, 1, most_rows=8, errors=0.05)
    emptied = dict.fromkeys(
        ("first_name", "last_name", "birth_date", "address", "postcode", "national_id"), ""
    )
    rewrite(path, lambda rows: [row | emptied if place % 10 == 0 else row for place, row in enumerate(rows)])
    linkage = linked([path])
    found, true = found_and_true(linkage)
    missed = len(set(zip(found, true, strict=True))) - len(set(true))
    assert missed > 100
    assert linkage.result.estimate(linkage.result.default_selection).missed_links == pytest.approx(
        missed, rel=0.4
    )


@pytest.mark.parametrize(("errors", "is_keyed"), [(0.05, True), (0.35, False)])
def test_a_large_search_is_light_only_where_matches_share_values(tmp_path, linked, errors, is_keyed):
    survey = linked(write_sources(tmp_path, 1500, 3, errors=errors)).survey
    assert survey.is_keyed == is_keyed
    counts = {name: 400**2 * getattr(survey, name) for name in ("pairs", "lenient_pairs")}
    large = replace(survey, sizes=tuple(400 * size for size in survey.sizes), **counts)
    assert ("two rare values" in Tuned.of(large, LinkOptions()).suggestion.reason) == is_keyed


@pytest.mark.parametrize("rows", [1, 2, 5])
@pytest.mark.parametrize("encoding", [None, RecordFilters()])
def test_the_smallest_files_are_linked(tmp_path, linked, rows, encoding):
    paths = write_sources(tmp_path, 30, 3, errors=0)
    rewrite(paths[0], lambda own: own[:rows])
    assert len(set(linked(paths[:1], encoding=encoding).people[0])) == rows
    assert pair_f1(linked(paths, encoding=encoding)) > 0.8
