"""The phases of a run as a list: what is done, what is under way, and the time left."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QGridLayout, QLabel

from ...workers.pool.monitor import Progress
from ..shell.jobs import Task
from ..widgets.amounts import duration
from ..widgets.basics import Card, empty, label
from ..widgets.progress import Bar

TRUSTED_SHARE = 0.2  # From this share of a phase on, its own pace says more than the prediction.


def seconds_left(spent: float, share: float, predicted: float | None) -> float | None:
    """The rest of a phase, by the prediction at first and then by the pace so far."""
    by_pace = spent / share * (1 - share) if share else 0
    if predicted is None:
        return by_pace if share and spent >= 1 else None
    trust = min(share / TRUSTED_SHARE, 1)
    return trust * by_pace + (1 - trust) * predicted * (1 - share)


class Phases(Card):
    """`predicted` gives the seconds expected of any phase, by name."""

    def __init__(self, task: Task) -> None:
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(16)
        self._grid.setColumnStretch(1, 1)
        self.detail = label(look="muted")
        super().__init__("Progress", self._grid, self.detail)
        self.predicted: dict[str, float] = {}
        self.rows: dict[str, tuple[Bar, QLabel]] = {}
        self._now: Progress | None = None
        self._began = 0.0
        self._clock = QTimer(self, interval=500)
        self._clock.timeout.connect(self._draw_time)
        task.started.connect(self._begin)
        task.progressed.connect(self._advance)
        task.busy_changed.connect(self._settle)
        self.hide()

    def _begin(self) -> None:
        empty(self._grid)
        self.rows, self._now = {}, None
        self._advance(Progress("Starting"))
        self._clock.start()
        self.show()

    def _advance(self, progress: Progress) -> None:
        if self._now is None or progress.phase != self._now.phase:
            if self._now:
                bar, note = self.rows[self._now.phase]
                bar.set_share(1)
                note.setText(f"✓ {duration(time.monotonic() - self._began)}")
            self._began = time.monotonic()
        if progress.phase not in self.rows:
            self.rows[progress.phase] = Bar(progress.phase), label(look="muted", wrap=False)
            for place, part in enumerate((label(progress.phase, wrap=False), *self.rows[progress.phase])):
                self._grid.addWidget(part, len(self.rows), place)
            self._grid.setColumnMinimumWidth(2, self.fontMetrics().horizontalAdvance("about 000 min left"))
        self._now = progress
        self.rows[progress.phase][0].set_share(progress.fraction)
        self.detail.setText(progress.detail if isinstance(progress.detail, str) else "")
        self.detail.setVisible(bool(self.detail.text()))
        self._draw_time()

    def _draw_time(self) -> None:
        if now := self._now:
            spent = time.monotonic() - self._began
            left = (
                None
                if now.fraction is None
                else seconds_left(spent, now.fraction, self.predicted.get(now.phase))
            )
            text = f"{spent:.0f} s so far" if left is None else f"about {duration(max(round(left), 1))} left"
            self.rows[now.phase][1].setText(text)

    def _settle(self, is_busy: bool) -> None:
        if not is_busy:
            self._clock.stop()
            self.hide()
