"""Filters and keys in shared memory, so that workers read them without a copy each."""

import mmap
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from secrets import token_hex

import numpy as np
from multiprocess.shared_memory import SharedMemory
from numpy.typing import NDArray

from ...core.arrays import Rows, Words
from ...core.linkage.search.plan import padded_words
from ..pool.worker import when_idle


@dataclass(frozen=True)
class SharedFilters:
    """Names each source's filters, padded for the kernels. It is small enough to send with every task.

    Two sources open as A and B. If it `is_pooled`, A and B are both all the sources together.
    """

    name: str
    sizes: tuple[int, ...]
    words: int
    is_pooled: bool = False

    @contextmanager
    def opened(self) -> Iterator[list[Words]]:
        """Neither the filters nor views of them may be used after the block."""
        memory = _kept_attached(self.name) if when_idle(_kept_attached.cache_clear) else _attached(self.name)
        every: Words = np.ndarray((sum(self.sizes), self.words), np.uint64, _buffer(memory))
        yield [every] * 2 if self.is_pooled else np.split(every, np.cumsum(self.sizes[:-1], dtype=int))


@dataclass(frozen=True)
class SharedKeys:
    """Names the records of a pass, and a table of their blocking keys with a row for each group."""

    name: str
    groups: int
    records: int

    @contextmanager
    def opened(self) -> Iterator[tuple[Rows, NDArray[np.uint32]]]:
        memory = _attached(self.name)
        table: NDArray[np.uint32] = np.ndarray((1 + self.groups, self.records), np.uint32, _buffer(memory))
        yield table[0].view(np.int32), table[1:]


@contextmanager
def room_for_keys(groups: int, rows: Rows) -> Iterator[SharedKeys]:
    with _created(4 * (1 + groups) * len(rows)) as name:
        shared = SharedKeys(name, groups, len(rows))
        with shared.opened() as (shared_rows, _):
            shared_rows[:] = rows
        yield shared


@contextmanager
def share(*filters: Words, is_pooled: bool = False) -> Iterator[SharedFilters]:
    sizes, words = tuple(map(len, filters)), filters[0].shape[1]
    with _created(8 * padded_words(words) * sum(sizes)) as name:
        shared = SharedFilters(name, sizes, padded_words(words))
        # Most of the time goes on touching new pages, which two threads do twice as fast.
        with shared.opened() as copies, ThreadPoolExecutor(2) as threads:
            places = (half for copy in copies for half in np.array_split(copy[:, :words], 2))
            list(threads.map(np.copyto, places, (half for own in filters for half in np.array_split(own, 2))))
        yield replace(shared, is_pooled=is_pooled)


@contextmanager
def _created(size: int) -> Iterator[str]:
    if hasattr(os, "memfd_create") and _room_to_share() < size:
        # Containers keep /dev/shm small, and writing past its end kills the process.
        with os.fdopen(os.memfd_create("veilmatch"), "wb") as file:
            file.truncate(size)
            # File numbers are used again, and a name must never be.
            yield f"{Path('/proc/self').resolve()}/fd/{file.fileno()}#{token_hex(8)}"
    else:
        with closing(SharedMemory(create=True, size=size)) as memory:
            try:
                yield memory.name
            finally:
                memory.unlink()


def _room_to_share() -> int:
    return shutil.disk_usage("/dev/shm").free if Path("/dev/shm").is_dir() else 0


def _attached(name: str) -> mmap.mmap | SharedMemory:
    """The memory stays mapped for as long as the object returned lives."""
    if not name.startswith("/proc/"):
        return SharedMemory(name)
    with Path(name.partition("#")[0]).open("r+b") as file:
        return mmap.mmap(file.fileno(), 0)


# Mapping the filters anew for each task would take a tenth of a search.
_kept_attached = lru_cache(maxsize=1)(_attached)


def _buffer(memory: mmap.mmap | SharedMemory) -> mmap.mmap | memoryview:
    return memory if isinstance(memory, mmap.mmap) else memory.buf
