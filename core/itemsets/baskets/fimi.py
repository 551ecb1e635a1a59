"""FIMI files: one basket a line, with spaces between items, and perhaps SPMF's marks -1 and -2."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, islice

from ...errors import VeilmatchError
from ...tables import open_rows
from .guess import is_comment
from .reader import Found, NumberedRow, Reader
from .source import Layout, Shape

MARKS = ("-1", "-2")


def read_fimi(reader: Reader) -> Found:
    if not reader.options.read.delimiter:
        raise VeilmatchError(f"{reader.path.name} is not text, and a FIMI file is. Choose another shape.")
    start = reader.options.read.skip_rows or 0
    reader.settle_start(start, False)
    head = [line for _, line in _lines(iter(reader.head), start)]
    between, end = _marks(head)
    # Items may hold commas, so the rows that were split to guess the shape will not do.
    rows = open_rows(reader.path, replace(reader.options.read, delimiter="\t")).rows
    lines = _lines(rows, start)
    if between == " " and end == " -1":
        runs = ((number, groupby(line, MARKS.__contains__)) for number, line in lines)
        lines = ((number, list(items)) for number, line in runs for is_mark, items in line if not is_mark)
    elif end or between != " ":
        lines = ((number, [item for item in line if item not in MARKS]) for number, line in lines)
    return Found.of(lines, None, Layout(Shape.FIMI, between=between, end=end))


def _lines(rows: Iterator[list[str]], start: int) -> Iterator[NumberedRow]:
    lines = enumerate((" ".join(row).strip() for row in islice(rows, start, None)), start + 1)
    return ((number, line.split()) for number, line in lines if line and not is_comment(line))


def _marks(lines: list[list[str]]) -> tuple[str, str]:
    """What stands between items, and after the last. Without -2, a -1 after several items ends a basket."""
    if not any(mark in line for line in lines for mark in MARKS):
        return " ", ""
    follows_each = all(set(line[1::2]) <= set(MARKS) for line in lines)
    last = [mark for mark in MARKS if any(mark in line[-1:] or line[-2:] == [mark, "-2"] for line in lines)]
    if not follows_each and "-2" not in last:
        return " ", " -1"
    return " -1 " if follows_each else " ", "".join(f" {mark}" for mark in last)
