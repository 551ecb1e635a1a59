"""The log of unexpected errors, which holds no personal data. It needs no Qt, since that may be the fault."""

import platform
import re
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path, PureWindowsPath

import platformdirs

MOST_LOG_CHARACTERS = 200_000
FRAME = re.compile(r'^ *File "(.+)", line (\d+), in (\S+)$', re.MULTILINE)
NO_START = "Veilmatch could not open its window."


def default_log() -> Path:
    return platformdirs.user_log_path("Veilmatch", appauthor=False) / "veilmatch.log"


def start_advice(error: BaseException, log: Path) -> str:
    """An error in loading a library names only files of the program, and tells IT staff what is missing."""
    cause = str(error) if isinstance(error, ImportError) else type(error).__name__
    return (
        f"The cause: {cause.rstrip('.')}. Install it again. If that does not help, report this and attach "
        f"the log, which holds no personal data: {log}"
    )


def record(error: BaseException, log: Path) -> None:
    with suppress(OSError):  # A full disk must not hide the message.
        log.parent.mkdir(parents=True, exist_ok=True)
        earlier = log.read_text(encoding="utf-8", errors="replace") if log.exists() else ""
        log.write_text((earlier + log_entry(error))[-MOST_LOG_CHARACTERS:], encoding="utf-8")


def log_entry(error: BaseException) -> str:
    """Kinds of error and places in the code only: an error's own message may quote a record."""
    lines = [
        f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, Veilmatch {version('veilmatch')}, "
        f"Python {platform.python_version()}, {platform.system()}"
    ]
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    for each in chain:
        # A worker's part of the stack arrives as a note.
        stack = "\n".join([*traceback.format_tb(each.__traceback__), *getattr(each, "__notes__", ())])
        lines.append(type(each).__qualname__)
        for file, line, function in FRAME.findall(stack):
            lines.append(f"  {'/'.join(PureWindowsPath(file).parts[-2:])}:{line} in {function}")
    return "\n".join(lines) + "\n\n"
