"""The job that turns one party's field values into filters."""

from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import Words
from ...core.linkage.encoding.scheme import Encoded, Field, Scheme, Style
from ...core.tables.table import Column, Texts
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool

PHASE = "Encoding"
VALUES_PER_TASK = 125_000
ROWS_PER_STEP = 20_000  # The noise is drawn a step at a time, so stored filters depend on this number.


@dataclass(frozen=True)
class EncodeRequest:
    """`values` has one column for each of the scheme's fields."""

    values: tuple[Column, ...]
    scheme: Scheme
    secret: bytes = field(repr=False)


def encode(request: EncodeRequest, pool: WorkerPool, monitor: Monitor) -> Encoded:
    """Encode each distinct value once, in the workers, then lay the filters out by record."""
    scheme, rows = request.scheme, len(request.values[0])
    parts = [_split(column.values) for column in request.values]
    tasks = [
        (part, field, scheme, request.secret)
        for field, field_parts in zip(scheme.fields, parts, strict=True)
        for part in field_parts
    ]
    done = iter(pool.map(_value_filters, tasks, monitor, PHASE))
    by_value = [np.concatenate([next(done) for _ in field_parts]) for field_parts in parts]
    del done

    filters = np.zeros((rows, scheme.words), np.uint64)
    steps = [slice(start, start + ROWS_PER_STEP) for start in range(0, rows, ROWS_PER_STEP)]
    for step in steps:
        monitor.check()
        for index, (column, table) in enumerate(zip(request.values, by_value, strict=True)):
            start = 0 if scheme.style is Style.RECORD else scheme.word_bounds[index]
            filters[step, start : start + table.shape[1]] |= table.take(column.codes[step], axis=0)
    if scheme.noise:
        noisy = [(filters[step], scheme, request.secret) for step in steps]
        for index, flipped in pool.completed(_add_noise, noisy, monitor):
            filters[steps[index]] = flipped
    return Encoded(scheme, filters)


def _split(values: Texts) -> list[Texts]:
    parts = []
    for start in range(0, max(len(values), 1), VALUES_PER_TASK):
        offsets = values.offsets[start : start + VALUES_PER_TASK + 1]
        parts.append(Texts(values.data[offsets[0] : offsets[-1]], offsets - offsets[0]))
    return parts


def _value_filters(values: Texts, field: Field, scheme: Scheme, secret: bytes) -> Words:
    from ...core.linkage.encoding.bloom import value_filters

    return value_filters(values, field, scheme, secret)


def _add_noise(filters: Words, scheme: Scheme, secret: bytes) -> Words:
    from ...core.linkage.encoding.bloom import add_noise

    return add_noise(filters, scheme, secret)
