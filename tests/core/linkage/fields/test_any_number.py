"""The fields of three files and more, and of one that is linked with itself."""

import random
from itertools import permutations

import pytest

from veilmatch.core.linkage.encoding.encodings import FieldFilters
from veilmatch.core.linkage.encoding.partner_fields import map_onto
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.fields.column_types import common_names
from veilmatch.core.linkage.fields.mapping import Mapping
from veilmatch.core.linkage.fields.meanings import Meaning
from veilmatch.core.linkage.fields.pairing import guess_one, guess_several
from veilmatch.core.linkage.fields.table_profile import profile_table
from veilmatch.core.tables import Column, Table

ROWS = 200


def profiled(columns):
    return profile_table(Table(tuple(Column.of(name, values) for name, values in columns.items())))


def columns_by_meaning(mapping):
    return {f.meaning: tuple("+".join(s.all_columns) for s in f.sources) for f in mapping.fields}


@pytest.fixture(scope="module")
def people():
    draw = random.Random(1)
    return {
        "first": draw.choices(sorted(common_names("female")), k=ROWS),
        "last": draw.choices(sorted(common_names("surnames")), k=ROWS),
        "dob": [f"19{draw.randrange(20, 99)}-03-{draw.randrange(13, 29)}" for _ in range(ROWS)],
        "phone": [f"07{draw.randrange(10**8, 10**9)}" for _ in range(ROWS)],
        "code": [f"X{draw.randrange(10**8, 10**9)}" for _ in range(ROWS)],
    }


@pytest.fixture(scope="module")
def files(people):
    first, last, born, phone, code = people.values()
    whole = [f"{family}, {given}" for given, family in zip(first, last, strict=True)]
    tables = (
        {
            "Forename": first,
            "Surname": last,
            "DOB": born,
            "Phone": phone,
            "Email": [f"{c}@a.org" for c in code],
        },
        {"Born": born, "First name": first, "Last name": last, "Maiden name": last[::-1]},
        {
            "patient_name": whole,
            "birth_date": born,
            "mobile": phone,
            "weight": ["70.5", "81.2"] * (ROWS // 2),
        },
    )
    return list(map(profiled, tables))


SHARED = {
    Meaning.FIRST_NAME: ("Forename", "First name", "patient_name"),
    Meaning.LAST_NAME: ("Surname", "Last name+Maiden name", "patient_name"),
    Meaning.BIRTH_DATE: ("DOB", "Born", "birth_date"),
    Meaning.PHONE: ("Phone", "", "mobile"),
}


def test_a_field_is_whatever_two_files_have_in_any_order(files):
    mapping = guess_several(files, [""] * 3)
    assert columns_by_meaning(mapping) == SHARED
    assert [(column.side, column.column) for column in mapping.left_out] == [(0, "Email"), (2, "weight")]
    for order in permutations(range(3)):
        assert guess_several([files[side] for side in order], [""] * 3) == mapping.of_sides(order)


def test_one_file_with_years_alone_does_not_cost_the_others_their_dates(files, people):
    years = profiled({"surname": people["last"], "birth year": [born[:4] for born in people["dob"]]})
    found = columns_by_meaning(guess_several([*files[:2], years], [""] * 3))
    assert found[Meaning.BIRTH_DATE] == ("DOB", "Born", "")
    assert found[Meaning.BIRTH_YEAR] == ("DOB", "Born", "birth year")


def test_settings_from_a_file_of_whole_names_give_every_file_the_same_fields(files):
    fields = (Field(f.name, f.kind, f.key, 256, 4, meaning=f.meaning) for f in guess_one(files[2], "").fields)
    settings = FieldSettings(tuple(fields), FieldFilters(), cleaning=1)
    assert columns_by_meaning(Mapping.beside([map_onto(settings, own, "") for own in files])) == SHARED


def test_a_code_that_repeats_with_a_person_is_a_field_only_of_a_file_alone(people):
    repeated = {name: values + values[:10] for name, values in people.items()}
    once = [f"Y{number}" for number in random.Random(2).sample(range(10**8, 10**9), ROWS + 10)]
    profiles = profiled(repeated | {"slip": once})
    alone = guess_one(profiles, "", alone=True)
    assert columns_by_meaning(alone)[Meaning.NATIONAL_NUMBER] == ("code",)
    assert [(column.column, column.reason) for column in alone.left_out] == [("slip", "it looks like an ID")]
    assert not alone.notes
    assert "code" not in guess_one(profiles, "").columns_used(0)
