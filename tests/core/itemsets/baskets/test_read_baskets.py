import csv
import gzip

import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.read import inspect_baskets
from veilmatch.core.itemsets.baskets.source import NO_COLUMN, BasketOptions, Shape
from veilmatch.core.tables import ReadOptions, write_spreadsheet
from veilmatch.resources import BASKETS

from ....basket_files import read_baskets

SHOP = [["bread", "jam"], ["bread", "eggs", "green tea"], ["green tea"], ["bread", "eggs"]]
NUMBERS = [["1", "4"], ["1", "3", "10"], ["10"], ["1", "3"]]


def contents(file):
    return [list(file.baskets.named(row)) for row in file.baskets.rows.tolist()]


@pytest.fixture
def read(tmp_path):
    def read_text(text, name="baskets.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        file = read_baskets(tmp_path / name, BasketOptions(**options))
        # A project keeps the guesses, and reads the file with them next time.
        again = read_baskets(file.path, inspect_baskets(file.path, BasketOptions(**options)).options)
        assert (contents(again), again.layout) == (contents(file), file.layout)
        return file

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "1 4\n1 3 10\n10\n1 3\n",
        "4 1 \r\n\r\n  10  3 1 1\r\n10\r\n1 3",
        "1 4 -1\n1 3 10 -1\n10 -1\n1 3 -1\n",
        "1 4 -1 1 3 10 -1 10 -1 1 3 -1",
        "1 -1 4 -1 -2\n1 -1 3 -1 10 -1 -2\n10 -1 -2\n1 -1 3 -1 -2\n",
        "1 -1 4 -1\n1 -1 3 -1 10 -1\n10 -1\n1 -1 3 -1\n",
        "@CONVERTED_FROM_TEXT\n# a comment, with a comma\n1 4\n1 3 10\n10\n1 3\n",
        gzip.compress(b"1 4\n1 3 10\n10\n1 3\n"),
    ],
)
@pytest.mark.parametrize("name", ["shop.dat", "shop.csv"])
def test_fimi(read, text, name):
    file = read(text, name)
    assert (file.layout.shape, contents(file)) == (Shape.FIMI, NUMBERS)


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("bread,jam\nbread,eggs,green tea\ngreen tea\nbread,eggs\n", None),
        ("jam , bread,bread\n\nbread,eggs,green tea\n green  tea\n,eggs,,bread\n,,\n", None),
        ("bread;jam;\nbread;eggs;green tea\ngreen tea;;\nbread;eggs;\n", None),
        ("bread,jam,NA\nbread,eggs,green tea\ngreen tea,NA,NA\nbread,eggs,NA\n", None),
        ("Item 1,Item 2,Item 3\nbread,jam,\nbread,eggs,green tea\ngreen tea,,\nbread,eggs,\n", None),
        ("0,1,2\nbread,jam,\nbread,eggs,green tea\ngreen tea,,\nbread,eggs,\n", None),
        ("Sales in May\n\nbread,jam\nbread,eggs,green tea\ngreen tea\nbread,eggs\n", None),
        ('"bread,jam"\n"bread,eggs,green tea"\ngreen tea\n"bread,eggs"\n', None),
        ("T1,bread,jam\nT2,bread,eggs,green tea\nT3,green tea\nT4,bread,eggs\n", "T1 T2 T3 T4"),
        (
            "TID,item1,item2,item3\n7,bread,jam\n9,bread,eggs,green tea\n4,green tea\n5,bread,eggs\n",
            "7 9 4 5",
        ),
        (
            'Order,Items\n1,"bread, jam"\n2,"bread, eggs, green tea"\n3,green tea\n4,"bread, eggs"\n',
            "1 2 3 4",
        ),
        (
            "Item 4,Item 2,Item 1,TID\n,jam,bread,7\ngreen tea,eggs,bread,9\n,,green tea,4\n,eggs,bread,5\n",
            "7 9 4 5",
        ),
        (
            "Sales,,\nItems,Shop,Order\nbread|jam,N,1\nbread|eggs|green tea,N,2\ngreen tea,S,3\n"
            "bread|eggs,S,4\n",
            "1 2 3 4",
        ),
        ('items\n"{bread,jam}"\n"{bread,eggs,green tea}"\n{green tea}\n"{bread,eggs}"\n', None),
        (
            "Customer;Products\n1;['bread', 'jam']\n1;['bread', 'eggs', 'green tea']\n2;['green tea']\n"
            "2;['bread', 'eggs']\n",
            "1 1 2 2",
        ),
    ],
)
def test_one_basket_a_row(read, text, ids):
    file = read(text)
    assert (file.layout.shape, contents(file)) == (Shape.ROWS, SHOP)
    assert (file.ids and " ".join(file.ids.tolist())) == ids


@pytest.mark.parametrize(
    ("header", "line", "dropped"),
    [
        ("order,item\n", "{0},{1}", ()),
        ("", "{0},{1}", ()),
        ("Wer;Was\n", "{0};{1}", ()),
        ("Product,OrderID\n", "{1},{0}", ()),
        ("Report\n\nInvoiceNo,Description,Quantity,CustomerID\n", "{0},{1},1,77", ("Quantity", "CustomerID")),
        ("order_id,order_date,product_name,gift\n", "{0},2024-05-01,{1},0", ("order_date", "gift")),
    ],
)
def test_order_table(read, header, line, dropped):
    lines = [line.format(f"0{order}", item) for order, basket in enumerate(SHOP) for item in basket]
    file = read(header + "\n".join(lines))
    assert (file.layout.shape, contents(file), file.layout.dropped) == (Shape.ORDERS, SHOP, dropped)
    assert file.ids.tolist() == ["00", "01", "02", "03"]


def test_rows_of_an_order_need_not_be_together(read):
    assert contents(read("order,item\n1,jam\n2,tea\n1,bread\n2,tea\n")) == [["bread", "jam"], ["tea"]]


@pytest.mark.parametrize(
    ("yes", "no"), [("1", "0"), ("True", "False"), ("x", ""), ("t", "?"), ("2.0", "0.0")]
)
@pytest.mark.parametrize("id_heading", [None, "", "Transaction"])
def test_one_hot(read, yes, no, id_heading):
    items = ["jam", "bread", "eggs", "green tea", "never sold"]
    rows = [items] + [[yes if item in basket else no for item in items] for basket in SHOP]
    if id_heading is not None:
        rows = [[first, *row] for first, row in zip([id_heading, "11", "12", "13", "14"], rows, strict=True)]
    file = read("\n".join(map(",".join, rows)))
    assert (file.layout.shape, contents(file)) == (Shape.ONE_HOT, SHOP)
    assert "never sold" not in file.baskets.names
    assert (file.ids is None) == (id_heading is None)


def test_one_hot_is_not_bound_by_the_limit_on_columns(read):
    rows = [
        [f"p{item}" for item in range(2500)],
        *(["01"[item == row] for item in range(2500)] for row in range(9)),
    ]
    assert contents(read("\n".join(map(",".join, rows)))) == [[f"p{row}"] for row in range(9)]


@pytest.mark.parametrize("shape", [Shape.ROWS, Shape.ORDERS, Shape.ONE_HOT])
def test_the_sample_reads_alike_in_every_shape_of_workbook(tmp_path, shape):
    baskets = list(csv.reader(BASKETS.read_text("utf-8").splitlines()))[:300]
    items = sorted({item for basket in baskets for item in basket})
    header, rows = {
        Shape.ROWS: (None, baskets),
        Shape.ORDERS: (
            ["a", "b"],
            [[order, item] for order, basket in enumerate(baskets) for item in basket],
        ),
        Shape.ONE_HOT: (items, [[int(item in basket) for item in items] for basket in baskets]),
    }[shape]
    write_spreadsheet(tmp_path / "shop.xlsx", header, rows)
    file = read_baskets(tmp_path / "shop.xlsx")
    assert (file.layout.shape, contents(file)) == (shape, baskets)


@pytest.mark.parametrize(
    "rows",
    [
        [["0", "1", "2", "3"], ["30", "31"], ["33", "2"], ["38", "39", "47"]],
        [["item1", "item2"], ["item2", "item7"], ["item3"], ["item1", "item9"]],
        [["a", "b"], ["a", "c"], ["b", "c"], ["a", "b"]],
        [["whole milk"], ["brown bread"], ["whole milk"]],
        [["milk, whole", "tea"], ["milk, whole"], ["jam", "tea"]],
    ],
)
def test_plain_baskets_are_not_taken_for_a_header_ids_or_orders(read, rows):
    file = read("\n".join(",".join(f'"{item}"' for item in row) for row in rows))
    assert list(map(set, contents(file))) == list(map(set, rows))


def test_guesses_can_be_corrected(read):
    text = "T1,bread\nT2,jam\nT3,bread\n"
    assert contents(read(text, id_column=NO_COLUMN))[0] == ["bread", "T1"]
    assert contents(read(text, read=ReadOptions(header=True), id_column="T1")) == [["jam"], ["bread"]]
    assert contents(read(text, read=ReadOptions(skip_rows=2), id_column=NO_COLUMN)) == [["bread", "T3"]]
    swapped = read(text, shape=Shape.ORDERS, read=ReadOptions(header=False), id_column="Column 2")
    assert contents(swapped) == [["T1", "T3"], ["T2"]]


def test_spellings_that_look_the_same_are_one_item_and_near_ones_are_pointed_out(read):
    file = read("café,Milk\ncafe\u0301,milk\ncafé\u200b,milk\ncafé\0\ncafé\n")
    assert file.baskets.names == ("café", "Milk", "milk")
    assert "“Milk” and “milk” differ only in capitals" in file.notes[0]


def test_columns_beside_numbered_item_columns_are_dropped(read):
    file = read("id,date,item1,item2,item3\n1,2024-05-01,tea,jam,\n2,2024-05-01,tea,,\n")
    assert (contents(file), file.layout.dropped) == ([["jam", "tea"], ["tea"]], ("date",))


def test_comments_and_totals_are_no_baskets(read):
    assert contents(read("# Exported: today\n# By: till 4\njam,tea\ntea\n")) == [["jam", "tea"], ["tea"]]
    assert (
        contents(read("id,jam,tea\n" + "".join(f"a{n},0E+00,1\n" for n in range(10)) + "Total,0,10"))
        == [["tea"]] * 10
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Values,\n" + "jam,tea\neggs,bread,ham\n" * 20, "“Values” never comes again"),
        ("jam,tea,checked\neggs,checked\n" * 20, "“checked” is in just about every basket"),
        ("JAM,TEA,HAM\n" + "jam,tea\neggs,bread,ham\n" * 20, "Took row 1 as column names"),
        ("jam\ntea\n", "Every basket holds one item"),
    ],
)
def test_doubtful_readings_are_pointed_out(read, text, words):
    assert words in read(text).notes[0]


def test_empty_baskets_are_left_out_with_their_ids(read):
    file = read("id,jam,tea\na1,1,0\na2,0,0\na3,1,1\n")
    assert (file.ids.tolist(), file.notes) == (["a1", "a3"], ("Left out 1 basket with no items.",))


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", {}, "holds no baskets"),
        (",,\n \n", {}, "holds no baskets"),
        ("jam,tea\n", {"read": ReadOptions(skip_rows=5)}, "holds no baskets"),
        ("Item 1,Item 2\n", {}, "holds no baskets"),
        ("order,item\n", {}, "holds no baskets"),
        ('jam,tea\n"jam,eggs\ntea,eggs\njam\n', {}, "not closed in row 2"),
        ("order,item\n1,jam\n,tea\n1,eggs\n", {}, "no “order” in row 3"),
        ("order,item\n1,jam\n", {"item_column": "sku"}, "no column named “sku”"),
        ("order,item\n1,jam\n", {"item_column": "order", "id_column": "order"}, "both orders and items"),
        ("order,item,qty\n1,,2\n1,,1\n", {}, "nothing in “item”"),
        ("jam\ntea\n", {"shape": Shape.ORDERS}, "has one column"),
        ("jam,tea\neggs,tea\n", {"shape": Shape.ONE_HOT}, "no column of ticks"),
        ("jam,tea\n" + "1,0\n0,1\n" * 20 + "1,maybe\n", {}, "row 42, column “tea”"),
    ],
)
def test_problems_name_their_cause(read, text, options, words):
    with pytest.raises(VeilmatchError, match=words):
        read(text, **options)


def test_a_failed_reading_still_shows_the_file_and_its_columns(tmp_path):
    (tmp_path / "a.csv").write_text("order,item\n1,jam\n,tea\n")
    inspection = inspect_baskets(tmp_path / "a.csv")
    assert (inspection.file, inspection.columns, inspection.head[2]) == (None, ("order", "item"), ("", "tea"))


@pytest.mark.parametrize(
    ("name", "rows", "items"),
    [("groceries.csv", 9835, 169), ("chess.dat.gz", 3196, 75), ("mushroom.dat.gz", 8124, 119)],
)
def test_public_data(shared, name, rows, items):
    file = read_baskets(shared / "data" / "baskets" / name)
    assert (len(file.baskets), len(file.baskets.names), file.notes) == (rows, items, ())


def test_an_order_number_in_full_width_digits_is_the_same_order(tmp_path):
    (tmp_path / "shop.csv").write_text("order,item\n10,jam\n１０,tea\n11,jam\n11,eggs\n", "utf-8")
    file = read_baskets(tmp_path / "shop.csv")
    assert (file.ids.tolist(), file.baskets.rows.lengths.tolist()) == (["10", "11"], [2, 2])
