from veilmatch.app.hide.sending import DROP_COLUMNS, MEND
from veilmatch.core.itemsets.outputs.preview import Change
from veilmatch.core.itemsets.outputs.project import read_project, write_project

from ...removals import shop_with_totals, totals_add_up
from .test_hide_tab import press_next, reach_hide, tab, type_in  # noqa: F401

# ruff: noqa: F811


def changes(table):
    return {change for line in table.rows.side.lines for change in line.changes if change}


def test_the_remedies_reach_the_preview_the_export_and_the_project(
    tab, prompts, reach_hide, press_next, settle, tmp_path
):
    reach_hide(shop_with_totals(), "30%", "KETTLE, TEAPOT")
    page = press_next()
    sending, preview = page.sending, page.sending.preview
    assert "the total in “total” (4 orders)" in page.messages.text("unmended")
    assert "removed from 4 orders" in page.messages.text("returns")
    assert "can be worked out" in page.heading.text() and "not anonymous" in sending.columns.text()
    assert not sending.renumber.isVisible()
    assert (changes(preview.before), changes(preview.after)) == ({Change.REMOVED}, set())

    for name in ("unmended", "returns"):
        page.messages.shown[name].remedy.click()
        settle()
        assert name not in page.messages
    assert changes(preview.after) == {Change.MENDED} and "rest of the file" not in page.lead.text()
    prompts.answer(tmp_path / "out.csv", tmp_path / "note.txt")
    press_next()
    assert "note for the recipient" in page.messages.text("task")
    sending.note.click()
    settle()
    sent = (tmp_path / "out.csv").read_text()
    assert totals_add_up(sent) and ",-1," not in sent and len(sent.splitlines()) == 1 + 210 - 4
    assert "cancellations were left out." in " ".join((tmp_path / "note.txt").read_text().split())
    write_project(tmp_path / "p.vmhide", tab.model.project())
    settings = read_project(tmp_path / "p.vmhide").settings
    assert settings.mends and settings.drops_returns


def test_pressing_next_leads_to_the_remedies(tab, prompts, reach_hide, press_next, settle, tmp_path):
    header, *lines = shop_with_totals().splitlines()[:211]
    orders = [[line.split(",")[2] for line in lines if line[:3] == own[:3]] for own in lines]
    named = [f"{line},{' + '.join(items)}" for line, items in zip(lines, orders, strict=True)]
    reach_hide("\n".join([f"{header},remark", *named]), "30%", "KETTLE, TEAPOT")
    page = press_next()
    for remedy in (MEND, DROP_COLUMNS):
        assert page.heading.text().startswith("Not fit to share")
        prompts.answer(remedy)
        press_next()
    assert page.lead.text().startswith("Good to share")
    prompts.answer(tmp_path / "out.xls", tmp_path / "out.csv")
    press_next()
    assert page.messages.shown["task"].level == "error" and page.banner.sign.grade is None
    press_next()
    sent = (tmp_path / "out.csv").read_text()
    assert page.lead.text().startswith("Good to share") and totals_add_up(sent) and "+" not in sent
    write_project(tmp_path / "p.vmhide", tab.model.project())
    assert read_project(tmp_path / "p.vmhide").settings.dropped_columns == ("remark",)
    page.sending.keep_columns.click()
    settle()
    assert "still named in “remark”" in page.messages.text("unmendable")


def test_after_adding_the_preview_has_the_first_rows_of_each(reach_hide, press_next):
    reach_hide("a,b\n" * 12 + "a\n" * 10 + "b\n" * 10 + "c\n" * 8, "0.25", "a, b").ways.buttons[False].click()
    sending = press_next().sending
    assert (sending.preview.before.rows.rowCount(), sending.preview.after.rows.rowCount()) == (40, 49)
    assert not sending.mend.isVisible() and not sending.drop_returns.isVisible()
