"""Splitting delimited text straight into columns, with no Python object for a row or a cell.

It gives exactly what the csv module and `gather_columns` give together.
"""

import numpy as np

from ..arrays import Bytes, Integers, Rows
from ..compiled import kernel
from . import limits
from .gather import Gathered
from .table import Column, Texts

_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'
_NO_BREAK_SPACE = tuple("\xa0".encode())


class CellTooLong(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


def split_columns(text: bytes, delimiter: str, skip_rows: int, width: int) -> Gathered:
    """The first `width` columns of UTF-8 text, below its first `skip_rows` rows."""
    data = np.frombuffer(text, np.uint8)
    cells, ends, firsts, reaches, long_row = _split(data, ord(delimiter), limits.MAX_CELL_CHARACTERS)
    if long_row:
        raise CellTooLong(long_row)
    firsts, reaches = firsts[skip_rows:], reaches[skip_rows:]
    columns = []
    for place in range(width):
        codes, values, offsets = _number(cells, ends, firsts, place)
        columns.append(Column("", codes, Texts(values, offsets)))
    return Gathered(columns, np.diff(firsts), reaches)


@kernel
def _split(data: Bytes, delimiter: int, longest: int) -> tuple[Bytes, Rows, Rows, Rows, int]:
    """Cell i is `cells[ends[i]:ends[i + 1]]`, and row r has the cells from `firsts[r]` to `firsts[r + 1]`."""
    size = len(data)
    breaks = delimiters = 0
    for at in range(size):
        breaks += data[at] == _LF or data[at] == _CR
        delimiters += data[at] == delimiter
    cells, ends = np.empty(size, np.uint8), np.zeros(breaks + delimiters + 2, np.int32)
    firsts, reaches = np.zeros(breaks + 2, np.int32), np.zeros(breaks + 1, np.int32)
    at = stop = cell = row = 0
    while at < size:
        has_cell = data[at] != _LF and data[at] != _CR
        while has_cell:
            start = stop
            while at < size and data[at] == _SPACE:
                at += 1
            if at < size and data[at] == _QUOTE:
                at += 1
                while at < size:
                    if data[at] == _QUOTE:
                        at += 1
                        if at == size or data[at] != _QUOTE:
                            break
                    cells[stop] = data[at]
                    stop, at = stop + 1, at + 1
            while at < size and data[at] != delimiter and data[at] != _LF and data[at] != _CR:
                cells[stop] = data[at]
                stop, at = stop + 1, at + 1
            if stop - start > longest and _characters(cells, start, stop) > longest:
                return cells, ends, firsts, reaches, row + 1
            if stop > start and (_may_be_space(cells[start]) or _may_be_space(cells[stop - 1])):
                stop = _trim(cells, start, stop)
            cell += 1
            ends[cell] = stop
            if stop > start:
                reaches[row] = cell - firsts[row]
            has_cell = at < size and data[at] == delimiter
            at += has_cell
        at += 2 if at + 1 < size and data[at] == _CR and data[at + 1] == _LF else 1
        row += 1
        firsts[row] = cell
    return cells, ends, firsts[: row + 1], reaches[:row], 0


@kernel
def _characters(cells: Bytes, start: int, stop: int) -> int:
    count = 0
    for at in range(start, stop):
        count += cells[at] >> 6 != 2  # UTF-8 continues a character with the bits 10.
    return count


@kernel
def _may_be_space(byte: int) -> bool:
    return byte <= _SPACE or byte == _NO_BREAK_SPACE[0] or byte == _NO_BREAK_SPACE[1]


@kernel
def _trim(cells: Bytes, start: int, stop: int) -> int:
    """Move the cell's text, without the spaces around it, to `start`, and return its new end."""
    first = last = -1
    at = start
    while at < stop:
        if cells[at] == _NO_BREAK_SPACE[0] and cells[at + 1] == _NO_BREAK_SPACE[1]:
            at += 1
        elif cells[at] != _SPACE and cells[at] != _TAB and cells[at] != _LF and cells[at] != _CR:
            first, last = at if first < 0 else first, at + 1
        at += 1
    for step in range(last - first):
        cells[start + step] = cells[first + step]
    return start + last - first


@kernel
def _number(cells: Bytes, ends: Rows, firsts: Rows, place: int) -> tuple[Rows, Bytes, Integers]:
    """Number one column's distinct cells in the order met."""
    rows = len(firsts) - 1
    # Hashing first leaves the second loop so short that its cache misses overlap.
    hashes, total = np.zeros(rows, np.uint32), 0
    for row in range(rows):
        cell = firsts[row] + place
        if cell < firsts[row + 1] and ends[cell + 1] > ends[cell]:
            digest = np.uint64(0)
            for at in range(ends[cell], ends[cell + 1]):
                digest = (digest + np.uint64(cells[at]) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
            hashes[row] = (digest >> np.uint64(33)) + np.uint64(1)
            total += ends[cell + 1] - ends[cell]
    mask = 15
    while mask < rows + rows // 2:
        mask = 2 * mask + 1
    slots, codes = np.zeros(mask + 1, np.int64), np.zeros(rows, np.int32)  # A slot: a hash, then a code.
    values, offsets, distinct = np.empty(total, np.uint8), np.zeros(rows + 2, np.int64), 1
    for row in range(rows):
        wanted = np.int64(hashes[row])
        if not wanted:
            continue
        start, slot = ends[firsts[row] + place], wanted & mask
        length = ends[firsts[row] + place + 1] - start
        while slots[slot]:
            code = slots[slot] & 0x7FFFFFFF
            if slots[slot] >> 31 == wanted and offsets[code + 1] - offsets[code] == length:
                same = 0
                while same < length and values[offsets[code] + same] == cells[start + same]:
                    same += 1
                if same == length:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            slots[slot] = wanted << 31 | distinct
            for step in range(length):
                values[offsets[distinct] + step] = cells[start + step]
            offsets[distinct + 1] = offsets[distinct] + length
            distinct += 1
        codes[row] = slots[slot] & 0x7FFFFFFF
    return codes, values[: offsets[distinct]], offsets[: distinct + 1]
