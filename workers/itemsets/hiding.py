"""The jobs that plan, make and verify a hiding, whatever its method."""

import math
from collections.abc import Callable, Generator
from contextlib import suppress
from functools import partial
from typing import Any

from ...core.errors import VeilmatchError
from ...core.itemsets.checking.findings import Verification
from ...core.itemsets.hiding.interface import Answer, Goal, HideRequest, HideResult, Sanitisation
from ...core.itemsets.hiding.methods import METHODS
from ...core.itemsets.hiding.progress import MOST_PARTITIONS, VERIFYING, Plan, Workers
from ..pool.monitor import Monitor
from ..pool.processes import OutOfTime, Tasks, WorkerPool
from ..pool.worker import tell

GRACE_SECONDS = 2.0  # HiGHS can overrun its own limit many times over, so its worker is ended soon after.
BORDERS = "Finding the borders"


def plan(request: HideRequest, pool: WorkerPool, monitor: Monitor) -> Plan:
    """Only for a method that has one."""
    step = METHODS[request.method].plan
    assert step
    monitor.report(BORDERS)
    return pool.call(step, request, monitor=monitor)


def hide(request: HideRequest, pool: WorkerPool, monitor: Monitor) -> HideResult:
    """No method is trusted: only what mining the result again confirms is returned."""
    way = METHODS[request.method]
    if not 1 <= way.parts_for(request.partitions) <= MOST_PARTITIONS:
        raise VeilmatchError(f"Choose from 1 to {MOST_PARTITIONS} partitions.")
    if not request.sensitive or not all(request.sensitive):
        raise VeilmatchError("There is nothing to hide. Choose at least one sensitive itemset.")
    monitor.report(BORDERS)
    method = way(request, Workers(pool.size, monitor.report, partial(_run, pool, monitor)))
    answers = verify(request, method.search(), pool, monitor)
    for goal, answer in answers.items():
        if not answer.verification.keeps(answer.change.margin):
            raise _discarded("a sensitive itemset that is not hidden")
        if goal is Goal.CLEAN and not answer.verification.clean:
            raise _discarded("side effects that the search had ruled out")
    return method.result(answers)


def _run(
    pool: WorkerPool, monitor: Monitor, step: Callable[..., Any], tasks: Tasks,
    hear: Callable[[int, Any], None] | None = None, seconds: float = math.inf,
) -> Generator[tuple[int, Any], None, None]:  # fmt: skip
    work = [(*task, tell) for task in tasks] if hear else tasks
    with suppress(OutOfTime):
        yield from pool.completed(step, work, monitor, hear, seconds + GRACE_SECONDS)


def _discarded(fault: str) -> VeilmatchError:
    return VeilmatchError(
        f"Mining the result again found {fault}, so it was discarded. Try again, or use another method."
    )


def verify(
    request: HideRequest, changes: dict[Goal, Sanitisation], pool: WorkerPool, monitor: Monitor
) -> dict[Goal, Answer]:
    monitor.report(VERIFYING)
    checks = dict(pool.completed(_verify, [(request, change) for change in changes.values()], monitor))
    return {
        goal: Answer(change, checks[place], request.margin)
        for place, (goal, change) in enumerate(changes.items())
    }


def _verify(request: HideRequest, change: Sanitisation) -> Verification:
    from ...core.itemsets.checking.verification import verify

    baskets = request.baskets
    return verify(baskets, change.rows(baskets), request.support, request.sensitive, request.confidence)
