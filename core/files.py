"""Writing files so that a crash or a full disk leaves the earlier file, or none."""

import errno
import hashlib
import os
import re
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from .drafts import Draft, draft_in, is_draft
from .errors import VeilmatchError

OWNER_ONLY = 0o600
HEAD_BYTES = 1024
SAME_NAME = (
    "Two of the files to be written have the same name, perhaps but for capital letters. Give each its own."
)
_REMEDIES: dict[int | None, str] = {
    errno.ENOSPC: "Free some space, or choose another folder.",
    errno.EACCES: "If it is open in a program such as Excel, close it. Otherwise choose another folder.",
}
_LABEL = re.compile(rb"veilmatch ([a-z-]+) (\d{1,6})\b")
INDEX_APPLICATION = b"VMIX"  # What the header of an SQLite file calls its application ID.
_INDEX_LABEL = re.compile(rb"SQLite format 3\0.{44}(.{4}).{4}" + INDEX_APPLICATION, re.DOTALL)
_PRECIOUS_TAGS = ("secret", "id-map")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is complete."""
    with staged(path) as [draft], _writing(path), draft.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def staged(
    *paths: Path,
    private: Collection[Path] = (),
    precious: Collection[Path] = (),
    obsolete: Collection[Path] = (),
    index: Path | None = None,
) -> Iterator[list[Path]]:
    """Yield a draft path for each of `paths`; all take their places at the end, or none does.

    A worker may write the drafts, and leaves nothing behind if it is killed. Missing folders are made.
    Only its owner can read a `private` file. A `precious` one is private, and is never overwritten.
    The `obsolete` files go at the same moment. No person index is replaced but `index`, which is one of
    `paths`. It takes its place first and in one step, so no other file is ever there before it.
    """
    if all(map(is_draft, paths)):
        yield list(paths)
        return
    with ExitStack() as cleanup:
        drafts = _make_drafts([*paths, *obsolete], [*private, *precious], precious, cleanup, index)
        yield [drafts[path].new / path.name for path in paths]
        for path in paths:
            with _writing(path):
                _check_free(path, path in precious, path == index)
                path.parent.mkdir(parents=True, exist_ok=True)
                if path in private or path in precious:
                    (drafts[path].new / path.name).chmod(OWNER_ONLY)
                elif path.exists():  # A file that was private stays so.
                    (drafts[path].new / path.name).chmod(path.stat().st_mode)
        _put_in_place(sorted(paths, key=lambda path: path != index), drafts, index)


def check_writable(*paths: Path, precious: Collection[Path] = (), index: Path | None = None) -> None:
    """Refuse now what `staged` would refuse, so that no long job is run in vain."""
    with ExitStack() as cleanup:
        _make_drafts(paths, precious, precious, cleanup, index)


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
        head = file.read(HEAD_BYTES)
    if found := _INDEX_LABEL.match(head):
        return "index", int.from_bytes(found[1])
    found = _LABEL.search(head)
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


def _make_drafts(
    paths: Collection[Path],
    private: Collection[Path],
    precious: Collection[Path],
    cleanup: ExitStack,
    index: Path | None,
) -> dict[Path, Draft]:
    if len({Path(os.path.realpath(path)) for path in paths}) < len(paths):  # Windows paths ignore case.
        raise VeilmatchError(SAME_NAME)
    drafts = {}
    for path in paths:
        with _writing(path):
            _check_free(path, path in precious, path == index)
            nearest = next(filter(Path.exists, path.absolute().parents), Path(path.anchor))
            drafts[path] = cleanup.enter_context(draft_in(nearest, path in private))
            _try_name(path, paths, drafts[path].new)
    return drafts


def _try_name(path: Path, paths: Collection[Path], scratch: Path) -> None:
    """Only the file system knows which names it allows, and whether A.csv and a.csv are one."""
    folder = os.path.realpath(path.parent)
    neighbours = [each.name for each in paths if each != path and os.path.realpath(each.parent) == folder]
    (scratch / path.name).touch()
    if any((scratch / name).exists() for name in neighbours):
        raise VeilmatchError(SAME_NAME)
    (scratch / path.name).unlink()


def _check_free(path: Path, is_precious: bool, is_index: bool) -> None:
    if path.exists() and not path.is_file():
        raise VeilmatchError(f"{path} is a folder, pipe or device. Give the name of a file to write.")
    if os.path.lexists(path) if is_precious else path.exists() and read_label(path)[0] in _PRECIOUS_TAGS:
        raise VeilmatchError(
            f"{path.name} already exists. A secret or an ID map is never overwritten, because files "
            "already sent depend on it. Choose another name."
        )
    if not is_index and path.exists() and read_label(path)[0] == "index":
        raise VeilmatchError(f"{path.name} is a person index, and is never overwritten. Choose another name.")
    if sys.platform == "win32" and path.exists():  # There, a file that is open in Excel cannot be replaced.
        path.open("r+b").close()


def _put_in_place(paths: Collection[Path], drafts: dict[Path, Draft], index: Path | None) -> None:
    """Of several files, the earlier ones are set aside first. Their drafts put them back if this fails."""
    is_alone = len(drafts) == 1
    for path, draft in drafts.items():
        if os.path.lexists(path) and not is_alone:
            with _writing(path):
                (_keep if path == index else Path.rename)(path, draft.old / path.name)
    with ExitStack() as undo:
        for path in paths:
            with _writing(path):
                # In folders whose names differ only by case.
                if os.path.lexists(path) and not is_alone and path != index:
                    raise VeilmatchError(SAME_NAME)
                if not is_alone:
                    undo.callback(_take_back, path, drafts[path])
                (drafts[path].new / path.name).replace(path)
        undo.pop_all()
    for path, draft in drafts.items():
        with suppress(OSError):
            (draft.old / path.name).unlink()


def _keep(path: Path, aside: Path) -> None:
    """Set a file aside while leaving it in its place, where the drive allows that."""
    try:
        aside.hardlink_to(path)
    except OSError:
        path.rename(aside)


def _take_back(path: Path, draft: Draft) -> None:
    if os.path.lexists(draft.new / path.name):
        return
    if os.path.lexists(draft.old / path.name):
        (draft.old / path.name).replace(path)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = _REMEDIES.get(error.errno, "Check the name, or choose another folder.")
        raise VeilmatchError(
            f"Could not write {path.name}: {str(error.strerror).rstrip('.')}. {remedy}"
        ) from error
