"""The largest input that is read. Each limit is far above real use."""

from ..errors import VeilmatchError

MAX_BYTES = 2_000_000_000  # After unpacking.
MAX_ROWS = 20_000_000
MAX_COLUMNS = 2_000
MAX_CELL_CHARACTERS = 100_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 100_000_000  # A sheet is held whole, up to its last row and column in use.
MAX_SPARSE_SHEET_CELLS = 10_000_000  # The same, where nearly all of that is blank rows and columns.

_FEWER_COLUMNS = "Save a copy with only the columns you need."


def check_shape(name: str, rows: int = 0, columns: int = 0) -> None:
    for count, most, noun, remedy in (
        (rows, MAX_ROWS, "rows", "Split it into parts."),
        (columns, MAX_COLUMNS, "columns", _FEWER_COLUMNS),
        (rows * columns, MAX_CELLS, "cells", _FEWER_COLUMNS),
    ):
        if count > most:
            raise VeilmatchError(f"{name} has more than {most:,} {noun}, which is the limit. {remedy}")


def too_large(name: str) -> VeilmatchError:
    return VeilmatchError(
        f"{name} holds more than {MAX_BYTES / 1e9:g} GB, which is the limit. "
        "Remove the columns you do not need, or split it into parts."
    )


def cell_too_long(name: str, row: int, remedy: str = "Shorten it.") -> VeilmatchError:
    return VeilmatchError(
        f"{name} has a cell of more than {MAX_CELL_CHARACTERS:,} characters, which is the limit, "
        f"in row {row}. {remedy}"
    )
