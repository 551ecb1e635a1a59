"""Files that have different columns: which become fields, and what is said of the rest."""

from pathlib import Path

import pytest

from ...registry import HEADINGS, ids_in, rows_of, with_numbers, write_quarter, write_rows

FILES = " ".join(f"q1/{name}.csv" for name in HEADINGS)


@pytest.fixture(autouse=True)
def tables(veilmatch, tmp_path):
    write_quarter(tmp_path, 1)


def keep(name, *columns):
    write_rows(Path(f"q1/{name}.csv"), [{c: row[c] for c in ("id", *columns)} for row in rows_of(name)])


def test_one_tables_national_number_finds_its_duplicates_among_many_but_not_between_two(veilmatch):
    rows = with_numbers(rows_of("hospital"))
    moved = rows[3] | {"id": "moved", "last_name": "", "birth_date": "", "address": "", "postcode": ""}
    write_rows(Path("q1/hospital.csv"), [*rows, moved])
    assert "left out “nhs_number”" in veilmatch("link q1/hospital.csv q1/deaths.csv --out two").stderr
    said = veilmatch(f"link {FILES} --out out")
    assert "Field nhs_number" in said.stdout and "nhs_number" not in said.stderr
    ids = ids_in(Path("out/people.csv"))
    assert ids["moved"] == ids[rows[3]["id"]]


def test_an_index_keeps_one_tables_national_number_for_a_later_source(veilmatch):
    for name in ("hospital", "clinic"):
        write_rows(Path(f"q1/{name}.csv"), with_numbers(rows_of(name)))
    said = veilmatch("link q1/hospital.csv q1/deaths.csv --index index --out out")
    assert "nhs_number ↔ (blank)" in said.stdout and "nhs_number" not in said.stderr
    assert "nhs_number (code)" in veilmatch("link q1/clinic.csv --index index --out out").stdout


def test_a_column_of_one_table_can_be_used_among_many_or_with_an_index(veilmatch):
    rows = [row | {"phone": f"07700 9{n * 397 % 10**5:05}"} for n, row in enumerate(rows_of("hospital"))]
    write_rows(Path("q1/hospital.csv"), rows)
    for files in (FILES, "q1/hospital.csv q1/deaths.csv --index index"):
        assert "Field phone" in veilmatch(f"link {files} --use phone --out out").stdout


def test_a_number_that_too_many_strangers_share_is_left_out_for_that_reason(veilmatch):
    rows = [row | {"ref": 5000 + n % 150} for n, row in enumerate(rows_of("hospital"))]
    write_rows(Path("q1/hospital.csv"), rows)
    assert "too many rows that share one" in " ".join(veilmatch(f"link {FILES} --out out").stderr.split())


def test_tables_that_lack_a_column_get_no_note_nor_advice_meant_for_a_custodian(veilmatch):
    for files in (FILES, f"{FILES} --index index", "q1/clinic.csv --index index"):
        said = veilmatch(f"link {files} --out out")
        assert "(blank)" in said.stdout and "address" not in said.stderr


def test_an_update_points_out_a_column_that_may_fill_a_field(veilmatch):
    veilmatch("link q1/hospital.csv --index index --out out")
    rows = [{"Where": row.pop("Address")} | row for row in rows_of("deaths")]
    write_rows(Path("deaths.csv"), [row | {"Where": "Ward " + row["Where"][::-1]} for row in rows])
    said = " ".join(veilmatch("link deaths.csv --index index --out out").stderr.split())
    assert "no column was found for “address”" in said and "“Where”" in said and "--field" not in said


def test_a_table_with_too_little_in_common_is_warned_of_once(veilmatch):
    keep("clinic", "family name")
    said = " ".join(veilmatch(f"link {FILES} --out out").stderr.split())
    assert "clinic.csv has too little in common with hospital.csv and deaths.csv" in said
    assert said.count("too little in common") == 1 and "custodian" not in said


def test_a_linkage_unit_gets_one_note_on_the_blank_fields_of_many_files(veilmatch):
    keep("deaths", "Forename", "Surname", "DOB", "Address")
    veilmatch("secret --out key")
    veilmatch("fields q1/hospital.csv --out fields.json")
    for name in HEADINGS:
        veilmatch(
            f"encode q1/{name}.csv --fields fields.json --secret key --out {name}.vmenc --ids {name}.ids"
        )
    said = " ".join(veilmatch("link hospital.vmenc deaths.vmenc clinic.vmenc --out out").stderr.split())
    assert "“postcode” in deaths.vmenc; “address” in clinic.vmenc." in said and said.count("--field") == 1


def test_one_file_is_said_to_have_no_duplicates_only_if_it_has_none(veilmatch):
    assert "No duplicates were found" in veilmatch("link q1/deaths.csv --out out").stderr
    rows = rows_of("deaths")
    write_rows(Path("equal.csv"), [*rows, rows[0] | {"id": "again"}])
    for line in ("equal.csv", "q1/hospital.csv --once hospital"):
        said = veilmatch(f"link {line} --out out").stderr
        assert "No duplicates" not in said and "No two records" not in said
