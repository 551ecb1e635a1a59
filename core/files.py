"""Writing files so that a crash or a full disk leaves the earlier file, or none."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import VeilmatchError


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` only once it is complete."""
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise VeilmatchError(
            f"Could not write {path.name}: {error.strerror}. Free some space or choose another folder."
        ) from error
    finally:
        draft.unlink(missing_ok=True)
