"""Reading a file of known true pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Rows
from ...errors import VeilmatchError
from ...tables.options import SAVE_AS_UTF8, ReadOptions, encoding_note
from ...tables.problems import counted, refuse
from ...tables.read import load_table
from ...tables.table import Column


@dataclass(frozen=True, eq=False)
class Truth:
    """`rows` has, for each source, the row of each true pair. `notes` say what was left out."""

    rows: tuple[Rows, ...]
    notes: tuple[str, ...] = ()


def read_truth(path: Path, ids: Sequence[Column]) -> Truth:
    """The columns id_a and id_b or else the first two, in either order, with or without a header."""
    loaded = load_table(path, ReadOptions(header=False))
    refuse(loaded.problems)
    columns, is_named = loaded.table.columns, loaded.options.header  # As a Stata file's always are.
    if len(columns) < 2:
        raise VeilmatchError(f"{path.name} has one column. A truth file needs two: id_a and id_b.")
    named = {(column.name if is_named else column[0]).lower().replace(" ", "_"): column for column in columns}
    row_of = [{value: row for row, value in enumerate(own.tolist())} for own in ids]
    pair = (named["id_a"], named["id_b"]) if {"id_a", "id_b"} <= named.keys() else columns[:2]
    rows = max(
        (np.array(list(map(_rows, order, row_of))) for order in (pair, pair[::-1])),
        key=lambda rows: np.count_nonzero(rows.min(axis=0) >= 0),
    )
    is_known = rows.min(axis=0) >= 0
    has_header = not is_named and rows[:, 0].max() < 0
    unknown = int(np.count_nonzero(~is_known) - has_header)
    if unknown and not is_known.any():
        raise VeilmatchError(
            f"No row of {path.name} has an ID from each of the two files. It needs the columns id_a and "
            "id_b, with the same IDs as the files being linked (for encoded files, their tokens)."
        )
    note = f"{path.name}: left out {counted(unknown, 'pair')} with an ID that is not in the files."
    read = (f"{path.name}: {each}." for each in encoding_note(loaded.options.encoding, SAVE_AS_UTF8))
    return Truth(tuple(rows[:, is_known]), (*read, *[note] * bool(unknown)))


def _rows(column: Column, row_of: dict[str, int]) -> Rows:
    return np.array([row_of.get(value, -1) for value in column.values.tolist()], np.int32)[column.codes]
