"""The job that lists frequent itemsets or rules."""

import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial

from ...core.itemsets.baskets.itemsets import Baskets
from ...core.itemsets.hiding.extension import steps as extension
from ...core.itemsets.hiding.removal import steps as removal
from ...core.itemsets.mining.mined import Mined, MineRequest, RuleRequest, Rules
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from ..pool.worker import tell

PHASE = "Mining"
SECONDS_BETWEEN_REPORTS = 0.1


def mine(request: MineRequest, pool: WorkerPool, monitor: Monitor) -> Mined:
    """Raises TooManyItemsets as soon as the request's limit is sure to be passed."""
    monitor.report(PHASE)
    return pool.call(_mine, request, monitor=monitor, on_note=partial(monitor.report, PHASE))


def mine_rules(request: RuleRequest, pool: WorkerPool, monitor: Monitor) -> Rules:
    monitor.report(PHASE)
    return pool.call(_mine_rules, request, monitor=monitor, on_note=partial(monitor.report, PHASE))


def warm_up(pool: WorkerPool, monitor: Monitor) -> None:
    """Compile the kernels of mining and hiding, which takes a while on first use, ahead of need."""
    for steps in (removal, extension):
        pool.call(steps.warm_up, monitor=monitor)


def load_numba(pool: WorkerPool, monitor: Monitor) -> None:
    """In two workers at once, since a hiding would otherwise wait for each in turn."""
    dict(pool.completed(_mine, [(MineRequest(Baskets.of("a"), Fraction(1)),)] * min(2, pool.size), monitor))


def _mine(request: MineRequest) -> Mined:
    from ...core.itemsets.mining.listing import list_itemsets

    return list_itemsets(request, _reporter())


def _mine_rules(request: RuleRequest) -> Rules:
    from ...core.itemsets.mining.rules import list_rules

    return list_rules(request, _reporter())


def _reporter() -> Callable[[float], None]:
    reported = time.monotonic()

    def report(share: float) -> None:
        nonlocal reported
        if time.monotonic() > reported + SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            tell(share)

    return report
