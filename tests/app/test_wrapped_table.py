import numpy as np
import pytest

from veilmatch.app.widgets.table import MOST_LINES, BigTable, TableColumn

ROWS = 2_000_000
LONG = "HOT WATER BOTTLE TEA AND SYMPATHY, CHOCOLATE HOT WATER BOTTLE, <b>JUMBO BAG PINK POLKADOT"


@pytest.fixture
def asked():
    return set()


@pytest.fixture
def table(qtbot, context, asked):
    def cell(number):
        asked.add(number)
        return LONG * 50 if number == 3 else LONG if number % 2 else "tea"

    made = BigTable(context, "Itemsets")
    qtbot.addWidget(made)
    made.fill_column = 0
    made.wrap_text()
    made.resize(300, 400)
    made.show_rows([TableColumn("Itemset", cell, lambda: -np.arange(ROWS))], ROWS)
    made.show()
    qtbot.waitUntil(lambda: made.rowHeight(1) > made.rowHeight(0))
    return made


def test_only_the_rows_in_view_are_measured(qtbot, table, asked):
    assert table.rowHeight(1) >= table.sizeHintForRow(1)
    assert table.rowHeight(3) < (MOST_LINES + 1) * table.fontMetrics().height()
    table.scrollToBottom()
    qtbot.waitUntil(lambda: table.rowHeight(ROWS - 1) == table.rowHeight(1))
    assert table.viewport().rect().contains(table.visualRect(table.rows.index(ROWS - 1, 0)))
    assert len(asked) < 100


def test_heights_follow_the_order_and_the_width(qtbot, table):
    table.sort_by(0)
    qtbot.waitUntil(lambda: table.rowHeight(0) > table.rowHeight(1))
    table.resize(2000, 400)
    qtbot.waitUntil(lambda: table.rowHeight(0) == table.rowHeight(1))
