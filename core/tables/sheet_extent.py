"""Refusing a sheet before calamine sets aside 32 bytes for every cell up to its last row and column."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import VeilmatchError
from . import limits

MOST_BLANK = 10  # A sheet is sparse if it spans this many times the rows and columns that it uses.
BYTES_PER_CELL = 4  # With this much text for each cell that it spans, no sheet is sparse enough to matter.
_LATE_COLUMN = re.compile(rb' r="([A-Z]{2,3})\d')
_ROW = re.compile(rb' r="[A-Z]*(\d+)"')
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>(?!\s*</)')
_REPEATED_ROWS = re.compile(rb'[^>]*number-rows-repeated="(\d+)"')
_REPEATED_COLUMNS = re.compile(rb'number-columns-repeated="(\d+)"')
_XLSB_DIMENSION = re.compile(rb"\x94\x01\x10.{4}(.{4}).{4}(.{4})", re.DOTALL)


class Cell(NamedTuple):
    """Both count from 1."""

    row: int
    column: int

    def __str__(self) -> str:
        letters, rest = "", self.column
        while rest:
            rest, letter = divmod(rest - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"{letters}{self.row}"


class Extent(NamedTuple):
    """The `lowest` and the `rightmost` cell with a value, and how many `rows` and `columns` have one."""

    lowest: Cell
    rightmost: Cell
    rows: int
    columns: int

    def check(self, sheet: str) -> None:
        """`sheet` names it at the start of a sentence."""
        spanned = self.lowest.row * self.rightmost.column
        if spanned > max(limits.MAX_SPARSE_SHEET_CELLS, MOST_BLANK * self.rows * self.columns):
            is_low = self.lowest.row * self.columns >= self.rightmost.column * self.rows
            raise VeilmatchError(
                f"{sheet} reaches to cell {self.lowest if is_low else self.rightmost}, far from the rest. "
                "Delete that stray cell, or copy the table to a new workbook."
            )
        if spanned > limits.MAX_SHEET_CELLS:
            raise VeilmatchError(
                f"{sheet} has more than {limits.MAX_SHEET_CELLS:,} cells, which is the limit. Save it as CSV."
            )


def may_be_sparse(pieces: Iterable[bytes]) -> bool:
    """A quick look at an xlsx sheet. Its stated size may be missing, wrong, or due to formats alone."""
    size, rows, letters = 0, 0, {b"Z"}
    for piece in pieces:
        size += len(piece)
        letters.update(_LATE_COLUMN.findall(piece))
        if last := _ROW.match(piece, max(piece.rfind(b' r="'), 0)):
            rows = max(rows, int(last[1]))
    spanned = rows * max(map(_column_number, letters))
    return spanned > min(max(limits.MAX_SPARSE_SHEET_CELLS, size // BYTES_PER_CELL), limits.MAX_SHEET_CELLS)


def xlsx_extent(pieces: Iterable[bytes]) -> Extent:
    first_rows: dict[bytes, bytes] = {}
    last_columns: dict[bytes, bytes] = {}
    for piece in pieces:
        for letters, row in _FILLED_CELL.findall(piece):
            first_rows.setdefault(letters, row)
            last_columns[row] = letters
    lowest = max((Cell(int(r), _column_number(c)) for r, c in last_columns.items()), default=Cell(0, 0))
    tops = (Cell(int(row), _column_number(letters)) for letters, row in first_rows.items())
    rightmost = max(tops, key=lambda cell: cell.column, default=lowest)
    return Extent(lowest, rightmost, len(last_columns), len(first_rows))


def xlsb_extent(head: bytes, size: int) -> Extent:
    """From the size that the sheet states near its start. A cell with a value takes 10 bytes or more."""
    stated = _XLSB_DIMENSION.search(head)
    last = Cell(*(int.from_bytes(n, "little") + 1 for n in stated.groups())) if stated else Cell(0, 0)
    return Extent(last, last, size, 1)


def ods_extents(pieces: Iterable[bytes]) -> list[Extent]:
    """One for each sheet. Runs of equal rows or cells, blank ones above all, are written as a count."""
    extents, row = [], 0
    for piece in pieces:
        for sheet, text in enumerate(piece.split(b"<table:table ")):
            if sheet:
                extents.append(Extent(Cell(0, 0), Cell(0, 0), 0, 0))
                row = 0
            for line in text.split(b"<table:table-row")[1:]:
                if line[:1] not in b" >/":  # A group of rows.
                    continue
                repeated = _REPEATED_ROWS.match(line)
                copies = int(repeated[1]) if repeated else 1
                row += copies
                if (last := line.rfind(b"office:value-type")) >= 0:
                    end = line.find(b">", last)
                    cells = line.count(b"<table:table-cell", 0, end) + line.count(b"<table:covered-", 0, end)
                    cell = Cell(row, cells + sum(int(n) - 1 for n in _REPEATED_COLUMNS.findall(line, 0, end)))
                    _, rightmost, rows, columns = extents[-1]
                    rightmost = cell if cell.column > rightmost.column else rightmost
                    extents[-1] = Extent(cell, rightmost, rows + copies, max(columns, cells))
    return extents


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))
