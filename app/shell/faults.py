"""Unexpected errors: a dialog, and a log that holds no personal data."""

import platform
import re
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path, PureWindowsPath

from .prompts import Prompts

MOST_LOG_CHARACTERS = 200_000
FRAME = re.compile(r'^ *File "(.+)", line (\d+), in (\S+)$', re.MULTILINE)


class Faults:
    def __init__(self, log: Path, prompts: Prompts) -> None:
        self.log = log
        self._prompts = prompts
        self._is_telling = False

    def report(self, error: BaseException) -> None:
        with suppress(OSError):  # A full disk must not hide the dialog.
            self.log.parent.mkdir(parents=True, exist_ok=True)
            earlier = self.log.read_text(encoding="utf-8") if self.log.exists() else ""
            self.log.write_text((earlier + log_entry(error))[-MOST_LOG_CHARACTERS:], encoding="utf-8")
        if self._is_telling:  # A fault in drawing recurs while the dialog is open.
            return
        self._is_telling = True
        try:
            self._prompts.tell(
                "Something went wrong in Veilmatch.",
                "Your files are unchanged and your work is still open, so you can save it or try again. "
                f"If you report this, attach the log; it holds no personal data.\n\n{self.log}",
                self.log,
            )
        finally:
            self._is_telling = False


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
