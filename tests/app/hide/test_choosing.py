import csv
from dataclasses import replace

import pytest
from PySide6.QtCore import QPointF, Qt

from veilmatch.app.hide import choosing
from veilmatch.app.shell.projects import Project
from veilmatch.core.itemsets.baskets.itemsets import Rule

from .test_hide_tab import cells, pick, press_next, tab, type_in  # noqa: F401

# ruff: noqa: F811

# Of 100 baskets, tea is with jam in 20, with buns in 9 and with milk in 5.
SHOP = (
    "tea,jam\n" * 11 + "tea,jam,buns\n" * 9 + 'tea,"milk, whole"\n' * 5 + "tea\n" * 25 + "jam\n" * 5
    + "eggs,ham\n" * 12 + "eggs\n" * 33
)  # fmt: skip


@pytest.fixture
def mine(tab, tmp_path, press_next, type_in):
    (tmp_path / "shop.csv").write_text(SHOP)
    tab.page.drop([tmp_path / "shop.csv"])
    type_in(press_next().support, "10%")
    return tab.page


@pytest.fixture
def choose(mine, press_next):
    return press_next()


@pytest.fixture
def set_support(tab, type_in, press_next):
    def set_to(text):
        tab.go_back()
        type_in(tab.page.support, text)
        assert not tab.model.has_chosen or not tab.model.settings.subjects
        press_next()

    return set_to


def rows(table):
    return list(zip(*(cells(table, column) for column in range(len(table.rows.columns))), strict=True))


def test_rules_are_listed_sorted_searched_and_exported(
    tab, mine, prompts, press_next, type_in, settle, tmp_path
):
    table = mine.browser.table
    assert not mine.confidence.isVisible()
    pick(mine.kind, "Rules")
    settle()
    assert mine.confidence.text() == "50%"
    assert rows(table) == [("ham → eggs", "12.0%", "100.0%", "2.22"), ("jam → tea", "20.0%", "80.0%", "1.60")]
    type_in(mine.confidence, "40")
    assert "such as 50%" in mine.messages.text("confidence") and not tab.next.isEnabled()
    type_in(mine.confidence, "40%")
    table.sort_by(2)
    settle()
    assert cells(table) == ["tea → jam", "jam → tea", "ham → eggs"]
    type_in(mine.browser.search, "-> tea")
    assert cells(table) == ["jam → tea"]
    prompts.answer(tmp_path / "rules.csv")
    mine.export.click()
    settle()
    written = list(csv.reader((tmp_path / "rules.csv").read_text("utf-8-sig").splitlines()))
    assert len(written) == 4 and written[2][:4] == ["20", "0.2", "0.8", "1.6"]

    pick(mine.kind, "All")
    assert tab.model.confidence is None
    pick(mine.kind, "Rules")
    settle()
    assert tab.model.settings.confidence == "40%"
    press_next().drop([tmp_path / "rules.csv"])
    settle()
    assert cells(tab.page.chosen) == ["ham → eggs", "jam → tea", "tea → jam"]


def test_too_many_rules_are_refused_with_a_remedy(tab, press_next, settle, tmp_path):
    (tmp_path / "a.dat").write_text((" ".join(map(str, range(14))) + "\n") * 3)
    tab.page.drop([tmp_path / "a.dat"])
    page = press_next()
    pick(page.kind, "Rules")
    settle()
    assert "too many rules" in page.messages.text("too many")
    page.messages.shown["too many"].remedy.click()
    settle()
    assert cells(page.browser.table, 1) == ["14"]


def test_a_chosen_rule_always_has_a_confidence(tab, choose, qtbot, type_in, settle, tmp_path):
    tab.model.change(method="remove")
    type_in(choose.typed, "jam -> tea")
    assert choose.confidence.isVisible() and choose.about_rules.isVisible()
    assert rows(choose.chosen) == [("jam → tea", "20.0% (20)\nconf. 80.0%", "9")]
    type_in(choose.confidence, "80%")
    assert (cells(choose.chosen, 2), choose.figures.cost.value.text()) == (["3"], "3")
    assert "remove" in choose.figures.cost.caption.text() and "72%" in choose.figures.reappears.caption.text()

    pick(choose.kind, "Rules")
    settle()
    for row in range(2):
        choose.browser.table.selectRow(row)
        qtbot.keyClick(choose.browser.table, Qt.Key.Key_Space)
    assert cells(choose.chosen) == ["ham → eggs"] and tab.next.isEnabled()
    pick(choose.kind, "All")
    (tmp_path / "list.csv").write_text("tea,jam\nbuns,jam,->,tea\n")
    choose.drop([tmp_path / "list.csv"])
    settle()
    assert choose.card.title.text() == "Sensitive: 1 itemset and 2 rules"
    assert [isinstance(one, Rule) for one in tab.model.hide_request().sensitive] == [True, False, True]

    choose.chosen.selectRow(0)
    qtbot.mouseClick(
        choose.chosen.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier,
        choose.chosen.visualRect(choose.chosen.rows.index(2, 0)).center(),
    )  # fmt: skip
    choose.remove.click()
    assert cells(choose.chosen) == ["jam, tea"]
    assert tab.model.confidence is None and not choose.confidence.isVisible()


def test_everything_with_a_product_includes_the_margin_and_stays_complete(
    tab, choose, prompts, type_in, set_support, settle, tmp_path
):
    type_in(choose.subject.name, "te")
    assert "No product is called “te”" in choose.remarks.text("typed")
    type_in(choose.subject.name, "TEA")
    assert cells(choose.chosen) == ["Everything with “tea”", "jam, tea", "buns, tea"]
    assert choose.remarks.text("outcome").startswith("Added 2 pairs, down to 9%")
    assert "rare" not in choose.remarks

    prompts.answer(tmp_path / "p.vmhide")
    project = Project(tab)
    project.save()
    settle()
    project.open(tmp_path / "p.vmhide")
    settle()
    set_support("5%")
    page = tab.page
    assert cells(page.chosen)[3:] == ['"milk, whole", tea'] and "Added 1 more" in page.remarks.text("outcome")

    page.chosen.selectRow(1)
    page.remove.click()
    assert "no longer hidden whole" in page.remarks.text("outcome") and len(cells(page.chosen)) == 2
    page.remarks.shown["outcome"].remedy.click()
    settle()
    type_in(page.typed, "eggs, ham")
    assert len(cells(page.chosen)) == 5
    page.chosen.selectRow(0)
    page.remove.click()
    assert cells(page.chosen) == ["eggs, ham"]


def test_everything_with_a_supplier_and_then_its_products_alone(tab, mine, press_next, type_in, settle):
    model = tab.model
    plain, number = model.inspection, model.baskets.names.index
    groups = {"Supplier": {"Farm": (number("eggs"), number("jam")), "Mill": (number("buns"),)}}
    model.take_file(model.path, model.options, replace(plain, file=replace(plain.file, groups=groups)))
    page = press_next()
    pick(page.subject.columns, "Supplier")
    type_in(page.subject.name, "farm")
    assert cells(page.chosen) == ["Everything with Supplier “Farm”", "jam, tea", "eggs, ham", "buns, jam"]
    page.remarks.shown["outcome"].remedy.click()
    settle()
    assert cells(page.chosen)[-2:] == ["eggs", "jam"]

    tab.go_back()
    model.take_file(model.path, model.options, plain)
    press_next()
    assert "Supplier “Farm”" in page.messages.text("strays") and not tab.next.isEnabled()
    page.messages.shown["strays"].remedy.click()
    assert tab.next.isEnabled() and not model.settings.subjects


def test_all_that_a_search_found_is_chosen_by_its_smallest(tab, choose, type_in, set_support, settle):
    set_support("9%")
    assert not choose.all_found.isVisible()
    type_in(choose.browser.search, "tea")
    assert choose.all_found.text() == "Choose all 3 found"
    choose.all_found.click()
    settle()
    assert cells(choose.chosen) == ["jam, tea", "buns, tea"] and "search" not in choose.remarks
    assert "also hides 1 larger itemset" in choose.remarks.text("outcome")
    choose.browser.search.clear()
    set_support("5%")
    choose.remarks.shown["search"].remedy.click()
    settle()
    choose.all_found.click()
    settle()
    assert len(cells(choose.chosen)) == 3 and "search" not in choose.remarks


def test_a_full_list_takes_no_more(tab, choose, monkeypatch, type_in, set_support):
    monkeypatch.setattr(choosing, "MOST_SENSITIVE", 2)
    type_in(choose.subject.name, "tea")
    type_in(choose.typed, "eggs, ham")
    assert "limit" in choose.remarks.text("typed") and len(tab.model.sensitive) == 2
    choose.typed.clear()
    set_support("5%")
    assert "limit" in choose.remarks.text("full") and not tab.next.isEnabled()
    assert cells(choose.browser.table)


def test_names_are_completed_as_they_are_typed(choose, qtbot, settle):
    edit = choose.typed
    qtbot.keyClicks(edit, "buns -> a")
    settle()
    assert edit.popup.isVisible() and edit.offers.stringList() == ["tea", "jam", "ham"]
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(edit.popup, key)
    settle()
    assert (edit.text(), edit.popup.isVisible(), cells(choose.chosen)) == ("buns -> jam", False, [])
    qtbot.keyClicks(edit, ", whol")
    settle()
    qtbot.keyClick(edit.popup, Qt.Key.Key_Tab)
    assert edit.text() == 'buns -> jam, "milk, whole"'
    qtbot.keyClicks(edit, ", TEA")
    settle()
    qtbot.keyClick(edit.popup, Qt.Key.Key_Return)
    settle()
    assert cells(choose.chosen) == ['buns → jam, "milk, whole", tea'] and not edit.popup.isVisible()


def test_the_picture_describes_a_pair_and_searches_for_it(tab, mine, choose, qtbot, type_in, settle):
    type_in(choose.typed, "eggs, ham")
    tab.go_back()
    settle()
    plot, names = mine.pairs, tab.model.baskets.names
    assert [names[item] for item in plot.items] == ["eggs", "ham", "jam", "tea"]
    assert "Dashed is sensitive" in plot.how_to_read.text()
    [(xs, ys)] = [points for pair, points in plot.arcs.items() if pair.baskets == 20]
    x, y = xs[len(xs) // 2], ys[len(ys) // 2]
    assert "20.0% (20)" in plot.describe(x, y) and "1.60 times" in plot.describe(x, y)
    for place, found in (((x, y), ["jam, tea"]), ((xs[0] - 20, ys[0]), ["jam", "jam, tea"])):
        point = plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(*place)))
        qtbot.mouseClick(plot.view.viewport(), Qt.MouseButton.LeftButton, pos=point)
        settle()
        assert cells(mine.browser.table) == found
