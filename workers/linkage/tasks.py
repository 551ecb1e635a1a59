"""The steps of a linkage that run inside a worker.

They import the kernels only when called, so that the window's process never loads numba.
"""

from collections.abc import Sequence

from ...core.arrays import Rows, Words
from ...core.linkage.encoding.encoded import Records
from ...core.linkage.encoding.settings import FieldSettings
from ...core.linkage.options import LinkOptions
from ...core.linkage.scoring.result import Decided
from ...core.linkage.scoring.rules import RULES
from ...core.linkage.tuning.choosing import Tuning
from ...core.linkage.tuning.survey import Bulk, Near, Rates, Survey
from .sharing import SharedFilters


def sample_bulk(shared: SharedFilters, settings: FieldSettings, seed: int) -> Bulk:
    from ...core.linkage.tuning import sampling

    with shared.opened() as (a, b):
        return sampling.sample_bulk(a, b, settings, seed)


def probe(shared: SharedFilters, settings: FieldSettings, bulk: Bulk, rows: Rows, owners: Rows) -> Near:
    from ...core.linkage.tuning import sampling

    with shared.opened() as (a, b):
        return sampling.probe(a, b, settings, bulk, rows, owners)


def summarise(shared: SharedFilters, settings: FieldSettings, bulk: Bulk, near: list[Near]) -> Survey:
    from ...core.linkage.tuning import sampling

    with shared.opened() as (a, b):
        return sampling.summarise(a, b, settings, bulk, near)


def measure_rates(shared: SharedFilters, bulk: Bulk) -> Rates:
    from ...core.linkage.tuning import calibration

    with shared.opened() as (a, b):
        return calibration.measure_rates(a, b, bulk.lenient)


def decide(
    shared: SharedFilters,
    settings: FieldSettings,
    records: Sequence[Records],
    short_forms: Words,
    names: Sequence[str],
    once: tuple[bool, ...],
    pairs: Words,
    options: LinkOptions,
    tuning: Tuning,
) -> Decided:
    from ...core.linkage.grouping.pool import Pool
    from ...core.linkage.grouping.pooling import GROUPERS
    from ...core.linkage.scoring.sides import Side, Sides

    with shared.opened() as filters:
        if shared.is_pooled:
            pool = Pool.of(filters[0], records, settings, short_forms, names, once)
            return GROUPERS[options.rule](pool, pairs, options, tuning)
        # B's filters may be followed by a copy with the names swapped.
        a, b = (Side.of(own[: len(r.owners)], r.owners) for own, r in zip(filters, records, strict=True))
        return RULES[options.rule].decider()(
            Sides(a, b, settings, short_forms, once), records, pairs, options, tuning
        )


def warm_up(part: int) -> None:
    from ...core.linkage import precompile

    precompile.compile_kernels(part)
