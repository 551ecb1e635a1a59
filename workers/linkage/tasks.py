"""The steps of a linkage that run inside a worker.

They import the kernels only when called, so that the window's process never loads numba.
"""

from ...core.arrays import Rows, Words
from ...core.linkage.encoding.scheme import Scheme
from ...core.linkage.options import LinkOptions
from ...core.linkage.scoring.result import Decided
from ...core.linkage.tuning.choosing import Tuning
from ...core.linkage.tuning.survey import Bulk, Near, Rates, Survey
from .sharing import SharedFilters


def sample_bulk(shared: SharedFilters, scheme: Scheme, seed: int) -> Bulk:
    from ...core.linkage.tuning import sampling

    with shared.opened() as (a, b):
        return sampling.sample_bulk(a, b, scheme, seed)


def probe(shared: SharedFilters, scheme: Scheme, bulk: Bulk, rows: Rows) -> Near:
    from ...core.linkage.tuning import sampling

    with shared.opened() as (a, b):
        return sampling.probe(a, b, scheme, bulk, rows)


def summarise(shared: SharedFilters, scheme: Scheme, bulk: Bulk, near: list[Near]) -> Survey:
    from ...core.linkage.tuning import sampling

    with shared.opened() as (a, b):
        return sampling.summarise(a, b, scheme, bulk, near)


def measure_rates(shared: SharedFilters, bulk: Bulk) -> Rates:
    from ...core.linkage.tuning import calibration

    with shared.opened() as (a, b):
        return calibration.measure_rates(a, b, bulk.lenient)


def decide(
    shared: SharedFilters, rows_b: int, scheme: Scheme, pairs: Words, options: LinkOptions, tuning: Tuning
) -> Decided:
    from ...core.linkage.scoring import deciding

    with shared.opened() as (a, b):
        return deciding.decide(a, b[:rows_b], scheme, pairs, options, tuning)


def warm_up(part: int) -> None:
    from ...core.linkage import precompile

    precompile.compile_kernels(part)
