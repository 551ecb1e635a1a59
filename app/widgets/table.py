"""A table that stays smooth at millions of rows, because it asks only for the cells in view."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView, QTableView

from ..shell.context import Context
from ..shell.theme import colours
from .basics import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

ROWS_MEASURED = 30
WIDEST_COLUMN = 320
LONG_CELL = 24
MOST_LINES = 8
ROW_PADDING, CELL_PADDING, TICK_WIDTH = 10, 14, 22
TICKS = {True: Qt.CheckState.Checked, False: Qt.CheckState.Unchecked, None: None}


@dataclass(frozen=True)
class TableColumn:
    """`cell` gives a row's text. `sort_keys` gives a number for every row, and is called in a thread."""

    title: str
    cell: Callable[[int], str]
    sort_keys: Callable[[], NDArray[Any]] | None = None
    numeric: bool = False
    ticked: Callable[[int], bool | None] | None = None  # A row for which it gives None has no box.


class RowsModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: Sequence[TableColumn] = ()
        self.rows = 0
        self.order: NDArray[np.intp] | None = None

    def fill(self, columns: Sequence[TableColumn], rows: int) -> None:
        self.beginResetModel()
        self.columns, self.rows, self.order = columns, rows, None
        self.endResetModel()

    def source_row(self, shown_row: int) -> int:
        return shown_row if self.order is None else int(self.order[shown_row])

    def rowCount(self, parent: Index | None = None) -> int:
        return self.rows

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DisplayRole:
            return self.columns[index.column()].cell(self.source_row(index.row()))
        if role == Role.TextAlignmentRole:
            return self._alignment(index.column())
        if role == Role.CheckStateRole and (ticked := self.columns[index.column()].ticked):
            return TICKS[ticked(self.source_row(index.row()))]
        if role == Role.ToolTipRole and len(text := self.data(index)) > LONG_CELL:
            return tooltip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation is Qt.Orientation.Horizontal and section < len(self.columns):
            if role == Role.DisplayRole:
                return self.columns[section].title
            if role == Role.TextAlignmentRole:
                return self._alignment(section)
        return None

    def _alignment(self, section: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.columns[section].numeric else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class BigTable(QTableView):
    """Sorts in the background on a click in the header, or on S for the current column.

    Call `wrap_text` to have long cells run on over several lines.
    """

    sorted = Signal()

    def __init__(self, context: Context, name: str, empty_text: str = "Nothing to show.") -> None:
        super().__init__()
        self.empty_text = empty_text
        self.fill_column: int | None = None  # The column that takes the spare width, if not the last.
        self.rows = RowsModel()
        self.sorting = context.task(self)
        self._sorted_by: tuple[int, bool] | None = None
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + ROW_PADDING)
        header = self.horizontalHeader()
        header.setHighlightSections(False)  # It would ask of every row whether it is selected.
        header.setStretchLastSection(True)
        header.sectionClicked.connect(self.sort_by)

    def wrap_text(self) -> None:
        """Only the rows in view are measured, as they come into it."""
        self.setWordWrap(True)
        soon = QTimer(self, singleShot=True, interval=0)
        soon.timeout.connect(self._fit_rows)
        across, down = self.horizontalHeader(), self.verticalHeader()
        scrolled = self.verticalScrollBar().valueChanged, self.horizontalScrollBar().valueChanged
        resized = across.sectionResized, down.geometriesChanged, self.verticalScrollBar().rangeChanged
        for signal in (*scrolled, *resized, self.rows.modelReset, self.sorted):
            signal.connect(lambda *_: soon.start())

    def show_rows(self, columns: Sequence[TableColumn], rows: int) -> None:
        """With the same titles as before, widths and sorting are kept."""
        is_same = [each.title for each in columns] == [each.title for each in self.rows.columns]
        was_empty = not self.rows.rows
        self.sorting.cancel()
        self.rows.fill(columns, rows)
        if not is_same:
            self._sorted_by = None
        if was_empty or not is_same:
            self._fit_columns()
        self._sort()

    def current_row(self) -> int | None:
        """The selected row, numbered as `cell` numbers it."""
        index = self.currentIndex()
        return self.rows.source_row(index.row()) if index.isValid() else None

    def selected_rows(self) -> list[int]:
        return [self.rows.source_row(index.row()) for index in self.selectedIndexes() if not index.column()]

    def sort_by(self, section: int) -> None:
        """A second call turns the order round."""
        if self.rows.columns[section].sort_keys:
            self._sorted_by = section, self._sorted_by == (section, False)
        self._sort()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if current.isValid() and event.matches(QKeySequence.StandardKey.Copy):
            source = self.rows.source_row(current.row())
            QApplication.clipboard().setText("\t".join(each.cell(source) for each in self.rows.columns))
        elif current.isValid() and event.text() == "s":
            self.sort_by(current.column())
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row in search of the letter typed."""

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QColor(colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect(), flags, self.empty_text)

    def _sort(self) -> None:
        header = self.horizontalHeader()
        header.setSortIndicatorShown(self._sorted_by is not None)
        if self._sorted_by is None:
            return
        section, descending = self._sorted_by
        header.setSortIndicator(section, Qt.SortOrder(int(descending)))
        sort_keys = self.rows.columns[section].sort_keys

        def order(*_: object) -> NDArray[np.intp] | None:
            return np.argsort(sort_keys(), kind="stable")[:: -1 if descending else 1] if sort_keys else None

        def show(rows: NDArray[np.intp] | None) -> None:
            self.rows.order = rows
            self.clearSelection()
            self.viewport().update()
            self.sorted.emit()

        self.sorting.run(order, show)

    def _fit_rows(self) -> None:
        header, bar, line = self.verticalHeader(), self.verticalScrollBar(), self.fontMetrics().height()
        was_at_end = 0 < bar.value() == bar.maximum()
        heights, room = {}, self.viewport().height()
        for shown in range(max(self.rowAt(0), 0), self.rows.rows):
            heights[shown] = min(self._lines_in(self.rows.source_row(shown)), MOST_LINES) * line + ROW_PADDING
            if (room := room - heights[shown]) < 0:
                break
        changed = {shown: height for shown, height in heights.items() if height != header.sectionSize(shown)}
        if changed:
            header.setUpdatesEnabled(False)  # Or it would add up every row's height after each change.
            for shown, height in changed.items():
                header.resizeSection(shown, height)
            header.setUpdatesEnabled(True)
            self.updateGeometries()
            if was_at_end:
                bar.setValue(bar.maximum())

    def _lines_in(self, source_row: int) -> int:
        """Qt's own hint forgets the style sheet's padding, and so cuts off some last lines."""
        metrics, tallest = self.fontMetrics(), 0
        first = max(self.columnAt(0), 0)
        for section, each in enumerate(self.rows.columns[first:], first):
            if self.columnViewportPosition(section) >= self.viewport().width():
                break
            width = self.columnWidth(section) - CELL_PADDING - (TICK_WIDTH if each.ticked else 0)
            text = each.cell(source_row)[: MOST_LINES * width]
            tallest = max(
                tallest, metrics.boundingRect(0, 0, width, 0, Qt.TextFlag.TextWordWrap, text).height()
            )
        return max(1, round(tallest / metrics.lineSpacing()))

    def _fit_columns(self) -> None:
        measure = self.fontMetrics().horizontalAdvance
        for section, each in enumerate(self.rows.columns):
            cells = (each.cell(index)[:80] for index in range(min(self.rows.rows, ROWS_MEASURED)))
            widest = max([measure(each.title) + 14, *map(measure, cells)])
            self.setColumnWidth(section, min(widest + 26, WIDEST_COLUMN))
        if self.fill_column is not None and self.fill_column < len(self.rows.columns):
            self.horizontalHeader().setStretchLastSection(False)
            self.horizontalHeader().setSectionResizeMode(self.fill_column, QHeaderView.ResizeMode.Stretch)


class TickTable(BigTable):
    """A click or Space on a row emits `toggled` with its number."""

    toggled = Signal(int)

    def __init__(self, context: Context, name: str) -> None:
        super().__init__(context, name)
        self.clicked.connect(self._toggle)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self._toggle(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _toggle(self, index: QModelIndex) -> None:
        self.toggled.emit(self.rows.source_row(index.row()))
