"""The paper's two strategies as Spark jobs, as the driver runs them."""

from __future__ import annotations

import json
import math
import time
from functools import partial
from typing import Any, Iterable

import numpy as np

from ....core.linkage.search.plan import Found, TooManyPairs, merge
from . import tasks
from .bundle import Job, Outline, outlines
from .layout import ENTRIES_PER_TASK, TASKS_PER_SLOT, lay_out

MEASURING, KEYING = "Measuring blocks on the cluster", "Making keys on the cluster"
PAIRING, COMPARING = "Listing pairs on the cluster", "Comparing on the cluster"

# St2 holds a task's pairs in memory; St1 only counts them off.
MOST_TASK_PAIRS = {"st1": 500_000_000, "st2": 16_000_000}

NO_MAXIMUM = 2**31 - 1  # As Spark writes it.
UNBOUNDED_SLOTS = 64  # What to ask for under dynamic allocation that has no maximum.


def expected_slots(context: Any) -> int:
    """How many tasks could run at once. `defaultParallelism` counts only the executors that have started,
    and dynamic allocation starts more only for tasks that are waiting.
    """
    slots, conf = int(context.defaultParallelism), context.getConf()

    def number(name: str, default: int) -> int:
        return int(conf.get(name, str(default)))  # Java takes only text for a default.

    if context.master.partition("[")[0] == "local":
        return slots
    task_cores = number("spark.task.cpus", 1)
    each = max(number("spark.executor.cores", 1) // task_cores, 1)
    asked = each * number("spark.executor.instances", 0)
    if conf.get("spark.dynamicAllocation.enabled", "").strip().lower() == "true":
        most = number("spark.dynamicAllocation.maxExecutors", NO_MAXIMUM)
        asked = each * most if most < NO_MAXIMUM else max(asked, UNBOUNDED_SLOTS)
    return max(slots, min(asked, number("spark.cores.max", NO_MAXIMUM) // task_cores))


class SparkSearch:
    """One run. Another thread may ask for its `progress`."""

    def __init__(self, context: Any, job: Job) -> None:
        self._context, self._job = context, job
        self._description = json.loads(job.description)
        self._step = (MEASURING, 0, 1)  # The phase, and its tasks: those of earlier waves, and all.
        self._furthest: dict[str, float] = {}
        self.figures: dict[str, Any] = {"split_blocks": 0, "shuffle_bytes": 0, "is_compiled": True}

    @property
    def _slots(self) -> int:
        """Asked afresh for each phase, since executors come and go."""
        return expected_slots(self._context)

    def progress(self) -> tuple[str, float]:
        (phase, done, total), tracker = self._step, self._context.statusTracker()
        stages = [tracker.getStageInfo(stage) for stage in tracker.getActiveStageIds()]
        done += max((stage.numCompletedTasks for stage in stages if stage), default=0)
        self._furthest[phase] = max(self._furthest.get(phase, 0), min(done / total, 1))
        return phase, self._furthest[phase]

    def run(self) -> Found:
        started = time.perf_counter()
        passes = {
            n: each for n, each in enumerate(outlines(self._description)) if each.rows_a and each.rows_b
        }
        found = self._search(passes) if passes else merge([], 0)
        self.figures["seconds"] = time.perf_counter() - started
        return found

    def _search(self, passes: dict[int, Outline]) -> Found:
        context, job, strategy = self._context, self._job, self._description["strategy"]
        batches = [(number, groups) for number, each in passes.items() for groups in each.batches]
        censuses = (
            self._spread(MEASURING, batches, self._slots).mapPartitions(partial(tasks.census, job)).collect()
        )
        layout = lay_out(censuses, self._slots, MOST_TASK_PAIRS[strategy])
        shared_layout, shuffled = context.broadcast(layout), context.accumulator(0)

        entries = sum(census.entries for census in censuses)
        strips = _strips(passes)
        count = min(max(self._slots, math.ceil(entries / ENTRIES_PER_TASK)), len(strips))
        keys = self._spread(KEYING, strips, count).flatMap(
            partial(tasks.emit_keys, job, shared_layout, shuffled)
        )
        cells = self._shuffle(keys, layout.tasks, partial(tasks.task_of, shared_layout))
        if strategy == "st1":
            found = self._compare(cells, partial(tasks.compare_in_blocks, job))
        else:
            self._step = (PAIRING, 0, layout.tasks)
            pairs = sum(census.pairs for census in censuses)
            count = max(self._slots, math.ceil(pairs / MOST_TASK_PAIRS[strategy]))
            listed = self._shuffle(
                cells.mapPartitions(partial(tasks.emit_pairs, count, shuffled)), count, int
            )
            found = self._compare(listed, partial(tasks.compare_once, job))
        self.figures.update(split_blocks=layout.split_blocks, shuffle_bytes=shuffled.value)
        return found

    def _spread(self, phase: str, work: list[Any], count: int) -> Any:
        self._step = (phase, 0, count)
        return self._context.parallelize(work, count)

    def _shuffle(self, records: Any, count: int, task_of: Any) -> Any:
        """Shuffle now, by reading one partition, so that each phase's progress is its own."""
        shuffled = records.partitionBy(count, task_of)
        self._context.runJob(shuffled, _drain, [0])
        return shuffled

    def _compare(self, shuffled: Any, compare: Any) -> Found:
        """Collect in waves: a pair may come from many tasks, and Spark limits the size of one result."""
        count, wave = shuffled.getNumPartitions(), 2 * TASKS_PER_SLOT * self._slots
        max_pairs = self._description["max_pairs"]
        found = merge([], max_pairs)
        for first in range(0, count, wave):
            self._step = (COMPARING, first, count)
            parts = [found]
            for outcome in self._context.runJob(shuffled, compare, list(range(first, count)[:wave])):
                if outcome.pairs is None:
                    raise TooManyPairs
                parts.append(Found(np.frombuffer(outcome.pairs, np.uint64), outcome.comparisons))
                self.figures["is_compiled"] &= outcome.is_compiled
            found = merge(parts, max_pairs)
        return found


def _strips(passes: dict[int, Outline]) -> list[tasks.Strip]:
    strips = []
    for number, each in passes.items():
        for groups in each.batches:
            for side, rows in enumerate((each.rows_a, each.rows_b)):
                count = math.ceil(2 * rows * len(groups) / ENTRIES_PER_TASK)
                strips += [
                    tasks.Strip(number, groups, side, rows * i // count, rows * (i + 1) // count)
                    for i in range(count)
                ]
    return strips


def _drain(records: Iterable[Any]) -> list[int]:
    # Spark ends a Python worker that leaves input unread, and its compiled kernels would go with it.
    return [sum(1 for _ in records)]
