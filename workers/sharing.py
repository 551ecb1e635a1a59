"""Filters in shared memory, so that workers read them without a copy each."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

import numpy as np
from multiprocess.shared_memory import SharedMemory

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
        with closing(SharedMemory(self.name)) as memory:
            both: Words = np.ndarray((self.rows_a + self.rows_b, self.words), np.uint64, memory.buf)
            yield both[: self.rows_a], both[self.rows_a :]


@contextmanager
def share(a: Words, b: Words) -> Iterator[SharedFilters]:
    words = padded_words(a.shape[1])
    memory = SharedMemory(create=True, size=8 * words * (len(a) + len(b)))
    try:
        shared = SharedFilters(memory.name, len(a), len(b), words)
        with shared.opened() as sides:
            for side, filters in zip(sides, (a, b), strict=True):
                side[:, : filters.shape[1]] = filters
        yield shared
    finally:
        memory.close()
        memory.unlink()
