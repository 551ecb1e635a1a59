"""The jobs that show the steward what a field's columns hold."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...core.linkage.fields import FieldMapping, Mapping
from ...core.linkage.fields.mapping import Recodes
from ...core.linkage.fields.namesakes import suggest_recodes
from ...core.linkage.fields.placeholders import fold
from ...core.linkage.fields.values import Summary, common_values, summarise
from ...core.tables import Table
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from .reading import InputFile

CHECKING = "Checking values"


@dataclass(frozen=True, repr=False)
class Recoding:
    """One file's values with their rows, another file's values, and which seem to correspond."""

    values: list[tuple[str, int]]
    targets: list[str]
    suggested: Recodes


def summarise_sources(
    sources: Sequence[tuple[InputFile, FieldMapping]], pool: WorkerPool, monitor: Monitor
) -> list[Summary]:
    """Each field has the one source that is to be summarised."""
    tasks = [
        (field, 0, [file.table[name] for name in field.sources[0].all_columns], file.row_numbers)
        for file, field in sources
    ]
    return pool.map(summarise, tasks, monitor, CHECKING)


def offer_recoding(
    mapping: Mapping,
    field: FieldMapping,
    side: int,
    tables: Sequence[Table],
    pool: WorkerPool,
    monitor: Monitor,
) -> Recoding:
    monitor.report(CHECKING)
    return pool.call(_recoding, mapping, field, side, tables, monitor=monitor)


def _recoding(mapping: Mapping, field: FieldMapping, side: int, tables: Sequence[Table]) -> Recoding:
    values = [
        common_values(source, [table[name] for name in source.columns]) if source.columns else []
        for source, table in zip(field.sources, tables, strict=True)
    ]
    others = [other for other, found in enumerate(values) if found and other != side]
    if not others:
        return Recoding(values[side], [], ())
    other = max(others, key=lambda each: len(tables[each]))  # It has the most namesakes.
    theirs = dict(field.sources[other].recodes)
    targets = sorted({theirs.get(fold(text), text) for text, _ in values[other]} - {""})
    pair = (side, other)
    suggested = suggest_recodes(
        mapping.of_sides(pair), field.of_sides(pair), 0, [tables[each] for each in pair]
    )
    return Recoding(values[side], targets, suggested)
