"""Timing this machine's kernels on the real filters, so that E[RT] can be given in seconds."""

import time
from collections.abc import Callable

import numpy as np

from ..arrays import Words
from .sampling import random_rows
from .search import fast
from .search.plan import Blocks, Metric, Pass
from .survey import Rates

KEY_ROWS = 10_000
MOST_ENTRIES = 400_000
BLOCK_ROWS, BLOCKS = 64, 200


def measure_rates(a: Words, b: Words, metric: Metric) -> Rates:
    metric = metric._replace(threshold=0)
    words, rows = a.shape[1], np.arange(min(len(a), KEY_ROWS), dtype=np.int32)
    sweep = Pass(rows, rows, np.arange(64 * words, dtype=np.int32), 8, 16, 0)
    sweeping = _seconds(lambda: fast.block_keys(a, rows, sweep, range(16)))
    sweeping -= _seconds(lambda: fast.block_keys(a, rows[:1], sweep, range(16)))

    entries = int(np.clip((len(a) + len(b)) // 2, KEY_ROWS, MOST_ENTRIES))
    keys_a, keys_b = (random_rows(entries, 4 * entries, 0, stream).view(np.uint32) for stream in (0, 1))
    rows_a, rows_b = random_rows(entries, len(a), 0, 2), random_rows(entries, len(b), 0, 3)
    sorting = _seconds(lambda: fast.form_blocks(keys_a, rows_a, keys_b, rows_b))

    def comparing(size: int, count: int) -> float:
        starts = np.arange(count) * size % (entries - size)
        blocks = Blocks(rows_a, rows_b, np.stack([starts, starts + size] * 2, axis=1))
        return _seconds(lambda: fast.compare_blocks(a, b, blocks, metric, blocks.comparisons)) / count / words

    fetch = comparing(2, entries // 2) / 4
    return Rates(
        rank=max(sweeping, 1e-6) / max(int(np.bitwise_count(a[rows]).sum()), 1),
        sort=sorting / (2 * entries),
        fetch=fetch,
        compare=comparing(4 * BLOCK_ROWS, BLOCKS // 4) / (4 * BLOCK_ROWS) ** 2,
    )


def _seconds(work: Callable[[], object]) -> float:
    """The best of three runs: the first may compile, and any may be interrupted."""
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
