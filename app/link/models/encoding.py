"""The Encode step's job: from tables and fields to filters, with what the user should know of them."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Floats
from ....core.linkage.exchange.inputs import Inputs
from ....core.linkage.index.update import Update
from ....core.tables.table import Column
from ....workers.linkage.encoding import encode_prepared
from ....workers.linkage.parties import assess_exposure
from ....workers.linkage.preparing import PrepareRequest, prepare_fields
from ....workers.pool.monitor import Monitor
from ....workers.pool.processes import WorkerPool


@dataclass(frozen=True, eq=False)
class Inspected:
    inputs: Inputs
    values: tuple[tuple[Column, ...], ...]
    fill: Floats  # Of each filter, in the source that fills it most.
    exposures: dict[str, str]
    update: Update | None = None


def encode_tables(request: PrepareRequest, secret: bytes, pool: WorkerPool, monitor: Monitor) -> Inspected:
    prepared = prepare_fields(request, pool, monitor)
    inputs = encode_prepared(prepared, secret, pool, monitor)
    fill = np.max([own.sample().fill() for own in inputs.encoded], axis=0)
    exposures = (each for own in inputs.encoded for each in assess_exposure(own, pool, monitor).items())
    return Inspected(inputs, prepared.values, fill, dict(exposures))
