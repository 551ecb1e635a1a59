"""A mended export must be the very file that the shop would have written, had the items never been sold."""

import csv
import io
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction
from math import ceil
from random import Random

import pytest
import xlsxwriter
from python_calamine import load_workbook

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.source import BasketOptions, Shape
from veilmatch.core.itemsets.outputs.judgement import Grade, Judgement, of_export
from veilmatch.core.itemsets.outputs.own_file.edit import edit_own_file
from veilmatch.core.itemsets.outputs.own_file.write import write_own_file
from veilmatch.core.itemsets.outputs.preview import Change, preview_removed
from veilmatch.core.tables import ReadOptions

from ....basket_files import read_baskets
from ....removals import answer_removing

PRICES = {"beer": "1.35", "tea": "2.40", "jam": "3.15", "wine": "412.90", "soap": "0.85", "rice": "7.05"}
PRICES = {name: Decimal(price) for name, price in PRICES.items()}


def sales(seed=1):
    """Orders of item and quantity, and the same with the beer of ten gone."""
    chance = Random(seed)
    orders = [
        [(item, chance.randint(1, 6)) for item in chance.sample(list(PRICES), chance.randint(1, 5))]
        for _ in range(60)
    ]
    changed = [n for n, order in enumerate(orders) if len(order) > 2 and "beer" in dict(order)][:10]
    return (
        orders,
        [[x for x in order if n not in changed or x[0] != "beer"] for n, order in enumerate(orders)],
        changed,
    )


def cost(order):
    return sum((PRICES[item] * quantity for item, quantity in order), Decimal("0.00"))


def tax(order):
    return (cost(order) * Decimal("0.19")).quantize(Decimal("0.01"), ROUND_HALF_UP)


def shipping(n):
    return Decimal(("0.00", "4.95", "7.50")[n % 3])


def german(amount):
    return f"{amount:,} €".translate(str.maketrans(",.", ".,"))


def long_table(*columns, closing=lambda n, order: [], footer=lambda orders: []):
    """Each column is a function of the order's number, the order, the line's place and all earlier lines."""

    def rows(orders):
        yield ["order", "item", "qty", "price", *"ABC"[: len(columns)]]
        earlier = []
        for n, order in enumerate(orders):
            for at, (item, quantity) in enumerate(order):
                earlier.append((item, quantity))
                yield [
                    1001 + n,
                    item,
                    quantity,
                    PRICES[item],
                    *(cell(n, order, at, earlier) for cell in columns),
                ]
            yield from closing(n, order)
        yield from footer(orders)

    return rows


def amount(n, order, at, earlier):
    return cost(order[at : at + 1])


def one_hot(orders):
    yield ["id", "A", "B", *PRICES]
    for n, order in enumerate(orders):
        yield [n, len(order), cost(order), *(dict(order).get(item, 0) for item in PRICES)]
    yield [
        "Total",
        sum(map(len, orders)),
        sum(map(cost, orders)),
        *(sum(dict(o).get(i, 0) for o in orders) for i in PRICES),
    ]


def wide(orders):
    yield ["id", "A", *(f"item{place}" for place in range(1, 6))]
    for n, order in enumerate(orders):
        yield [n, len(order), *dict(order), *[""] * (5 - len(order))]


SHOPS = {
    "total": long_table(lambda n, order, *_: cost(order)),
    "total of amounts": long_table(amount, lambda n, order, *_: cost(order)),
    "counts": long_table(lambda n, order, *_: len(order), lambda n, order, *_: sum(dict(order).values())),
    "German": long_table(lambda n, order, *_: german(cost(order))),
    "as a program writes it": long_table(lambda n, order, *_: float(cost(order))),
    "flat shipping": long_table(lambda n, order, *_: f"${cost(order) + 5}"),
    "tax and shipping": long_table(
        lambda n, order, *_: cost(order) + tax(order) + shipping(n),
        lambda n, order, *_: tax(order),
        lambda n, *_: shipping(n),
    ),
    "rounded down": long_table(
        lambda n, order, *_: int(cost(order)), lambda n, order, *_: int(cost(order) / 2)
    ),
    "rounded up": long_table(lambda n, order, *_: ceil(cost(order))),
    "first line only": long_table(
        lambda n, order, at, _: "" if at else cost(order),
        lambda n, _, at, __: "" if at else f"{n}@example.org",
    ),
    "line numbers": long_table(lambda n, _, at, __: at + 1, lambda n, _, at, __: f"{10 * at + 10:04}"),
    "line IDs": long_table(lambda n, _, at, __: f"{1001 + n}-{at + 1}"),
    "row numbers": long_table(lambda *place: len(place[3]) - 1),
    "running totals": long_table(
        lambda n, order, at, _: cost(order[: at + 1]), lambda *place: cost(place[3])
    ),
    "subtotals": long_table(
        amount,
        closing=lambda n, order: [[1001 + n, "", "", "", cost(order)]],
        footer=lambda orders: [["Grand total", "", "", "", sum(map(cost, orders))]],
    ),
    "subtotals without an order": long_table(
        amount, closing=lambda n, order: [["", "", "", "Total", cost(order)]]
    ),
    "subtotals as an item": long_table(
        amount, closing=lambda n, order: [[1001 + n, "TO PAY", "", "", cost(order)]]
    ),
    "a count of rows": long_table(footer=lambda orders: [[], [f"({sum(map(len, orders))} rows)"]]),
    "one-hot": one_hot,
    "wide": wide,
}
WITHOUT_PRICES = {"counts", "line numbers", "line IDs", "row numbers", "a count of rows", "wide"}
SHAPES = {one_hot: Shape.ONE_HOT, wide: Shape.ROWS}


def text_of(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


@pytest.fixture
def edited(tmp_path):
    def edit(rows, pairs, shape=Shape.ORDERS, name="in.csv", checks=None, **choices):
        if name.endswith(".csv"):
            (tmp_path / name).write_bytes(text_of(rows))
        columns = {"id_column": "order", "item_column": "item"} if shape is Shape.ORDERS else {}
        file = read_baskets(tmp_path / name, BasketOptions(shape, **columns))
        answer = answer_removing(file, *pairs, **(checks or {}))
        own, out = edit_own_file(file, answer, **choices), tmp_path / f"out-{name}"
        write_own_file(out, own.original, own.edits, answer.change.rows(file.baskets))
        return own, out

    return edit


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("name", SHOPS)
def test_mending_gives_the_file_of_a_shop_that_never_sold_the_items(edited, name, seed):
    shop, (before, after, changed) = SHOPS[name], sales(seed)
    arguments = list(shop(before)), [(n, "beer") for n in changed], SHAPES.get(shop, Shape.ORDERS)
    own, out = edited(*arguments)
    assert own.notes.unmended and not own.mended
    assert own.notes.totals_reveal == (name not in WITHOUT_PRICES)
    assert out.read_bytes() != text_of(shop(after))
    own, out = edited(*arguments, mends=True)
    assert out.read_bytes().decode() == text_of(shop(after)).decode()
    assert not own.notes.show_removals


def notes_on(edited, shop, heading="A", **choices):
    before, _, changed = sales()
    rows = list(shop(before))
    rows[0][4] = heading
    return edited(rows, [(n, "beer") for n in changed], **choices)[0].notes


def test_a_warning_names_the_column_and_counts_the_orders_in_which_it_shows(edited):
    said = notes_on(edited, SHOPS["total"]).unmended
    assert said == "The removed items can be worked out from the total in “A” (10 orders)."
    before, _, changed = sales()
    not_last = sum(before[n][-1][0] != "beer" for n in changed)
    assert not_last < 10
    assert f"the gaps in “A” ({not_last} orders)" in notes_on(edited, SHOPS["line IDs"]).unmended


def test_a_total_without_an_exact_rule_is_warned_of_and_left(edited):
    loose = long_table(lambda n, order, *_: cost(order) + Decimal(n * n % 17) / 10)
    unrelated = long_table(lambda n, *_: n * n % 17)
    for notes in (notes_on(edited, loose, mends=True), notes_on(edited, unrelated, "OrderTotal", mends=True)):
        assert "fits no exact rule (10 orders)" in notes.unmendable


def test_ordinary_columns_raise_no_alarm(edited):
    shop = long_table(amount, lambda n, *_: 17000 + n * n % 23, lambda n, *_: 1)
    notes = notes_on(edited, shop, "Line total")
    assert not notes.show_removals and "not anonymous" in notes.columns


def grade(notes):
    return Judgement(of_export(notes)).grade


def summary(spell):
    return long_table(lambda n, order, *_: "; ".join(spell(item) for item, _ in order))


def sku(item):
    return f"SKU-{list(PRICES).index(item)}7"


NAMING = {
    "names": summary(str),
    "in capitals, with quantities": summary(lambda item: f"2 x {item.upper()}"),
    "codes": long_table(
        lambda n, order, *_: "|".join(sku(item) for item, _ in order),
        lambda n, order, at, _: sku(order[at][0]),
    ),
    "on the first line": long_table(lambda n, order, at, _: "" if at else " ".join(dict(order))),
}


@pytest.mark.parametrize("name", NAMING)
def test_text_that_names_a_removed_item_is_unfit_to_share_until_left_out(edited, name):
    notes = notes_on(edited, NAMING[name], mends=True)
    assert "still named in “A” (10 orders)" in notes.unmendable
    assert grade(notes) is Grade.BAD and notes.telling_columns == ("A",)
    notes = notes_on(edited, NAMING[name], dropped_columns=["A"])
    assert grade(notes) is Grade.GOOD and "You leave out “A”" in notes.columns


def test_one_remark_is_enough_but_a_category_a_town_or_a_longer_name_is_not(edited):
    before, _, changed = sales()
    remark = long_table(lambda n, *_: "Beer was warm!" * (n == changed[0]))
    assert "still named in “A” (1 order)" in notes_on(edited, remark).unmendable
    harmless = long_table(
        lambda n, order, at, _: "Beer and wine" if order[at][0] in ("beer", "wine") else "Food",
        lambda n, *_: ("Beer", "Bath")[n % 2],
        lambda n, order, *_: "ginger beer" * ("jam" in dict(order)),
    )
    rows = [["ginger beer" if cell == "jam" else cell for cell in row] for row in harmless(before)]
    assert not edited(rows, [(n, "beer") for n in changed])[0].notes.show_removals


@pytest.mark.parametrize("spelt", ["RX{}", "9{:04}"])
def test_an_identifier_that_counts_up_is_never_renumbered(edited, spelt):
    before, _, changed = sales()
    rows = list(long_table(lambda *place: spelt.format(len(place[3])))(before))
    own, out = edited(rows, [(n, "beer") for n in changed], mends=True)
    assert set(out.read_bytes().splitlines()) < set(text_of(rows).splitlines())
    assert "may be an identifier" in own.notes.unmendable and own.notes.telling_columns == ("A",)


def test_a_mended_column_is_not_said_to_go_out_as_it_is(edited):
    kept, _, mended = notes_on(edited, SHOPS["total"], mends=True).columns.partition("Mending changes")
    assert "“A”" in mended and "“A”" not in kept


@pytest.mark.parametrize("text", ["{turn} of {size}", "{turn}/{size}", "Bay 7, line {turn}"])
def test_text_with_a_place_or_a_count_is_warned_of(edited, text):
    shop = long_table(lambda n, order, at, _: text.format(turn=at + 1, size=len(order)))
    notes = notes_on(edited, shop, mends=True)
    assert "the count in the text of “A”" in notes.unmendable and grade(notes) is Grade.COSTLY


def test_free_shipping_under_its_limit_is_warned_of_with_the_total_that_includes_it(edited):
    def charge(n, order, *_):
        return 0 if sum(dict(order).values()) > 10 else 5

    shop = long_table(charge, lambda n, order, *_: cost(order) + charge(n, order))
    before, after, changed = sales()
    wrong = sum(charge(n, before[n]) != charge(n, after[n]) for n in changed)
    notes = notes_on(edited, shop, mends=True)
    assert wrong > 1 and f"“A”, which no longer suits what is left ({wrong} orders)" in notes.unmendable
    assert notes.telling_columns == ("A", "B")


@pytest.mark.parametrize("has_header", [True, False])
@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_a_column_is_left_out_and_the_rest_stays(tmp_path, has_header, ending):
    rows = [["note", "order", "item"]] * has_header
    rows += [[f'a, "{n}"', str(n // 2), ("beer", "tea")[n % 2]] for n in range(20)]
    (tmp_path / "in.csv").write_bytes(text_of(rows))
    note, order, item = rows[0] if has_header else [f"Column {n}" for n in (1, 2, 3)]
    options = BasketOptions(Shape.ORDERS, ReadOptions(header=has_header), order, item)
    file, out = read_baskets(tmp_path / "in.csv", options), tmp_path / f"out{ending}"
    answer = answer_removing(file, (0, "beer"))
    own = edit_own_file(file, answer, dropped_columns=[note])
    write_own_file(out, own.original, own.edits, answer.change.rows(file.baskets))
    expected = [row[1:] for at, row in enumerate(rows) if at != has_header]
    if ending == ".csv":
        assert out.read_bytes() == text_of(expected)
    else:
        assert load_workbook(out).get_sheet_by_index(0).to_python() == expected
    preview = preview_removed(own)
    assert 'a, "1"' in marked(preview.before, Change.LEFT_OUT) and preview.after.lines[1].cells == (
        "0",
        "tea",
    )
    assert preview.before.lines[0].cells[:2] == ("0", "beer")
    with pytest.raises(VeilmatchError, match="cannot be left out"):
        edit_own_file(file, answer, dropped_columns=[item])


def test_a_mended_workbook_holds_numbers_and_no_hidden_column(edited, tmp_path):
    before, after, changed = sales()
    shop = long_table(lambda n, order, *_: cost(order), lambda n, *_: f"supplier {n % 4}")
    with xlsxwriter.Workbook(tmp_path / "in.xlsx") as book:
        sheet = book.add_worksheet("Sales")
        for row, cells in enumerate(shop(before)):
            sheet.write_row(row, 1, cells)
        sheet.set_column(6, 6, options={"hidden": True})
        book.add_worksheet("Costs")
    own, out = edited(None, [(n, "beer") for n in changed], name="in.xlsx", mends=True)
    expected = [[float(c) if isinstance(c, Decimal) else c for c in row[:5]] for row in shop(after)]
    assert load_workbook(out).get_sheet_by_index(0).to_python() == expected
    assert load_workbook(out).sheet_names == ["Sales"]
    assert "only “Sales” is exported" in own.notes.columns and "leaves out “B”" in own.notes.columns


def test_a_blank_among_full_attributes_is_warned_of(edited):
    rows = [["loan", "area"], *([("yes", "no")[n % 2], ("north", "south", "?")[n % 3]] for n in range(30))]
    own, out = edited(rows, [(0, "loan=yes"), (1, "area=south")], Shape.ATTRIBUTES)
    assert out.read_text().splitlines()[1:3] == [",north", "no,?"]
    assert "blanks in “loan”" in own.notes.unmendable and "area" not in own.notes.unmendable
    own, _ = edited([["a", "b", "c"], ["b", "c", "d"]] * 5, [(0, "a")], Shape.ROWS)
    assert "fewer than the 3 items" in own.notes.unmendable


PURCHASES = [[n, item, 2, f"c{n}"] for n in range(1, 11) for item in ("beer", "tea" if n < 6 else "jam")]


@pytest.mark.parametrize(
    ("returned", "is_orphaned"),
    [(["C77", "beer", -1, "c1"], True), (["C1", "beer", -1, ""], True), (["C77", "beer", -1, "c2"], False)],
)
def test_a_return_of_a_removed_purchase_is_warned_of_until_dropped(edited, returned, is_orphaned):
    rows = [["order", "item", "qty", "customer"], *PURCHASES, returned]
    checks = {"sensitive": [(0, 2)]}
    own, out = edited(rows, [(0, "beer")], checks=checks)
    assert own.notes.returns == "Returns point at purchases that were removed from 1 order." * is_orphaned
    assert out.read_bytes() == text_of([rows[0], *rows[2:]])
    own, out = edited(rows, [(0, "beer")], checks=checks, drops_returns=True)
    assert not own.notes.returns and out.read_bytes() == text_of([rows[0], *rows[2:-1]])


def test_a_status_on_the_first_line_does_not_pass_to_a_purchase(edited):
    before, _, changed = sales()
    refunded = [n for n, order in enumerate(before) if n not in changed and len(order) > 1][-3:]
    shop = long_table(lambda n, _, at, __: "" if at else ("paid", "refunded")[n in refunded])
    rows = list(shop(before))
    rows[0][4] = "status"
    _, out = edited(rows, [(n, "beer") for n in changed], mends=True, drops_returns=True)
    assert "refunded" not in out.read_text() and out.read_text().count("paid") == len(before) - 3


def test_returns_that_would_make_the_itemset_frequent_again_are_warned_of(edited):
    returns = [[f"C{n}", item, -1, "c3"] for n in (90, 91) for item in ("beer", "tea")]
    rows = [["order", "item", "qty", "customer"], *PURCHASES, *returns]
    checks = {"support": Fraction(1, 2), "sensitive": [(0, 2)]}
    assert "finds 1 sensitive itemset again" in edited(rows, [(0, "beer")], checks=checks)[0].notes.returns
    assert not edited(rows[:-2], [(0, "beer")], checks=checks)[0].notes.returns


def marked(side, change):
    return [
        cell
        for line in side.lines
        for cell, own in zip(line.cells, line.changes, strict=True)
        if own is change
    ]


def test_the_preview_marks_what_goes_and_what_is_mended(edited):
    before, after, [first, *_] = sales()
    preview = preview_removed(edited(list(SHOPS["total"](before)), [(first, "beer")], mends=True)[0])
    assert marked(preview.before, Change.REMOVED)[:2] == [str(1001 + first), "beer"]
    assert set(marked(preview.after, Change.MENDED)) == {str(cost(after[first]))}
    preview = preview_removed(edited(list(wide(before)), [(first, "beer")], Shape.ROWS, mends=True)[0])
    assert marked(preview.before, Change.REMOVED) == ["beer"]
    assert marked(preview.after, Change.MENDED) == [str(len(after[first]))]
