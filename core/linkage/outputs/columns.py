"""Making and writing columns of text a whole array at a time."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from ...arrays import Bools, Floats, Singles
from ...files import atomic_write
from ...tables.table import Column, Table, Texts
from ...tables.write import Cell, write_spreadsheet

BYTES_PER_STEP = 1 << 18
_SPECIAL = ',"\r\n'
_NEEDS_QUOTES = re.compile(f"[{_SPECIAL}]")


def number_column(name: str, numbers: Floats | Singles, decimals: int) -> Column:
    distinct, codes = np.unique(np.round(numbers.astype(float), decimals) + 0.0, return_inverse=True)
    return Column(name, codes.astype(np.int32), Texts.of(f"{x:.{decimals}f}" for x in distinct.tolist()))


def flag_column(name: str, flags: Bools) -> Column:
    return Column(name, flags.astype(np.int32), Texts.of(["no", "yes"]))


def counting_column(name: str, count: int) -> Column:
    """1, 2, 3 and so on."""
    digits = np.arange(1, count + 1)[:, None] // 10 ** np.arange(len(str(count)))[::-1]
    offsets = np.concatenate([[0], np.count_nonzero(digits, axis=1).cumsum()])
    data = (digits[digits > 0] % 10 + ord("0")).astype(np.uint8)
    return Column(name, np.arange(count, dtype=np.int32), Texts(data, offsets))


def write_table(path: Path, table: Table, for_spreadsheet: bool, numeric: Collection[str] = ()) -> None:
    """A name ending in .xlsx gives a workbook. In a spreadsheet all but the `numeric` columns are text."""
    if for_spreadsheet or path.suffix.lower() == ".xlsx":
        cells = (_cells(column, column.name in numeric) for column in table.columns)
        write_spreadsheet(path, table.names, zip(*cells, strict=True))
        return
    with atomic_write(path) as file:
        file.write(",".join(map(_quoted, table.names)).encode() + b"\n")
        file.writelines(_csv_rows(table))


def _cells(column: Column, is_numeric: bool) -> list[Cell]:
    return [float(cell) if is_numeric else cell for cell in column.tolist()]


def _quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES.search(value) else value


def _csv_rows(table: Table) -> Iterator[bytes]:
    """Gather each cell's bytes, and one more that becomes its separator, from a pool of all values."""
    values = [_quoted_texts(column.values) for column in table.columns]
    pool = np.concatenate([*(texts.data for texts in values), np.zeros(1, np.uint8)])
    bases = np.cumsum([0, *(len(texts.data) for texts in values[:-1])])
    separators = np.frombuffer(b"," * (len(values) - 1) + b"\n", np.uint8)
    usual_row_bytes = sum(1 + len(texts.data) // max(len(texts), 1) for texts in values)
    step = max(BYTES_PER_STEP // usual_row_bytes, 1)
    for first in range(0, len(table), step):
        codes = [column.codes[first : first + step] for column in table.columns]
        starts = np.column_stack([texts.offsets[own] for texts, own in zip(values, codes, strict=True)])
        stops = np.column_stack([texts.offsets[own + 1] for texts, own in zip(values, codes, strict=True)])
        lengths = (stops + 1 - starts).ravel()
        ends = lengths.cumsum()
        text = pool[np.repeat((starts + bases).ravel() - (ends - lengths), lengths) + np.arange(ends[-1])]
        text[ends - 1] = np.tile(separators, len(starts))
        yield text.tobytes()


def _quoted_texts(texts: Texts) -> Texts:
    data = texts.data.tobytes()
    return (
        Texts.of(map(_quoted, texts.tolist())) if any(byte in data for byte in _SPECIAL.encode()) else texts
    )
