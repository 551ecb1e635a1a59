"""The Encode step's job: from tables and fields to filters, with what the user should know of them."""

from dataclasses import dataclass, field, replace

from ...core.linkage.encoding.encoded import Encoded
from ...core.linkage.exchange.privacy import Exposure
from ...workers.linkage.encoding import encode_prepared
from ...workers.linkage.parties import assess_exposure
from ...workers.linkage.reading import Prepared, PrepareRequest, prepare_fields
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool

ROWS_INSPECTED = 50_000


@dataclass(frozen=True)
class EncodingRequest:
    fields: PrepareRequest
    secret: bytes = field(repr=False)


@dataclass(frozen=True, eq=False)
class Inspected:
    """`fill` has, for each file, the share of bits set in each filter."""

    prepared: Prepared
    encoded: tuple[Encoded, ...]
    fill: tuple[list[float], ...]
    exposures: tuple[Exposure, ...]


def encode_tables(request: EncodingRequest, pool: WorkerPool, monitor: Monitor) -> Inspected:
    prepared = prepare_fields(request.fields, pool, monitor)
    made = encode_prepared(prepared, request.secret, pool, monitor)
    samples = [
        Encoded(side.settings, side.filters[: len(side) : -(-len(side) // ROWS_INSPECTED)].copy())
        for side in made.encoded
    ]
    fill = pool.map(_fill, [(sample,) for sample in samples], monitor, "Checking the filters")
    exposures = {each.field: each for sample in samples for each in assess_exposure(sample, pool, monitor)}
    return Inspected(
        replace(prepared, notes=prepared.notes + made.notes),
        made.encoded,
        tuple(fill),
        tuple(exposures.values()),
    )


def _fill(encoded: Encoded) -> list[float]:
    from ...core.linkage.encoding.bloom import filter_fill

    return [float(share) for share in filter_fill(encoded)]
