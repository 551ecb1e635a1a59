"""The rows of a table as CSV, gathered from each column's distinct values."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...arrays import Bytes, Integers, Rows
from ...compiled import kernel
from ...tables.table import Texts

BYTES_PER_STEP = 1 << 20
_COMMA, _LINE_END = b",\n"


def csv_rows(values: Sequence[Texts], codes: Sequence[Rows]) -> Iterator[bytes]:
    """`values` are quoted already."""
    pool = np.concatenate([texts.data for texts in values])
    bases = np.cumsum([0, *(len(texts.data) for texts in values[:-1])])
    usual_row_bytes = sum(1 + len(texts.data) // max(len(texts), 1) for texts in values)
    step = max(BYTES_PER_STEP // usual_row_bytes, 1)
    for first in range(0, len(codes[0]), step):
        own = [column[first : first + step] for column in codes]
        starts, stops = (
            np.column_stack([texts.offsets[at + end] for texts, at in zip(values, own, strict=True)]) + bases
            for end in (0, 1)
        )
        yield _gather(pool, starts, stops, np.empty((stops + 1 - starts).sum(), np.uint8)).tobytes()


@kernel
def _gather(pool: Bytes, starts: Integers, stops: Integers, text: Bytes) -> Bytes:
    at = 0
    for row in range(len(starts)):
        for column in range(starts.shape[1]):
            for place in range(starts[row, column], stops[row, column]):
                text[at] = pool[place]
                at += 1
            text[at] = _COMMA
            at += 1
        text[at - 1] = _LINE_END
    return text
