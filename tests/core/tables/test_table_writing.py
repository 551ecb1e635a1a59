import csv
import zipfile

import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.tables import open_rows, write_csv, write_spreadsheet

AWKWARD = ["=1+1", "-123", "+44 20", "@home", "007", 'a,"b"', "one\rtwo", "é名", "http://example.org"]


def test_a_file_for_programs_keeps_every_value_exact(tmp_path):
    write_csv(tmp_path / "out.csv", ["id", "n"], [[value, 1] for value in AWKWARD])
    with (tmp_path / "out.csv").open(encoding="utf-8", newline="") as file:
        assert list(csv.reader(file)) == [["id", "n"], *([value, "1"] for value in AWKWARD)]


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
