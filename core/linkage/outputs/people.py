"""people.csv: the person ID of every row of every file."""

from functools import reduce

import numpy as np

from ...tables.table import Column, Table, Texts
from ..exchange.source import source_names
from ..grouping.ids import person_ids
from .linkage import Linkage


def people_table(linkage: Linkage) -> Table:
    sources = linkage.sources
    files = np.repeat(np.arange(len(sources), dtype=np.int32), [len(source.ids) for source in sources])
    bases = np.cumsum([0, *(len(source.ids.values) for source in sources)], dtype=np.int32)
    ids = np.concatenate([source.ids.codes + base for source, base in zip(sources, bases, strict=False)])
    return Table(
        (
            Column("source", files, Texts.of(source_names(sources))),
            Column("id", ids, reduce(Texts.then, (source.ids.values for source in sources))),
            person_ids(np.concatenate(linkage.person_keys)),
        )
    )
