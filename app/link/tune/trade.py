"""What the present ϑ costs and keeps, beside a tighter and a looser one."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QGridLayout, QWidget

from ....core.linkage.tuning.choosing import Tuning
from ....core.linkage.tuning.survey import Survey
from ...widgets.amounts import compact, duration, share
from ...widgets.basics import label
from .outlook import Outlook

HEADINGS = ("", "Clear matches", "Pairs", "Time")
ROWS = ("Tighter", "Now", "Looser")
REST_MILLISECONDS = 80


class Trade(QWidget):
    """The outer rows wait for a pause in a drag: working them out at each step would slow the plots."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("What a tighter or looser ϑ would do")
        self._outlook: Outlook | None = None
        self._rest = QTimer(self, singleShot=True, interval=REST_MILLISECONDS)
        self._rest.timeout.connect(self._draw_neighbours)
        self.cells = {
            name: [label(look="strong" if name == "Now" else "muted", wrap=False) for _ in HEADINGS]
            for name in ROWS
        }
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        headings = [label(text, "small", wrap=False) for text in HEADINGS]
        for line, cells in enumerate([headings, *self.cells.values()]):
            for place, cell in enumerate(cells):
                cell.setAlignment(Qt.AlignmentFlag.AlignRight if place else Qt.AlignmentFlag.AlignLeft)
                grid.addWidget(cell, line, place)
        grid.setColumnStretch(0, 1)
        for place in (2, 3):
            grid.setColumnMinimumWidth(place, 52)

    def draw(self, outlook: Outlook) -> None:
        is_first, self._outlook = self._outlook is None, outlook
        self._draw_row("Now", outlook.survey, outlook.tuning)
        if is_first:
            self._draw_neighbours()
            return
        for cell in (*self.cells["Tighter"], *self.cells["Looser"]):
            cell.setEnabled(False)
        self._rest.start()

    def _draw_neighbours(self) -> None:
        assert self._outlook
        for name, direction in (("Tighter", -1), ("Looser", 1)):
            self._draw_row(name, self._outlook.survey, self._outlook.nudged(direction))

    def _draw_row(self, name: str, survey: Survey, tuning: Tuning) -> None:
        kept = survey.matches_within(tuning.threshold)
        texts = (
            f"{name} {tuning.threshold:.2f}",
            "none seen" if kept is None else share(kept),
            compact(tuning.expected_pairs),
            "too big" if tuning.problem else duration(tuning.predicted_seconds),
        )
        for cell, text in zip(self.cells[name], texts, strict=True):
            cell.setText(text)
            cell.setEnabled(True)
