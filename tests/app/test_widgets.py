from xml.etree import ElementTree

import numpy as np
import pyqtgraph as pg
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QTextDocument

from veilmatch.app.shell.theme import DARK, LIGHT, apply_theme
from veilmatch.app.widgets.basics import tooltip
from veilmatch.app.widgets.messages import Messages
from veilmatch.app.widgets.plot import Plot
from veilmatch.app.widgets.table import BigTable, TableColumn

MARKUP = "<b>Ann</b> & <img src=x>"


class Line(Plot):
    def __init__(self, context):
        super().__init__(context, "Time by K", "Lower is better.", "K", "Seconds")
        self.curve = self.item.plot([1, 2, 3], [3, 1, 2])

    def recolour(self, table):
        self.curve.setPen(table.blue, width=4)


@pytest.fixture
def plot(context, qtbot):
    made = Line(context)
    qtbot.addWidget(made)
    made.resize(400, 300)
    made.show()
    return made


def test_a_users_text_stays_text(qtbot):
    messages = Messages()
    qtbot.addWidget(messages)
    messages.post("bad", "error", MARKUP)
    assert messages.shown["bad"].words.textFormat() == Qt.TextFormat.PlainText
    document = QTextDocument()
    document.setHtml(tooltip(MARKUP))
    assert document.toPlainText() == MARKUP


def test_a_message_is_replaced_by_name_and_none_takes_no_room(qtbot):
    messages = Messages()
    qtbot.addWidget(messages)
    messages.post("file", "error", "First")
    messages.post("file", "info", "Second")
    assert [each.words.text() for each in messages.shown.values()] == ["Second"]
    messages.post("file", "info", None)
    assert messages.isHidden()


def test_a_table_of_a_million_rows_reads_only_those_in_view_and_sorts_both_ways(context, qtbot, settle):
    keys, read = np.random.default_rng(0).permutation(1_000_000), set()
    table = BigTable(context, "Numbers")
    qtbot.addWidget(table)
    table.show()
    table.show_rows(
        [TableColumn("Key", lambda row: read.add(row) or str(keys[row]), lambda: keys)], len(keys)
    )
    table.selectRow(0)
    for first in ("0", "999999"):
        qtbot.keyClick(table, "s")
        settle()
        assert table.model().index(0, 0).data() == first
    qtbot.keyClick(table, "x")
    table.grab()
    assert len(read) < 200


def test_a_plot_follows_the_theme(plot):
    assert plot.curve.opts["pen"].color().name() == LIGHT.blue
    apply_theme("dark")
    assert plot.curve.opts["pen"].color().name() == DARK.blue


def test_a_plot_saves_as_png_and_svg(plot, prompts, tmp_path):
    plot.item.addItem(pg.ScatterPlotItem([0.5], [0.5]), ignoreBounds=True)
    prompts.answer(tmp_path / "plot.png", tmp_path / "plot.svg", tmp_path / "plot.svg" / "plot.png")
    for _ in range(3):
        plot.save_button.click()
    image = QImage(str(tmp_path / "plot.png"))
    assert image.size() == plot.size() * 2
    assert LIGHT.blue in {image.pixelColor(500, y).name() for y in range(image.height())}
    drawing = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert "Lower is better." in "".join(drawing.itertext())
    assert LIGHT.blue in {part.get("stroke") for part in drawing.iter()}
    assert not any(part.tag.endswith("image") for part in drawing.iter())
    assert "Could not write plot.png" in prompts.told[0]
