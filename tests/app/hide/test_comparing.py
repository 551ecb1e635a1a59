"""Adding beside removing, the grade of a result, and results that outlive a stray click."""

import csv
from collections import Counter
from random import Random

import pytest
from PySide6.QtWidgets import QLabel

from veilmatch.app.hide.approval import DISCARD, EXPORT_ANYWAY, GO_AHEAD
from veilmatch.app.hide.results import MOST_RESULTS
from veilmatch.app.shell.projects import Project
from veilmatch.core.itemsets.outputs.judgement import Grade

from ...basket_files import dipping_baskets
from .test_hide_tab import cells, pick, press_next, reach_hide, tab, type_in  # noqa: F401

# ruff: noqa: F811

ADD, REMOVE = False, True
SMALL = "a,b\n" * 12 + "a\n" * 10 + "b\n" * 10 + "c\n" * 8
PAIRS = (
    "JUMBO BAG PINK POLKADOT, JUMBO BAG RED RETROSPOT",
    "CHOCOLATE HOT WATER BOTTLE, HOT WATER BOTTLE TEA AND SYMPATHY",
    "GREEN REGENCY TEACUP AND SAUCER, ROSES REGENCY TEACUP AND SAUCER",
)


@pytest.fixture
def orders():
    """Of 200 orders, 30 have a kettle and a teapot, and 10 each have just one of them."""
    chance, others = Random(0), [f"SPARE PART {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    special = [["KETTLE", "TEAPOT"]] * 30 + [["KETTLE"], ["TEAPOT"]] * 10 + [[]] * 150
    lines = [
        f"{500 + order},2024-03-{1 + order % 28:02},{item},{chance.randint(1, 9)}.50\n"
        for order, items in enumerate(special)
        for item in items + chance.sample(others, 2)
    ]
    return "order,date,product,price\n" + "".join(lines)


def shown_tabs(page):
    return [page.tabs.tabText(at) for at in range(page.tabs.count()) if page.tabs.isTabVisible(at)]


def fits(page):
    return page.scroller.widget().size() == page.scroller.viewport().size()


def test_pressing_next_hides_an_order_table_by_removal(
    tab, orders, prompts, reach_hide, press_next, tmp_path
):
    ways = reach_hide(orders, "10%", "KETTLE, TEAPOT").ways
    assert ways.value is REMOVE and "suggested" in ways.buttons[REMOVE].text()
    assert ways.cells[ADD]["Change"].text() == "Adds at least 101 baskets (50.5% of the original)"
    assert ways.cells[ADD]["Columns"].text() == "Drops “date” and “price”"
    assert ways.cells[REMOVE]["Change"].text() == "Removes at least 11 items (2.3% of all)"

    page = press_next()
    assert (page.banner.sign.grade, page.change.value.text()) == (Grade.GOOD, "11")
    assert not {"Clues", "Ghosts (0)"} & set(shown_tabs(page))
    assert not any("added" in each.text() for each in page.findChildren(QLabel) if each.isVisible())
    prompts.answer(tmp_path / "out.csv")
    press_next()
    kept = (tmp_path / "out.csv").read_text().splitlines()
    assert kept == [line for line in orders.splitlines() if line in kept]
    assert len(kept) == len(orders.splitlines()) - 11
    pairs = Counter(line[:3] for line in kept if "KETTLE" in line or "TEAPOT" in line)
    assert list(pairs.values()).count(2) == 19


def test_both_ways_are_run_and_compared(tab, orders, reach_hide, settle):
    page = reach_hide(orders, "10%", "KETTLE, TEAPOT")
    page.disclosure.click()
    page.compare.click()
    settle()
    changes = [page.ways.cells[way]["Change"].text() for way in (ADD, REMOVE)]
    assert changes[0] == "Adds 101 baskets (50.5% of the original)"
    assert changes[1] == "Removes 11 items (2.3% of all) from 11 baskets (5.5%)"
    assert tab.current == "Hide" and page.compare.isHidden() and fits(page)
    for way, added in ((ADD, 101), (REMOVE, 0)):
        page.ways.buttons[way].click()
        assert (tab.next.text(), tab.model.answer.verification.added) == ("Next", added)


def test_a_removal_that_would_empty_baskets_offers_adding(tab, reach_hide, press_next):
    page = reach_hide(SMALL, "19%", "c")
    page.ways.buttons[REMOVE].click()
    assert press_next() is page and "never empties" in page.remarks.text("failure")
    assert page.ways.verdicts[REMOVE].text() == "Found no answer"
    page.remarks.shown["failure"].remedy.click()
    assert press_next().change.value.text() == "3"


def test_a_result_that_shows_looks_bad_and_is_exported_only_after_asking(
    tab, prompts, reach_hide, press_next, tmp_path
):
    ways = reach_hide("".join(",".join(row) + "\n" for row in dipping_baskets()), "5%", "cake, coffee").ways
    assert ways.value is REMOVE and "suggested" in ways.buttons[REMOVE].text()
    ways.buttons[ADD].click()
    prompts.answer(GO_AHEAD)
    page = press_next()
    assert "Clues" in shown_tabs(page) and page.change.sign.grade is Grade.BAD and fits(page)
    page.messages.shown["gap"].remedy.click()
    assert (tab.current, ways.value) == ("Hide", REMOVE)

    press_next()
    assert page.heading.text() == "Not fit to share: a gap points at what you hid."
    assert (page.banner.sign.grade, page.disguise.sign.grade) == (Grade.BAD, Grade.BAD)
    assert page.change.sign.grade is None and cells(page.tabs.tables["Gaps"], 4) == ["shows"]
    prompts.answer(None, EXPORT_ANYWAY, tmp_path / "out.csv")
    for is_saved in (False, True):
        press_next()
        assert (tmp_path / "out.csv").exists() == is_saved
    page.messages.shown["gap"].remedy.click()
    assert tab.current == "Choose"


def test_nothing_is_called_good_before_the_export_is_checked(tab, orders, reach_hide, press_next, settle):
    reach_hide(orders, "10%", "KETTLE, TEAPOT")
    page = press_next()
    tab.go_back()
    tab.go_on()
    assert page.banner.sign.grade is None and not tab.next.isEnabled()
    settle()
    assert page.banner.sign.grade is Grade.GOOD and tab.next.isEnabled()


def test_a_stray_change_is_undone(tab, reach_hide, press_next, type_in, settle):
    reach_hide(SMALL, "0.25", "a, b")
    press_next()
    result = tab.model.result
    tab.go_to("Mine")
    assert tab.aside.isHidden()
    for text in ("20%", "21%"):
        type_in(tab.page.support, text)
    assert tab.model.result is None and tab.model.project().result is None and tab.aside.isVisible()
    tab.undo.click()
    settle()
    assert tab.model.result is result and tab.page.support.text() == "0.25" and tab.aside.isHidden()

    choose = press_next()
    type_in(choose.margin, "5%")
    assert tab.model.result is None and tab.aside.isVisible()
    type_in(choose.margin, "0%")
    assert tab.model.result is result and tab.aside.isHidden()


def test_only_the_latest_results_are_kept(tab, reach_hide):
    reach_hide(SMALL, "0.25", "a, b")
    model, margins = tab.model, [f"{margin}%" for margin in range(MOST_RESULTS + 1)]
    for margin in margins:
        model.change(margin=margin)
        model.take_result(margin)
    found = []
    for margin in margins:
        model.change(margin=margin)
        found.append(model.result)
    assert found == [None, *margins[1:]]


def test_another_reading_discards_a_result_only_after_asking(tab, prompts, reach_hide, press_next, settle):
    reach_hide(SMALL, "0.25", "a, b")
    press_next()
    tab.go_to("Data")
    prompts.answer(None, DISCARD)
    pick(tab.page.reading.shape, "FIMI")
    settle()
    assert tab.model.result and tab.page.reading.shape.currentText().startswith("One basket")
    tab.page.drop([tab.model.path])
    settle()
    assert not tab.model.has_results and not prompts.answers


def test_leaving_ends_a_solve_only_after_asking(tab, prompts, reach_hide, settle):
    reach_hide(SMALL, "0.25", "a, b")
    prompts.answer(None)
    tab.next.click()
    tab.go_back()
    settle()
    assert (prompts.asked, tab.current) == (["Stop and leave this step?"], "Verify")


def test_a_project_with_a_removal_and_a_rule_reopens(
    tab, orders, prompts, reach_hide, press_next, settle, tmp_path
):
    reach_hide(orders, "10%", "KETTLE -> TEAPOT")
    tab.model.change(confidence="70%")
    prompts.answer(tmp_path / "first.csv", tmp_path / "p.vmhide", tmp_path / "second.csv")
    press_next(2)
    project = Project(tab)
    project.save()
    settle()
    project.new()
    project.open(tmp_path / "p.vmhide")
    page = press_next()
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()
    table = page.tabs.tables["Sensitive rules"]
    row = [cells(table, column)[0] for column in range(1, 5)]
    assert row == ["KETTLE → TEAPOT", "15.0% → 13.5%", "75.0% → 67.5%", "confidence"]
    assert table.isVisible() and "Lost rules (0)" in shown_tabs(page) and fits(page)
    assert page.reappears.value.text() == "67.5%" and "confidence" in page.reappears.caption.text()


def test_a_project_keeps_the_adding_that_its_steward_chose(
    tab, orders, prompts, reach_hide, settle, tmp_path
):
    reach_hide(orders, "10%", "KETTLE, TEAPOT").ways.buttons[ADD].click()
    prompts.answer(tmp_path / "p.vmhide")
    project = Project(tab)
    project.save()
    settle()
    project.open(tmp_path / "p.vmhide")
    settle()
    assert tab.model.settings.method == "auto"


def test_three_pairs_of_a_real_shop_are_hidden_by_pressing_next(
    tab, shared, prompts, press_next, type_in, tmp_path
):
    tab.page.drop([shared / "data" / "baskets" / "online_retail_october.csv.gz"])
    type_in(press_next().support, "1%")
    choose = press_next()
    for pair in PAIRS:
        type_in(choose.typed, pair)
    assert fits(press_next())
    page = press_next()
    assert page.heading.text().startswith("All 3 sensitive itemsets are hidden at 1%") and fits(page)
    prompts.answer(tmp_path / "out.csv")
    press_next()

    baskets = {}
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        for line in csv.DictReader(file):
            if int(line["Quantity"]) > 0 and line["Description"].strip():
                baskets.setdefault(line["InvoiceNo"], set()).add(line["Description"].strip())
    for pair in PAIRS:
        assert 0 < sum(set(pair.split(", ")) <= items for items in baskets.values()) < len(baskets) / 100


def test_a_table_of_attributes_is_hidden_only_by_removal(tab, reach_hide, press_next):
    answers = ["yes,yes,north"] * 12 + ["yes,no,south", "no,yes,south", "no,no,north"] * 10
    page = reach_hide("loan,card,region\n" + "\n".join(answers), "25%", "loan=yes, card=yes")
    assert page.ways.value is REMOVE and not page.ways.buttons[ADD].isEnabled() and page.compare.isHidden()
    assert press_next().change.value.text() == "2"


def test_a_margin_that_cannot_be_kept_is_marked(prompts, reach_hide, press_next):
    reach_hide("a,b\n" * 9 + "c\n", "90%", "a, b", "20%").ways.buttons[ADD].click()
    prompts.answer(GO_AHEAD)
    page = press_next()
    assert "cannot be kept" in page.messages.text("cautions") and page.reappears.sign.grade is Grade.COSTLY
    assert fits(page)
