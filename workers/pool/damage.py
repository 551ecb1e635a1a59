"""A library in C or Rust may end its process at a damaged file. Only the parent is left to say so."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...core.errors import VeilmatchError
from .processes import WorkerDied


@contextmanager
def blaming(*paths: Path) -> Iterator[None]:
    """Around tasks that each read one of `paths`, in that order."""
    try:
        yield
    except WorkerDied as death:
        raise VeilmatchError(
            f"{paths[death.task].name} could not be read: it is damaged, or too large for the free memory. "
            "Copy it again or save a plain copy, or close other programs."
        ) from death
