"""odd_people.csv: the people who deserve a second look, and why."""

import numpy as np

from ...tables.table import Column, Table
from ..exchange.source import source_names
from .linkage import Linkage


def odd_table(linkage: Linkage) -> Table:
    odd, names = linkage.odd, source_names(linkage.sources)
    pooled = np.concatenate(linkage.people)
    a_row = np.zeros(pooled.max(initial=0) + 1, np.int64)
    a_row[pooled] = np.arange(len(pooled))
    sources: list[list[str]] = [[] for _ in odd.people]
    for name, people in zip(names, linkage.people, strict=True):
        for place in np.flatnonzero(np.isin(odd.people, people, kind="table")).tolist():
            sources[place].append(name)
    return Table(
        (
            linkage.ids_of(np.concatenate(linkage.person_keys)[a_row[odd.people]]),
            Column.of("reason", (odd.reason(place, names) for place in range(len(odd)))),
            Column.of("rows", map(str, odd.rows.tolist())),
            Column.of("sources", map("; ".join, sources)),
        )
    )
