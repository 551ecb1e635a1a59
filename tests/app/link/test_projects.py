import shutil
from dataclasses import replace

import pytest

from veilmatch.app.link.models.base import Role
from veilmatch.resources import PEOPLE_A, PEOPLE_B


@pytest.fixture
def tables(tmp_path):
    return [shutil.copy(source, tmp_path) and tmp_path / source.name for source in (PEOPLE_A, PEOPLE_B)]


@pytest.fixture
def saved(steward, prompts, tables, tmp_path):
    """A project with a result and one rejected link, still open."""
    steward.drop(*tables)
    steward.press_next(until="Results")
    model = steward.tab.model
    model.set_selection(replace(model.selection, rejected=frozenset({3})))
    prompts.answer(tmp_path / "study.vmlink")
    steward.menu("Save project")
    return tmp_path / "study.vmlink"


def test_a_project_reopens_at_its_results_with_its_decisions(steward, saved):
    before = steward.tab.model
    assert before.secret not in saved.read_bytes()
    assert before.secret.hex().encode() not in saved.read_bytes()
    steward.menu("New project")
    assert steward.tab.current == "Start"
    steward.window.recent_menu.actions()[0].trigger()
    steward.settle()
    after = steward.tab.model
    assert steward.tab.current == "Results"
    assert after.selection == before.selection
    assert after.result.links.rows[1].tolist() == before.result.links.rows[1].tolist()
    assert not steward.window.isWindowModified()
    steward.click(steward.tab.rail.buttons["Tune"])
    steward.press_next(until="Results")
    assert not steward.window.isWindowModified()


def test_a_changed_input_is_named_and_its_old_links_are_not_shown(steward, saved, tables):
    tables[1].write_text("".join(tables[1].read_text().splitlines(keepends=True)[:-1]))
    steward.drop(saved)
    assert "b.csv has changed" in steward.tab.messages.text("project")
    assert steward.tab.model.result is None
    steward.press_next(until="Results")


def test_a_missing_input_leads_back_to_the_files(steward, saved, tables):
    tables[0].unlink()
    steward.drop(saved)
    assert "a.csv is no longer" in steward.tab.messages.text("project")
    assert steward.tab.current == "Files"


def test_a_damaged_or_vanished_project_leaves_the_work_open(steward, saved, context):
    saved.write_bytes(saved.read_bytes()[:-9])
    steward.drop(saved)
    assert "damaged" in steward.tab.messages.text("project")
    saved.unlink()
    steward.drop(saved)
    assert "no longer there" in steward.tab.messages.text("project")
    assert context.settings.recent_projects == []
    assert steward.tab.current == "Results"


def test_closing_asks_about_unsaved_work_and_stays_open_unless_it_is_saved(steward, prompts, tables, qtbot):
    steward.drop(*tables)
    project, before = tables[0].with_name("study.vmlink"), tables[0].read_bytes()
    for answers in ([None], ["Save", None], ["Save", tables[0]]):
        prompts.answer(*answers)
        steward.menu("Quit")
        qtbot.wait(10)
        assert steward.window.isVisible()
    assert tables[0].read_bytes() == before
    prompts.answer("Save", project)
    steward.menu("Quit")
    qtbot.waitUntil(steward.window.isHidden)
    assert project.exists()


def test_another_role_asks_first_and_never_saves_over_the_earlier_project(steward, prompts, saved):
    steward.tab.model.set_options(replace(steward.tab.model.options, delta=0.2))
    steward.click(steward.tab.rail.buttons["Start"])
    prompts.answer(None, "Don't save")
    steward.click(steward.page.roles.buttons[Role.UNIT])
    assert steward.page.roles.value is steward.tab.model.role is Role.BOTH
    steward.click(steward.page.roles.buttons[Role.UNIT])
    assert steward.page.roles.value is steward.tab.model.role is Role.UNIT
    assert steward.window.project.path is None
