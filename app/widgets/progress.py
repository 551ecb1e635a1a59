"""Showing what a job is doing, with a way to stop it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from ...workers.pool.monitor import Progress
from ..shell.jobs import Task
from .basics import button, label, row

STEPS = 1000
QUIET_MILLISECONDS = 200  # Work that ends sooner would only make the bar flicker.


class Bar(QProgressBar):
    """A thin bar for a share of anything."""

    def __init__(self, name: str, share: float | None = 0) -> None:
        super().__init__(textVisible=False)
        self.setAccessibleName(name)
        self.set_share(share)

    def set_share(self, share: float | None) -> None:
        """None shows movement without an amount."""
        self.setMaximum(0 if share is None else STEPS)
        self.setValue(round(STEPS * (share or 0)))


class Busy(QWidget):
    """A task's phase, progress and Cancel, visible while it runs."""

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.phase = label(look="muted", wrap=False)
        self.bar = Bar("Progress")
        self.bar.setMinimumWidth(120)
        self.cancel = button("Cancel", task.cancel)
        self.setLayout(row(self.phase, self.bar, self.cancel, gap=12))
        self.hide()
        self._delay = QTimer(self, singleShot=True, interval=QUIET_MILLISECONDS)
        self._delay.timeout.connect(self.show)
        task.started.connect(self._begin)
        task.progressed.connect(self._draw)
        task.busy_changed.connect(self._settle)

    def _begin(self) -> None:
        self._draw(Progress("Working"))
        self._delay.start()

    def _draw(self, progress: Progress) -> None:
        self.phase.setText(f"{progress.phase}…")
        self.bar.set_share(progress.fraction)

    def _settle(self, is_busy: bool) -> None:
        if not is_busy:
            self._delay.stop()
            self.hide()
