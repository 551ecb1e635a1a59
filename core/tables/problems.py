"""Wording for what is wrong with a file."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ..errors import VeilmatchError

ROWS_NAMED, COLUMNS_NAMED, VARIABLES_NAMED = 8, 12, 8
STDERR = 2


def name_rows(numbers: Sequence[int], noun: str = "row") -> str:
    """ "row 4", "rows 4 and 9" or "rows 4, 9, … and 120 more"."""
    named = [str(number) for number in numbers[:ROWS_NAMED]]
    if len(numbers) > ROWS_NAMED:
        named.append(f"{len(numbers) - ROWS_NAMED:,} more")
    return f"{noun if len(numbers) == 1 else noun + 's'} {listed(named)}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named_few(names: Sequence[str], most: int) -> str:
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return listed([*names[:most], *more])


def name_columns(names: Sequence[str], most: int = COLUMNS_NAMED) -> str:
    return named_few([f"“{name}”" for name in names], most)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def damaged(name: str, format: str) -> VeilmatchError:
    return VeilmatchError(
        f"{name} could not be opened as {format}: it is damaged, cut short or has a password. "
        "Copy it again, or save a plain copy."
    )


@contextmanager
def library_errors(instead: VeilmatchError) -> Iterator[None]:
    """A library may raise anything at a damaged file, and a panic in Rust is not even an Exception."""
    try:
        with _no_error_output():
            yield
    except (VeilmatchError, ImportError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise instead from error


@contextmanager
def _no_error_output() -> Iterator[None]:
    """Rust prints each panic, even one that is caught, and may quote a cell."""
    with ExitStack() as restore:
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:  # A windowed program has none.
            kept = os.dup(STDERR)
            restore.callback(os.close, kept)
            restore.callback(os.dup2, kept, STDERR)
            os.dup2(nowhere.fileno(), STDERR)
        yield


def refuse(problems: Iterable[str]) -> None:
    """Raise one error that names every problem, if there is any."""
    if message := "\n".join(dict.fromkeys(problems)):
        raise VeilmatchError(message)
