"""Running a search plan on this computer's workers.

They share one sweep of min-hashes by rows, and then its groups, so no work is done twice.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from ...core.arrays import Rows
from ...core.linkage.search.plan import Blocks, Found, Metric, Pass, SearchPlan, merge
from ..pool.monitor import Monitor
from ..pool.processes import Tasks, WorkerPool
from ..pool.worker import tell
from .sharing import SharedFilters, SharedKeys, room_for_keys

PHASE = "Searching"
PAIRS_PER_TASK = 1_000_000_000
ROWS_PER_TASK = 250_000
PARTS_PER_MERGE = 8
NO_ROWS = np.empty(0, np.int32)


def search_locally(shared: SharedFilters, plan: SearchPlan, pool: WorkerPool, monitor: Monitor) -> Found:
    return _Search(shared, plan, pool, monitor).run()


class _Search:
    def __init__(self, shared: SharedFilters, plan: SearchPlan, pool: WorkerPool, monitor: Monitor) -> None:
        self._shared, self._plan, self._pool, self._monitor = shared, plan, pool, monitor
        self._passes = [each for each in plan.passes if len(each.rows_a) and len(each.rows_b)]
        self._work = sum(each.groups * len(_hashed(each)) for each in self._passes)
        self._done = 0.0
        self._parts: list[Found] = []

    def run(self) -> Found:
        self._monitor.report(PHASE, 0)
        for search_pass in self._passes:
            (self._in_blocks if search_pass.k else self._all_pairs)(search_pass)
        return merge(self._parts, self._plan.max_pairs)

    def _all_pairs(self, search_pass: Pass) -> None:
        rows_a, rows_b, workers = search_pass.rows_a, search_pass.rows_b, self._pool.size
        count = _task_count(len(rows_a) * len(rows_b), PAIRS_PER_TASK, workers)
        tasks = [(Blocks.single(rows_a, rows),) for rows in np.array_split(rows_b, count)]
        self._collect(_compare_all, tasks, len(_hashed(search_pass)) / count)

    def _in_blocks(self, search_pass: Pass) -> None:
        batches, workers = search_pass.batches(), self._pool.size
        rows, in_a = _hashed(search_pass), len(search_pass.rows_a)
        hashing = replace(search_pass, rows_a=NO_ROWS, rows_b=NO_ROWS)  # The rows are shared, not sent.
        parts = _even_runs(len(rows), _task_count(len(rows), ROWS_PER_TASK, workers))
        with room_for_keys(max(map(len, batches)), rows) as keys:
            for groups in batches:
                sweeps = [(self._shared, keys, in_a, hashing, groups, part) for part in parts]
                list(self._pool.completed(_make_keys, sweeps, self._monitor))
                tasks = [(keys, in_a, run) for run in _shrinking_runs(len(groups), workers)]
                self._collect(_compare_groups, tasks, len(rows))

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


def _hashed(search_pass: Pass) -> Rows:
    """A's rows, and then B's unless they are the same."""
    rows = search_pass.rows_a
    return rows if search_pass.is_within else np.concatenate([rows, search_pass.rows_b])


def _task_count(work: int, most_per_task: int, workers: int) -> int:
    """The fewest tasks that are small enough, and as many for each worker."""
    return workers * -(-work // (most_per_task * workers))


def _even_runs(count: int, runs: int) -> list[range]:
    return [range(count * run // runs, count * (run + 1) // runs) for run in range(runs)]


def _shrinking_runs(count: int, workers: int) -> Iterator[range]:
    """Long runs first, so that tasks are few; short ones last, so that all end together."""
    start = 0
    while start < count:
        stop = start + max((count - start) // (4 * workers), 1)
        yield range(start, stop)
        start = stop


def _make_keys(
    shared: SharedFilters, table: SharedKeys, in_a: int, hashing: Pass, groups: range, columns: range
) -> None:
    """Fill these columns of the table, whose first `in_a` columns are A's records."""
    from ...core.linkage.search import fast

    spans = (columns.start, min(columns.stop, in_a)), (max(columns.start, in_a), columns.stop)
    with shared.opened() as sides, table.opened() as (rows, keys):
        for filters, (start, stop) in zip(sides, spans, strict=True):
            if start < stop:
                fast.write_keys(filters, rows[start:stop], hashing, groups, keys, start)


def _compare_groups(
    shared: SharedFilters, metric: Metric, max_pairs: int, table: SharedKeys, in_a: int, run: range
) -> Found:
    """Compare block by block. A repeated pair costs less to compare again than to remember."""
    from ...core.linkage.search import fast

    parts: list[Found] = []
    with shared.opened() as (a, b), table.opened() as (rows, keys):
        for group in run:
            if in_a == len(rows):
                blocks = fast.blocks_within(keys[group], rows)
            else:
                blocks = fast.form_blocks(keys[group, :in_a], rows[:in_a], keys[group, in_a:], rows[in_a:])
            parts.append(Found(fast.compare_blocks(a, b, blocks, metric, max_pairs), blocks.comparisons))
            if sum(len(part.pairs) for part in parts) > max_pairs:
                parts = [merge(parts, max_pairs)]
            tell(group)
    return merge(parts, max_pairs)


def _compare_all(shared: SharedFilters, metric: Metric, max_pairs: int, blocks: Blocks) -> Found:
    from ...core.linkage.search import fast

    with shared.opened() as (a, b):
        found = Found(fast.compare_blocks(a, b, blocks, metric, max_pairs), blocks.comparisons)
    tell(None)
    return found
