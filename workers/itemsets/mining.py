"""The job that lists frequent itemsets."""

import time

from ...core.itemsets.hiding.extension import steps
from ...core.itemsets.mining.mined import Mined, MineRequest
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from ..pool.worker import tell

PHASE = "Mining"
SECONDS_BETWEEN_REPORTS = 0.1


def mine(request: MineRequest, pool: WorkerPool, monitor: Monitor) -> Mined:
    """Raises TooManyItemsets as soon as the request's limit is sure to be passed."""
    monitor.report(PHASE)
    return pool.call(_mine, request, monitor=monitor, on_note=lambda share: monitor.report(PHASE, share))


def warm_up(pool: WorkerPool, monitor: Monitor) -> None:
    """Compile the kernels of mining and hiding, which takes a while on first use, ahead of need."""
    pool.call(steps.warm_up, monitor=monitor)


def _mine(request: MineRequest) -> Mined:
    from ...core.itemsets.mining.listing import list_itemsets

    reported = time.monotonic()

    def report(share: float) -> None:
        nonlocal reported
        if time.monotonic() > reported + SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            tell(share)

    return list_itemsets(request, report)
