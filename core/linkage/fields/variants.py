"""Further rows for the other values that a row holds, such as a maiden name or an earlier address."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Rows
from ...tables.table import Column
from .values import FieldValues


def with_variants(fields: Sequence[FieldValues]) -> tuple[tuple[Column, ...], Rows]:
    """The columns with the variants at their end, and the row that each variant stems from.

    A row's n-th variant takes the n-th other value of every field that has one.
    """
    columns, origins = [field.column for field in fields], [np.empty(0, np.int32)]
    for place in range(max(len(field.others) for field in fields)):
        others = {at: field.others[place] for at, field in enumerate(fields) if place < len(field.others)}
        rows = np.flatnonzero(np.any([other.is_filled() for other in others.values()], axis=0))
        columns = [
            _extended(column, rows.astype(np.int32), others.get(at)) for at, column in enumerate(columns)
        ]
        origins.append(rows.astype(np.int32))
    return tuple(columns), np.concatenate(origins)


def _extended(column: Column, rows: Rows, other: Column | None) -> Column:
    codes, values = column.codes[rows], column.values
    if other is not None:
        codes = np.where(other.is_filled()[rows], other.codes[rows] + np.int32(len(values)), codes)
        values = values.then(other.values)
    return Column(column.name, np.concatenate([column.codes, codes]), values)
