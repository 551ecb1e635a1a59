"""Writing files so that a crash or a full disk leaves the earlier file, or none."""

import hashlib
import os
import re
import secrets
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from .errors import VeilmatchError

OWNER_ONLY = 0o600
HEAD_BYTES = 1024
_LABEL = re.compile(rb"veilmatch ([a-z-]+) (\d{1,6})\b")
_PRECIOUS_TAGS = ("secret", "id-map")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is complete."""
    draft = path.parent / f".veilmatch-{secrets.token_hex(4)}.part"
    try:
        with _writing(path):
            _check_free(path, is_precious=False)
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _put_in_place(draft, path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def staged(*paths: Path, precious: Collection[Path] = ()) -> Iterator[list[Path]]:
    """Yield a draft path for each of `paths`; all take their places at the end, or none does.

    A worker may write the drafts, and leaves nothing behind if it is killed. Missing folders are made.
    A `precious` file is never overwritten, and only its owner can read it.
    """
    with ExitStack() as cleanup:
        drafts = _make_drafts(paths, precious, cleanup)
        yield drafts
        for path in paths:
            with _writing(path):
                _check_free(path, path in precious)
                path.parent.mkdir(parents=True, exist_ok=True)
        for draft, path in zip(drafts, paths, strict=True):
            with _writing(path):
                if path in precious:
                    draft.chmod(OWNER_ONLY)
                _put_in_place(draft, path)


def check_writable(*paths: Path, precious: Collection[Path] = ()) -> None:
    """Refuse now what `staged` would refuse, so that no long job is run in vain."""
    with ExitStack() as cleanup:
        _make_drafts(paths, precious, cleanup)


def protect_inputs(outputs: Iterable[Path], inputs: Iterable[Path | None]) -> None:
    """Refuse to write over a file that is being read, under whatever name."""
    sources = [path for path in inputs if path and os.path.exists(path)]  # noqa: PTH110
    for output in outputs:
        if os.path.exists(output) and any(map(output.samefile, sources)):  # noqa: PTH110
            raise VeilmatchError(
                f"{output.name} is one of the input files, and those are never changed. Choose another name."
            )


@contextmanager
def reading(path: Path) -> Iterator[BufferedReader]:
    try:
        if path.exists() and not path.is_file():  # Files are opened more than once, which a pipe cannot be.
            raise VeilmatchError(f"{path} is a folder, pipe or device. Choose an ordinary file.")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise VeilmatchError(
            f"Could not read {path.name or path}: {error.strerror}. Check the name, or choose another file."
        ) from error


def read_label(path: Path) -> tuple[str | None, int]:
    """The format and version that one of Veilmatch's own files states near its start."""
    with reading(path) as file:
        found = _LABEL.search(file.read(HEAD_BYTES))
    return (found[1].decode(), int(found[2])) if found else (None, 0)


def file_sha256(path: Path) -> str:
    with reading(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def places_of(path: Path, saved_in: Path, project_path: Path) -> list[Path]:
    """Where a project's file is now: moved along with the project, where it was, or beside the project."""
    folder = project_path.absolute().parent
    places = [path, folder / path.name]
    with suppress(ValueError):  # On another drive.
        places.insert(0, Path(os.path.normpath(folder / os.path.relpath(path, saved_in))))
    return [place for place in dict.fromkeys(places) if os.path.isfile(place)]  # noqa: PTH113


def _make_drafts(paths: Collection[Path], precious: Collection[Path], cleanup: ExitStack) -> list[Path]:
    if len({os.path.realpath(path) for path in paths}) < len(paths):
        raise VeilmatchError("Two of the files to be written have the same name. Give each its own.")
    drafts = []
    for path in paths:
        with _writing(path):
            _check_free(path, path in precious)
            nearest = next(folder for folder in path.absolute().parents if folder.exists())
            folder = tempfile.TemporaryDirectory(".part", ".veilmatch-", nearest, ignore_cleanup_errors=True)
            drafts.append(Path(cleanup.enter_context(folder), path.name))
    return drafts


def _check_free(path: Path, is_precious: bool) -> None:
    if path.exists() and not path.is_file():
        raise VeilmatchError(f"{path} is a folder, pipe or device. Give the name of a file to write.")
    if os.path.lexists(path) if is_precious else path.exists() and read_label(path)[0] in _PRECIOUS_TAGS:
        raise VeilmatchError(
            f"{path.name} already exists. A secret or an ID map is never overwritten, because files "
            "already sent depend on it. Choose another name."
        )


def _put_in_place(draft: Path, path: Path) -> None:
    with suppress(FileNotFoundError):
        draft.chmod(path.stat().st_mode)  # A file that was private stays so.
    draft.replace(path)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise VeilmatchError(
            f"Could not write {path.name}: {error.strerror}. Free some space, close any program that "
            "has the file open, or choose another folder."
        ) from error
