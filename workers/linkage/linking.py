"""The jobs that survey and link two encoded files."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import astuple, dataclass, replace
from functools import partial

import numpy as np

from ...core.arrays import Words
from ...core.errors import VeilmatchError
from ...core.linkage.encoding.encoded import Encoded, Records
from ...core.linkage.encoding.settings import FieldSettings
from ...core.linkage.options import LinkOptions
from ...core.linkage.scoring.result import LinkResult
from ...core.linkage.scoring.rules import RULES, Tuned
from ...core.linkage.search.plan import Found, SearchPlan, TooManyPairs, padded
from ...core.linkage.tuning.choosing import too_many_pairs
from ...core.linkage.tuning.planning import original_pairs, plan_search
from ...core.linkage.tuning.survey import Rates, Survey
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool, available_cores
from . import tasks
from .local_search import search_locally
from .sharing import SharedFilters, share

Searcher = Callable[[Words, Words, SearchPlan, Monitor], Found]

SAMPLING, SCORING = "Sampling distances", "Scoring pairs"
MIXED_RELEASES = (
    "One file was encoded by an earlier release of Veilmatch, which cleans values less, so fields such as "
    "a phone number may not agree. For the best links, ask its custodian to update and encode again."
)
PROBE_TASKS = 4  # Fixed, so that the survey does not depend on the number of workers.


@dataclass(frozen=True)
class LinkRequest:
    """Pass the `survey` of these files and seed if there is one; it saves taking it again."""

    encoded: tuple[Encoded, ...]
    options: LinkOptions = LinkOptions()  # noqa: RUF009
    survey: Survey | None = None
    shared: SharedFilters | None = None  # See `shared_once`.

    @property
    def settings(self) -> FieldSettings:
        """Of two revisions of the same settings, the later knows the fields' meanings."""
        return max((own.settings for own in self.encoded), key=lambda settings: settings.cleaning)

    @property
    def records(self) -> list[Records]:
        return [RULES[self.options.rule].records(own) for own in self.encoded]

    def filters(self) -> list[Words]:
        """Of each source's records."""
        return [own.filters_of(records) for own, records in zip(self.encoded, self.records, strict=True)]


@contextmanager
def shared_once(request: LinkRequest) -> Iterator[LinkRequest]:
    """For a survey and a link in a row, which would otherwise each copy the filters for the workers."""
    with share(*request.filters()) as shared:
        yield replace(request, shared=shared)


def survey(request: LinkRequest, pool: WorkerPool, monitor: Monitor) -> Survey:
    """Sample the distances between the two files, and time this machine."""
    settings = request.settings
    if len({own.settings.layout for own in request.encoded}) > 1:
        raise VeilmatchError(
            "The two files were encoded with different field settings. Encode both with the same."
        )
    if not all(map(len, request.encoded)):
        raise VeilmatchError("One of the files has no records. Choose a file with at least one.")
    monitor.report(SAMPLING, 0)
    with nullcontext(request.shared) if request.shared else share(*request.filters()) as shared:
        bulk = pool.call(tasks.sample_bulk, shared, settings, request.options.seed, monitor=monitor)
        parts = [rows for rows in np.array_split(bulk.probes, PROBE_TASKS) if len(rows)]
        others = request.records[1 - bulk.probing_side].owners
        near = pool.map(
            tasks.probe, [(shared, settings, bulk, rows, others) for rows in parts], monitor, SAMPLING
        )
        found = pool.call(tasks.summarise, shared, settings, bulk, near, monitor=monitor)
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
    encoded, options = request.encoded, request.options
    tuned = Tuned.of(request.survey or survey(request, pool, monitor), options)
    surveyed, tuning = tuned.survey, tuned.tuning
    if tuning.problem:
        raise VeilmatchError(tuning.problem)
    settings, people = request.settings, tuple(own.person_of_row for own in encoded)
    filters_a, filters_b = request.filters()
    records_b = len(filters_b)
    plan, filters_b = plan_search(filters_a, filters_b, settings, surveyed, options, tuning)
    as_shared = request.shared if len(filters_b) == records_b else None
    with nullcontext(as_shared) if as_shared else share(filters_a, filters_b) as shared:
        started = time.perf_counter()
        try:
            if searcher:
                found = searcher(padded(filters_a), padded(filters_b), plan, monitor)
            else:
                del filters_a, filters_b
                found = search_locally(shared, plan, pool, monitor)
        except TooManyPairs:
            raise VeilmatchError(too_many_pairs(surveyed, tuning.threshold)) from None
        seconds = time.perf_counter() - started
        monitor.report(SCORING)
        pairs = original_pairs(found.pairs, records_b)
        short_forms = np.unique(np.concatenate([own.short_forms for own in encoded]))
        decide = partial(tasks.decide, shared, settings, request.records, short_forms)
        decided = pool.call(decide, pairs, options, tuning, monitor=monitor)
    if warning := tuned.warning:
        # The other notices would blame the data.
        decided = decided._replace(notices=(warning,))
    if len({own.settings.cleaning for own in encoded}) > 1:
        decided = decided._replace(notices=(*decided.notices, MIXED_RELEASES))
    return LinkResult(options, tuning, found.comparisons, len(pairs), seconds, people, *decided)


def warm_up(pool: WorkerPool, monitor: Monitor) -> None:
    """Start the workers and compile the kernels, so that the first real job need not wait for either."""
    pool.map(tasks.warm_up, [(part,) for part in range(3)], monitor, "Getting ready")
