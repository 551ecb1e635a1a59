"""people.csv: the person ID of every row of every file."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce

import numpy as np

from ...tables.table import Column, Table, Texts
from ..exchange.source import Source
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


def source_names(sources: Sequence[Source]) -> list[str]:
    """Each file's name without its suffix. Equal ones get their folder, sheet or place too."""
    paths = [source.path.absolute() for source in sources]
    stems = [(path.with_suffix("") if path.suffix.lower() == ".gz" else path).stem for path in paths]
    names = stems
    for longer in (
        [f"{path.parent.name}/{stem}" for path, stem in zip(paths, stems, strict=True)],
        [f"{stem}/{source.sheet}" for source, stem in zip(sources, stems, strict=True)],
        [f"{stem}/{place}" for place, stem in enumerate(stems, 1)],
    ):
        counts = Counter(names)
        names = [name if counts[name] == 1 else other for name, other in zip(names, longer, strict=True)]
    return names
