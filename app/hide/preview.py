"""The export beside the steward's file."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from ...core.itemsets.outputs.preview import Change, Preview, Side
from ..shell.theme import colours
from ..widgets.basics import column, label, row, tooltip
from ..widgets.table import LONG_CELL, Index, Role
from .controls import yield_height

WIDEST_COLUMN = 360
KEY = "Struck out (−) is removed, and bold (✎) is mended."
SIGNS = {Change.REMOVED: "−", Change.MENDED: "✎"}


class _SideModel(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.side, self._width = Side((), ()), 0

    def fill(self, side: Side) -> None:
        self.beginResetModel()
        self.side, self._width = side, max([len(side.header), *(len(line.cells) for line in side.lines)])
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.side.lines)

    def columnCount(self, parent: Index | None = None) -> int:
        return self._width

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line = self.side.lines[index.row()]
        if index.column() >= len(line.cells):
            return None
        cell, change = line.cells[index.column()], line.changes[index.column()]
        if role == Role.DisplayRole:
            return cell
        if role == Role.ToolTipRole and len(cell) > LONG_CELL:
            return tooltip(cell)
        if role == Role.AccessibleTextRole:
            return f"{cell} {change}".strip()
        if change and role == Role.BackgroundRole:
            return QColor(colours().success_soft if change is Change.MENDED else colours().error_soft)
        if change and role == Role.FontRole:
            font = QFont()
            font.setStrikeOut(change is not Change.MENDED)
            font.setBold(change is Change.MENDED)
            return font
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation is Qt.Orientation.Horizontal:
            return self.side.header[section] if section < len(self.side.header) else ""
        line = self.side.lines[section]
        return f"{line.number or ''} {SIGNS.get(max(line.changes, default=Change.NONE), '')}".strip()


class SideTable(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows = _SideModel()
        self.setModel(self.rows)
        self.setAccessibleName(name)
        yield_height(self)
        self.setMinimumHeight(0)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setMaximumSectionSize(WIDEST_COLUMN)
        self.horizontalHeader().setResizeContentsPrecision(30)

    def draw(self, side: Side) -> None:
        self.rows.fill(side)
        self.horizontalHeader().setVisible(bool(side.header))
        self.resizeColumnsToContents()


class PreviewView(QWidget):
    """The two sides scroll together."""

    def __init__(self) -> None:
        super().__init__()
        self.before, self.after = SideTable("Your file"), SideTable("The export")
        self.about = label(look="small")
        for one, other in ((self.before, self.after), (self.after, self.before)):
            one.verticalScrollBar().valueChanged.connect(other.verticalScrollBar().setValue)
            one.horizontalScrollBar().valueChanged.connect(other.horizontalScrollBar().setValue)
        sides = row(gap=12)
        for table in (self.before, self.after):
            sides.addLayout(column(label(table.accessibleName(), "strong"), table, gap=2, grow=table), 1)
        layout = column(sides, self.about, gap=4, grow=sides)
        layout.setContentsMargins(0, 4, 0, 0)
        self.setLayout(layout)

    def clear(self, reason: str) -> None:
        self.draw(Preview(Side((), ()), Side((), ()), reason))

    def draw(self, preview: Preview) -> None:
        self.before.draw(preview.before)
        self.after.draw(preview.after)
        is_marked = any(any(line.changes) for line in preview.before.lines)
        self.about.setText(f"{preview.about} {KEY}" if is_marked else preview.about)
