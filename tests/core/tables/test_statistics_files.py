import gzip
import io
from datetime import date, datetime

import pandas as pd
import pyreadstat
import pytest
from arro3.core import Array, DataType, Field, list_array, struct_array

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.tables import Column, ReadOptions, Table, limits, load_table, read_table, statistics
from veilmatch.core.tables.formats import FileFormat, format_at
from veilmatch.core.tables.variable_formats import number_shower
from veilmatch.core.tables.write import write_table

from ...table_files import SAVERS, cells, save_as, save_parquet

PEOPLE = {
    "ID": ["007", "0013", "14"],
    "SURNAME": ["Null", "Müller", "de la Cruz"],
    "BORN": [date(1980, 1, 31), date(1931, 12, 1), date(2001, 2, 28)],
    "HEIGHT": [180, 1.75, 90210],
}
RECORDS = [
    ["007", "Null", "1980-01-31", "180"],
    ["0013", "Müller", "1931-12-01", "1.75"],
    ["14", "de la Cruz", "2001-02-28", "90210"],
]
TYPED = [".dta", ".sav", ".zsav", ".xpt", ".parquet"]


@pytest.mark.parametrize("ending", sorted(SAVERS.keys() - {".por"}))
def test_every_format_gives_the_same_table_whatever_its_name(tmp_path, ending):
    content = save_as(tmp_path / f"people{ending}", PEOPLE).read_bytes()
    for name, stored in (("Données 患者.csv", content), ("people.gz", gzip.compress(content))):
        (tmp_path / name).write_bytes(stored)
        loaded = load_table(tmp_path / name)
        assert (loaded.table.names, cells(loaded.table), loaded.problems) == (tuple(PEOPLE), RECORDS, ())
        assert cells(read_table(tmp_path / name, loaded.options)) == RECORDS


def test_spss_portable(tmp_path):
    path = save_as(tmp_path / "a.por", {name: PEOPLE[name] for name in ("ID", "BORN")})
    assert cells(read_table(path)) == [[row[0], row[2]] for row in RECORDS]


@pytest.mark.parametrize("heading", ["PAR1", "PARENT", "$FL2", "PKID"])
def test_a_heading_is_not_taken_for_a_formats_mark(tmp_path, heading):
    (tmp_path / "a.csv").write_text(f"{heading},name\n1,Ann\n")
    assert format_at(tmp_path / "a.csv") is FileFormat.TEXT


@pytest.mark.parametrize("ending", TYPED)
def test_no_record_is_taken_for_a_title_header_or_footer(tmp_path, ending):
    columns = {"a": ["Patients", "id", "1", "2", "Total"], "b": ["", "name", "Ann", "Bo", ""]}
    loaded = load_table(save_as(tmp_path / f"a{ending}", columns))
    assert (loaded.table["a"].tolist(), loaded.row_numbers.tolist()) == (columns["a"], [1, 2, 3, 4, 5])


@pytest.mark.parametrize("ending", [".dta", ".sav"])
def test_value_labels_replace_codes_and_missing_values_are_blank(tmp_path, ending):
    missing = (
        {"missing_ranges": {"sex": [9]}} if ending == ".sav" else {"missing_user_values": {"sex": ["a"]}}
    )
    columns = {"id": list("abcde"), "sex": [1, 2, 3, None, 9 if ending == ".sav" else "a"]}
    path = save_as(
        tmp_path / f"a{ending}", columns, variable_value_labels={"sex": {1: "M", 2: "F"}}, **missing
    )
    assert read_table(path)["sex"].tolist() == ["M", "F", "3", "", ""]


def test_ids_that_are_labelled_with_names_are_kept_beside_them(tmp_path):
    labels = {number: ["Lee", "Wu"][number % 2] for number in range(1, 31)}
    loaded = load_table(
        save_as(tmp_path / "a.sav", {"nr": list(labels)}, variable_value_labels={"nr": labels})
    )
    assert cells(loaded.table) == [[str(number), name] for number, name in labels.items()]
    assert "kept the codes of “nr”" in loaded.notes[0]


def test_a_label_heads_a_variable_whose_name_says_nothing(tmp_path):
    path = save_as(tmp_path / "a.dta", {"v1": ["Lee"], "dob": ["x"]}, column_labels=["Surname", "As stated"])
    assert read_table(path).names == ("Surname", "dob")


@pytest.mark.parametrize(
    ("file_format", "format", "number", "text"),
    [
        (FileFormat.STATA, "%td", -1, "1959-12-31"),
        (FileFormat.STATA, "%tdDD/NN/CCYY", 366, "1961-01-01"),
        (FileFormat.STATA, "%d", 31, "1960-02-01"),
        (FileFormat.STATA, "%tc", 90_061_000, "1960-01-02 01:01:01"),
        (FileFormat.STATA, "%tm", 13, "1961-02"),
        (FileFormat.STATA, "%td", 99_999_999, "99999999"),
        (FileFormat.STATA, "%06.0f", 10, "000010"),
        (FileFormat.SPSS, "EDATE10", 86_400, "1582-10-15"),
        (FileFormat.SPSS, "TIME8", 3661, "01:01:01"),
        (FileFormat.SPSS, "N6", 10, "000010"),
        (FileFormat.SPSS, "F8.2", 10, "10"),
        (FileFormat.SAS, "DDMMYYP10", 31, "1960-02-01"),
        (FileFormat.SAS, "DATETIME20", 86_400, "1960-01-02"),
        (FileFormat.SAS, "Z6", 10, "000010"),
        (FileFormat.SAS, "SSN11", 12_345_678, "012-34-5678"),
    ],
)
def test_a_variables_format_says_what_its_numbers_are(file_format, format, number, text):
    assert number_shower(file_format, format, str)(number) == text


@pytest.mark.parametrize(("ending", "format"), [(".dta", "%06.0f"), (".sav", "N6"), (".xpt", "Z6.")])
def test_leading_zeros_of_a_format_are_kept(tmp_path, ending, format):
    path = save_as(tmp_path / f"a{ending}", {"id": [10, 11]}, variable_format={"id": format})
    assert read_table(path)["id"].tolist() == ["000010", "000011"]


def test_an_old_stata_files_encoding_is_named_and_can_be_chosen(tmp_path):
    path = tmp_path / "a.dta"
    pd.DataFrame({"name": ["Иван".encode("cp1251").decode("latin-1")]}).to_stata(path, write_index=False)
    assert "Windows-1252" in load_table(path).notes[0]
    assert cells(read_table(path, ReadOptions(encoding="cp1251"))) == [["Иван"]]


def test_text_that_is_not_in_the_stated_encoding_asks_for_another(tmp_path):
    path = save_as(tmp_path / "a.xpt", {"name": ["Muller"]})
    path.write_bytes(path.read_bytes().replace(b"Muller", b"M\xfcller"))
    assert "--encoding" in load_table(path).problems[0]
    assert cells(read_table(path, ReadOptions(encoding="cp1252"))) == [["Müller"]]


def test_a_large_file_is_read_a_few_variables_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(statistics, "CELLS_PER_PASS", 3)
    assert cells(read_table(save_as(tmp_path / "a.sav", PEOPLE))) == RECORDS


@pytest.mark.parametrize("ending", TYPED)
@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_CELL_CHARACTERS"])
def test_limits(tmp_path, monkeypatch, ending, limit):
    monkeypatch.setattr(limits, limit, 2)
    assert "which is the limit" in load_table(save_as(tmp_path / f"a{ending}", PEOPLE)).problems[0]


def test_sas_transport_files_that_would_be_misread_are_refused(tmp_path):
    path = save_as(tmp_path / "a.xpt", PEOPLE)
    path.write_bytes(path.read_bytes() + path.read_bytes()[240:])
    assert "several data sets" in load_table(path).problems[0]
    path.write_bytes(b"**COMPRESSED** " * 16)
    assert "PROC CPORT" in load_table(path).problems[0]


def test_parquets_types(tmp_path):
    words = Array(["jam", "tea", "it's"], DataType.string())
    moments = Array([0, 90_061_000], DataType.int64())
    arrays = {
        "long": Array([2**53 + 1, 7], DataType.int64()),
        "single": Array([1.1, 2], DataType.float32()),
        "category": words.slice(0, 2).cast(DataType.dictionary(DataType.int32(), DataType.string())),
        "seen": moments.cast(DataType.timestamp("ms")),
        "basket": list_array(Array([0, 2, 3], DataType.int32()), words),
        "nested": struct_array([moments], fields=[Field("at", DataType.int64())]),
    }
    loaded = load_table(save_parquet(tmp_path / "a.parquet", arrays))
    assert cells(loaded.table) == [
        ["9007199254740993", "1.1", "jam", "1970-01-01", "['jam', 'tea']"],
        ["7", "2", "tea", str(datetime(1970, 1, 2, 1, 1, 1)), """["it's"]"""],
    ]
    assert "left out “nested”" in loaded.notes[0]


def table_with(**columns):
    return Table(tuple(Column.of(name, values) for name, values in columns.items()))


@pytest.mark.parametrize(("ending", "read"), [(".dta", pyreadstat.read_dta), (".sav", pyreadstat.read_sav)])
def test_an_export_keeps_ids_as_text_and_scores_as_numbers(tmp_path, ending, read):
    columns = {
        "id": ["000010", "1e5", "9007199254740993"],
        "score": ["1.5", "-2", ""],
        "A: Prénom": ["Zoë", "", "患者" * 500],
        "ID": ["", "", ""],
        "if": ["=1", "b", "c"],
        "姓": ["x", "y", "z"],
    }
    path = tmp_path / "Données 患者" / f"liés{ending}"
    write_table(path, table_with(**columns), numeric=["score"])
    stored, about = read(io.BytesIO(path.read_bytes()), output_format="dict")
    assert list(stored) == ["id", "score", "A_Prenom", "ID_2", "v_if", "v6"]
    assert about.column_labels == list(columns)
    assert (stored["id"], stored["score"][:2]) == (columns["id"], [1.5, -2])
    assert [column.tolist() for column in read_table(path).columns] == list(columns.values())
    assert [file.name for file in path.parent.iterdir()] == [path.name]


@pytest.mark.parametrize("ending", [".dta", ".sav"])
def test_an_export_with_no_rows_keeps_its_columns(tmp_path, ending):
    write_table(tmp_path / f"a{ending}", table_with(id=[], score=[]), numeric=["score"])
    loaded = load_table(tmp_path / f"a{ending}")
    assert loaded.table.names == ("id", "score") and "has no records" in loaded.problems[0]


@pytest.mark.parametrize(
    ("name", "cell", "words"),
    [
        ("a.sav", "x" * 40_000, "longer than"),
        ("a.dta", "a\0b", "null character"),
        ("a.parquet", "a", "cannot write .parquet"),
    ],
    ids=["long", "null", "ending"],
)
def test_what_a_format_cannot_hold_is_refused(tmp_path, name, cell, words):
    with pytest.raises(VeilmatchError, match=words):
        write_table(tmp_path / name, table_with(note=[cell]))
    assert not list(tmp_path.iterdir())
