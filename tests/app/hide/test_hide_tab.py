import csv
import shutil
from collections import Counter
from fractions import Fraction
from random import Random

import psutil
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QTableView

from veilmatch import resources
from veilmatch.app.hide.approval import EXPORT_ANYWAY, GO_AHEAD
from veilmatch.app.hide.controls import ShareEdit
from veilmatch.app.hide.tab import HideTab
from veilmatch.app.shell.projects import Project
from veilmatch.core.itemsets.hiding.interface import Goal
from veilmatch.core.itemsets.hiding.progress import State
from veilmatch.core.itemsets.mining.mined import Kind
from veilmatch.core.tables import read_table

from ...table_files import cells as table_cells
from ...table_files import save_as


@pytest.fixture
def tab(qtbot, context):
    made = HideTab(context)
    qtbot.addWidget(made)
    made.resize(1280, 660)
    made.show()
    return made


@pytest.fixture
def press_next(tab, settle):
    def press(times=1):
        for _ in range(times):
            settle()
            assert tab.next.isEnabled(), (tab.current, tab.hint.text(), tab.page.messages.text("task"))
            tab.next.click()
        settle()
        return tab.page

    return press


@pytest.fixture
def type_in(qtbot, settle):
    def type_text(edit, text):
        edit.selectAll()
        qtbot.keyClicks(edit, text)
        qtbot.keyClick(edit, Qt.Key.Key_Return)
        settle()

    return type_text


@pytest.fixture
def reach_hide(tab, tmp_path, press_next, type_in):
    def reach(text, support, sensitive, margin="0"):
        (tmp_path / "shop.csv").write_text(text)
        tab.page.drop([tmp_path / "shop.csv"])
        type_in(press_next().support, support)
        choose = press_next()
        type_in(choose.typed, sensitive)
        type_in(choose.margin, margin)
        return press_next()

    return reach


def cells(table, column=0):
    return [table.rows.index(row, column).data() for row in range(table.rows.rows)]


def pick(picker, text):
    index = picker.findText(text, Qt.MatchFlag.MatchStartsWith)
    picker.setCurrentIndex(index)
    picker.activated.emit(index)


def rows_of(path):
    return [frozenset(row) for row in csv.reader(path.read_text("utf-8-sig").splitlines())]


def test_pressing_next_hides_the_sample(tab, prompts, press_next, settle, tmp_path):
    assert not tab.next.isEnabled()
    tab.page.sample.click()
    verify = press_next(4)
    assert verify.heading.text() == "All 3 sensitive itemsets are hidden at 2%, with no side effects."
    assert verify.change.value.text() == "1,112"

    prompts.answer(tmp_path / "out.csv", tmp_path / "report.html")
    press_next()
    verify.sending.report.click()
    settle()
    released = rows_of(tmp_path / "out.csv")
    assert len(released) == 6112
    assert not Counter(rows_of(resources.BASKETS)) - Counter(released)
    for itemset in rows_of(resources.BASKETS_SENSITIVE):
        assert sum(itemset <= basket for basket in released) < Fraction(18, 1000) * len(released)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "Private" in report and "coffee, nappies" in report


def test_an_spss_file_is_hidden_and_exported_as_one(tab, prompts, press_next, type_in, settle, tmp_path):
    shop = [("thé", "jam")] * 12 + [("jam",)] * 14 + [("thé",)] * 14
    pairs = [(f"{2 * order:03}", item) for order, basket in enumerate(shop) for item in basket]
    orders, items = zip(*pairs, strict=True)
    tab.page.drop([save_as(tmp_path / "shop.sav", {"order": orders, "item": items})])
    settle()
    assert not tab.page.reading.separator.isVisible()
    type_in(press_next().support, "25%")
    (tmp_path / "list.csv").write_text("thé,jam\n", "cp1252")
    choose = press_next()
    choose.drop([tmp_path / "list.csv"])
    settle()
    assert "Windows-1252" in choose.remarks.text("read")
    press_next().ways.buttons[False].click()
    prompts.answer(GO_AHEAD, EXPORT_ANYWAY, tmp_path / "out.sav")
    press_next(2)
    released = read_table(tmp_path / "out.sav")
    assert {tuple(row) for row in table_cells(released)} > set(pairs)


def test_every_control_has_a_name_and_no_page_scrolls(tab, press_next):
    tab.page.sample.click()
    for step in ("Data", "Mine", "Choose", "Hide", "Verify"):
        page = press_next(step != "Data")
        reachable = [
            QAccessible.queryAccessibleInterface(control)
            for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QTableView, ShareEdit)
            for control in page.findChildren(kind)
            if control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        assert tab.current == step and reachable
        assert all(control.text(QAccessible.Text.Name) for control in reachable), step
        assert page.scroller.widget().size() == page.scroller.viewport().size(), step


def test_a_reading_is_previewed_and_corrected(tab, settle, tmp_path):
    (tmp_path / "a.csv").write_text("order,sku,product\n1,s1,<b>jam\n1,s2,tea\n2,s2,tea\n,s3,\n")
    page = tab.page
    page.drop([tmp_path / "a.csv"])
    settle()
    assert cells(page.baskets, 2) == ["<b>jam, tea", "tea"]
    pick(page.reading.names, "None")
    settle()
    assert "no “order” in row 5" in page.messages.text("problem")
    assert not tab.next.isEnabled()
    pick(page.reading.shape, "One basket a row")
    settle()
    assert tab.next.isEnabled() and "problem" not in page.messages


def test_a_mended_file_is_read_again(tab, settle, tmp_path):
    (tmp_path / "a.csv").write_text("order,item\n1,jam\n,tea\n")
    tab.page.drop([tmp_path / "a.csv"])
    settle()
    (tmp_path / "a.csv").write_text("order,item\n1,jam\n1,tea\n")
    tab.page.messages.shown["problem"].remedy.click()
    settle()
    assert cells(tab.page.baskets, 2) == ["jam, tea"]


def test_mining_follows_the_threshold_and_the_search(
    tab, qtbot, prompts, press_next, type_in, settle, tmp_path
):
    (tmp_path / "a.csv").write_text("jam,tea\n" * 3 + "tea\n" * 4 + "eggs,tea\n" * 2 + "eggs\n")
    tab.page.drop([tmp_path / "a.csv"])
    page = press_next()
    table = page.browser.table
    assert (page.support.text(), len(cells(table))) == ("20%", 5)
    type_in(page.support, "30")
    assert "such as 1%" in page.messages.text("support") and not tab.next.isEnabled()
    type_in(page.support, "0.3")
    assert page.meaning.text().startswith("At least 3 of the 10 baskets")
    table.sort_by(0)
    settle()
    assert cells(table) == ["eggs", "jam", "jam, tea", "tea"]
    type_in(page.browser.search, "TE, ja")
    assert cells(table) == ["jam, tea"]

    pick(page.kind, "Maximal")
    settle()
    prompts.answer(tmp_path / "list.csv", tmp_path / "a.csv")
    for _ in range(2):
        page.export.click()
        settle()
    assert (tmp_path / "list.csv").read_text("utf-8-sig").splitlines()[1:] == [
        "3,0.3,1,eggs,",
        "3,0.3,2,jam,tea",
    ]
    assert "never changed" in page.messages.text("task")
    page.pictures.setCurrentWidget(page.plot)
    qtbot.keyClick(page.plot.view, Qt.Key.Key_Up)
    assert page.support.text() == "34%"


def test_an_explosion_offers_maximal_itemsets(tab, press_next, settle, tmp_path):
    (tmp_path / "a.dat").write_text((" ".join(map(str, range(40))) + "\n") * 3)
    tab.page.drop([tmp_path / "a.dat"])
    page = press_next()
    page.messages.shown["too many"].remedy.click()
    settle()
    assert (tab.model.settings.kind, cells(page.browser.table, 1)) == (Kind.MAXIMAL, ["40"])


def test_itemsets_are_ticked_typed_and_imported(tab, qtbot, prompts, press_next, type_in, settle, tmp_path):
    shutil.copy(resources.BASKETS, tmp_path)
    tab.page.drop([tmp_path / "baskets.csv"])
    type_in(press_next().support, "2%")
    page = press_next()
    assert not tab.next.isEnabled()
    type_in(page.browser.search, "nappies, coffee")
    page.browser.table.selectRow(0)
    qtbot.keyClick(page.browser.table, Qt.Key.Key_Space)
    assert (page.figures.cost.value.text(), page.figures.reappears.value.text()) == ("1,112", "1.8%")
    type_in(page.margin, "0")
    assert page.figures.cost.value.text() == "501"

    type_in(page.typed, "basil, bateries")
    assert "Did you mean “batteries”?" in page.remarks.text("typed")
    assert press_next() is page
    type_in(page.typed, "basil, batteries")
    assert "already infrequent" in page.remarks.text("rare")
    page.chosen.selectRow(1)
    page.remove.click()
    prompts.answer(resources.BASKETS_SENSITIVE)
    page.load.click()
    settle()
    assert cells(page.chosen) == ["coffee, nappies", "olives, red wine", "blueberries, granola, oat drink"]
    assert "rare" not in page.remarks


def test_many_baskets_are_added_only_after_asking(tab, prompts, reach_hide, press_next):
    reach_hide("a,b\n" * 6 + "a\n" + "b\n" + "c\n" * 2, "0.4", "a, b", "25%").ways.buttons[False].click()
    prompts.answer(None)
    assert press_next() is tab.pages["Hide"] and tab.model.result is None
    assert prompts.asked == ["Add 11 baskets (110% of the original)?"]
    prompts.answer(GO_AHEAD)
    assert press_next() is tab.pages["Verify"]


def test_fewest_rows_lists_what_is_lost(tab, prompts, reach_hide, press_next):
    reach_hide("a,b\n" * 6 + "c\n" * 2, "0.75", "a, b")
    page = press_next()
    assert tab.model.answer.verification.clean and "50% of the original" in page.messages.text("change")
    prompts.answer(None)
    press_next()
    assert prompts.asked == ["Add 4 baskets (50% of the original)?"]
    page.goals[Goal.FEWEST].click()
    assert (tab.model.settings.goal, page.change.value.text()) == (Goal.FEWEST, "1")
    assert cells(page.tabs.tables["Lost"], 1) in (["a"], ["b"])


def test_an_order_table_lists_dropped_columns_and_can_be_renumbered(
    tab, prompts, reach_hide, press_next, settle, tmp_path
):
    lines = [f"{order},{item},9\n" for order in range(40) for item in ("ab", "a", "b", "c")[order % 4]]
    reach_hide("order,item,price\n" + "".join(lines), "0.25", "a, b").ways.buttons[False].click()
    page = press_next()
    assert "“price”" in page.sending.columns.text() and "easy to cut off" in page.messages.text("ids")
    assert "IDs give them away" in page.disguise.caption.text()
    assert page.heading.text() == "Not fit to share: the IDs give the added baskets away."
    page.messages.shown["ids"].remedy.click()
    settle()
    assert "ids" not in page.messages and page.sending.renumber.isChecked()
    prompts.answer(tmp_path / "out.csv")
    press_next()
    header, *rows = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert (header, {int(order) for order, _ in rows}) == (["order", "item"], set(range(1, 42)))


def test_partitions_show_their_size_and_a_row_each(tab, reach_hide, press_next, settle):
    page = reach_hide("a,b\n" * 12 + "a\n" * 10 + "b\n" * 10 + "c\n" * 8, "0.25", "a, b")
    pick(page.experts.solver, "Partition")
    page.experts.partitions.setValue(3)
    settle()
    assert "constraints" in page.experts.model_size.text()
    press_next()
    tab.go_back()
    assert cells(page.experts.progress, 2) == ["3", "3", "3"]
    assert "No answer can add fewer than 9 baskets" in page.standing.text()
    pick(page.experts.solver, "Automatic")
    assert (tab.model.result, tab.next.text()) == (None, "Hide")


def test_a_model_that_cannot_finish_is_not_started(tab, reach_hide, settle):
    page = reach_hide("a,b\n" * 12 + "a\n" * 10 + "b\n" * 10 + "c\n" * 8, "0.25", "a, b", "99.99%")
    pick(page.experts.solver, "Exact")
    settle()
    assert "too large to finish" in page.remarks.text("size") and not tab.next.isEnabled()
    page.compare.click()
    settle()
    assert list(page.remarks.shown) == ["size"]
    page.remarks.shown["size"].remedy.click()
    assert tab.model.settings.method == "auto" and tab.next.isEnabled()


def test_a_solve_is_cancelled_and_its_worker_ended(tab, qtbot, prompts, reach_hide, press_next, settle):
    chance = Random(0)
    rows = [["a", "b"]] * 40 + [chance.sample("abcdefghijklmn", 4) for _ in range(260)]
    page = reach_hide("".join(",".join(row) + "\n" for row in rows), "0.07", "a, b")
    pick(page.experts.solver, "Exact")
    settle()
    prompts.answer(GO_AHEAD)
    tab.next.click()
    qtbot.waitUntil(lambda: page.busy.phase.text() == "Solving…", timeout=200_000)
    qtbot.waitUntil(lambda: cells(page.experts.progress, 1) == [State.SOLVING.capitalize()], timeout=200_000)
    workers = psutil.Process().children()
    page.busy.cancel.click()
    settle()
    assert (tab.current, tab.model.result, cells(page.experts.progress, 1)) == ("Hide", None, ["Stopped"])
    assert not all(worker.is_running() for worker in workers)
    pick(page.experts.solver, "Automatic")
    assert press_next() is tab.pages["Verify"]


def test_a_project_reopens_verified_and_notices_a_changed_file(
    tab, prompts, reach_hide, press_next, settle, tmp_path
):
    reach_hide("a,b\n" * 12 + "a\n" * 10 + "b\n" * 10 + "c\n" * 8, "0.25", "a, b")
    prompts.answer(tmp_path / "first.csv", tmp_path / "p.vmhide", tmp_path / "second.csv")
    press_next(2)
    project = Project(tab)
    project.save()
    settle()
    project.new()
    project.open(tmp_path / "p.vmhide")
    press_next()
    assert (tmp_path / "first.csv").read_bytes() == (tmp_path / "second.csv").read_bytes()

    (tmp_path / "shop.csv").write_text("a,c\nc\n")
    project.open(tmp_path / "p.vmhide")
    settle()
    assert "has changed" in tab.messages.text("project")
    assert (tab.current, tab.model.result, tab.next.isEnabled()) == ("Choose", None, False)
    assert "“a, b”" in tab.page.messages.text("strays")
