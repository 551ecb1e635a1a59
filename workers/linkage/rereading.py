"""Reading a table as it was read when links were stored by row number.

That may have been with other options, or by a release that guessed otherwise about its first or last rows.
"""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...core.tables import Table
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from .reading import InputFile, read_files


def as_stored(
    file: InputFile, columns: Collection[str], records: int | None, pool: WorkerPool, monitor: Monitor
) -> InputFile | None:
    """The one reading that has these columns and records, perhaps above some that were taken for a footer."""

    def fits(each: InputFile) -> bool:
        counts = None, len(each), len(each) - each.doubtful_records
        return set(columns) <= set(each.table.names) and records in counts

    readings = [file]
    if not (file.is_first_row_sure or (fits(file) and records in (None, len(file)))):
        options = replace(file.choice.options, header=not file.options.header)
        [other] = read_files([replace(file.choice, options=options)], pool, monitor)
        taken = "column names" if options.header else "a record"
        note = f"{file.path.name}: the first row is read as {taken}, as it was when this was saved."
        readings.append(replace(other, notes=(*other.notes, note)))
    fitting = list(filter(fits, readings))
    return fitting[0] if len(fitting) == 1 else None


def first_records(file: InputFile, records: int | None) -> InputFile:
    if records is None or records == len(file):
        return file
    rows = np.arange(records, dtype=np.int32)
    note = (
        f"{file.path.name}: the project was saved without row {file.row_numbers[records]} and any below it, "
        "which were taken for a footer. Choose the file again to link them too."
    )
    return replace(
        file,
        table=Table(tuple(column.take(rows) for column in file.table.columns)),
        ids=file.ids.take(rows),
        row_numbers=file.row_numbers[:records],
        notes=(*(each for each in file.notes if "among the records" not in each), note),
        doubtful_records=0,
    )
