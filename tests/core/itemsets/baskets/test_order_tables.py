import random

import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.read import inspect_baskets, read_mentions
from veilmatch.core.itemsets.baskets.sensitive import Catalogue, renamed, shared_names
from veilmatch.core.itemsets.baskets.source import NO_COLUMN, BasketOptions, Shape

from ....basket_files import read_baskets

ITEMS = ["bread", "eggs", "ham", "jam", "milk", "rice", "soap", "tea"]
SHOP = [sorted(random.Random(seed).sample(ITEMS, 2 + seed % 3)) for seed in range(60)]


def contents(file):
    return [list(file.baskets.named(row)) for row in file.baskets.rows.tolist()]


def lines_of(line):
    return [line(n, item) for n, basket in enumerate(SHOP) for item in basket]


@pytest.fixture
def read(tmp_path):
    def read_lines(header, lines, **options):
        (tmp_path / "shop.csv").write_text("\n".join([header, *lines]) + "\n", "utf-8")
        file = read_baskets(tmp_path / "shop.csv", BasketOptions(**options))
        again = read_baskets(file.path, file.options)
        assert (contents(again), again.layout) == (contents(file), file.layout)
        return file

    return read_lines


def accept(file, action):
    [offer] = [offer for offer in file.offers if offer.action == action]
    return read_baskets(file.path, BasketOptions(**offer.changes))


@pytest.mark.parametrize(
    ("headings", "sale", "back"),
    [
        *(("Quantity", "2", back) for back in ("-1", "0", "(1)", "1-", "−1", "-0,5", "0,00", "- 2 pcs")),
        ("Menge", "0,25", "-1.000,00"),
        ("qty_ordered", "1 (box)", "-1"),
        ("Qty", "", "-1"),
        ("Line total", "0.00", "-£3.50"),
        ("Betrag", "5,-", "3,50- €"),
        ("Amount;Discount", "$1,200.00;-2", "($3.50);0"),
        ("Quantity;Total", "1;4", ";-4"),
        *(("Status", "Not returned", back) for back in ("Returned", "CANCELED", "void", "refunded")),
        ("OrderStatus;Payment type", "shipped;credit", "order_cancelled;cash"),
        ("Doc type", "Invoice", "Credit"),
        ("Type;Customer type", "Sale;Return", "Credit Note;New"),
        ("Belegart", "Verkauf", "Storno"),
        ("Returned", "No", "Yes"),
        ("is_cancelled;returnable", "false;true", "true;true"),
        ("cancelled_at", "", "2024-05-01"),
        ("Qty;Qty returned", "3;1", "3;3"),
    ],
)
def test_returns_are_left_out_however_they_are_marked(read, headings, sale, back):
    lines = [*lines_of(lambda n, item: f"{n};{item};{sale}"), f"3;wine;{back}", f"99;wine;{back}"]
    file = read(f"Order;Item;{headings}", lines)
    assert (contents(file), file.return_ids) == (SHOP, ("99",))
    assert file.returns.tolist() == [len(lines), len(lines) + 1]
    assert any(note.startswith("Left out 2 lines of returns") for note in file.notes)
    kept = accept(file, "Count them as purchases")
    assert (contents(kept)[-1], len(kept.returns), kept.return_ids) == (["wine"], 0, ())
    assert kept.notes[0].startswith("Counted returns")


@pytest.mark.parametrize(
    ("headings", "sale", "order", "odd"),
    [
        ("Quantity", "1", "C99", "1"),
        ("Quantity;Price", "1;2", "99", "1;-2"),
        ("Status", "paid", "99", "partially_refunded"),
        ("Ticket type", "Single", "99", "Return"),
    ],
)
def test_what_may_be_a_return_counts_and_is_pointed_out(read, headings, sale, order, odd):
    file = read(
        f"Order;Item;{headings}", [*lines_of(lambda n, item: f"{n};{item};{sale}"), f"{order};wine;{odd}"]
    )
    assert contents(file) == [*SHOP, ["wine"]] and "perhaps returns: 1 line" in file.notes[0]
    assert contents(accept(file, "Leave them out")) == SHOP


@pytest.mark.parametrize(("line", "doubts"), [("{0},{1},-1", 1), ("C{0},{1},1", 0)])
def test_a_mark_on_every_line_is_no_return(read, line, doubts):
    file = read("Order,Item,Qty", lines_of(line.format))
    assert (contents(file), len(file.notes)) == (SHOP, doubts)


def test_the_quantity_can_be_named_or_ignored(read):
    lines = [*lines_of("{0},{1},1".format), "99,wine,-1"]
    assert contents(read("Order,Item,Hoeveel", lines, quantity_column="Hoeveel")) == SHOP
    assert len(read("Order,Item,Qty", lines, quantity_column=NO_COLUMN).baskets) == 61


@pytest.mark.parametrize("is_sorted", [True, False])
@pytest.mark.parametrize(
    ("header", "line", "columns"),
    [
        ("Customer,Date", lambda n, m: f"{n % 20},2024-05-0{1 + n // 20} 10:{m:02}", "Customer Date"),
        ("Member,When", lambda n, m: f"{n % 20},5/{1 + n // 20}/2024 9:{m:02} AM", "Member When"),
        ("UserID,Timestamp", lambda n, m: f"{n % 20},{1714550000 + n // 20 * 86400 + m}", "UserID Timestamp"),
        ("Client,BirthDate,Day", lambda n, m: f"{n % 20},1980-01-01,{n // 20}", "Client Day"),
        ("Store,Receipt", lambda n, m: f"S{n // 20},{n % 20}", "Receipt Store"),
        ("Receipt,Date", lambda n, m: f"{n % 20},0{1 + n // 20}.05.2024 10:{m:02}", "Receipt Date"),
        (
            "Bon,Filiale,Datum",
            lambda n, m: f"{n % 10},{n // 30},{1 + n // 10 % 3}.5.2024",
            "Bon Filiale Datum",
        ),
        ("Order,Date,Customer", lambda n, m: f"{n % 57},2024-05-0{1 + n // 20},{n}", "Order Date"),
        ("Order,Date", lambda n, m: f"{n},2024-05-01T10:{m:02}:00Z", "Order"),
        ("Order,ShipDate", lambda n, m: f"{n},2024-05-0{1 + m % 4}", "Order"),
        ("Order,Date", lambda n, m: f"{n},2024-05-{1 + n // 4 + m % 2:02}", "Order"),
        ("Order,Date,Customer", lambda n, m: f"{n},2024-05-0{1 + m % 4},{n % 7}", "Order"),
        ("Order,Shop,Customer", lambda n, m: f"{n},{m % 3},{n % 7}", "Order"),
        ("Order,Store,Date", lambda n, m: f"{n},{n % 3},2024-05-0{1 + n % 5}", "Order"),
    ],
)
def test_the_columns_that_name_a_basket_are_guessed(read, header, line, columns, is_sorted):
    chance = random.Random(0)
    lines = lines_of(lambda n, item: f"{line(n, chance.randrange(60))},{item}")
    file = read(f"{header},Item", lines if is_sorted else chance.sample(lines, len(lines)))
    assert (file.options.id_columns, sorted(contents(file))) == (tuple(columns.split()), sorted(SHOP))


def test_an_id_that_is_given_stands_alone_and_the_split_is_offered(read, tmp_path):
    lines = lines_of(lambda n, item: f"{n % 20},2024-05-0{1 + n // 20},{item}")
    assert read("Customer,Date,Item", lines).ids[0] == "0 · 2024-05-01"
    file = read_baskets(tmp_path / "shop.csv", BasketOptions(id_column="Customer"))
    assert (len(file.baskets), contents(accept(file, "Split such baskets"))) == (20, SHOP)


@pytest.mark.parametrize(
    "headings",
    ["StockCode,Description", "sku,name", "Lineitem sku,Lineitem name", "EAN,Product", "Item,Description"],
)
def test_a_renamed_product_is_one_item_under_its_usual_name(read, headings):
    def line(n, item):
        name = {1: "green tea", 2: ""}.get(n % 5, item) if item == "tea" else item
        return f"{n},{'' if n == 7 and name else ('x' if n % 2 else 'X') + str(ITEMS.index(item))},{name}"

    file = read(f"Order,{headings}", lines_of(line))
    assert contents(file) == SHOP
    catalogue = Catalogue(file.baskets.names, file.baskets.aliases)
    assert {catalogue.find(name) for name in ("tea", "Green Tea", "X7", "x7")} == {7} and not catalogue.shared
    by_name = read_baskets(file.path, BasketOptions(item_column=headings.split(",")[1]))
    assert "green tea" in by_name.baskets.names and contents(accept(by_name, "Mine by code")) == SHOP


@pytest.mark.parametrize("heading", ["order_item_id", "item_id", "Item no", "product_group_id"])
def test_numbers_of_lines_and_of_groups_are_no_product_codes(read, heading):
    def line(n, item):
        place = SHOP[n].index(item) + 1
        numbers = {"item_id": 10 * n + place, "product_group_id": ITEMS.index(item) // 2}
        return f"{n},{numbers.get(heading, place)},{item}"

    assert contents(read(f"order_id,{heading},product_name", lines_of(line))) == SHOP
    if "group" not in heading and "no" not in heading:
        assert read(f"order_id,{heading},product_id", lines_of(line)).options.item_column == "product_id"


MUGS = ["1,A,mug", "1,T,tea", "2,B,mug", "2,T,tea", "3,A,mug", "3,C,cup", "4,C,cup", "5,C,tea", "6,B,mug"]
MUGS += [f"{order},T,tea" for order in range(7, 12)]


def test_codes_that_share_a_name_stay_apart_until_they_are_merged(read):
    apart = read("Order,SKU,Name", MUGS, id_column="Order", item_column="SKU", name_column="Name").baskets
    assert apart.names == ("cup", "mug [A]", "mug [B]", "tea")
    assert shared_names(apart, [(1,)]) == ("mug",) and shared_names(apart, [(3,)]) == ("tea",)
    one = read("Order,SKU,Name", MUGS, merged_names=("mug",)).baskets
    assert (one.names, shared_names(one, [(1,)])) == (("cup", "mug", "tea"), ())
    assert renamed(("mug [B]", "->", "tea"), one) == ("mug", "->", "tea")
    assert renamed(("mug", "tea"), apart) == ("mug", "tea")
    assert read("Order,SKU,Name", MUGS, merged_names=("tea",)).baskets.names == ("mug [A]", "mug [B]", "tea")
    assert read("Order,SKU,Name", MUGS, merges_spellings=True).baskets.names == one.names


def test_spellings_are_merged_on_request(read):
    file = read("Ice cream,tea", ["ice-cream,1.5 l,age<5", "ICECREAM,15 l,age>5", "ice-cream,Tea", "tea"])
    assert len(file.baskets.names) == 9
    merged = accept(file, "Merge them")
    assert set(merged.baskets.names) == {"ice-cream", "tea", "1.5 l", "15 l", "age<5", "age>5"}


def test_columns_that_describe_items_give_groups(read):
    def line(n, item):
        place = ITEMS.index(item)
        supplier = "slip" if (n, item) == (0, SHOP[0][0]) else ("Acme", "Bell")[place // 6]
        return (
            f"{n},{item},{supplier},{place // 4},{place % 2 + 1},{place % 2}.5,{'UK' if n else 'IE'},{n % 2}"
        )

    file = read("Order,Item,Supplier,aisle_id,Price,Tarif,Country,Channel", lines_of(line))
    assert file.groups == {
        "Supplier": {"Acme": (0, 1, 2, 3, 4, 5), "Bell": (6, 7)},
        "aisle_id": {"0": (0, 1, 2, 3), "1": (4, 5, 6, 7)},
    }


def test_mentions_skip_returns_and_follow_codes(read):
    lines = ["1,A,jam,1", "1,B,tea,-1", "2,B,,1", "2,A,jam,1", "3,B,tea,2", "3,A,jam,1", "4,B,tea,2"]
    mentions = read_mentions(read("Order,SKU,Description,Qty", lines))
    assert mentions.rows.tolist() == [2, 4, 5, 6, 7, 8]
    assert (mentions.baskets.tolist(), mentions.items.tolist()) == ([0, 1, 1, 2, 2, 3], [0, 1, 0, 1, 0, 1])


@pytest.mark.parametrize(
    "options", [{"name_column": "Item"}, {"id_column": "Order", "second_id_column": "Item"}]
)
def test_a_column_has_one_purpose(read, options):
    with pytest.raises(VeilmatchError, match="Choose another"):
        read("Order,Item,Qty", lines_of("{0},{1},1".format), **options)


def table(*columns, rows=80):
    chance = random.Random(1)
    return [",".join(chance.choice(c.split()) if c else str(1000 + n) for c in columns) for n in range(rows)]


YES, BIT, MANY = "yes no", "0 1", " ".join(map(str, range(20, 70)))


@pytest.mark.parametrize(
    ("header", "lines", "shape"),
    [
        ("sex,region,plan", table("f m", "north south east", "basic plus"), Shape.ATTRIBUTES),
        ("region,age,loan", sorted(table("n s e w", MANY, YES)), Shape.ATTRIBUTES),
        ("id,Q1,Q2,Q3", table("", *["agree neutral disagree"] * 3), Shape.ATTRIBUTES),
        ("job,area,loan,home,car", table("a b c", "n s", YES, YES, YES), Shape.ATTRIBUTES),
        ("loan,job,home,area", table(BIT, "a b c", BIT, "n s"), Shape.ATTRIBUTES),
        ("id,age,total,jam,tea", table("", MANY, MANY, BIT, BIT), Shape.ONE_HOT),
        ("id,shop,day,total,jam,tea,ham", table("", "n s", "mon tue", MANY, BIT, BIT, BIT), Shape.ONE_HOT),
        ("id,shop,jam,tea,ham,rice", table("", "n s", *[YES] * 4), Shape.ONE_HOT),
        ("first,second", [",".join(basket[:2]) for basket in SHOP], Shape.ROWS),
        ("a,b,c,d", [",".join([*basket, "NA", "NA"][:4]) for basket in SHOP], Shape.ROWS),
        ("Item A,Item B", table("jam tea", "ham rice"), Shape.ROWS),
        ("jam,ham", table("jam tea", "ham rice"), Shape.ROWS),
        ("wine,figs,nuts", [",".join(random.Random(n).sample(ITEMS, 3)) for n in range(50)], Shape.ROWS),
        ("Wer,Was,Wo", lines_of(lambda n, item: f"{n},{item},{'ns'[n % 2]}"), Shape.ORDERS),
        ("order,item,gift,sale", lines_of(lambda n, item: f"{n},{item},{n % 2},{n % 3 % 2}"), Shape.ORDERS),
    ],
)
def test_attributes_are_told_from_other_shapes(read, header, lines, shape):
    assert read(header, lines).layout.shape is shape


def test_attributes_leave_out_ids_numbers_and_missing_values(read):
    file = read("id,age,loan,stars", ["1,30,NA,5", *table("", MANY, YES, "1 5")])
    assert file.baskets.names == ("loan=no", "loan=yes", "stars=1", "stars=5")
    assert (contents(file)[0], file.ids[0], file.layout.dropped) == (["stars=5"], "1", ("age",))
    mentions = read_mentions(file)
    assert (mentions.rows[:3].tolist(), mentions.spellings[mentions.codes[0]]) == ([2, 3, 3], "stars=5")


def test_a_real_shop(shared):
    path = shared / "data" / "baskets" / "online_retail_october.csv.gz"
    assert len(read_baskets(path, BasketOptions(item_column="Description")).baskets) == 2070


def test_by_code_there_are_as_many_baskets_as_by_name_unless_a_note_says_otherwise(tmp_path):
    lines = [f"{order},{code},{name}" for order in range(30) for code, name in (("A1", "jam"), ("B2", "tea"))]
    path = tmp_path / "orders.csv"
    path.write_text("\n".join(["InvoiceNo,StockCode,Description", *lines, "0,C3,", "40,A1,"]))
    file = inspect_baskets(path).file
    assert (len(file.baskets), file.baskets.names) == (30, ("C3", "jam", "tea"))
    path.write_text(path.read_text() + "\n40,B2,")
    file = inspect_baskets(path).file
    assert len(file.baskets) == 31
    assert any("lower threshold" in note for note in file.notes)
