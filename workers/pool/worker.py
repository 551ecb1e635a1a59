"""The inside of a worker process: take a task, answer, repeat."""

import gc
import os
import signal
import threading
import traceback
from collections.abc import Callable
from enum import Enum, auto

import multiprocess

from .messages import Pipe, receive, send
from .stopping import TERMINAL_SIGNALS

IDLE_SECONDS = 0.1

_pipe: Pipe | None = None
_releases: set[Callable[[], None]] = set()
_sending = threading.Lock()


class Reply(Enum):
    NOTE = auto()
    RESULT = auto()
    ERROR = auto()


def tell(note: object) -> None:
    """From inside a task, send `note` to the `on_note` of whoever started it."""
    _reply(Reply.NOTE, note)


def when_idle(release: Callable[[], None]) -> bool:
    """Have `release` called once tasks stop coming. Outside a worker, returns False and does nothing."""
    if _pipe is not None:
        _releases.add(release)
    return _pipe is not None


def serve(pipe: Pipe) -> None:
    global _pipe
    _pipe = pipe
    gc.set_threshold(100_000)  # Loading numba makes many objects and no garbage.
    # What a terminal sends reaches the whole process group; the parent decides what stops.
    for request in TERMINAL_SIGNALS:
        signal.signal(request, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    try:
        while True:
            _run_next_task(pipe)
            while _releases and not pipe.poll(IDLE_SECONDS):
                _releases.pop()()
    except (EOFError, ConnectionError):
        pass


def _run_next_task(pipe: Pipe) -> None:
    function, arguments = receive(pipe)
    try:
        _reply(Reply.RESULT, function(*arguments))
    except Exception as error:
        error.add_note("In a worker:\n" + "".join(traceback.format_tb(error.__traceback__)))
        _reply(Reply.ERROR, error)


def _reply(kind: Reply, content: object) -> None:
    if _pipe is not None:
        with _sending:
            send(_pipe, (kind, content))


def _exit_with_parent() -> None:
    multiprocess.parent_process().join()
    os._exit(1)
