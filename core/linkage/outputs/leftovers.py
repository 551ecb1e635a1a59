"""What earlier exports left in a folder, where it could be taken for part of a new one."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ...files import reading
from ...stored import stored_kind
from ..exchange.source import LETTERS

RESULT_NAME = "for_{}.csv"
CLKHASH_HEADING = b"row,link_id"  # A result for a clkhash file has no label.


def leftovers(folder: Path, names: Iterable[str], spared: Collection[Path | None]) -> list[Path]:
    """The files there with one of these `names`, in which {} stands for any source's letter."""
    paths = dict.fromkeys(folder / name.format(letter.lower()) for name in names for letter in LETTERS)
    kept = [path for path in spared if path and path.exists()]
    return [path for path in paths if path.is_file() and not any(map(path.samefile, kept))]


def earlier_results(folder: Path, spared: Collection[Path | None]) -> list[Path]:
    """Results for custodians, known by their content too, so that no file of the user's own is among them."""
    return [path for path in leftovers(folder, [RESULT_NAME], spared) if _is_result(path)]


def _is_result(path: Path) -> bool:
    with reading(path) as file:
        heading = file.readline(2 * len(CLKHASH_HEADING)).rstrip()
    return heading == CLKHASH_HEADING or stored_kind(path) == "result"
