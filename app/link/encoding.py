"""The Encode step's job: from tables and fields to filters, with what the user should know of them."""

from dataclasses import dataclass, field

from ...core.linkage.encoding.encoded import Encoded
from ...core.linkage.exchange.inputs import Inputs
from ...core.linkage.exchange.privacy import Exposure
from ...core.tables.table import Column
from ...workers.linkage.encoding import encode_prepared
from ...workers.linkage.parties import assess_exposure
from ...workers.linkage.reading import PrepareRequest, prepare_fields
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool


@dataclass(frozen=True)
class EncodingRequest:
    fields: PrepareRequest
    secret: bytes = field(repr=False)


@dataclass(frozen=True, eq=False)
class Inspected:
    """`fill` has, for each file, the share of bits set in each filter."""

    inputs: Inputs
    values: tuple[tuple[Column, ...], ...]
    fill: tuple[list[float], ...]
    exposures: tuple[Exposure, ...]


def encode_tables(request: EncodingRequest, pool: WorkerPool, monitor: Monitor) -> Inspected:
    prepared = prepare_fields(request.fields, pool, monitor)
    inputs = encode_prepared(prepared, request.secret, pool, monitor)
    fill = pool.map(_fill, [(own.sample(),) for own in inputs.encoded], monitor, "Checking the filters")
    exposures = {each.field: each for own in inputs.encoded for each in assess_exposure(own, pool, monitor)}
    return Inspected(inputs, prepared.values, tuple(fill), tuple(exposures.values()))


def _fill(encoded: Encoded) -> list[float]:
    from ...core.linkage.encoding.bloom import filter_fill

    return [float(share) for share in filter_fill(encoded)]
