import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.tables import ReadOptions, load_table
from veilmatch.core.tables.options import FIXED_WIDTH

from ...table_files import cells, save_as

HEADER = "id   full name       born        street"
LINES = [
    "007  Lee, Ann        1980-01-31  12 High St",
    "13   Müller, Zoë     1975-12-01  4 The Old Mill Lane",
    "14   de la Cruz, Bo              9 Elm Rd",
    "150  Wu, Di          2001-02-28",
]
RECORDS = [
    ["007", "Lee, Ann", "1980-01-31", "12 High St"],
    ["13", "Müller, Zoë", "1975-12-01", "4 The Old Mill Lane"],
    ["14", "de la Cruz, Bo", "", "9 Elm Rd"],
    ["150", "Wu, Di", "2001-02-28", ""],
]
SAVED = {
    "plain": [HEADER, *LINES],
    "padded": [line.ljust(80) for line in (HEADER, *LINES)],
    "no-break spaces": [line.replace(" ", "\xa0") for line in (HEADER, *LINES)],
    "indented": [f"   {line}" for line in (HEADER, *LINES)],
    "ruler": [HEADER, "---- --------------- ----------- -------------------", *LINES],
    "title": ["Patients of the northern ward in January", "", HEADER, *LINES],
    "footer": [HEADER, *LINES, "", "(4 rows affected)"],
    "pages": [HEADER, *LINES[:2], f"\f{HEADER}", *LINES[2:]],
    "blank lines": [HEADER, "", *LINES[:2], "", *LINES[2:], ""],
}


@pytest.fixture
def load(tmp_path):
    def load(lines, end="\n", **options):
        (tmp_path / "a.txt").write_bytes(end.join(lines).encode())
        return load_table(tmp_path / "a.txt", ReadOptions(**options))

    return load


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("how", SAVED)
def test_columns_are_found_however_it_was_printed(load, how, end):
    loaded = load(SAVED[how], end)
    assert (loaded.table.names, cells(loaded.table)) == (("id", "full name", "born", "street"), RECORDS)
    assert "a.txt: read as 4 columns of fixed width." in loaded.notes


def test_a_long_value_far_down_is_not_cut(load):
    last = "99   Roe, Cy         1990-06-15  1 " + "Long " * 20 + "Road"
    assert load([HEADER, *LINES * 200, last]).table["street"][800] == last[33:]


def test_columns_that_run_together_are_refused(load):
    loaded = load([HEADER, *LINES, "16   Featherstonehaugh, Al 1990-06-15  3 Oak St", *LINES])
    assert "run together in row 6" in loaded.problems[0]


def test_a_padded_file_with_a_separator_is_not_of_fixed_width(load):
    loaded = load(["id  ,name    ,town", "1   ,Ann Lee ,Ames", "22  ,Bo  Wu  ,Des Moines"])
    assert (loaded.options.delimiter, loaded.table["name"].tolist()) == (",", ["Ann Lee", "Bo  Wu"])


def test_single_spaces_part_columns_only_if_asked(load):
    lines = ["ref born", "A01 1980", "A02 1975"]
    assert load(lines).table.names == ("ref born",)
    assert cells(load(lines, delimiter=FIXED_WIDTH).table) == [["A01", "1980"], ["A02", "1975"]]


@pytest.mark.parametrize("encoding", ["utf-8", "cp932"])
def test_widths_may_count_bytes(tmp_path, encoding):
    rows = [["id", "surname", "born"], ["1", "山田", "1980"], ["2", "Lee", "1975"], ["3", "勅使河原", "1990"]]
    lines = (b"".join(cell.encode(encoding).ljust(13) for cell in row) for row in rows)
    (tmp_path / "a.txt").write_bytes(b"\n".join(lines))
    assert cells(load_table(tmp_path / "a.txt", ReadOptions(encoding=encoding)).table) == rows[1:]


@pytest.mark.parametrize("align", [str.ljust, str.rjust])
@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("gap", [" ", "  "])
def test_the_longest_address_stays_whole_and_apart_from_a_full_column(load, align, header, gap):
    streets = ["", "4 Old Mill Lane", "12 High St", "9 Elm Rd", "4 Old Mill Lane", "1130 Oak Way"]
    rows = [[f"{7 * n}", f"198{n}-01-31", street, f"4310{n}"] for n, street in enumerate(streets)]
    printed = [["id", "born", "street", "zip"]] * header + rows
    lines = [gap.join(map(align, row, (2, 10, 17, 5))) for row in printed]
    assert cells(load(lines, header=header).table) == rows


WORDS = st.lists(st.sampled_from(["Al", "Ann", "Lee,", "Müller", "Featherstone"]), max_size=3).map(" ".join)


@given(st.lists(st.tuples(WORDS, WORDS), min_size=3, max_size=30))
def test_any_words_come_back_in_their_columns(tmp_path_factory, names):
    rows = [[f"P{number}", first, last, "1980-01-31"] for number, (first, last) in enumerate(names)]
    columns = dict(zip(["id", "forename", "surname", "born"], zip(*rows, strict=True), strict=True))
    loaded = load_table(save_as(tmp_path_factory.mktemp("fixed") / "a.txt", columns))
    assert (loaded.table.names, cells(loaded.table)) == (tuple(columns), rows)
