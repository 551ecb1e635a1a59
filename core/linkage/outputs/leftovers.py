"""What earlier exports left in a folder, where it could be taken for part of a new one."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from ...files import reading
from ...stored import stored_kind
from ..exchange.results import CLKHASH_HEADINGS
from ..exchange.source import LETTERS

RESULT_NAME = "for_{}.csv"
HEADINGS = {  # How the files begin that only some runs of `link` write.
    RESULT_NAME: tuple(heading + b"\n" for heading in CLKHASH_HEADINGS),
    "matches.csv": (b"id_a,id_b,distance,score,",),
    "changes.csv": (b"change,person_id,earlier_person_id,",),
}


def leftovers(folder: Path, names: Iterable[str], spared: Collection[Path | None]) -> list[Path]:
    """The files there with one of these `names`, in which {} stands for any source's letter."""
    try:
        present = {path.name.casefold() for path in folder.iterdir()}
    except OSError:  # Writing there will say what is wrong.
        return []
    wanted = dict.fromkeys(name.format(letter.lower()) for name in names for letter in LETTERS)
    kept = {_identity(path) for path in spared if path and path.exists()}
    paths = (folder / name for name in wanted if name in present)
    return [path for path in paths if path.is_file() and _identity(path) not in kept]


def earlier_outputs(folder: Path, spared: Collection[Path | None]) -> tuple[list[Path], list[Path]]:
    """Those that their content shows to be ours; and the rest, which may be the user's own."""
    found = {path: _is_ours(path, name) for name in HEADINGS for path in leftovers(folder, [name], spared)}
    return [path for path in found if found[path]], [path for path in found if not found[path]]


def _is_ours(path: Path, name: str) -> bool:
    with reading(path) as file:
        heading = file.readline(100).rstrip() + b"\n"
    return heading.startswith(HEADINGS[name]) or stored_kind(path) == "result"


def _identity(path: Path) -> tuple[int, int | str]:
    """Equal for two names of one file. Some network drives number no files."""
    status = path.stat()
    return status.st_dev, status.st_ino or os.path.normcase(path.resolve())
