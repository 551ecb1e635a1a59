"""Tables whose headings say nothing that the reader knows, so that their values must decide."""

import csv
from collections import defaultdict
from datetime import date, timedelta
from random import Random

import pytest

from veilmatch.core.itemsets.baskets.read import inspect_baskets
from veilmatch.core.itemsets.baskets.source import BasketOptions, Shape
from veilmatch.core.tables import ReadOptions

from ....basket_files import read_baskets

WORDS = [
    start + end for start in ("ka", "lo", "mi", "pu", "se", "ty") for end in ("rra", "nki", "ppo", "stu")
]
MANY_WORDS = [f"{first} {second}" for first in WORDS for second in WORDS]


def visits(count=400, items=WORDS):
    """Each visit's number, person, day and items."""
    chance = Random(5)
    for number in range(count):
        day = date(2024, 1, 1) + timedelta(number * 40 // count)
        yield number, chance.randrange(count // 4), day, chance.sample(items, chance.randint(1, 5))


@pytest.fixture
def write(tmp_path):
    def write_table(header, rows):
        with (tmp_path / "table.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([*([header.split(",")] if header else []), *rows])
        return tmp_path / "table.csv"

    return write_table


def contents(file):
    return sorted(sorted(file.baskets.named(row)) for row in file.baskets.rows.tolist())


def accept(file, action):
    [offer] = [offer for offer in file.offers if offer.action == action]
    return read_baskets(file.path, BasketOptions(**offer.changes))


TABLES = {  # The cells of a line, and the places of those that name the basket.
    "Kortti,Päivä,Tuote": ("{card}|{day:%d.%m.%Y}|{item}", (0, 1)),
    "Pass No,Date,Product": ("{card}|{day}|{item}", (0, 1)),
    "Badge,Visit,Article": ("{card}|{day:%d-%m-%Y}|{item}", (0, 1)),
    "": ("{card}|{day}|{item}", (0, 1)),
    "Owner,Seen,Treatment,Vet": ("{name}|{day:%d %b %Y} 10:{line:02}|{item}|{staff}", (0, 1)),
    "Slip,Guest,Served,Course,Dish,Waiter": (
        "S{serial}|G{card}|{day}|{line} of {size}|{item}|{staff}",
        (1, 2),
    ),
    "Czytelnik,Dzień,Tytuł,Dział": ("C{card}|{day}|{item}|{group}", (0, 1)),
    "Fiş,Tarih,Sıra,Ürün,Fiyat,Kart": ("{order}|{day}|{line}0|{item}|{price}|{card}", (0,)),
    "Job,Fitter,Spare,Bin": ("J-{order}|{staff}|{item}|{group}", (0,)),
    "商品,伝票,担当": ("{item}|{order}|{staff}", (1,)),
}


@pytest.mark.parametrize("items", [WORDS, MANY_WORDS], ids=["few", "many"])
@pytest.mark.parametrize("is_sorted", [True, False])
@pytest.mark.parametrize("header", TABLES)
def test_lines_that_group_are_an_order_table(write, header, is_sorted, items):
    pattern, places = TABLES[header]
    rows, baskets = [], defaultdict(set)
    for number, person, day, basket in visits(items=items):
        for line, item in enumerate(basket, 1):
            cells = pattern.format(
                order=5000 + number, card=7001 + person, name=MANY_WORDS[person].title(), day=day, item=item,
                line=line, size=len(basket), serial=len(rows), staff=("Ada", "Bo", "Cy")[number % 3],
                group=item[:2].upper(), price=f"{items.index(item)}.50",
            ).split("|")  # fmt: skip
            rows.append(cells)
            baskets[tuple(cells[place][:11] if place else cells[place] for place in places)].add(item)
    file = read_baskets(write(header, rows if is_sorted else Random(0).sample(rows, len(rows))))
    if items is MANY_WORDS and not is_sorted and file.doubts:  # Nothing here is beyond chance.
        assert len(places) == 1
        file = accept(file, "Read as an order table") if file.layout.shape is Shape.ATTRIBUTES else file
    else:
        assert file.doubts == ()
    assert (file.layout.shape, contents(file)) == (Shape.ORDERS, sorted(map(sorted, baskets.values())))
    assert contents(read_baskets(file.path, file.options)) == contents(file)


def answers(*columns):
    chance = Random(2)
    return [[chance.choice(column) if column else f"R{n}" for column in columns] for n in range(600)]


YES, AGES = ("no", "no", "yes"), range(18, 80)
DAYS = [date(2024, 1, 1) + timedelta(day) for day in range(60)]


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        (
            "id,band,pets,garden,stars",
            [["A", "old", "no", "no", 1], *answers("", ("old", "new"), YES, YES, "123")],
        ),
        ("Nro,Ikä,Ammatti,Alue,Vastattu", answers("", AGES, WORDS, ("itä", "länsi"), DAYS)),
        ("born,salary,trade,union", answers(range(1940, 2000), range(20_000, 90_000, 500), WORDS, YES)),
    ],
)
@pytest.mark.parametrize("options", [{}, {"shape": Shape.ATTRIBUTES}, {"read": ReadOptions(header=True)}])
def test_rows_that_do_not_group_are_attributes(write, header, rows, options):
    file = read_baskets(write(header, rows), BasketOptions(**options))
    assert (file.layout.shape, len(file.baskets), file.doubts) == (Shape.ATTRIBUTES, len(rows), ())
    assert {name.partition("=")[0] for name in file.baskets.names} <= set(header.split(","))


def test_an_unclear_shape_is_a_doubt_with_the_other_reading_on_offer(write):
    path = write("Zone,Trade,Union", answers(range(4101, 4300), WORDS, YES))
    file = read_baskets(path)
    assert (file.layout.shape, len(file.doubts)) == (Shape.ATTRIBUTES, 1)
    orders = accept(file, "Read as an order table")
    assert (orders.options.id_columns, orders.options.item_column, orders.doubts) == (("Zone",), "Trade", ())
    assert read_baskets(path, BasketOptions(Shape.ATTRIBUTES)).doubts == ()


def test_members_of_households_may_be_read_either_way(write):
    roles = ["head", "partner", "child", "parent", "lodger"]
    rows = [[900 + n, role, ("own", "rent")[n % 2]] for n, _, _, home in visits(items=roles) for role in home]
    file = read_baskets(write("Home,Role,Tenure", rows))
    assert (len(file.baskets), len(accept(file, "Read as attributes").baskets)) == (400, len(rows))


def test_dates_and_numbers_are_never_the_items_of_a_row(write):
    file = read_baskets(write("Ref,Taken,Trade", answers("", DAYS, WORDS)))
    assert file.layout.shape is Shape.ATTRIBUTES and "shape is not clear" in file.doubts[0]


def test_the_days_of_interviewers_are_only_doubtful_visits(write):
    rows = [
        [WORDS[n // 4 % 11], DAYS[n // 12], *row] for n, row in enumerate(answers(WORDS[::-1], YES, "abc"))
    ]
    file = read_baskets(write("Asker,Asked,Trade,Union,Band", [[row[0].upper(), *row[1:]] for row in rows]))
    assert file.doubts and len(accept(file, "Read as attributes").baskets) == len(rows)


@pytest.mark.parametrize("header", ["", "Eka,Toka,Kolmas,Neljäs,Viides"])
@pytest.mark.parametrize("blank", [None, "", "NA"])
@pytest.mark.parametrize("items", [WORDS, [f"P{n}" for n in range(100, 160)]])
def test_one_basket_a_row_stays_so(write, header, blank, items):
    baskets = [basket for *_, basket in visits(items=items)]
    file = read_baskets(write(header, baskets if blank is None else [(b + [blank] * 5)[:5] for b in baskets]))
    assert (file.layout.shape, contents(file), file.doubts) == (Shape.ROWS, sorted(map(sorted, baskets)), ())


@pytest.mark.parametrize("count", [8, 40, 600])
@pytest.mark.parametrize("arrange", [list, sorted])
@pytest.mark.parametrize("items", [MANY_WORDS, range(101, 199)], ids=["words", "numbers"])
def test_baskets_of_one_size_with_ids_are_no_table(write, count, arrange, items):
    baskets = arrange(Random(n).sample(items, 2) for n in range(count))
    file = read_baskets(write("", [[f"T{1000 + n}", *basket] for n, basket in enumerate(baskets)]))
    assert (file.layout.shape, file.baskets.rows.lengths.tolist()) == (Shape.ROWS, [2] * count)


@pytest.mark.parametrize("header", ["", "Kortti,Päivä,Eka,Toka,Kolmas,Neljäs,Viides"])
def test_a_card_and_a_date_beside_a_row_of_items_are_no_items(write, header):
    rows = [[7001 + person, day, *(basket + [""] * 5)[:5]] for _, person, day, basket in visits()]
    file = read_baskets(write(header, rows))
    assert (set(file.baskets.names), len(file.layout.dropped), len(file.baskets)) == (set(WORDS), 2, 400)


@pytest.mark.parametrize("shops", [1, 4])
@pytest.mark.parametrize("id_column", [None, "Beleg"])
def test_line_numbers_never_name_a_basket(write, shops, id_column):
    rows = [
        [100 + n // shops, 10 * line, n % shops, item]
        for n, _, _, basket in visits()
        for line, item in enumerate(basket, 1)
    ]
    file = read_baskets(write("Beleg,POS,Filiale,Artikel", rows), BasketOptions(id_column=id_column))
    assert len(file.baskets) == (400 // shops if id_column else 400)
    assert not any("POS" in note for note in file.notes)


def orders_with(status):
    return [[n, item, status(n, line)] for n, _, _, basket in visits() for line, item in enumerate(basket)]


@pytest.mark.parametrize(
    ("heading", "sale", "back"), [("Status", "paid", "refunded"), ("Cancelled at", "", "2024-05-01")]
)
def test_a_mark_in_a_column_of_first_lines_holds_for_the_order(write, heading, sale, back):
    rows = orders_with(lambda n, line: "" if line else sale if n % 20 else back)
    file = read_baskets(write(f"Order,Item,{heading}", rows))
    assert file.returns.tolist() == [row for row, (n, *_) in enumerate(rows, 2) if n % 20 == 0]
    assert (len(file.baskets), len(file.return_ids)) == (380, 20)


def test_a_mark_on_one_first_line_may_be_of_that_line_alone(write):
    order, basket = next((n, basket) for n, _, _, basket in visits() if len(basket) > 2)
    rows = orders_with(lambda n, line: "returned" * ((n, line) == (order, 0)))
    file = read_baskets(write("Order,Item,Status", rows))
    assert (len(file.returns), len(accept(file, "Leave them out").returns)) == (1, len(basket))


def test_marks_on_any_line_hold_for_that_line(write):
    rows = orders_with(lambda n, line: "returned" * (n % 10 == line))
    assert len(read_baskets(write("Order,Item,Status", rows)).returns) == sum(bool(row[2]) for row in rows)


def test_a_mark_on_many_lines_is_taken_for_a_normal_state(write):
    rows = orders_with(lambda n, line: "Returned" if (n + line) % 2 else "Out")
    file = inspect_baskets(write("Order,Item,Status", rows)).file
    assert len(file.returns) == 0 and "perhaps returns" in file.notes[0]
    assert len(accept(file, "Leave them out").returns) == sum(row[2] == "Returned" for row in rows)
