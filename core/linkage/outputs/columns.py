"""Making and writing columns of text a whole array at a time."""

import re
from collections.abc import Collection
from pathlib import Path

import numpy as np

from ...arrays import Bools, Floats, Singles
from ...files import atomic_write
from ...tables.table import Column, Table, Texts
from ...tables.write import Cell, write_spreadsheet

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
    from .csv_rows import csv_rows  # Only workers load numba.

    with atomic_write(path) as file:
        file.write(",".join(map(_quoted, table.names)).encode() + b"\n")
        file.writelines(
            csv_rows([_quoted_texts(c.values) for c in table.columns], [c.codes for c in table.columns])
        )


def _cells(column: Column, is_numeric: bool) -> list[Cell]:
    return [float(cell) if is_numeric else cell for cell in column.tolist()]


def _quoted(value: str) -> str:
    return '"' + value.replace('"', '""') + '"' if _NEEDS_QUOTES.search(value) else value


def _quoted_texts(texts: Texts) -> Texts:
    data = texts.data.tobytes()
    return (
        Texts.of(map(_quoted, texts.tolist())) if any(byte in data for byte in _SPECIAL.encode()) else texts
    )
