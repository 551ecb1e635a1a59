"""The job that groups each file's rows into people."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace

from ...core.arrays import Rows
from ...core.linkage.encoding.encoded import Encoded
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from .sharing import SharedFilters, share

PHASE = "Finding each file's people"


def find_people(
    files: Sequence[Encoded], numbers: Sequence[Rows | None], pool: WorkerPool, monitor: Monitor
) -> list[tuple[Rows, int, Rows]]:
    """For each file, the parts of its `Grouped`."""
    with ExitStack() as stack:
        tasks = [
            (
                stack.enter_context(share(file.filters)),
                replace(file, filters=file.filters[:0]),
                own,
            )
            for file, own in zip(files, numbers, strict=True)
        ]
        return pool.map(_group, tasks, monitor, PHASE)


def _group(shared: SharedFilters, encoded: Encoded, numbers: Rows | None) -> tuple[Rows, int, Rows]:
    from ...core.linkage.grouping.within import group_rows

    with shared.opened() as [filters]:
        people, misnumbered, numbered = group_rows(replace(encoded, filters=filters), numbers)
    return people, misnumbered, numbered  # A plain tuple, which the caller can receive without numba.
