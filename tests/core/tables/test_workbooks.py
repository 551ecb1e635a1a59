import struct
import zipfile

import pytest
import xlsxwriter

from veilmatch.core.tables import load_table, read_table, zipped_workbook
from veilmatch.core.tables.number_formats import bare_number

from ...table_files import cells, ods_cell, save_as, save_ods

CODES = [
    ("000000", 10, "000010"),
    ("000000", 0, "000000"),
    ("00", 12345, "12345"),
    ("000000;@", 10, "000010"),
    ("[Blue]00000_)", 501, "00501"),
    ("000\\-00\\-0000", 12345678, "012-34-5678"),
    ("000\\.000\\.000\\-00", 1234567890, "012.345.678-90"),
    ('"P&"0000', 10, "P&0010"),
    ('"P-"General', 10, "P-10"),
    ('0000"/A"', 10, "0010/A"),
    ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 7405550123, "(740) 555-0123"),
    ("[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", 5550123, "555-0123"),
    ("000.00", 8.4, "008.40"),
]
AMOUNTS = [  # The format, the number, and what is shown.
    ("#,##0", 1234567, "1,234,567"),
    ("0.00", 10, "10.00"),
    ("0", 1.25, "1"),
    ("000", 1.25, "001"),
    ('0" years"', 45, "45 years"),
    ('"$"00', 7, "$07"),
    ("0.00E+00", 123456789012, "1.23E+11"),
]


@pytest.fixture(params=[".xlsx", ".xls", ".ods"])
def read_cell(request, tmp_path):
    def read_cell(format, number, shown):
        path = tmp_path / f"a{request.param}"
        if request.param == ".ods":
            save_ods(path, [map(ods_cell, ["id", "name"]), [ods_cell(number, shown), ods_cell("Lee")]])
        else:
            save_as(path, {"id": [number], "name": ["Lee"]}, formats={"id": format})
        return read_table(path)["id"][0]

    return read_cell


@pytest.mark.parametrize(("format", "number", "shown"), CODES)
def test_a_number_that_is_shown_as_a_code_is_read_as_shown(read_cell, format, number, shown):
    assert read_cell(format, number, shown) == shown
    assert bare_number(shown) == str(number)


@pytest.mark.parametrize(("format", "number", "shown"), AMOUNTS)
def test_an_amount_is_read_as_stored(read_cell, format, number, shown):
    assert read_cell(format, number, shown) == str(number)


def test_formulas_and_texts_among_the_codes_of_a_long_sheet(tmp_path, monkeypatch):
    monkeypatch.setattr(zipped_workbook, "PIECE_BYTES", 100)
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet, style = book.add_worksheet(), book.add_format({"num_format": "0000"})
        sheet.write_column(0, 0, ["id", "x7", *range(50)], style)
        sheet.write_formula(52, 0, "=A52+1", style, 50)
    assert read_table(tmp_path / "a.xlsx")["id"].tolist() == ["x7", *(f"{n:04}" for n in range(51))]


def test_an_xls_file_that_miscounts_its_texts_is_read_with_a_note(tmp_path):
    path = save_as(tmp_path / "a.xls", {"id": [10], "name": ["Lee"]})
    path.write_bytes(path.read_bytes().replace(struct.pack("<ii", 3, 3), struct.pack("<ii", 3, 4)))
    loaded = load_table(path)
    assert cells(loaded.table) == [["10", "Lee"]] and "without their formats" in loaded.notes[0]


def with_far_cell(path, address, value):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for row in range(1000):
            sheet.write_row(row, 0, [f"P{row}", "Lee"] if row else ["id", "name"])
        sheet.write(address, value, book.add_format({"bold": True}))
    return path


@pytest.mark.parametrize("address", ["XFD1048576", "CM1048576", "Z1000000", "XFD2"])
@pytest.mark.parametrize("states_size", [True, False])
def test_a_stray_cell_is_refused_by_its_address(tmp_path, address, states_size):
    with zipfile.ZipFile(with_far_cell(tmp_path / "a.xlsx", address, "x")) as source:
        parts = {name: source.read(name) for name in source.namelist()}
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as copy:
        for name, content in parts.items():
            copy.writestr(name, content if states_size else content.replace(b"<dimension", b"<other"))
    assert f"reaches to cell {address}, far from the rest" in load_table(tmp_path / "a.xlsx").problems[0]


def test_a_far_cell_with_only_a_format_does_no_harm(tmp_path):
    assert len(read_table(with_far_cell(tmp_path / "a.xlsx", "XFD1048576", None))) == 999


def test_a_stray_cell_in_opendocument(tmp_path):
    gap = '<table:table-row table:number-rows-repeated="999997"><table:table-cell/></table:table-row>'
    rows = [map(ods_cell, ["id", "name"]), map(ods_cell, ["1", "Lee"]), gap]
    stray = ['<table:table-cell table:number-columns-repeated="90"/>', ods_cell("x")]
    assert "reaches to cell CM1000000" in load_table(save_ods(tmp_path / "a.ods", [*rows, stray])).problems[0]
