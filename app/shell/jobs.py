"""Running jobs in threads, and handing their answers to the window's thread."""

import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import isValid

from ...core.errors import VeilmatchError
from ...workers.pool.monitor import Cancelled, Monitor, Progress
from ...workers.pool.processes import WorkerPool

Request = TypeVar("Request")
Result = TypeVar("Result")

UNEXPECTED = "Something went wrong, and this step did not finish. Your work so far is kept."
NO_MEMORY = "This computer ran out of memory. Close other programs, then try again."


class Jobs(QObject):
    """All the threads of one window, so that closing it can end them."""

    _posted = Signal(object)

    def __init__(self, pool: WorkerPool, on_fault: Callable[[BaseException], None]) -> None:
        super().__init__()
        self.pool = pool
        self.on_fault = on_fault
        self._running: dict[threading.Thread, Monitor] = {}
        self._is_closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        """No job is running, and every answer has been handed over."""
        return not self._running

    def launch(self, work: Callable[[], Callable[[], None]], monitor: Monitor) -> None:
        """Call `work` in a new thread, and what it returns in the window's."""

        def run() -> None:
            self.post(partial(finish, work()))

        def finish(answer: Callable[[], None]) -> None:
            thread.join()
            del self._running[thread]
            answer()

        if not self._is_closed:
            thread = threading.Thread(target=run, name="veilmatch job", daemon=True)
            self._running[thread] = monitor
            thread.start()

    def post(self, call: Callable[[], None]) -> None:
        """From any thread, have the window's thread make a call."""
        self._posted.emit(call)

    def close(self, seconds: float = 10) -> None:
        """Cancel every job, and give them time to tidy up: a cluster's session must be ended."""
        self._is_closed = True
        for monitor in self._running.values():
            monitor.cancel()
        deadline = time.monotonic() + seconds
        for thread in self._running:
            thread.join(max(deadline - time.monotonic(), 0))

    def _call(self, call: Callable[[], None]) -> None:
        if not self._is_closed:
            call()


class Task(QObject):
    """A view's one live job. Starting another cancels it, so a stale answer never lands.

    A job ends in exactly one of `on_done`, `failed` (with words for the user) and `cancelled`,
    unless another takes its place.
    """

    started = Signal()
    progressed = Signal(Progress)
    failed = Signal(str)
    cancelled = Signal()
    busy_changed = Signal(bool)

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._monitor: Monitor | None = None

    @property
    def is_busy(self) -> bool:
        return self._monitor is not None

    def start(
        self,
        job: Callable[[Request, WorkerPool, Monitor], Result],
        request: Request,
        on_done: Callable[[Result], object],
    ) -> None:
        self.run(partial(job, request), on_done)

    def run(self, work: Callable[[WorkerPool, Monitor], Result], on_done: Callable[[Result], object]) -> None:
        """Like `start`, for work that has no request. It must touch neither widgets nor the model."""

        def is_live() -> bool:
            return self._monitor is monitor and isValid(self)

        def relay(progress: Progress) -> None:
            if is_live():
                self.progressed.emit(progress)

        def finish(answer: Callable[[], object]) -> None:
            if is_live():
                self._monitor = None
                try:
                    answer()
                finally:
                    self.busy_changed.emit(self.is_busy)

        def attempt() -> Callable[[], None]:
            try:
                return partial(finish, partial(on_done, work(self._jobs.pool, monitor)))
            except Exception as error:
                return partial(finish, partial(self._fail, error))

        if self._monitor:
            self._monitor.cancel()
        monitor = self._monitor = Monitor(lambda progress: self._jobs.post(partial(relay, progress)))
        self._jobs.launch(attempt, monitor)
        self.started.emit()
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._monitor:
            self._monitor.cancel()
            self._monitor = None
            self.cancelled.emit()
            self.busy_changed.emit(self.is_busy)

    def _fail(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.cancelled.emit()
        elif isinstance(error, VeilmatchError):
            self.failed.emit(str(error))
        elif isinstance(error, MemoryError):
            self.failed.emit(NO_MEMORY)
        else:
            self.failed.emit(UNEXPECTED)
            self._jobs.on_fault(error)
