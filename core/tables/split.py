"""Splitting delimited text straight into columns, with no Python object for a row or a cell.

It gives exactly what the csv module and `gather_columns` give together.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bytes, Integers, Rows, Words
from ..compiled import kernel
from . import limits
from .gather import Gathered
from .table import Column, Texts

ROWS_PER_BLOCK = 4096  # A block's cells stay in the processor's cache while each column is numbered.
_WORD = 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_CODE_BITS = 31
_CODE = (1 << _CODE_BITS) - 1
_TAB, _LF, _CR, _SPACE, _QUOTE = b'\t\n\r "'
_NO_BREAK_SPACE = tuple("\xa0".encode())

Item = TypeVar("Item", bound=np.generic)


class CellTooLong(Exception):
    def __init__(self, row: int) -> None:
        self.row = row


class _Block(NamedTuple):
    """Some rows' cells: that of a column and a row is `cells[starts[column, row]:stops[column, row]]`."""

    cells: Bytes
    starts: Rows
    stops: Rows
    widths: Rows
    reaches: Rows


def split_columns(text: bytes, delimiter: str, skip_rows: int, width: int) -> Gathered:
    """The first `width` columns of UTF-8 text, below its first `skip_rows` rows."""
    data = np.frombuffer(text, np.uint8)
    starts, stops = np.zeros((2, width, ROWS_PER_BLOCK), np.int32)
    block = _Block(
        np.empty(len(data) + 2 * _WORD, np.uint8), starts, stops, *np.zeros((2, ROWS_PER_BLOCK), np.int32)
    )
    columns = [_Numbering() for _ in range(width)]
    widths, reaches = [np.zeros(0, np.int32)], [np.zeros(0, np.int32)]
    cells, at, done = _words(block.cells), 0, 0
    while at < len(data):
        at, rows = _split(data, at, ord(delimiter), limits.MAX_CELL_CHARACTERS, *block)
        if at < 0:
            raise CellTooLong(done + rows + 1)
        kept = slice(max(skip_rows - done, 0), rows)
        for place, column in enumerate(columns):
            column.add(cells, starts[place, kept], stops[place, kept])
        widths.append(block.widths[kept].copy())
        reaches.append(block.reaches[kept].copy())
        done += rows
    finished = [columns.pop(0).column() for _ in range(width)]
    return Gathered(finished, np.concatenate(widths), np.concatenate(reaches))


class _Numbering:
    """Numbers one column's distinct cells in the order met. The blank is 0."""

    def __init__(self) -> None:
        self._slots = np.zeros(16, np.int64)  # A hash table. A slot holds a hash, and then a code.
        self._values, self._offsets = np.zeros(0, np.uint8), np.zeros(2, np.int64)
        self._distinct = 1
        self._codes = [np.zeros(0, np.int32)]

    def add(self, cells: Words, starts: Rows, stops: Rows) -> None:
        most, used = self._distinct + len(starts), int(self._offsets[self._distinct])
        while len(self._slots) < 1.5 * most:
            self._slots = _spread(self._slots, np.zeros(4 * len(self._slots), np.int64))
        self._values = _with_room(self._values, used, used + int((stops - starts).sum()) + 2 * _WORD)
        self._offsets = _with_room(self._offsets, self._distinct + 1, most + 1)
        codes, self._distinct = _number(
            cells, starts, stops, self._slots, _words(self._values), self._offsets, self._distinct
        )
        self._codes.append(codes)

    def column(self) -> Column:
        offsets = self._offsets[: self._distinct + 1]
        return Column("", np.concatenate(self._codes), Texts(self._values[: offsets[-1]], offsets))


def _words(data: Bytes) -> Words:
    """A view whose item i is the eight bytes from byte i on, to hash, compare and copy that many at once."""
    return np.ndarray(len(data) - _WORD + 1, "<u8", data, strides=1)


def _with_room(array: NDArray[Item], used: int, needed: int) -> NDArray[Item]:
    if len(array) >= needed:
        return array
    larger = np.empty(3 * needed, array.dtype)
    larger[:used] = array[:used]
    return larger


@kernel
def _split(
    data: Bytes,
    at: int,
    delimiter: int,
    longest: int,
    cells: Bytes,
    starts: Rows,
    stops: Rows,
    widths: Rows,
    reaches: Rows,
) -> tuple[int, int]:
    """Fill a block from byte `at`. Returns the next byte, or -1 at a cell too long, and the rows filled."""
    size = len(data)
    stop = row = 0
    while at < size and row < len(widths):
        place = reaches[row] = 0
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
            while at < size:
                byte = data[np.uint64(at)]  # An unsigned index needs no test for a negative one.
                if byte == delimiter or (byte <= _CR and byte in (_LF, _CR)):
                    break
                cells[np.uint64(stop)] = byte
                stop, at = stop + 1, at + 1
            if stop - start > longest and _characters(cells, start, stop) > longest:
                return -1, row
            if stop > start and (_may_be_space(cells[start]) or _may_be_space(cells[stop - 1])):
                stop = _trim(cells, start, stop)
            if place < len(starts):
                starts[place, row], stops[place, row] = start, stop
            place += 1
            if stop > start:
                reaches[row] = place
            has_cell = at < size and data[at] == delimiter
            at += has_cell
        for missing in range(place, len(starts)):
            starts[missing, row] = stops[missing, row] = 0
        at += 2 if at + 1 < size and data[at] == _CR and data[at + 1] == _LF else 1
        widths[row] = place
        row += 1
    return at, row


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
def _spread(slots: Integers, larger: Integers) -> Integers:
    mask = len(larger) - 1
    for entry in slots:
        if entry:
            slot = entry >> _CODE_BITS & mask
            while larger[slot]:
                slot = (slot + 1) & mask
            larger[slot] = entry
    return larger


@kernel
def _leading(word: np.uint64, count: int) -> np.uint64:
    """A number that stands for the word's first `count` bytes, or all eight."""
    return word << np.uint64(8 * max(_WORD - count, 0))


@kernel
def _number(
    cells: Words, starts: Rows, stops: Rows, slots: Integers, values: Words, offsets: Integers, distinct: int
) -> tuple[Rows, int]:
    """Each cell's code, and the new count of distinct cells. `cells` and `values` are from `_words`."""
    rows, mask = len(starts), len(slots) - 1
    hashes, codes = np.zeros(rows, np.int64), np.zeros(rows, np.int32)
    for row in range(rows):
        digest = np.uint64(0)
        for at in range(starts[row], stops[row], _WORD):
            digest = (digest ^ _leading(cells[at], stops[row] - at)) * _MIXER
            digest ^= digest >> np.uint64(32)
        hashes[row] = digest * _MIXER >> np.uint64(64 - _CODE_BITS)
    # This loop is so short that its cache misses overlap, and it leaves few to the next.
    for row in range(rows):
        codes[row] = slots[hashes[row] & mask] & _CODE
    for row in range(rows):
        start, length, wanted = starts[row], stops[row] - starts[row], hashes[row]
        if not length:
            codes[row] = 0
            continue
        slot = wanted & mask
        while slots[slot]:
            code = slots[slot] & _CODE
            if slots[slot] >> _CODE_BITS == wanted and offsets[code + 1] - offsets[code] == length:
                differences = np.uint64(0)
                for step in range(0, length, _WORD):
                    differences |= _leading(values[offsets[code] + step] ^ cells[start + step], length - step)
                if not differences:
                    break
            slot = (slot + 1) & mask
        if not slots[slot]:
            slots[slot] = wanted << _CODE_BITS | distinct
            for step in range(0, length, _WORD):
                values[offsets[distinct] + step] = cells[start + step]
            offsets[distinct + 1] = offsets[distinct] + length
            distinct += 1
        codes[row] = slots[slot] & _CODE
    return codes, distinct
