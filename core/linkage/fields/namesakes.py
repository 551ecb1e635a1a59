"""Rows of two files with the same name. Most are one person, so they show how other columns correspond."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...tables.table import Table
from .mapping import FieldMapping, Mapping, Recodes
from .meanings import Meaning
from .normalise import normalise
from .placeholders import fold
from .values import field_values

MOST_ROWS = 50_000
LEAST_VOTES = 2


def namesake_values(mapping: Mapping, field: FieldMapping, tables: Sequence[Table]) -> list[tuple[str, str]]:
    """The values of `field` in each pair of namesakes that has both."""
    wanted = (Meaning.FIRST_NAME, Meaning.LAST_NAME, Meaning.FULL_NAME)
    names = [f for f in mapping.fields if f.meaning in wanted and all(source.columns for source in f.sources)]
    by_name: list[dict[tuple[str, ...], str]] = []
    for side, table in enumerate(tables):
        cells = zip(*(_cells(each, side, table) for each in (field, *names)), strict=True)
        by_name.append({tuple(map(normalise, name)): value for value, *name in cells if value and all(name)})
    return [(value, by_name[1][name]) for name, value in by_name[0].items() if name and name in by_name[1]]


def suggest_recodes(mapping: Mapping, field: FieldMapping, side: int, tables: Sequence[Table]) -> Recodes:
    """For each code of one file, the other's code that most of its namesakes have."""
    as_typed = replace(field.with_source(side, replace(field.sources[side], recodes=())), meaning=None)
    pairs = [(fold(pair[side]), pair[1 - side]) for pair in namesake_values(mapping, as_typed, tables)]
    votes, totals = Counter(pairs), Counter(own for own, _ in pairs)
    return tuple(sorted(pair for pair, n in votes.items() if n >= LEAST_VOTES and 2 * n > totals[pair[0]]))


def _cells(field: FieldMapping, side: int, table: Table) -> list[str]:
    rows = np.arange(min(len(table), MOST_ROWS), dtype=np.int32)
    source = replace(field.sources[side], others=())
    columns = [table[name].take(rows) for name in source.columns]
    return field_values(field.with_source(side, source), side, columns, rows).column.tolist()
