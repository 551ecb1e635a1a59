"""changes.csv: who is new to the index, and which IDs were merged, split or withdrawn."""

import numpy as np

from ...tables.problems import counted, listed
from ...tables.table import Column, Table, Texts
from ..index.lasting import NOBODY, Change, Log
from ..index.update import Update
from .linkage import Linkage


def changes_table(linkage: Linkage) -> Table:
    """In the order of the IDs shown, so that two studies' lines cannot be joined by their places."""
    log = linkage.changes or Log()
    earlier_numbers, numbers = map(linkage.numbers_of, (log.earlier, log.person))
    log = log.take(np.lexsort((earlier_numbers, numbers, log.change, log.revision)))
    has_earlier = log.earlier != NOBODY
    earlier = Texts.of([""]).then(linkage.ids_of(log.earlier[has_earlier]).values)
    return Table(
        (
            Column("change", log.change.astype(np.int32), Texts.of(each.name.lower() for each in Change)),
            linkage.ids_of(log.person),
            Column("earlier_person_id", has_earlier.cumsum(dtype=np.int32) * has_earlier, earlier),
            Column("update", log.revision, Texts.of(map(str, range(log.revision.max(initial=0) + 1)))),
        )
    )


def index_facts(linkage: Linkage, update: Update) -> list[tuple[str, str]]:
    index = update.index
    state = (
        "unchanged" if index.revision == update.opened_at else "updated" if update.opened_at else "started"
    )
    return [
        ("Index", f"{index.path.name}, {state}: {counted(index.history[-1].people, 'person', 'people')}"),
        *update.placement.facts(),
        ("Changes", describe_changes(linkage.changes or Log())),
    ]


def describe_changes(log: Log) -> str:
    parts = [
        counted(count, *words)
        for change, words in (
            (Change.NEW, ("new person", "new people")),
            (Change.MERGED, ("merge",)),
            (Change.SPLIT, ("split",)),
            (Change.WITHDRAWN, ("person withdrawn", "people withdrawn")),
        )
        if (count := log.count(change))
    ]
    return listed(parts) or "no ID is new, merged, split or withdrawn"
