"""Timing this machine's kernels on the real filters, so that E[RT] can be given in seconds."""

import mmap
import time
from collections.abc import Callable

import numpy as np

from ...arrays import Words
from ..search import fast
from ..search.plan import LEAST_STRIP, STRIP, Blocks, Metric, Pass, distinct
from .cost import fetch_weight
from .sampling import random_rows
from .survey import Rates

TRIALS = 3
KEY_ROWS = 20_000
SORTED_ROWS = 100_000
LEAST_SECONDS = 1e-5


def measure_rates(a: Words, b: Words, metric: Metric) -> Rates:
    words = a.shape[1]
    rows_a, rows_b = (random_rows(SORTED_ROWS, len(side), 0, 4) for side in (a, b))
    rows_b = rows_b[::-1].copy()
    bits_set = max(float(np.bitwise_count(a[rows_a[:KEY_ROWS]]).sum()) / KEY_ROWS, 1)
    for side in (a, b):  # A search finds the filters mapped already, having swept over them.
        side.ravel()[::512].sum()
    taken = 0

    def per_row(size: int, count: int, threshold: float = 0) -> float:
        """Seconds for one row a side of blocks this size. Each trial takes rows that are not in the cache."""

        def compare() -> None:
            nonlocal taken
            starts = (taken + size * np.arange(count)) % (SORTED_ROWS - size)
            blocks = Blocks(rows_a, rows_b, np.stack([starts, starts + size] * 2, axis=1))
            distinct(fast.compare_blocks(a, b, blocks, metric._replace(threshold=threshold), count * size**2))
            taken += size * count

        return _seconds(compare) / (size * count)

    small, large = LEAST_STRIP // 2, 4 * STRIP
    in_pairs, in_small = per_row(2, 5000), per_row(small, 150)
    in_one_strip, in_four = per_row(STRIP // 2, 40), per_row(large, 4)
    compare, count = _rise(in_pairs, in_small) / (small - 2), _rise(in_one_strip, in_four) / 3
    fetch = _rise(2 * compare, in_pairs)
    return Rates(
        rank=_sweep_seconds(a) / bits_set,
        sort=_sort_seconds(),
        fetch=fetch / (2 * words * fetch_weight(len(a) + len(b), words)),
        compare=compare / words,
        transpose=_rise(fetch + count, in_one_strip) / bits_set,
        count=count / bits_set,
        keep=_rise(in_small, per_row(small, 30, threshold=1)) / (small * words),
    )


def _sweep_seconds(filters: Words) -> float:
    rows = np.arange(KEY_ROWS, dtype=np.int32) % np.int32(len(filters))
    sweep = Pass(rows, rows, np.arange(64, dtype=np.int32), 5, 25, 0)
    return _seconds(lambda: fast.block_keys(filters, rows, sweep, range(25))) / KEY_ROWS


def _sort_seconds() -> float:
    keys_a, keys_b = (random_rows(SORTED_ROWS, SORTED_ROWS // 2, 0, side).view(np.uint32) for side in (0, 1))
    rows = np.arange(SORTED_ROWS, dtype=np.int32)

    def store_and_sort() -> None:
        # A search keeps its keys in new shared memory, whose pages cost time when first touched.
        table = np.frombuffer(mmap.mmap(-1, keys_a.nbytes + keys_b.nbytes), np.uint32).reshape(2, -1)
        table[0], table[1] = keys_a, keys_b
        fast.form_blocks(table[0], rows, table[1], rows)

    return float(_seconds(store_and_sort) / (2 * SORTED_ROWS * np.log2(SORTED_ROWS)))


def _rise(lower: float, higher: float) -> float:
    """The difference of two timings, which noise must not make negative."""
    return max(higher - lower, higher / 20)


def _seconds(work: Callable[[], object]) -> float:
    """The best of a few, since the first run may compile and any may be interrupted."""
    times = []
    for _ in range(TRIALS):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return max(min(times), LEAST_SECONDS)
