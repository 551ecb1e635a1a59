"""Filters and keys in shared memory, so that workers read them without a copy each."""

import mmap
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from multiprocess.shared_memory import SharedMemory
from numpy.typing import NDArray

from ..core.arrays import Words
from ..core.linkage.search.plan import padded_words


@dataclass(frozen=True)
class SharedFilters:
    """Names both sides' filters, padded for the kernels. It is small enough to send with every task."""

    name: str
    rows_a: int
    rows_b: int
    words: int

    @contextmanager
    def opened(self) -> Iterator[tuple[Words, Words]]:
        """The filters of A and B. Neither they nor views of them may be used after the block."""
        with _attached(self.name) as buffer:
            both: Words = np.ndarray((self.rows_a + self.rows_b, self.words), np.uint64, buffer)
            yield both[: self.rows_a], both[self.rows_a :]


@dataclass(frozen=True)
class SharedKeys:
    """Names a table of blocking keys, with a row for each group and a column for each record."""

    name: str
    shape: tuple[int, int]

    @contextmanager
    def opened(self) -> Iterator[NDArray[np.uint32]]:
        with _attached(self.name) as buffer:
            yield np.ndarray(self.shape, np.uint32, buffer)


@contextmanager
def room_for_keys(groups: int, records: int) -> Iterator[SharedKeys]:
    with _created(4 * groups * records) as name:
        yield SharedKeys(name, (groups, records))


@contextmanager
def share(a: Words, b: Words) -> Iterator[SharedFilters]:
    words = padded_words(a.shape[1])
    with _created(8 * words * (len(a) + len(b))) as name:
        shared = SharedFilters(name, len(a), len(b), words)
        with shared.opened() as sides:
            for side, filters in zip(sides, (a, b), strict=True):
                side[:, : filters.shape[1]] = filters
        yield shared


@contextmanager
def _created(size: int) -> Iterator[str]:
    if hasattr(os, "memfd_create") and _room_to_share() < size:
        # Containers keep /dev/shm small, and writing past its end kills the process.
        with os.fdopen(os.memfd_create("veilmatch"), "wb") as file:
            file.truncate(size)
            yield f"{Path('/proc/self').resolve()}/fd/{file.fileno()}"
    else:
        with closing(SharedMemory(create=True, size=size)) as memory:
            try:
                yield memory.name
            finally:
                memory.unlink()


def _room_to_share() -> int:
    return shutil.disk_usage("/dev/shm").free if Path("/dev/shm").is_dir() else 0


@contextmanager
def _attached(name: str) -> Iterator[mmap.mmap | memoryview]:
    if name.startswith("/proc/"):
        with Path(name).open("r+b") as file:
            yield mmap.mmap(file.fileno(), 0)  # Unmapped when the last array on it goes.
    else:
        with closing(SharedMemory(name)) as memory:
            yield memory.buf
