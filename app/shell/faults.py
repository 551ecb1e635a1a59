"""Telling the user of an unexpected error."""

from pathlib import Path

from ..fault_log import record
from .prompts import Prompts


class Faults:
    def __init__(self, log: Path, prompts: Prompts) -> None:
        self.log = log
        self._prompts = prompts
        self._is_telling = False

    def report(self, error: BaseException) -> None:
        record(error, self.log)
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
