"""Running a search plan on this computer's workers.

They share one sweep of min-hashes by rows, and then its groups, so no work is done twice.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from ..core.linkage.search.plan import Blocks, Found, Metric, Pass, SearchPlan, merge
from .monitor import Monitor
from .pool import Tasks, WorkerPool
from .sharing import SharedFilters, SharedKeys, room_for_keys
from .worker import tell

PHASE = "Searching"
PAIRS_PER_TASK = 1_000_000_000
PARTS_PER_MERGE = 8


def search_locally(shared: SharedFilters, plan: SearchPlan, pool: WorkerPool, monitor: Monitor) -> Found:
    return _Search(shared, plan, pool, monitor).run()


class _Search:
    def __init__(self, shared: SharedFilters, plan: SearchPlan, pool: WorkerPool, monitor: Monitor) -> None:
        self._shared, self._plan, self._pool, self._monitor = shared, plan, pool, monitor
        self._passes = [each for each in plan.passes if len(each.rows_a) and len(each.rows_b)]
        self._work = sum(each.groups * (len(each.rows_a) + len(each.rows_b)) for each in self._passes)
        self._done = 0.0
        self._parts: list[Found] = []

    def run(self) -> Found:
        self._monitor.report(PHASE, 0)
        for search_pass in self._passes:
            (self._in_blocks if search_pass.k else self._all_pairs)(search_pass)
        return merge(self._parts, self._plan.max_pairs)

    def _all_pairs(self, search_pass: Pass) -> None:
        rows_a, rows_b, workers = search_pass.rows_a, search_pass.rows_b, self._pool.size
        count = workers * -(-len(rows_a) * len(rows_b) // (PAIRS_PER_TASK * workers))
        tasks = [(Blocks.single(rows_a, rows),) for rows in np.array_split(rows_b, count)]
        self._collect(_compare_all, tasks, (len(rows_a) + len(rows_b)) / count)

    def _in_blocks(self, search_pass: Pass) -> None:
        sides, batches = (search_pass.rows_a, search_pass.rows_b), search_pass.batches()
        records, workers = sum(map(len, sides)), self._pool.size
        with room_for_keys(max(map(len, batches)), records) as keys:
            for groups in batches:
                edges = [records * part // workers for part in range(workers + 1)]
                sweeps = [(self._shared, keys, search_pass, groups, *part) for part in pairwise(edges)]
                list(self._pool.completed(_make_keys, sweeps, self._monitor))
                tasks = [(keys, search_pass, run) for run in _shrinking_runs(len(groups), workers)]
                self._collect(_compare_groups, tasks, records)

    def _collect(self, function: Callable[..., Found], tasks: Tasks, work_per_note: float) -> None:
        def advance(*_: object) -> None:
            self._done += work_per_note
            self._monitor.report(PHASE, min(self._done / self._work, 1))

        common = self._shared, self._plan.metric, self._plan.max_pairs
        for _, found in self._pool.completed(
            function, [common + task for task in tasks], self._monitor, advance
        ):
            self._parts.append(found)
            if len(self._parts) >= PARTS_PER_MERGE:
                self._parts = [merge(self._parts, self._plan.max_pairs)]


def _shrinking_runs(count: int, workers: int) -> Iterator[range]:
    """Long runs first, since each task must map the filters; short ones last, so that all end together."""
    start = 0
    while start < count:
        stop = start + max((count - start) // (2 * workers - 1), 1)
        yield range(start, stop)
        start = stop


def _make_keys(
    shared: SharedFilters, table: SharedKeys, search_pass: Pass, groups: range, start: int, stop: int
) -> None:
    """Fill these columns of the table, which has A's records and then B's."""
    from ..core.linkage.search import fast

    in_a = len(search_pass.rows_a)
    parts = search_pass.rows_a[start:stop], search_pass.rows_b[max(start - in_a, 0) : max(stop - in_a, 0)]
    with shared.opened() as sides, table.opened() as keys:
        for filters, rows in zip(sides, parts, strict=True):
            if len(rows):
                keys[: len(groups), start : start + len(rows)] = fast.block_keys(
                    filters, rows, search_pass, groups
                )
                start += len(rows)


def _compare_groups(
    shared: SharedFilters, metric: Metric, max_pairs: int, table: SharedKeys, search_pass: Pass, run: range
) -> Found:
    """Compare block by block. A repeated pair costs less to compare again than to remember."""
    from ..core.linkage.search import fast

    rows_a, rows_b = search_pass.rows_a, search_pass.rows_b
    parts: list[Found] = []
    with shared.opened() as (a, b), table.opened() as keys:
        for group in run:
            blocks = fast.form_blocks(keys[group, : len(rows_a)], rows_a, keys[group, len(rows_a) :], rows_b)
            parts.append(Found(fast.compare_blocks(a, b, blocks, metric, max_pairs), blocks.comparisons))
            if sum(len(part.pairs) for part in parts) > max_pairs:
                parts = [merge(parts, max_pairs)]
            tell(group)
    return merge(parts, max_pairs)


def _compare_all(shared: SharedFilters, metric: Metric, max_pairs: int, blocks: Blocks) -> Found:
    from ..core.linkage.search import fast

    with shared.opened() as (a, b):
        found = Found(fast.compare_blocks(a, b, blocks, metric, max_pairs), blocks.comparisons)
    tell(None)
    return found
