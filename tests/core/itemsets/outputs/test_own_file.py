import gzip
import zipfile
from datetime import date, datetime

import pyreadstat
import pytest
import xlsxwriter
from python_calamine import load_workbook

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.source import BasketOptions, Shape
from veilmatch.core.itemsets.outputs.own_file.cuts import cut
from veilmatch.core.itemsets.outputs.own_file.original import Original
from veilmatch.core.itemsets.outputs.own_file.write import write_own_file

from ....basket_files import read_baskets
from ....removals import removing
from ....table_files import save_as


def export(path, name, *pairs, shape=None):
    file = read_baskets(path, BasketOptions(shape))
    change = removing(file, *pairs)
    original = Original.of(file, change)
    write_own_file(path.with_name(name), original, cut(original), change.rows(file.baskets))
    return path.with_name(name)


# The file, and the lines that differ once "beer" has left the first basket.
TEXTS = {
    "orders": (
        'Sales\r\n\r\norder,item,note\r\n1,beer,x\r\n1,"tea","two\nlines"\n2,beer,\r\n1, beer ,y\r\n2,jam,z',
        {"1,beer,x\r\n": "", "1, beer ,y\r\n": ""},
    ),
    "declared separator": ("sep=;\norder;item\n1;beer\n1;tea\n2;beer\n2;jam\n\x1a", {"1;beer\n": ""}),
    "ragged": ("beer,tea ,beer,jam\ntea\nbeer,jam\n", {"beer,tea ,beer,jam": "tea ,jam"}),
    "spaced": ("beer, tea, jam\ntea\njam, beer\n", {"beer, tea, jam": "tea, jam"}),
    "closing commas": ("tea,beer,jam,\ntea,\njam,beer,\n", {"tea,beer,jam,": "tea,jam,"}),
    "quoted where needed": ('beer,"tea, green"\njam\njam,beer\n', {'beer,"tea, green"': '"tea, green"'}),
    "padded": ("beer,tea,jam\ntea,,\njam,beer,\n", {"beer,tea,jam": "tea,jam,"}),
    "all quoted": (
        '"beer","tea","jam"\n"tea","",""\n"jam","beer",""\n',
        {'"beer","tea","jam"': '"tea","jam",""'},
    ),
    "from R": (
        '"id","item1","item2","item3"\n1,"beer","tea","jam"\n2,"tea",NA,NA\n3,"jam","beer",NA\n',
        {'1,"beer","tea","jam"': '1,"tea","jam",NA'},
    ),
    "a full table": ("item1,item2\nbeer,tea\ntea,jam\njam,beer\n", {"beer,tea": "tea,"}),
    "a date after the items": (
        "id,item1,item2,date\n1,beer,tea,2024-05-01\n2,jam,beer,2024-05-02\n3,tea,jam,2024-05-02\n",
        {"1,beer,tea,": "1,tea,,"},
    ),
    "items in their own columns": ("beer,,jam\n,tea,jam\nbeer,tea,\n", {"beer,,jam": ",,jam"}),
    "a list": ('id,items\n1,"beer, tea"\n2,jam\n3,"jam, beer"\n4,"tea, jam"\n', {'1,"beer, tea"': "1,tea"}),
    "a list, always quoted": (
        'id,items\n1,"tea,beer"\n2,"jam"\n3,"jam,beer"\n4,"tea,jam"\n',
        {'1,"tea,beer"': '1,"tea"'},
    ),
    "a list from Python": (
        "id,items\n1,\"['beer', 'tea']\"\n2,['jam']\n3,\"['jam', 'beer']\"\n",
        {"\"['beer', 'tea']\"": "['tea']"},
    ),
    "one-hot": (
        "id,beer,tea,jam\n1,True,True,False\n2,False,True,True\n3,True,False,True\n",
        {"1,True,True": "1,False,True"},
    ),
    "quantities": (
        "id,beer,tea,jam\n1,2.0,1.0,0\n2,0.0,1.0,1\n3,1.0,0.0,1\n4,0.0,1.0,0\n",
        {"1,2.0,": "1,0.0,"},
    ),
    "bordered": (
        "item1 |item2 |item3 \nbeer  |tea   |coffee\ntea   |      |      \njam   |beer  |      \n",
        {"beer  |tea   |coffee": "tea   |coffee|      "},
    ),
    "fixed width": (
        "item1   item2   item3\nbeer    tea     coffee\ntea     jam\njam     beer\n",
        {"beer    tea     coffee": "tea     coffee"},
    ),
}
FIMI = {
    "plain": ("# note\nbeer tea jam \ntea \n", {"beer tea jam ": "tea jam "}),
    "marked": ("tea -1 beer -1 -2\nbeer -1 -2\n", {"tea -1 beer -1 -2": "tea -1 -2"}),
    "two in a line": ("tea beer -1 beer jam -1\nbeer tea -1\n", {"tea beer -1 beer": "tea -1 beer"}),
}


@pytest.mark.parametrize("case", [*TEXTS, *FIMI])
def test_only_the_removed_item_leaves_the_text(tmp_path, case):
    text, changes = (TEXTS | FIMI)[case]
    (tmp_path / "in.csv").write_bytes(text.encode())
    for old, new in changes.items():
        text = text.replace(old, new, 1)
    out = export(tmp_path / "in.csv", "out.csv", (0, "beer"), shape=Shape.FIMI if case in FIMI else None)
    assert out.read_bytes().decode() == text


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [("\ufeff", "utf-8"), ("\ufeff", "utf-16-be"), ("\ufeff", "utf-16-le"), ("", "cp1252")],
)
def test_the_encoding_and_its_mark_stay_and_the_name_decides_on_gzip(tmp_path, mark, encoding):
    (tmp_path / "in.gz").write_bytes(
        gzip.compress(f"{mark}beer,café\r\ncafé\r\nbeer,thé\r\n".encode(encoding))
    )
    expected = f"{mark}café\r\ncafé\r\nbeer,thé\r\n".encode(encoding)
    assert export(tmp_path / "in.gz", "out.csv", (0, "beer")).read_bytes() == expected
    assert gzip.decompress(export(tmp_path / "in.gz", "out.csv.gz", (0, "beer")).read_bytes()) == expected


SALES = {
    "order": ["007", "007", "008", "008"],
    "item": ["beer", "tea", "beer", "jam"],
    "price": [1.5, 2.25, 1.5, 3.0],
    "day": [date(2024, 5, 1)] * 2 + [date(2024, 5, 2)] * 2,
}
SENT = [list(row) for row in zip(*SALES.values(), strict=True)][1:]


@pytest.mark.parametrize("ending", [".xlsx", ".xls"])
def test_a_workbook_keeps_numbers_dates_and_codes(tmp_path, ending):
    out = export(save_as(tmp_path / f"in{ending}", SALES), "out.xlsx", (0, "beer"))
    assert load_workbook(out).get_sheet_by_index(0).to_python() == [list(SALES), *SENT]


def test_only_the_values_of_one_sheet_travel(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "in.xlsx", {"default_date_format": "d/m/yy hh:mm"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["id", "when", "beer", "tea", "jam"])
        for row, ticks in enumerate([[True, True, False], [False, True, True], [True, False, True]], 1):
            sheet.write_row(row, 0, [row, datetime(2024, 5, row, 9, 30), *ticks])
        sheet.write_formula(1, 0, "=Costs!A1", value=1)
        sheet.write_comment(1, 2, "Costs")
        book.add_worksheet("Costs").write(0, 0, 1)
    out = export(tmp_path / "in.xlsx", "out.xlsx", (0, "beer"))
    first = load_workbook(out).get_sheet_by_index(0).to_python()[1]
    assert first == [1, datetime(2024, 5, 1, 9, 30), False, True, False] and first[2] is False
    with zipfile.ZipFile(out) as parts:
        assert not any(b"Costs" in parts.read(name) for name in parts.namelist())


@pytest.mark.parametrize("ending", [".xlsx", ".parquet", ".dta"])
def test_conversions_keep_every_column(tmp_path, ending):
    source = save_as(tmp_path / f"in{ending}", SALES)
    text = export(source, "out.csv", (0, "beer")).read_text("utf-8-sig")
    assert (
        text
        == "order,item,price,day\n007,tea,2.25,2024-05-01\n008,beer,1.5,2024-05-02\n008,jam,3,2024-05-02\n"
    )
    expected = [[*row[:3], row[3].isoformat()] for row in SENT]
    for name, read in (("out.dta", pyreadstat.read_dta), ("out.sav", pyreadstat.read_sav)):
        assert read(export(source, name, (0, "beer")))[0].to_numpy().tolist() == expected
    workbook = export(tmp_path / "out.csv", "again.xlsx")
    assert load_workbook(workbook).get_sheet_by_index(0).to_python()[1:] == expected


def test_a_changed_input_and_a_draft_with_other_baskets_are_refused(tmp_path):
    path = tmp_path / "in.csv"
    path.write_text("beer,tea\ntea\nbeer,jam\n")
    file = read_baskets(path)
    change = removing(file, (0, "beer"))
    original = Original.of(file, change)
    with pytest.raises(VeilmatchError, match="did not give the baskets that were verified"):
        write_own_file(tmp_path / "out.csv", original, {}, change.rows(file.baskets))
    path.write_text("tea,beer\ntea\nbeer,jam\n")
    with pytest.raises(VeilmatchError, match="has changed since it was read"):
        write_own_file(tmp_path / "out.csv", original, {}, file.baskets.rows)


def test_it_reads_back_though_a_usual_name_changes_or_a_nameless_line_is_left_alone(tmp_path):
    lines = [f"{order},A1,{'ale' if order % 2 else 'beer'}\n{order},B2,tea\n" for order in range(40)]
    path, others = tmp_path / "in.csv", "".join(f"{order},D4,jam\n" for order in range(41, 60))
    path.write_text("Order,SKU,Description\n" + "".join(lines) + "40,B2,tea\n40,C3,\n" + others)
    sent = export(path, "out.csv", (1, "ale"), (40, "tea")).read_text()
    assert sent == path.read_text().replace("\n1,A1,ale", "").replace("40,B2,tea\n", "")
