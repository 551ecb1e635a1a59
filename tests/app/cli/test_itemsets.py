import csv
import gzip
from collections import Counter
from fractions import Fraction
from itertools import combinations
from pathlib import Path

import pytest

from veilmatch import resources
from veilmatch.core.tables import write_spreadsheet

from ...basket_files import read_baskets

SHOP = [("jam", "tea")] * 12 + [("jam",)] * 10 + [("tea",)] * 10 + [("eggs",)] * 8
HIDE = "hide shop.csv --min-support 25% --sensitive secret.csv --margin 0 --out out.csv"


def write_rows(name, rows, delimiter=","):
    with Path(name).open("w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(rows)


def baskets_in(name):
    baskets = read_baskets(Path(name)).baskets
    return list(map(baskets.named, baskets.rows.tolist()))


def frequent(baskets, support):
    counts = Counter(
        itemset for basket in baskets for size in (1, 2, 3) for itemset in combinations(basket, size)
    )
    return {itemset for itemset, count in counts.items() if count >= Fraction(support) * len(baskets)}


@pytest.fixture(autouse=True)
def shop(veilmatch):
    write_rows("shop.csv", SHOP)
    write_rows("secret.csv", [("tea", "jam")])


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--min-support 0.3", ["22,0.55,1,jam,", "22,0.55,1,tea,", "12,0.3,2,jam,tea"]),
        ("--min-support 30.1% --kind closed", ["22,0.55,1,jam", "22,0.55,1,tea"]),
        ("--min-support 20% --kind maximal", ["12,0.3,2,jam,tea", "8,0.2,1,eggs,"]),
        ("--min-support 0.5 --kind negative-border", ["12,0.3,2,jam,tea", "8,0.2,1,eggs,"]),
        ("--min-support 1", []),
    ],
)
def test_mine_writes_one_itemset_a_row(veilmatch, options, expected):
    said = veilmatch(f"mine shop.csv {options} --out lists/found.csv").stdout
    header, *rows = Path("lists/found.csv").read_text().splitlines()
    assert header.startswith("support,share,size,item_1") and rows == expected
    assert "40 baskets of 3 items" in said and f"Wrote {len(expected)} itemsets" in said


def test_a_reading_is_corrected_by_options(veilmatch):
    Path("odd.txt").write_bytes("Tržby\na:b:c\nx:1:čaj\ny:1:med\nx:2:čaj\n".encode("cp1250"))
    how = "--delimiter : --encoding cp1250 --skip-rows 1 --header --shape orders --id b --item c"
    assert "IDs in “b”" in veilmatch(f"mine odd.txt {how} --min-support 1 --out found.csv").stdout
    assert [row["item_1"] for row in veilmatch.rows("found.csv")] == ["čaj"]


def test_mined_rows_serve_as_the_sensitive_list(veilmatch):
    veilmatch("mine shop.csv --min-support 25% --kind maximal --out secret.csv")
    assert "jam, tea: 30.0% (12) -> 24.4% (12)" in veilmatch(HIDE).stdout


@pytest.mark.parametrize("method", ["", "--method exact", "--method partition --partitions 3"])
def test_hide_adds_the_fewest_rows_and_changes_nothing_else(veilmatch, method):
    said = veilmatch(f"{HIDE} {method}")
    released = baskets_in("out.csv")
    assert len(released) == 49 and not Counter(SHOP) - Counter(released)
    assert frequent(released, "1/4") == {("jam",), ("tea",)}
    assert "hidden at 25%, with no side effects" in said.stdout
    assert ("constraints" in said.stderr) == bool(method) and "Warning" not in said.stderr


def test_the_default_margin_holds_below_the_threshold_and_many_rows_are_warned_of(veilmatch):
    said = veilmatch(HIDE.replace("--margin 0", ""))
    assert ("jam", "tea") not in frequent(baskets_in("out.csv"), "0.225")
    assert "Warning: hiding takes at least 14 baskets (35% of the original)" in said.stderr
    assert ["Reappears", "below", "22.23%"] in map(str.split, said.stdout.splitlines())


def test_both_goals_are_offered_where_the_fewest_rows_lose_itemsets(veilmatch):
    write_rows("shop.csv", [("jam", "tea")] * 6 + [("eggs",)] * 2)
    line = HIDE.replace("25%", "75%")
    said = veilmatch(line).stderr
    assert "--goal fewest" in said and "Warning: hiding added 4 baskets" in said
    assert frequent(baskets_in("out.csv"), "3/4") == {("jam",), ("tea",)}
    assert "Lost itemsets, with" in veilmatch(f"{line} --goal fewest").stdout
    assert len(baskets_in("out.csv")) == 9


@pytest.mark.parametrize("out", ["out.csv", "out.csv.gz", "out.xlsx"])
def test_an_order_table_keeps_its_orders_and_drops_other_columns(veilmatch, out):
    rows = [[f"A{10 + 2 * order + order % 2}", item, "9.99"] for order in range(40) for item in SHOP[order]]
    write_spreadsheet(Path("shop.xlsx"), ["Order", "Product", "Price"], rows)
    said = veilmatch(HIDE.replace("shop.csv", "shop.xlsx").replace("out.csv", out))
    file = read_baskets(Path(out))
    assert (file.layout.header, len(file.baskets)) == (("Order", "Product"), 49)
    released = dict(zip(file.ids.tolist(), baskets_in(out), strict=True))
    assert all(item in released[order] for order, item, _ in rows) and "leaves out “Price”" in said.stderr
    assert Path(out).read_bytes().startswith(b"\x1f\x8b") == out.endswith(".gz")


def test_a_gzipped_fimi_file_comes_out_plain_and_a_seed_repeats_it(veilmatch):
    numbers = {"jam": "1", "tea": "2", "eggs": "3"}
    text = "".join(" ".join(map(numbers.get, basket)) + " -1\n" for basket in SHOP)
    Path("shop.dat.gz").write_bytes(gzip.compress(text.encode()))
    write_rows("secret.csv", [("1", "2")])
    for out in ("one.dat", "two.dat"):
        veilmatch(HIDE.replace("shop.csv", "shop.dat.gz").replace("out.csv", f"{out} --seed 5"))
    lines = Path("one.dat").read_text().splitlines()
    assert lines == Path("two.dat").read_text().splitlines()
    assert len(lines) == 49 and not Counter(text.splitlines()) - Counter(lines)


def test_the_report_is_private_and_keeps_names_as_text(veilmatch):
    write_rows("shop.csv", [[item.replace("jam", "<b>jam") for item in basket] for basket in SHOP])
    write_rows("secret.csv", [("<b>jam", "tea"), ("eggs",)])
    assert "“eggs” (in 8 baskets) is already infrequent" in veilmatch(f"{HIDE} --report r.html").stderr
    report = Path("r.html").read_text("utf-8")
    assert "Private" in report and "&lt;b&gt;jam, tea" in report and "<b>jam" not in report


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("mine shop.csv --min-support 25 --out x.csv", "such as 1%"),
        ("mine shop.csv --min-support 1% --out shop.csv", "never changed"),
        ("mine empty.csv --min-support 1% --out x.csv", "holds no baskets"),
        ("mine dense.dat --min-support 50% --out x.csv", "maximal"),
        (f"{HIDE} --margin 1", "safety margin"),
        (f"{HIDE} --sensitive typo.csv", "row 1: No basket holds “teas”. Did you mean “tea”?"),
        (f"{HIDE} --sensitive empty.csv", "lists no itemsets"),
        (f"{HIDE} --out secret.csv", "never changed"),
        (f"{HIDE} --out out.xls", "cannot write .xls"),
        (f"{HIDE} --out shop.csv/out.csv", "Could not write"),
        (f"{HIDE} --report out.csv", "same name"),
        (f"{HIDE} --method exact --partitions 2", "does not apply"),
        (f"{HIDE} --method exact --margin 0.9999", "too large to finish"),
    ],
)
def test_refusals_give_one_message_and_no_file(veilmatch, line, words):
    Path("empty.csv").touch()
    Path("typo.csv").write_text("jam,teas\n")
    Path("dense.dat").write_text((" ".join(map(str, range(40))) + "\n") * 3)
    assert words in veilmatch.refuses(line)


def test_the_sample_is_hidden(veilmatch):
    Path("shop.csv").write_bytes(resources.BASKETS.read_bytes())
    Path("secret.csv").write_bytes(resources.BASKETS_SENSITIVE.read_bytes())
    veilmatch(HIDE.replace("25%", resources.BASKETS_MIN_SUPPORT))
    sensitive = set(baskets_in("secret.csv"))
    before, after = (frequent(baskets_in(name), "0.02") for name in ("shop.csv", "out.csv"))
    assert after == {itemset for itemset in before if not any({*one} <= {*itemset} for one in sensitive)}
    assert sensitive <= before
