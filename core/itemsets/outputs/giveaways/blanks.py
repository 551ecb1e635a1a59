"""Where every basket is full, the one that is not has lost something."""

from collections.abc import Iterator

import numpy as np

from ....tables.problems import name_columns
from ...baskets.source import Shape
from ..own_file.original import Original
from .ledger import NEARLY_ALL, Giveaway


def telling_blanks(original: Original) -> Iterator[Giveaway]:
    """A blank tells if most of those in the export would be new."""
    mentions, rows = original.mentions, original.file.baskets.rows
    if original.shape is Shape.ATTRIBUTES:
        names, telling = [], np.zeros(len(original.goes), np.bool_)
        for name in original.names:
            is_own = np.array([spelt.startswith(f"{name}=") for spelt in mentions.spellings])[mentions.codes]
            if (is_own & original.goes).sum() > len(rows) - is_own.sum():
                names.append(name)
                telling |= is_own & original.goes
        baskets = len(np.unique(mentions.baskets[telling]))
        yield Giveaway(f"blanks in {name_columns(names, 4)}, where there are few or none otherwise", baskets)
        return
    usual, changed = int(np.median(rows.lengths)), len(np.unique(mentions.baskets[original.goes]))
    if (rows.lengths == usual).mean() >= NEARLY_ALL and changed > (rows.lengths < usual).sum():
        yield Giveaway(f"having fewer than the {usual:,} items of the others", changed)
