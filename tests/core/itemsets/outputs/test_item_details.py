"""What a file says of an item, outside its own cell or line."""

from random import Random

import pytest

from veilmatch.core.itemsets.baskets.source import Shape
from veilmatch.core.itemsets.outputs.own_file.edit import edit_own_file
from veilmatch.core.itemsets.outputs.own_file.write import write_own_file

from ....removals import answer_removing
from .test_giveaways import read_baskets, text_of

ITEMS = ["beer", "jam", "tea", "rice", "soap", "milk", "figs", "salt"]
CHANCE = Random(1)
BASKETS = [
    {item: CHANCE.randint(1, 3) for item in CHANCE.sample(ITEMS, CHANCE.randint(1, 4))} for _ in range(80)
]
CHANGED = [n for n, basket in enumerate(BASKETS) if "beer" in basket and len(basket) > 1][:6]


def export(folder, rows, **choices):
    (folder / "in.csv").write_bytes(text_of(rows))
    file = read_baskets(folder / "in.csv")
    answer = answer_removing(file, *((n, "beer") for n in CHANGED))
    own = edit_own_file(file, answer, **choices)
    write_own_file(folder / "out.csv", own.original, own.edits, answer.change.rows(file.baskets))
    return own, (folder / "out.csv").read_bytes()


@pytest.mark.parametrize("padding", [["", ""], ["", 0], []])
@pytest.mark.parametrize("headings", [("Item {}", "Qty {}"), ("product{}_name", "product{}_quantity")])
def test_a_quantity_goes_and_moves_up_with_its_item(tmp_path, padding, headings):
    def table(without=()):
        yield ["Order", *(heading.format(n) for n in range(1, 6) for heading in headings)]
        for n, basket in enumerate(BASKETS):
            pairs = [pair for pair in basket.items() if n not in without or pair[0] != "beer"]
            yield [100 + n, *(cell for pair in pairs for cell in pair), *padding * (5 - len(pairs))]

    own, sent = export(tmp_path, table())
    file = own.original.file
    assert file.layout.shape is Shape.ROWS and set(file.baskets.names) == set(ITEMS)
    assert sent == text_of(table(CHANGED)) and not own.notes.show_removals


def test_an_order_table_with_numbered_details_stays_one(tmp_path):
    rows = [["Order", "Product", "Description 1", "Description 2", "Price 1", "Price 2"]]
    rows += [[100 + n, item, "fresh", "local", 2, 3] for n, one in enumerate(BASKETS) for item in one]
    (tmp_path / "in.csv").write_bytes(text_of(rows))
    assert read_baskets(tmp_path / "in.csv").layout.shape is Shape.ORDERS


@pytest.mark.parametrize(
    ("listed", "reveals"),
    [
        (lambda basket: "|".join(f"S{ITEMS.index(item)}" for item in basket), True),
        (lambda basket: str([ITEMS.index(item) + 0.25 for item in basket]), True),
        (lambda basket: str(list(basket.values())), False),
    ],
)
def test_a_list_beside_the_items_gives_removals_away(tmp_path, listed, reveals):
    rows = [["Order", "Products", "More", "Address"]]
    rows += [[100 + n, "|".join(one), listed(one), f"{n} Mill Lane, Ely"] for n, one in enumerate(BASKETS)]
    notes = export(tmp_path, rows)[0].notes
    assert "“More”, which has an entry for each item (6 baskets)" in notes.unmendable
    assert notes.names_remain == reveals and notes.telling_columns == ("More",)
    assert not export(tmp_path, rows, dropped_columns=["More"])[0].notes.show_removals


@pytest.mark.parametrize("quantity", [1, -1])
def test_returns_never_pass_for_purchases_when_their_mark_is_left_out(tmp_path, quantity):
    rows = [["Order", "Product", "Qty", "Status"]]
    rows += [[100 + n, item, count, "sold"] for n, one in enumerate(BASKETS) for item, count in one.items()]
    rows += [[900, item, quantity, "returned"] for item in ITEMS[:2]]
    own, sent = export(tmp_path, rows, dropped_columns=["Status"])
    assert (b"900," in sent) == (quantity < 0) == ("returns are left out too" not in own.notes.columns)
