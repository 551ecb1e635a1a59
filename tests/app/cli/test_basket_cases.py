"""Files that were once misread, each with its right result."""

import csv
import shutil
from collections import defaultdict
from fractions import Fraction
from pathlib import Path

import pytest

from veilmatch.core.itemsets.baskets.sensitive import Catalogue
from veilmatch.core.itemsets.hiding.interface import HideRequest
from veilmatch.workers.itemsets import hiding

from ...basket_files import read_baskets

CASES = Path(__file__).parents[2] / "fixtures" / "cases" / "baskets"


@pytest.fixture(autouse=True)
def cases(veilmatch):
    shutil.copytree(CASES, ".", dirs_exist_ok=True)


@pytest.fixture
def hide(veilmatch):
    def run(name, itemset, options=""):
        Path("list.csv").write_text(itemset)
        return veilmatch(f"hide {name} --sensitive list.csv --min-support 10% --out out.csv {options}").stderr

    return run


@pytest.fixture
def mine(veilmatch):
    def run(name, options=""):
        said = veilmatch(f"mine {name} --min-support 0.1% --out found.csv {options}").stderr
        _, *rows = csv.reader(Path("found.csv").read_text().splitlines())
        return {tuple(filter(None, row[3:])): float(row[1]) for row in rows}, said

    return run


def share(rows, order, item, itemset):
    baskets = defaultdict(set)
    for row in rows:
        baskets[row[order]].add(row[item])
    return sum(itemset <= basket for basket in baskets.values()) / len(baskets)


@pytest.mark.parametrize("method", ["auto", "remove"])
def test_a_pair_stays_hidden_without_the_credit_notes(veilmatch, hide, method):
    said = hide("credit_notes.csv", "beer,nappies", f"--method {method}")
    assert "Left out 50 lines of returns" in said and "--keep-returns" in said
    real = {row["InvoiceNo"] for row in veilmatch.rows("credit_notes.csv")}
    sales = [row for row in veilmatch.rows("out.csv") if not row["InvoiceNo"].startswith("C")]
    assert share(sales, "InvoiceNo", "Description", {"beer", "nappies"}) < 0.09
    added = {row["InvoiceNo"] for row in veilmatch.rows("out.csv")} - real
    assert bool(added) == (method == "auto")
    assert all(one.isdigit() and f"C{one}" not in real for one in added)


def test_a_basket_is_a_customer_on_a_date(mine):
    assert ("beer", "nappies") not in mine("member_date.csv")[0]
    assert ("beer", "nappies") not in mine("member_date.csv", "--id Member_number --id Date")[0]
    found, said = mine("member_date.csv", "--id Member_number")
    assert found["beer", "nappies"] == 1 and '--id "Member_number" --id "Date"' in said


def test_added_baskets_get_no_real_customer(veilmatch, hide):
    assert "numbered in place of “Member_number” and “Date”" in hide("member_date.csv", "beer,bread")
    rows = veilmatch.rows("out.csv")
    assert list(rows[0]) == ["Basket", "itemDescription"] and rows[0]["Basket"] == "1"
    assert share(rows, "Basket", "itemDescription", {"beer", "bread"}) < 0.09


@pytest.mark.parametrize(
    ("named", "method"), [("beer,nappies", "auto"), ("beer,nappies 24 pack", "remove"), ("201,202", "remove")]
)
def test_a_renamed_product_is_hidden_under_both_names(veilmatch, hide, named, method):
    hide("renamed.csv", named, f"--method {method}")
    rows = veilmatch.rows("out.csv")
    assert share(rows, "InvoiceNo", "StockCode", {"201", "202"}) < 0.09
    assert 0 < share(rows, "InvoiceNo", "Description", {"beer", "nappies"}) < 0.09


@pytest.mark.parametrize("other_name", ["mug", "cup"])
def test_a_name_that_codes_share_is_hidden_for_them_all(veilmatch, hide, other_name):
    baskets = [["A,mug", "T,tea"], ["B,mug", "T,tea"]] * 4 + [["A,mug"], [f"B,{other_name}"], ["T,tea"]] * 14
    lines = [f"{order},{line}" for order, basket in enumerate(baskets) for line in basket]
    Path("shop.csv").write_text("\n".join(["Order,SKU,Description", *lines]))
    assert "bear the name “mug” count as one item" in hide("shop.csv", "mug,tea", "--method remove")
    assert share(veilmatch.rows("out.csv"), "Order", "Description", {"mug", "tea"}) < 0.09
    assert "mines by name sees them as one" in hide("shop.csv", "A,T", "--method remove")


@pytest.mark.parametrize("method", ["auto", "remove"])
def test_a_gap_that_points_at_the_pair_is_warned_of(hide, pool, monitor, method):
    assert "the gap points at it" in hide("dip.csv", "cake,coffee", f"--min-support 5% --method {method}")
    baskets = read_baskets(CASES / "dip.csv").baskets
    pair = Catalogue(baskets.names).typed("cake, coffee")
    result = hiding.hide(HideRequest(baskets, Fraction(1, 20), (pair,), method=method), pool, monitor)
    assert result.choose().verification.gaps[0].shows


def test_attributes_are_mined_by_column_and_hidden_only_by_removal(veilmatch, mine, hide):
    found, _ = mine("attributes.csv")
    before = veilmatch.rows("attributes.csv")
    assert found["has_loan=yes",] == sum(row["has_loan"] == "yes" for row in before) / 400
    assert all("=" in item and "customer" not in item for itemset in found for item in itemset)
    hide("attributes.csv", "has_loan=yes,age_band=young", "--method remove")
    after = veilmatch.rows("out.csv")
    assert sum((row["has_loan"], row["age_band"]) == ("yes", "young") for row in after) < 36
    assert all(new[key] in (old[key], "") for old, new in zip(before, after, strict=True) for key in old)
    adding = "hide attributes.csv --sensitive list.csv --min-support 10% --out more.csv"
    assert "--method remove" in veilmatch.refuses(adding)


def test_a_narrow_one_hot_table_gives_its_products(mine):
    items = {item for itemset in mine("narrow_one_hot.csv")[0] for item in itemset}
    assert items == {"whole milk", "yogurt", "soda", "rolls/buns"}


@pytest.mark.parametrize("command", ["mine", "hide --sensitive list.csv"])
def test_a_failure_after_reading_says_how_the_file_was_read(veilmatch, command):
    Path("wide.csv").write_text("Day,Item\n" + "".join(f"{d},i{n}\n" for d in range(1, 6) for n in range(40)))
    Path("list.csv").write_text("i1,unsold")
    said = veilmatch.refuses(f"{command} wide.csv --min-support 50% --out out.csv")
    assert "IDs in “Day”" in said and "The baskets are huge" in said
