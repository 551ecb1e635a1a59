import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.tables import Column, Table, join, open_rows, write_csv, write_spreadsheet, write_table
from veilmatch.core.tables.write import write_rows

AWKWARD = ["=1+1", "-123", "+44 20", "@home", "007", 'a,"b"', "one\rtwo", "é名", "http://example.org"]


def test_a_file_for_programs_keeps_every_value_exact(tmp_path):
    write_csv(tmp_path / "out.csv", ["id", "n"], [[value, 1] for value in AWKWARD])
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [["id", "n"], *([value, "1"] for value in AWKWARD)]


def table_of(header, *records):
    return Table(tuple(Column.of(name, (row[i] for row in records)) for i, name in enumerate(header)))


def by_the_csv_module(row):
    text = io.StringIO()
    csv.writer(text).writerow(row)
    return text.getvalue().removesuffix("\r\n") + "\n"


@given(st.data(), st.integers(1, 4), st.integers(1, 60))
def test_rows_and_columns_are_written_as_the_csv_module_writes_them(tmp_path_factory, data, width, step):
    cells = st.text('ab,"\r\n é=', min_size=int(width == 1), max_size=4)
    rows = data.draw(st.lists(st.tuples(*[cells] * width), min_size=1, max_size=30))
    folder = tmp_path_factory.getbasetemp()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(join, "BYTES_PER_STEP", step)
        write_table(folder / "columns.csv", table_of(*rows))
    write_csv(folder / "rows.csv", rows[0], rows[1:])
    expected = "".join(map(by_the_csv_module, rows)).encode()
    assert (folder / "columns.csv").read_bytes() == (folder / "rows.csv").read_bytes() == expected


def test_a_lone_blank_is_quoted_in_a_row_and_bare_in_a_column(tmp_path):
    write_csv(tmp_path / "rows.csv", ["id"], [[""], ["a,b"]])
    write_table(tmp_path / "columns.csv", table_of(["id"], [""], ["a,b"]))
    assert (tmp_path / "rows.csv").read_bytes() == b'id\n""\n"a,b"\n'
    assert (tmp_path / "columns.csv").read_bytes() == b'id\n\n"a,b"\n'


def test_rows_may_be_ragged_and_have_another_separator():
    lines = []
    write_rows(lines.append, [["a;b", "c,d"], ["=e"], []], ";")
    assert lines == ['"a;b";c,d\r\n', "=e\r\n", "\r\n"]


def test_only_the_numeric_columns_of_a_table_are_numbers_in_a_spreadsheet(tmp_path):
    write_table(tmp_path / "out.csv", table_of(["id", "score"], ["-1", "-2.50"]), True, ["score"])
    assert (tmp_path / "out.csv").read_bytes().decode() == "\ufeffid,score\r\n'-1,-2.5\r\n"


def test_csv_for_spreadsheets_holds_no_formula_and_keeps_numbers(tmp_path):
    write_spreadsheet(tmp_path / "out.csv", ["=head"], [["=1+1", "-123", " @x", -5, "é", None]])
    assert (tmp_path / "out.csv").read_bytes().decode() == "\ufeff'=head\r\n'=1+1,'-123,' @x,-5,é,\r\n"


def test_a_workbook_keeps_text_as_text(tmp_path):
    values = [value for value in AWKWARD if "\r" not in value]
    write_spreadsheet(tmp_path / "out.xlsx", ["id", "n"], [[value, 0.5] for value in values])
    assert list(open_rows(tmp_path / "out.xlsx").rows) == [["id", "n"], *([value, "0.5"] for value in values)]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_what_a_sheet_cannot_hold_is_refused_and_not_cut(tmp_path):
    with pytest.raises(VeilmatchError, match="Row 2 does not fit"):
        write_spreadsheet(tmp_path / "out.xlsx", ["note"], [["x" * 40_000]])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_a_full_disk_leaves_the_earlier_file(tmp_path, name):
    def rows():
        yield ["a"]
        raise OSError(28, "No space left on device")

    path = tmp_path / name
    path.write_bytes(b"earlier")
    with pytest.raises(VeilmatchError, match="No space left"):
        write_spreadsheet(path, ["id"], rows())
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"earlier")
