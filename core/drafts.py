"""The hidden folders in which files are made, and clearing those that a killed run left behind.

A draft may hold a secret or an ID map. Its maker holds a lock beside it, so a draft whose lock is free is
abandoned. A note in the user's own folder lets the next run find it, wherever that run writes.
"""

import os
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

PATTERN = ".veilmatch-*.part"
NOTE_SECONDS = 30 * 24 * 3600  # How long to wait for a drive to come back.


@dataclass(frozen=True)
class Draft:
    """`new` holds the file being made, and `old` the one that it replaces, until the change is final."""

    folder: Path

    @property
    def new(self) -> Path:
        return self.folder / "new"

    @property
    def old(self) -> Path:
        return self.folder / "old"

    def remove(self) -> None:
        """What was set aside goes back first, if nothing has taken its place."""
        if self.folder.is_symlink() or not self.folder.is_dir():
            self.folder.unlink(missing_ok=True)
            return
        if self.old.is_dir() and not self.old.is_symlink():
            for file in self.old.iterdir():
                if not os.path.lexists(self.folder.with_name(file.name)):
                    file.rename(self.folder.with_name(file.name))
        shutil.rmtree(self.folder)


def is_draft(path: Path) -> bool:
    return path.match(f"{PATTERN}/new/*")


@contextmanager
def draft_in(parent: Path, is_private: bool = False) -> Iterator[Draft]:
    """Not `tempfile`, which on Windows keeps trying where it may not write, and is always private."""
    clear_drafts_in(parent)
    draft = Draft(parent / PATTERN.replace("*", secrets.token_hex(4)))
    with ExitStack() as cleanup:
        with suppress(OSError, NotImplementedError):  # Some network drives have no locks.
            cleanup.enter_context(locked(draft.folder.with_suffix(".lock")))
        with suppress(OSError):  # The home folder may be read-only.
            _notes().mkdir(parents=True, exist_ok=True)
            (_notes() / draft.folder.name).write_bytes(os.fsencode(parent))
        cleanup.callback(_clear, draft.folder)
        # On Windows a file keeps the access list of the folder that it was made in.
        draft.folder.mkdir(0o700 if is_private or sys.platform != "win32" else 0o777)
        draft.new.mkdir()
        draft.old.mkdir()
        yield draft


def clear_drafts_in(parent: Path) -> None:
    """Those that were abandoned."""
    with suppress(OSError):
        for folder in parent.glob(PATTERN):
            _clear_if_abandoned(folder)


def clear_abandoned_drafts() -> None:
    """Remove what this user's earlier runs left behind, wherever they were writing."""
    with suppress(OSError):
        for note in _notes().glob(PATTERN):
            with suppress(OSError):
                parent = Path(os.fsdecode(note.read_bytes()))
                if parent.is_absolute() and parent.is_dir():
                    _clear_if_abandoned(parent / note.name)
                elif time.time() - note.stat().st_mtime > NOTE_SECONDS:
                    note.unlink()


def _clear_if_abandoned(folder: Path) -> None:
    with suppress(OSError, NotImplementedError), locked(folder.with_suffix(".lock")):
        _clear(folder)


def _clear(folder: Path) -> None:
    """If it cannot be removed now, its note stays for the next run."""
    with suppress(OSError):
        Draft(folder).remove()
        (_notes() / folder.name).unlink()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Hold this lock file, or raise TimeoutError at once."""
    from filelock import FileLock  # Slow to import, and most processes never write.

    with ExitStack() as cleanup, FileLock(path, timeout=0):
        cleanup.callback(_unlink_quietly, path)
        yield


def _unlink_quietly(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def _notes() -> Path:
    return platformdirs.user_state_path("Veilmatch", appauthor=False) / "drafts"
