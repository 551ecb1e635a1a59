"""How a job reports progress and learns that it was cancelled."""

import threading
from collections.abc import Callable
from dataclasses import dataclass


class Cancelled(Exception):
    """The job stopped because its monitor was cancelled."""


@dataclass(frozen=True)
class Progress:
    """Where a job stands. `fraction` is the share of this phase that is done, or None if unknown."""

    phase: str
    fraction: float | None = None
    detail: object = None


class Monitor:
    """Passed to a job to hear its progress. Any thread may cancel it."""

    def __init__(self, on_progress: Callable[[Progress], None] | None = None) -> None:
        self._on_progress = on_progress
        self._cancelled = threading.Event()

    def cancel(self) -> None:
        self._cancelled.set()

    def check(self, wait: float = 0) -> None:
        """Raise Cancelled if the job is cancelled now, or within `wait` seconds."""
        if self._cancelled.wait(wait):
            raise Cancelled

    def report(self, phase: str, fraction: float | None = None, detail: object = None) -> None:
        self.check()
        if self._on_progress:
            self._on_progress(Progress(phase, fraction, detail))
