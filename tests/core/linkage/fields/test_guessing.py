"""Tables unlike a register of English names, whose headings help little or mislead."""

import random

import pytest

from veilmatch.core.linkage.encoding.encodings import FieldFilters
from veilmatch.core.linkage.encoding.partner_fields import map_onto
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.fields.column_types import heading_hint
from veilmatch.core.linkage.fields.ids import guess_id
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.linkage.fields.mapping import NAME_KEY
from veilmatch.core.linkage.fields.pairing import guess_several
from veilmatch.core.linkage.fields.table_profile import profile_table
from veilmatch.core.tables import Column, Table, load_table, write_csv

ROWS = 400


@pytest.fixture
def draw():
    return random.Random(1)


def words(draw, count, letters="abcdefghiklmnoprstu"):
    return ["".join(draw.choices(letters, k=6)) for _ in range(count)]


def phrases(draw, vocabulary, length, count=ROWS):
    return [" ".join(draw.choices(vocabulary, k=length)) for _ in range(count)]


def guess(*sides):
    tables = [Table(tuple(Column.of(name, map(str, c)) for name, c in side.items())) for side in sides]
    profiles = list(map(profile_table, tables))
    return guess_several(profiles, list(map(guess_id, profiles)))


def pairs(mapping):
    return {tuple("+".join(source.columns) for source in field.sources) for field in mapping.fields}


@pytest.mark.parametrize("rows", [30, ROWS])
@pytest.mark.parametrize("headings", ["V1 V2 V3 V4", "A B C D", "0 1 2 3", "id col_1 col_2 col_3"])
def test_headings_that_only_count_the_columns_leave_the_pairing_to_the_values(draw, tmp_path, headings, rows):
    names, ids = headings.split(), [f"r{number}" for number in range(rows)]
    titles, places = phrases(draw, words(draw, 200), 7, rows), draw.choices(words(draw, 15), k=rows)
    days = [f"19{draw.randrange(40, 99)}-03-{draw.randrange(13, 29)}" for _ in range(rows)]
    profiles = []
    for columns in ((ids, titles, places, days), (ids, days, titles, places)):
        write_csv(tmp_path / "table.csv", names, zip(*columns, strict=True))
        loaded = load_table(tmp_path / "table.csv", hint=heading_hint)
        assert loaded.options.header and len(loaded.table) == rows
        profiles.append(profile_table(loaded.table))
    assert list(map(guess_id, profiles)) == [names[0]] * 2
    found = pairs(guess_several(profiles, [names[0]] * 2))
    assert found == {(names[1], names[2]), (names[2], names[3]), (names[3], names[1])}


def test_numbered_questions_with_like_answers_keep_their_counterparts(draw):
    a = {"id": range(ROWS)} | {f"Q{number}": draw.choices("abcde", k=ROWS) for number in range(1, 6)}
    b = {name: cells for name, cells in reversed(a.items()) if name != "Q2"}
    assert pairs(guess(a, b)) == {(name, name) for name in ("Q1", "Q3", "Q4", "Q5")}


@pytest.mark.parametrize("shared", [20, 200])
@pytest.mark.parametrize("headings", [("Member no", "MemberNumber"), ("licence", "Zulassung")])
@pytest.mark.parametrize("spell", ["{}.0".format, lambda n: f"{n:011,}".replace(",", "\xa0")])
def test_a_number_that_both_files_share_is_used_however_it_is_written(draw, headings, spell, shared):
    numbers = draw.sample(range(10**9), 2 * ROWS)
    a = {"id": range(ROWS), "surname": words(draw, ROWS), headings[0]: numbers[:ROWS]}
    b = {"id": range(ROWS), "surname": words(draw, ROWS)}
    mapping = guess(a, b | {headings[1]: [spell(n) for n in numbers[ROWS - shared :][:ROWS]]})
    assert headings in pairs(mapping) and "identifier that the files share" in mapping.notes[-1]
    assert headings not in pairs(guess(a, b | {headings[1]: [spell(n) for n in numbers[ROWS:]]}))


def test_each_files_own_links_and_numberings_are_left_out_but_models_and_flats_are_not(draw):
    models = [f"{word[:2].upper()}-{draw.randrange(100, 999)}" for word in words(draw, ROWS)]
    sides = [
        {
            "id": range(ROWS),
            "model": models,
            "flat no": draw.choices(range(1, 30), k=ROWS),
            "case no": draw.sample(range(10**4, 2 * 10**4), ROWS),
            "url": [f"https://example.org/item/{draw.getrandbits(40)}" for _ in range(ROWS)],
        }
        for _ in "ab"
    ]
    assert pairs(guess(*sides)) == {("model", "model"), ("flat no", "flat no")}


def test_long_prose_is_a_field_only_if_nothing_shorter_describes_the_record(draw):
    vocabulary = words(draw, 300)
    prose = {"id": range(ROWS), "details": phrases(draw, vocabulary, 40)}
    titled = prose | {"title": phrases(draw, vocabulary, 30), "label": phrases(draw, vocabulary, 4)}
    mapping = guess(titled, titled)
    assert pairs(mapping) == {("title", "title"), ("label", "label")}
    assert "long free text" in mapping.left_out[0].reason
    assert pairs(guess(prose, prose)) == {("details", "details")}


def test_a_list_of_authors_is_text_and_not_one_name(draw):
    people = [f"{first} {last}" for first in ("Mary", "John", "Ann") for last in words(draw, 50)]
    papers = {"who": [", ".join(draw.sample(people, draw.randint(1, 4))) for _ in range(ROWS)]}
    assert [field.kind for field in guess(papers, papers).fields] == [Kind.TEXT]


@pytest.mark.parametrize(("swaps", "expected"), [(0, set()), (20, {"jina", "ukoo"})])
def test_names_that_people_swap_are_found_with_no_word_list(draw, swaps, expected):
    first, last, towns = (draw.choices(words(draw, count, "бвгдаеиоу"), k=ROWS) for count in (60, 300, 40))
    a = {"jina": first, "ukoo": last, "mji": towns}
    b = a | {"jina": last[:swaps] + first[swaps:], "ukoo": first[:swaps] + last[swaps:]}
    assert {field.name for field in guess(a, b).fields if field.key == NAME_KEY} == expected


def births(draw):
    days = [(draw.randrange(1940, 2000), draw.randrange(1, 13), draw.randrange(1, 29)) for _ in range(ROWS)]
    return days, [f"{year}-{month:02}-{day:02}" for year, month, day in days]


@pytest.mark.parametrize("stem", ["dob_", "Birth ", "date_"])
def test_the_parts_of_a_date_may_be_headed_by_their_initials(draw, stem):
    days, dates = births(draw)
    parts = {stem + letter: cells for letter, cells in zip("ymd", zip(*days, strict=True), strict=True)}
    found = pairs(guess({"id": range(ROWS), "born": dates}, {"id": range(ROWS)} | parts))
    assert found == {("born", f"{stem}y+{stem}m+{stem}d")}


@pytest.mark.parametrize(
    ("field", "column", "is_guess"),
    [
        ("Date of birth", "visit_date", True),
        ("admission date", "discharge date", True),
        ("Date of birth", "DOB", False),
        ("visit date", "Visit_Date", False),
    ],
)
def test_a_custodian_is_told_when_some_other_date_fills_a_field(draw, field, column, is_guess):
    profiles = profile_table(Table((Column.of(column, births(draw)[1]),)))
    mapping = map_onto(FieldSettings((Field(field, Kind.DATE, field, 256, 4),), FieldFilters()), profiles, "")
    assert mapping.fields[0].sources[0].columns == (column,)
    assert any("is a guess" in note for note in mapping.notes) == is_guess
