"""The Data page with order tables. The first release made the project, and its export."""

from pathlib import Path
from random import Random

import pytest

from veilmatch.app.hide.approval import DISCARD
from veilmatch.app.hide.data import DataPage
from veilmatch.app.hide.model import HideModel
from veilmatch.app.hide.tab import HideTab
from veilmatch.workers.itemsets.baskets import inspect_file, open_project, save_project
from veilmatch.workers.itemsets.releasing import export_release

RELEASED = Path(__file__).parents[2] / "fixtures" / "formats" / "orders-1"


@pytest.fixture
def model(pool, monitor):
    opened = open_project(RELEASED / "project.vmhide", pool, monitor)
    assert opened.notices == ()
    return HideModel.reopened(opened)


@pytest.fixture
def page(qtbot, context, model, prompts):
    prompts.answer(DISCARD)
    made = DataPage(context, model)
    qtbot.addWidget(made)
    made.show()
    made.enter()
    return made


@pytest.fixture
def accept(page, settle):
    def press(action):
        [remedy] = [m.remedy for m in page.messages.shown.values() if m.remedy and m.remedy.text() == action]
        remedy.click()
        settle()

    return press


def test_a_released_project_keeps_its_reading_and_its_export(model, tmp_path, pool, monitor):
    assert (len(model.baskets), model.baskets.names) == (14, ("eggs", "green tea", "jam", "tea"))
    save_project(tmp_path / "again.vmhide", model.project(), ())
    for own in (model, HideModel.reopened(open_project(tmp_path / "again.vmhide", pool, monitor))):
        export_release(own.release_request(tmp_path / "out.csv"), pool, monitor)
        assert (tmp_path / "out.csv").read_bytes() == (RELEASED / "export.csv").read_bytes()


def test_each_note_has_its_remedy(page, model, accept):
    accept("Leave them out")
    assert len(model.baskets) == 12
    accept("Split such baskets")
    accept("Mine by code")
    assert (len(model.baskets), model.baskets.names) == (16, ("eggs", "jam", "tea"))
    reading = page.reading
    shown = [picker.currentText() for picker in (reading.partners, reading.items, reading.names)]
    assert shown == ["Store", "SKU", "Description"] and model.sensitive == ((1, 2),)


def test_guessing_again_gives_the_new_reading(page, model, settle):
    page.again.click()
    settle()
    assert (len(model.baskets), model.baskets.names) == (16, ("eggs", "jam", "tea"))
    assert not page.again.isVisible()
    for picker, text, baskets in ((page.reading.partners, "None", 12), (page.reading.quantity, "None", 14)):
        picker.activated.emit(picker.findText(text))
        settle()
        assert len(model.baskets) == baskets


def test_choosing_one_of_the_codes_with_a_name_warns_and_offers_to_merge(qtbot, context, settle, tmp_path):
    baskets = [["A,mug", "T,tea"], ["B,mug", "T,tea"], ["A,mug"], ["T,tea"]] * 5
    lines = [f"{order},{line}" for order, basket in enumerate(baskets) for line in basket]
    (tmp_path / "shop.csv").write_text("\n".join(["Order,SKU,Description", *lines]))
    tab = HideTab(context)
    qtbot.addWidget(tab)
    tab.show()
    tab.page.drop([tmp_path / "shop.csv"])
    for _ in ("Data", "Mine"):
        settle()
        tab.next.click()
    settle()
    choose, model = tab.page, tab.page.model
    choose.typed.setText("B, tea")
    choose.add.click()
    choose.subject.name.setText("mug [A]")
    settle()
    choose.subject.asked.emit()
    settle()
    assert "bear the name “mug”" in choose.remarks.text("shared")
    choose.remarks.shown["shared"].remedy.click()
    settle()
    assert (model.settings.sensitive, model.counts[model.sensitive[0]]) == ((("mug", "tea"),), 10)
    assert [subject.name for subject in model.settings.subjects] == ["mug"]
    assert "shared" not in choose.remarks and tab.next.isEnabled()


def test_an_unclear_shape_is_one_click_from_the_other(page, model, accept, settle, tmp_path):
    chance = Random(0)
    rows = [
        f"{chance.randrange(4101, 4200)},métier {chance.choice('abcdefghijk')},{n % 2}" for n in range(300)
    ]
    (tmp_path / "zones.csv").write_text("\n".join(["Zone,Trade,Union", *rows]), "cp1252")
    page.open(tmp_path / "zones.csv")
    settle()
    assert "under Encoding." in page.messages.text("notes") and model.file.doubts
    accept("Read as an order table")
    assert (model.file.options.id_columns, model.file.doubts) == (("Zone",), ())


def test_a_doubt_about_the_shape_comes_back_with_the_project(tmp_path, pool, monitor):
    chance, path, roles = Random(2), tmp_path / "homes.csv", ["head", "spouse", "child", "parent"]
    lines = [
        f"{home},{role},{chance.choice(['yes', 'no'])},{'NSEW'[home % 4]}\n"
        for home in range(200)
        for role in chance.sample(roles, chance.randint(2, 4))
    ]
    path.write_text("".join(["household,role,smoker,region\n", *lines]))
    model = HideModel()
    model.take_file(path, model.options, inspect_file(path, model.options, pool, monitor))
    model.change(support="20%")
    save_project(tmp_path / "p.vmhide", model.project(), ())
    again = open_project(tmp_path / "p.vmhide", pool, monitor).inspection.file
    assert model.file.doubts and (again.doubts, again.offers) == (model.file.doubts, model.file.offers)
