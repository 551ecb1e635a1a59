"""What `hide` and its report say of removal, of rules, and of a hiding that shows."""

import re
from pathlib import Path

import pytest

from ...basket_files import dipping_baskets
from .test_itemsets import write_rows

HIDE = "hide shop.csv --sensitive list.csv --out out.csv --report r.html --margin 0 --seed 1"
SHOP = [("jam", "tea", "oats")] * 12 + [("jam",)] * 4 + [("tea",)] * 10 + [("eggs",)] * 14


@pytest.fixture
def hide(veilmatch):
    def run(baskets, sensitive, options):
        write_rows("shop.csv", baskets)
        write_rows("list.csv", sensitive)
        said = veilmatch(f"{HIDE} {options}")
        return re.sub(" +", " ", said.stdout), said.stderr, Path("r.html").read_text("utf-8")

    return run


def test_a_removal_is_counted_and_nothing_is_said_of_added_baskets(hide):
    out, err, report = hide(SHOP, [("jam", "tea")], "--min-support 30% --method remove")
    assert "Removed 1 item (1.6% of all) from 1 basket (2.5%)" in out
    assert "with 1 other lost.\nHidden, at a cost: other itemsets are affected." in out
    assert "added" not in (out + err + report).lower() and "still there" not in report


def test_a_rule_is_hidden_by_its_confidence(hide):
    options = "--min-support 10% --min-confidence 70% --method remove"
    out, err, report = hide(SHOP, [("jam", "->", "tea"), ("tea", "->", "oats")], options)
    line = "jam → tea: support 30.0% → 27.5%, confidence 75.0% → 68.7%, hidden by confidence"
    assert line in out and "75.0% → 68.7%" in report and "Ghost rules" in report
    assert "Reappears below 68.75% confidence" in out
    assert "Both sensitive rules are hidden at 10% support and 70% confidence" in out
    assert "“tea → oats” (54.5%) is already under the minimum confidence of 70%" in err


@pytest.mark.parametrize(
    ("options", "note"),
    [
        ("--method remove", "With no minimum confidence"),
        ("--min-confidence 10%", "Adding baskets hides a rule"),
    ],
)
def test_a_rule_is_otherwise_hidden_by_its_support(hide, options, note):
    out, err, _ = hide(SHOP, [("jam", "->", "tea")], f"--min-support 25% {options}")
    assert note in err and "hidden by support" in out and re.search(r"Reappears below 2\S+ support\n", out)


@pytest.mark.parametrize(("method", "other"), [("auto", "remove"), ("remove", "auto")])
def test_a_gap_that_points_at_the_itemset_is_warned_of(hide, method, other):
    out, err, report = hide(dipping_baskets(), [("cake", "coffee")], f"--min-support 5% --method {method}")
    assert re.search(f"Warning: “cake, coffee” is now so rare.*was 1.25.*the oddest.*--method {other}", err)
    assert "Not fit to share: a gap points" in out and "Not fit to share: a gap points" in report


def test_added_baskets_that_stand_out_are_warned_of_with_partition(hide):
    shop = [("jam", "tea", "oats")] * 60 + [("jam", "oats"), ("tea", "oats"), ("eggs", "oats")] * 45
    out, err, report = hide(shop, [("jam", "tea")], "--min-support 25% --partitions 2 --shape rows")
    assert re.search("Warning: The added baskets are easy to pick out.*--method remove", err)
    assert "the added baskets are easy to pick out" in out and "Whoever strips them out" in report


@pytest.mark.parametrize(
    ("options", "offer"),
    [
        ("--method remove", "try --method auto."),
        ("--method exact --margin 0.99999", "auto or --method remove"),
    ],
)
def test_a_method_that_refuses_names_another(veilmatch, options, offer):
    write_rows("shop.csv", SHOP)
    write_rows("list.csv", [("eggs",)])
    assert offer in veilmatch.refuses(f"{HIDE} --min-support 25% {options}")


def test_ids_that_give_added_baskets_away_lower_the_grade_in_the_report_too(hide):
    lines = [(order, item) for order, basket in enumerate(SHOP) for item in basket]
    out, _, report = hide([("order", "item"), *lines], [("jam", "tea")], "--min-support 25%")
    assert all("Not fit to share: the IDs give the added baskets away" in text for text in (out, report))


@pytest.mark.parametrize(
    ("pair", "grade"), [(("jam", "eggs"), "Not fit to share"), (("jam", "tea"), "Check before you share")]
)
def test_an_unchanged_file_is_never_called_good(hide, pair, grade):
    out, err, _ = hide(SHOP, [pair], "--min-support 35% --method remove")
    assert f"{grade}: nothing was changed." in out and "check how the file is read" in err


def test_what_mining_by_name_still_finds_is_not_fit_to_share(hide):
    baskets = [["A,mug", "T,tea"], ["B,mug", "T,tea"]] * 6 + [["A,mug"], ["B,mug"], ["T,tea"]] * 12
    lines = [(order, *line.split(",")) for order, basket in enumerate(baskets) for line in basket]
    out, err, _ = hide(
        [("Order", "SKU", "Description"), *lines], [("A", "T")], "--min-support 12% --method remove"
    )
    assert "Not fit to share: mining by name still finds" in out and "“mug [A], tea”" in err


def test_a_doubt_about_the_reading_reaches_the_grade(hide):
    out, _, _ = hide(
        [("till 1", *basket) for basket in SHOP],
        [("jam", "oats")],
        "--min-support 30% --method remove --shape rows",
    )
    assert "Check before you share: the file may be misread" in out
