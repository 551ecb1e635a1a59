"""people.csv: the person ID of every row of every file."""

from functools import reduce

import numpy as np

from ...tables.table import Column, Table, Texts
from ..exchange.source import source_names
from ..grouping.ids import hex_column
from .columns import in_order_of
from .linkage import Linkage


def people_table(linkage: Linkage) -> Table:
    sources = linkage.sources
    files = np.repeat(np.arange(len(sources), dtype=np.int32), [len(source.ids) for source in sources])
    bases = np.cumsum([0, *(len(source.ids.values) for source in sources)], dtype=np.int32)
    ids = np.concatenate([source.ids.codes + base for source, base in zip(sources, bases, strict=False)])
    persons = linkage.numbers_of(np.concatenate(linkage.person_keys))
    table = Table(
        (
            Column("source", files, Texts.of(source_names(sources))),
            Column("id", ids, reduce(Texts.then, (source.ids.values for source in sources))),
            hex_column("person_id", "P", persons),
        )
    )
    return in_order_of(persons, table) if linkage.is_for_study else table
