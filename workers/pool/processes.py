"""A pool of worker processes that survives a killed worker and can be stopped at any moment."""

import os
import signal
import sys
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, Self, TypeVar

import multiprocess
from multiprocess import resource_tracker
from multiprocess.connection import wait

from ...core.errors import VeilmatchError
from .messages import Pipe, receive, send
from .monitor import Cancelled, Monitor
from .stopping import TERMINAL_SIGNALS
from .worker import Reply, serve

Result = TypeVar("Result")
Tasks = Sequence[tuple[Any, ...]]

ATTEMPTS = 3
POLL_SECONDS = 0.05
GLANCE_SECONDS = 0.001
PIPES_AT_ONCE = 60  # Windows cannot wait on 64.
THREAD_LIMITS = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class OutOfTime(Exception):
    """The time limit passed, and the tasks still running were ended."""


class WorkerDied(VeilmatchError):
    """On every attempt at the `task` with this index."""

    def __init__(self, task: int) -> None:
        super().__init__(
            f"A worker process stopped {ATTEMPTS} times on the same task, most likely for lack of "
            "memory. Close other programs or use fewer workers, then try again."
        )
        self.task = task


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def readable(pipes: Sequence[Pipe]) -> list[Pipe]:
    """Those that have something to read, after a short wait for one."""
    groups = [pipes[start : start + PIPES_AT_ONCE] for start in range(0, len(pipes), PIPES_AT_ONCE)]
    seconds = POLL_SECONDS if len(groups) == 1 else GLANCE_SECONDS
    return [pipe for group in groups for pipe in wait(group, seconds)]


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process started here inherits the hold, so Ctrl+C cannot hit it before it can ignore Ctrl+C."""
    if sys.platform == "win32":
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, TERMINAL_SIGNALS)
    try:
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, TERMINAL_SIGNALS)  # Starting that lifts part of the hold.
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


class _Worker:
    def __init__(self) -> None:
        for name in THREAD_LIMITS:  # There is a worker for each core already. It inherits these.
            os.environ.setdefault(name, "1")
        context = multiprocess.get_context("spawn")
        self.pipe, far_end = context.Pipe()
        self.process = context.Process(target=serve, args=(far_end,), daemon=True)
        with _interrupts_held():
            self.process.start()
        far_end.close()

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.pipe.close()


class WorkerPool:
    """Runs tasks in up to `size` processes (default: one per core), which start when first needed.

    Jobs in different threads may use one pool: each gets workers of its own.
    """

    def __init__(self, size: int | None = None) -> None:
        self.size = size or available_cores()
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._lock = threading.Lock()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Start the workers now, so that they load while the caller does."""
        for worker in [self._take() for _ in range(self.size)]:
            self._release(worker, reusable=True)

    def close(self) -> None:
        """End every worker. Jobs still running raise Cancelled."""
        with self._lock:
            self._closed = True
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().end()

    def call(
        self,
        function: Callable[..., Result],
        *arguments: Any,
        monitor: Monitor,
        on_note: Callable[[Any], None] | None = None,
        time_limit: float | None = None,
    ) -> Result:
        """Run one task in a worker."""
        relay = (lambda _, note: on_note(note)) if on_note else None
        [(_, result)] = self.completed(function, [arguments], monitor, relay, time_limit)
        return result

    def map(
        self, function: Callable[..., Result], tasks: Tasks, monitor: Monitor, phase: str
    ) -> list[Result]:
        """Run `function(*task)` for each task, reporting the share done. Results keep the tasks' order."""
        monitor.report(phase, 0)
        results: dict[int, Result] = {}
        for index, result in self.completed(function, tasks, monitor):
            results[index] = result
            monitor.report(phase, len(results) / len(tasks))
        return [results[index] for index in range(len(tasks))]

    def completed(
        self,
        function: Callable[..., Result],
        tasks: Tasks,
        monitor: Monitor,
        on_note: Callable[[int, Any], None] | None = None,
        time_limit: float | None = None,
    ) -> Generator[tuple[int, Result], None, None]:
        """Yield each task's index and result as it finishes. Leaving early ends the tasks still running."""
        deadline = time.monotonic() + (float("inf") if time_limit is None else time_limit)
        waiting = deque(range(len(tasks)))
        running: dict[_Worker, int] = {}
        attempts: Counter[int] = Counter()

        def start_tasks() -> None:
            # All start before any is written to, because a large task blocks until its worker is up.
            starting = [self._take() for _ in range(min(len(waiting), self.size - len(running)))]
            running.update((worker, waiting.popleft()) for worker in starting)
            for worker in starting:
                attempts[running[worker]] += 1
                with suppress(ConnectionError):  # The death shows when the pipe is next read.
                    send(worker.pipe, (function, tasks[running[worker]]))

        try:
            while waiting or running:
                monitor.check()
                if time.monotonic() > deadline:
                    raise OutOfTime
                start_tasks()
                ready = readable([worker.pipe for worker in running])
                for worker in [worker for worker in running if worker.pipe in ready]:
                    index = running[worker]
                    try:
                        kind, content = receive(worker.pipe)
                    except (EOFError, OSError):
                        del running[worker]
                        self._release(worker, reusable=False)
                        self._allow_retry(index, attempts[index])
                        waiting.appendleft(index)
                        continue
                    if kind is Reply.NOTE:
                        if on_note:
                            on_note(index, content)
                        continue
                    del running[worker]
                    self._release(worker, reusable=True)
                    if kind is Reply.ERROR:
                        raise content
                    start_tasks()
                    yield index, content
        finally:
            for worker in running:
                self._release(worker, reusable=False)

    def _allow_retry(self, task: int, attempts: int) -> None:
        if self._closed:
            raise Cancelled
        if attempts >= ATTEMPTS:
            raise WorkerDied(task)

    def _take(self) -> _Worker:
        with self._lock:
            if self._closed:
                raise Cancelled
            worker = self._idle.pop() if self._idle else _Worker()
            self._busy.add(worker)
            return worker

    def _release(self, worker: _Worker, reusable: bool) -> None:
        with self._lock:
            self._busy.discard(worker)
            if reusable and not self._closed and len(self._idle) < self.size:
                self._idle.append(worker)
                return
        worker.end()
