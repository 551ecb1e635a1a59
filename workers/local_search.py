"""Running a search plan on this computer's workers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.linkage.search.plan import Blocks, Found, Metric, Pass, SearchPlan, merge
from .monitor import Monitor
from .pool import WorkerPool
from .sharing import SharedFilters
from .worker import tell

PHASE = "Searching"
PAIRS_PER_TASK = 1_000_000_000
PARTS_PER_MERGE = 8


def search_locally(shared: SharedFilters, plan: SearchPlan, pool: WorkerPool, monitor: Monitor) -> Found:
    tasks = [
        (shared, part, groups, plan.metric, plan.max_pairs)
        for search_pass in plan.passes
        for part, groups in _split(search_pass, pool.size)
    ]
    total, done = sum(len(groups) for _, _, groups, _, _ in tasks), [0] * len(tasks)

    def show(task: int, groups_done: int) -> None:
        done[task] = groups_done
        monitor.report(PHASE, sum(done) / total)

    monitor.report(PHASE, 0)
    parts: list[Found] = []
    for _, found in pool.completed(search_groups, tasks, monitor, show):
        parts.append(found)
        if len(parts) >= PARTS_PER_MERGE:
            parts = [merge(parts, plan.max_pairs)]
    return merge(parts, plan.max_pairs)


def _split(search_pass: Pass, workers: int) -> Iterator[tuple[Pass, range]]:
    if search_pass.k:
        yield from ((search_pass, groups) for groups in search_pass.batches(workers))
        return
    rounds = -(-len(search_pass.rows_a) * len(search_pass.rows_b) // (PAIRS_PER_TASK * workers))
    for rows in np.array_split(search_pass.rows_b, max(rounds, 1) * workers):
        yield replace(search_pass, rows_b=rows), range(1)


def search_groups(
    shared: SharedFilters, search_pass: Pass, groups: range, metric: Metric, max_pairs: int
) -> Found:
    """Compare block by block. A repeated pair costs less to compare again than to remember."""
    from ..core.linkage.search import fast

    rows_a, rows_b = search_pass.rows_a, search_pass.rows_b
    with shared.opened() as (a, b):
        if search_pass.k:
            keys = (
                fast.block_keys(a, rows_a, search_pass, groups),
                fast.block_keys(b, rows_b, search_pass, groups),
            )
            blockings = (
                fast.form_blocks(left, rows_a, right, rows_b) for left, right in zip(*keys, strict=True)
            )
        else:
            blockings = (Blocks.single(rows_a, rows_b) for _ in groups)
        parts: list[Found] = []
        for done, blocks in enumerate(blockings, 1):
            parts.append(Found(fast.compare_blocks(a, b, blocks, metric, max_pairs), blocks.comparisons))
            if sum(len(part.pairs) for part in parts) > max_pairs:
                parts = [merge(parts, max_pairs)]
            tell(done)
        return merge(parts, max_pairs)
