"""Writing a table for Stata or SPSS."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..errors import VeilmatchError
from ..files import atomic_write, staged
from .table import Column, Table
from .variable_names import variable_names

if TYPE_CHECKING:
    import pandas as pd

STATA_COLUMNS, STATA_LABEL_CHARACTERS = 32_767, 80
STATA_SHORT_BYTES = 244  # Longer text is stored once for each value, and not padded in every row.
SPSS_CELL_BYTES, SPSS_LABEL_BYTES = 32_767, 255


def write_stata(path: Path, table: Table, numeric: Collection[str]) -> None:
    """For Stata 14 and later, which hold text as UTF-8."""
    if len(table.columns) > STATA_COLUMNS:
        raise VeilmatchError(f"A Stata file holds {STATA_COLUMNS:,} columns at most. Export as CSV instead.")
    frame = _frame(table, numeric, "Stata")
    named = dict(zip(frame.columns, table.columns, strict=True))
    with atomic_write(path) as file:
        frame.to_stata(
            file,
            write_index=False,
            version=118,
            variable_labels={name: column.name[:STATA_LABEL_CHARACTERS] for name, column in named.items()},
            convert_strl=[name for name, column in named.items() if _widest(column) > STATA_SHORT_BYTES],
        )


def write_spss(path: Path, table: Table, numeric: Collection[str]) -> None:
    import pyreadstat

    for column in table.columns:
        if _widest(column) > SPSS_CELL_BYTES:
            raise VeilmatchError(
                f"A cell of “{column.name}” is longer than the {SPSS_CELL_BYTES:,} bytes that SPSS holds. "
                "Export as Stata or CSV instead."
            )
    frame = _frame(table, numeric, "SPSS")
    labels: list[str | None] = [
        name.encode()[:SPSS_LABEL_BYTES].decode(errors="ignore") for name in table.names
    ]
    formats = {
        name: _number_format(column)
        for name, column in zip(frame.columns, table.columns, strict=True)
        if column.name in numeric
    }
    with staged(path) as [draft]:
        try:
            pyreadstat.write_sav(
                frame, draft, column_labels=labels, row_compress=True, variable_format=formats
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise VeilmatchError(
                f"Could not write {path.name}. Free some space, or choose another folder."
            ) from error


def _frame(table: Table, numeric: Collection[str], program: str) -> "pd.DataFrame":
    import pandas as pd

    def series(column: Column) -> "pd.Series":
        if not column.values.data.all():
            raise VeilmatchError(
                f"“{column.name}” holds a null character, at which {program} would cut the text short. "
                "Export as CSV instead."
            )
        if column.name in numeric:
            return pd.Series(
                np.array([float(text or "nan") for text in column.values.tolist()])[column.codes]
            )
        return pd.Series(np.array(column.values.tolist(), object)[column.codes], dtype="string")

    return pd.DataFrame(dict(zip(variable_names(table.names), map(series, table.columns), strict=True)))


def _widest(column: Column) -> int:
    return int(np.diff(column.values.offsets)[column.codes].max(initial=0))


def _number_format(column: Column) -> str:
    """SPSS would show two decimals, whatever the numbers."""
    decimals = max((len(text.partition(".")[2]) for text in column.values.tolist()), default=0)
    return f"F{max(_widest(column), decimals + 2, 8)}.{min(decimals, 16)}"
