"""The ways in which a program is told to stop, other than being killed outright."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Ctrl+C, a closed terminal, and Ctrl+Break on Windows.
TERMINAL_SIGNALS: tuple[signal.Signals, ...] = tuple(
    getattr(signal, name) for name in ("SIGINT", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
)


@contextmanager
def when_told_to_stop(stop: Callable[[], object]) -> Iterator[None]:
    """Only Ctrl+C counts twice: a closing terminal repeats itself, which would cut the tidying short."""
    was_told = False

    def answer(number: int, _: object) -> None:
        nonlocal was_told
        is_repeat, was_told = was_told, True
        if number == signal.SIGINT or not is_repeat:
            stop()

    # Under nohup, a hang-up is ignored, and stays so.
    heeded = [
        each for each in (*TERMINAL_SIGNALS, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN
    ]
    earlier = {request: signal.signal(request, answer) for request in heeded}
    try:
        yield
    finally:
        for request, handler in earlier.items():
            signal.signal(request, handler)
