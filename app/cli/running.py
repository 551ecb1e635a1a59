"""What every command shares: workers, progress bars, and ending with one plain message."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from ...core.errors import VeilmatchError
from ...workers.pool.monitor import Cancelled, Monitor, Progress
from ...workers.pool.stopping import when_told_to_stop

if TYPE_CHECKING:
    from tqdm import tqdm

    from ...workers.pool.processes import WorkerPool

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
OUTPUT_FOLDER = click.Path(file_okay=False, path_type=Path)
MAX_WORKERS = 256
INTERRUPTED = 130
ERROR_ICON = 0x10
WAS_INTERRUPTED = "veilmatch.was_interrupted"  # A key in the `meta` of a command's context.

workers_option = click.option(
    "--workers",
    type=click.IntRange(1, MAX_WORKERS),
    metavar="N",
    help="Processes to use. [default: one per core]",
)


@dataclass
class Summary:
    """What a command says once it has succeeded, so that a failure prints its one message and no more."""

    facts: list[list[tuple[str, str]]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    closing: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def show(self) -> None:
        for note in self.notes:
            click.echo(f"Note: {note}", err=True)
        width = max((len(label) for group in self.facts for label, _ in group), default=0)
        groups = [[f"{label:{width}}  {value}" for label, value in group] for group in self.facts]
        click.echo("\n\n".join(map("\n".join, [*groups, self.closing])))
        for warning in self.warnings:
            click.echo(f"Warning: {warning}", err=True)


class CommandGroup(click.Group):
    """Turns whatever stops a command into one message on standard error."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                # A pipe on Windows would use a code page, which has no ϑ, δ or Λ, and few people's names.
                is_unicode = sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING")
                stream.reconfigure(encoding="utf-8" if is_unicode else None, errors="replace")
        # Names and passwords may hold *, ?, [, % or $, and are taken as typed.
        return super().main(*arguments, windows_expand_args=False, **options)

    def invoke(self, context: click.Context) -> Any:
        try:
            # Unwinding, as for Ctrl+C, removes drafts, shared memory and cluster sessions.
            with when_told_to_stop(partial(_interrupt, context)):
                return super().invoke(context)
        except click.UsageError as error:
            command = (error.ctx or context).command_path
            _stop(f"Error: {error.format_message()} See '{command} --help'.", error.exit_code)
        except VeilmatchError as error:
            _stop(f"Error: {error}")
        except (KeyboardInterrupt, Cancelled):
            _stop("Cancelled.", INTERRUPTED)
        except MemoryError:
            _stop("Error: Not enough memory. Close other programs or use fewer --workers, then try again.")
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:
            if os.environ.get("VEILMATCH_DEBUG"):
                raise
            # The text of an unforeseen error might quote a personal value.
            _stop(
                f"Error: Veilmatch met a fault of its own ({type(error).__name__}). "
                "Set VEILMATCH_DEBUG=1 and run it again to see where."
            )

    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@contextmanager
def running(workers: int | None = None) -> Iterator[tuple["WorkerPool", Monitor]]:
    """A pool, and a monitor that draws progress if standard error is a terminal."""
    from ...workers.pool.processes import WorkerPool

    bar = _ProgressBar()
    try:
        with WorkerPool(workers) as pool:
            yield pool, _CommandMonitor(bar.show if sys.stderr.isatty() else None)
    finally:
        bar.close()


def _interrupt(context: click.Context) -> NoReturn:
    context.meta[WAS_INTERRUPTED] = True  # Not an Event, whose lock the interrupted code may hold.
    raise KeyboardInterrupt


class _CommandMonitor(Monitor):
    """Also stops the job if the KeyboardInterrupt was swallowed, as it can be during an import."""

    def check(self, wait: float = 0) -> None:
        context = click.get_current_context(silent=True)
        if context and context.meta.get(WAS_INTERRUPTED):
            self.cancel()
        super().check(wait)


def _stop(message: str, status: int = 1) -> NoReturn:
    if sys.platform == "win32" and sys.stderr is None:  # The windowed program. Qt may be what failed.
        import ctypes

        ctypes.windll.user32.MessageBoxW(None, message, "Veilmatch", ERROR_ICON)
    with suppress(OSError):  # The terminal may be gone.
        click.echo(message, err=True)
    raise click.exceptions.Exit(status)


class _ProgressBar:
    """One line that shows the current phase, and is wiped at the end."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None
        self._phase = ""

    def show(self, progress: Progress) -> None:
        from tqdm import tqdm

        # The time left is unknown until something is done, and a phase may begin again for the second file.
        fraction = min(progress.fraction or 0, 1)
        if self._bar is None or progress.phase != self._phase or fraction < self._bar.n:
            self.close()
            columns, lines = shutil.get_terminal_size()
            self._bar = tqdm(
                desc=progress.phase,
                total=1,
                leave=False,
                bar_format="{desc}…",
                ncols=min(columns, 80) - 1,
                nrows=lines,
            )
            self._phase = progress.phase
        if fraction:
            self._bar.bar_format = "{l_bar}{bar}| {remaining} left"
            self._bar.update(fraction - self._bar.n)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
