"""Records that are not people, whose values stray into the wrong column."""

import csv
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from synthetic_things import SORTS, Chance, write_things
from veilmatch.app.cli.linking import LinkRun, run_link
from veilmatch.core.linkage.encoding.bloom import value_filters
from veilmatch.core.linkage.encoding.encodings import FieldFilters
from veilmatch.core.linkage.encoding.partner_fields import map_onto
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.encoding.words import word_fields
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.core.linkage.fields.editing import traces_of, without_fields
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.linkage.fields.mapping import WORDS_KEY
from veilmatch.core.linkage.fields.meanings import Meaning
from veilmatch.core.linkage.fields.pairing import guess_one
from veilmatch.core.linkage.fields.table_profile import profile_table
from veilmatch.core.linkage.scoring.result import BLANK
from veilmatch.core.linkage.scoring.sides import Side, Sides
from veilmatch.core.linkage.scoring.similarity import compare_fields
from veilmatch.core.linkage.search.plan import pack
from veilmatch.core.tables import Column, Table
from veilmatch.core.tables.table import Texts
from veilmatch.core.tables.write import write_csv

SECRET = bytes(32)
TRACK = FieldSettings(
    tuple(Field(name, Kind.TEXT, WORDS_KEY, 1024, 1) for name in ("title", "artist", "album")), FieldFilters()
)


def groups_in(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {(source, row): group for source, row, group in list(csv.reader(file))[1:]}


def pairs(labels):
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def f1(found, true):
    return 2 * pairs((found[row], true[row]) for row in true) / (pairs(found.values()) + pairs(true.values()))


def linked(paths, folder, pool, monitor):
    create_secret(folder / "secret.key", SECRET)
    run_link(LinkRun(tuple(paths), folder / "out", secret=folder / "secret.key"), pool, monitor)
    return groups_in(folder / "out" / "people.csv")


@pytest.mark.parametrize(("sort", "files"), [("tracks", 5), ("papers", 1), ("premises", 3)])
def test_things_are_grouped(tmp_path, pool, monitor, sort, files):
    found = linked(write_things(tmp_path, sort, 400, files), tmp_path, pool, monitor)
    assert f1(found, groups_in(tmp_path / "truth.csv")) > 0.87


def test_a_family_is_not_one_thing_in_a_file_without_duplicates(tmp_path, pool, monitor):
    tracks = [track for album in islice(SORTS["tracks"].families(Chance(0)), 300) for track in album]
    write_csv(tmp_path / "tracks.csv", list(tracks[0]), (list(track.values()) for track in tracks))
    found = linked([tmp_path / "tracks.csv"], tmp_path, pool, monitor)
    assert len(set(found.values())) >= 0.95 * len(tracks)


def test_many_rows_of_one_thing_stay_together(tmp_path, pool, monitor):
    [path] = write_things(tmp_path, "papers", 60, 1, kin=0, most_rows=40)
    assert f1(linked([path], tmp_path, pool, monitor), groups_in(tmp_path / "truth.csv")) > 0.9


def compared(*records):
    columns = enumerate(zip(*records, strict=True))
    filters = np.hstack([value_filters(Texts.of(values), at, TRACK, SECRET) for at, values in columns])
    side = Side.of(filters, np.arange(2, dtype=np.int32))
    sides = Sides(side, side, TRACK, np.zeros(1, np.uint64))
    return compare_fields(sides, pack(np.array([0]), np.array([1]))).percent[0].tolist()


def test_a_word_is_found_in_whichever_field_it_stands():
    track = ("Low Tide", "The Harbour Lanterns", "Winter Quay")
    assert compared(track, ("The Harbour Lanterns - Low Tide", "", "Winter Quay"))[1:] == [99, 100]
    assert compared(track, ("Winter Quay", "Low Tide", "The Harbour Lanterns")) == [99, 99, 99]
    assert compared(track, ("Low Tide", "", "Winter Quay")) == [100, BLANK, 100]
    # The artist's name does not make two titles alike.
    assert compared(track, ("The Harbour Lanterns - Gulls", "", "Winter Quay"))[0] < 15


def test_words_stay_in_their_fields_once_one_has_a_persons_meaning():
    named = replace(
        TRACK, fields=(*TRACK.fields, Field("Name", Kind.NAME, "name", 256, 4, Meaning.LAST_NAME))
    )
    assert (word_fields(TRACK), word_fields(named)) == ([0, 1, 2], [])


def profiled(*headings):
    draw = Chance(0)
    word, person = draw.words(2000, 200), draw.people()
    makers = {
        "title": lambda: draw.phrase(word, 2, 3, 4),
        "company": word,
        "Site name": lambda: f"{person()} School",
        "name": lambda: f"{word()} {draw.choice(('Garage', 'Pharmacy'))}",
        "owner_first_name": lambda: person().split()[0],
        "owner_last_name": lambda: person().split()[1],
        "number": lambda: str(draw.randrange(1, 15)),
        "year": lambda: str(draw.randrange(1950, 2020)),
    }
    columns = (Column.of(name, [makers.get(name, person)() for _ in range(300)]) for name in headings)
    return profile_table(Table(tuple(columns)))


@pytest.mark.parametrize(
    "headings",
    [
        ("title", "artist", "number", "year"),
        ("Site name", "Director", "year"),
        ("name", "contact name"),
        ("name", "owner_first_name", "owner_last_name"),
    ],
)
def test_a_person_named_in_a_table_of_things_is_not_its_subject(headings):
    mapping = guess_one(profiled(*headings), "", alone=True)
    assert sorted(mapping.columns_used(0)) == sorted(headings)
    assert {field.key for field in mapping.fields} == {WORDS_KEY}


@pytest.mark.parametrize("heading", ["Name", "full name", "member"])
def test_people_with_a_company_are_still_people(heading):
    mapping = guess_one(profiled("company", heading), "", alone=True)
    assert Meaning.LAST_NAME in [field.meaning for field in mapping.fields]


def test_the_fields_of_things_are_told_apart_though_they_share_a_key():
    profiles = profiled("title", "artist", "year")
    mapping = guess_one(profiles, "")
    assert without_fields(mapping, traces_of(mapping.fields[0])).fields == mapping.fields[1:]
    fields = tuple(Field(f.name, f.kind, f.key, 1024, 1, f.meaning) for f in mapping.fields)
    assert map_onto(FieldSettings(fields, FieldFilters()), profiles[::-1], "").fields == mapping.fields
