"""Turning rows into columns in plain Python: for sheets, and for text too short to repay loading a kernel."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count, islice, repeat, zip_longest
from typing import NamedTuple

import numpy as np

from ..arrays import Rows
from .table import Column, Texts

ROWS_PER_BATCH = 2_000
SPACES = " \t\r\n\xa0"


class Gathered(NamedTuple):
    """Unnamed columns of trimmed cells, with the blank as value 0, and two counts for each row.

    `widths` counts all of a row's cells, and `reaches` counts up to the last that is not blank.
    """

    columns: list[Column]
    widths: Rows
    reaches: Rows


def gather_columns(rows: Iterator[list[str]], width: int) -> Gathered:
    """The first `width` columns."""
    numbers: list[dict[str, int]] = [defaultdict(count(1).__next__, {"": 0}) for _ in range(width)]
    codes = [[np.zeros(0, np.int32)] for _ in range(width)]
    widths: list[int] = []
    reaches: list[int] = []
    while batch := list(islice(rows, ROWS_PER_BATCH)):
        widths += map(len, batch)
        reaches += map(reach, batch)
        columns = zip_longest(*batch, fillvalue="")
        for known, batches in zip(numbers, codes, strict=True):
            cells = map(str.strip, next(columns, repeat("", len(batch))), repeat(SPACES))
            batches.append(np.fromiter(map(known.__getitem__, cells), np.int32, len(batch)))
    made = [
        Column("", np.concatenate(parts), Texts.of(known))
        for known, parts in zip(numbers, codes, strict=True)
    ]
    return Gathered(made, np.array(widths, np.int32), np.array(reaches, np.int32))


def reach(row: Sequence[str]) -> int:
    length = len(row)
    while length and not row[length - 1].strip(SPACES):
        length -= 1
    return length
