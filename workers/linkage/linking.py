"""The jobs that survey and link two encoded files."""

import time
from collections.abc import Callable
from dataclasses import astuple, dataclass, replace

import numpy as np

from ...core.arrays import Words
from ...core.errors import VeilmatchError
from ...core.linkage.encoding.scheme import Encoded
from ...core.linkage.options import LinkOptions
from ...core.linkage.scoring.result import LinkResult
from ...core.linkage.search.plan import Found, SearchPlan, TooManyPairs, padded
from ...core.linkage.tuning.choosing import chosen_threshold, narrowness, too_many_pairs, tune
from ...core.linkage.tuning.planning import original_pairs, plan_search
from ...core.linkage.tuning.survey import Rates, Survey
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool, available_cores
from . import tasks
from .local_search import search_locally
from .sharing import share

Searcher = Callable[[Words, Words, SearchPlan, Monitor], Found]

SAMPLING, SCORING = "Sampling distances", "Scoring pairs"
PROBE_TASKS = 4  # Fixed, so that the survey does not depend on the number of workers.


@dataclass(frozen=True)
class LinkRequest:
    """Pass the `survey` of these files and seed if there is one; it saves taking it again."""

    a: Encoded
    b: Encoded
    options: LinkOptions = LinkOptions()  # noqa: RUF009
    survey: Survey | None = None


def survey(request: LinkRequest, pool: WorkerPool, monitor: Monitor) -> Survey:
    """Sample the distances between the two files, and time this machine."""
    scheme = request.a.scheme
    if request.b.scheme != scheme:
        raise VeilmatchError(
            "The two files were encoded with different field settings. Encode both with the same."
        )
    if not len(request.a) or not len(request.b):
        raise VeilmatchError("One of the files has no records. Choose a file with at least one.")
    monitor.report(SAMPLING, 0)
    with share(request.a.filters, request.b.filters) as shared:
        bulk = pool.call(tasks.sample_bulk, shared, scheme, request.options.seed, monitor=monitor)
        parts = [rows for rows in np.array_split(bulk.probes, PROBE_TASKS) if len(rows)]
        near = pool.map(tasks.probe, [(shared, scheme, bulk, rows) for rows in parts], monitor, SAMPLING)
        found = pool.call(tasks.summarise, shared, scheme, bulk, near, monitor=monitor)
        # Busy cores slow each other down, so all are timed at once.
        workers = min(pool.size, available_cores())
        timed = [
            rates for _, rates in pool.completed(tasks.measure_rates, [(shared, bulk)] * workers, monitor)
        ]
    return replace(
        found, rates=Rates(*np.median([astuple(r) for r in timed], axis=0).tolist()), workers=workers
    )


def link(
    request: LinkRequest, pool: WorkerPool, monitor: Monitor, searcher: Searcher | None = None
) -> LinkResult:
    """Find the pairs within ϑ, here or through `searcher`, then score them and choose the links."""
    a, b, options = request.a, request.b, request.options
    surveyed = request.survey or survey(request, pool, monitor)
    tuning = tune(surveyed, options)
    if tuning.problem:
        raise VeilmatchError(tuning.problem)
    plan, filters_b = plan_search(a, b, surveyed, options, tuning)
    with share(a.filters, filters_b) as shared:
        started = time.perf_counter()
        try:
            if searcher:
                found = searcher(padded(a.filters), padded(filters_b), plan, monitor)
            else:
                del filters_b
                found = search_locally(shared, plan, pool, monitor)
        except TooManyPairs:
            raise VeilmatchError(too_many_pairs(surveyed, tuning.threshold)) from None
        seconds = time.perf_counter() - started
        monitor.report(SCORING)
        pairs = original_pairs(found.pairs, len(b))
        decided = pool.call(tasks.decide, shared, len(b), a.scheme, pairs, options, tuning, monitor=monitor)
    if warning := narrowness(surveyed, tuning, chosen_threshold(surveyed, replace(options, threshold=None))):
        # The other notices would blame the data.
        decided = decided._replace(notices=(warning,))
    return LinkResult(options, tuning, len(a), len(b), found.comparisons, len(pairs), seconds, *decided)


def warm_up(pool: WorkerPool, monitor: Monitor) -> None:
    """Start the workers and compile the kernels, so that the first real job need not wait for either."""
    pool.map(tasks.warm_up, [(part,) for part in range(3)], monitor, "Getting ready")
