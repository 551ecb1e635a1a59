"""Reading an .xls workbook.

calamine is faster, but gives no number formats, and only a zipped workbook can be rewritten for it.
"""

import io
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from .cells import Show
from .number_formats import is_code_format, shown

_NO_VALUE = bytes([0, 6])  # xlrd's types for an empty cell, and one with only a format.


class OldWorkbook:
    def __init__(self, data: bytes) -> None:
        import xlrd

        self._book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # Some programs' files fail this check, yet open in Excel.
        )
        self.has_formats = True
        self.sheets = {sheet.name: not sheet.visibility for sheet in self._book.sheets()}

    def area(self, name: str) -> int:
        rows = list(self._filled(name))
        return (rows[-1][0] - rows[0][0] + 1) * max(width for _, width in rows) if rows else 0

    def rows(self, name: str, show: Show) -> Iterator[list[str]]:
        from xlrd import XL_CELL_TEXT

        sheet, widths = self._book.sheet_by_name(name), dict(self._filled(name))
        rows = [
            [
                value
                if kind == XL_CELL_TEXT
                else show(self._value(value, kind, sheet.cell_xf_index(row, place)))
                for place, (value, kind) in enumerate(
                    zip(sheet.row_values(row, 0, widths.get(row, 0)), sheet.row_types(row), strict=False)
                )
            ]
            for row in range(max(widths, default=-1) + 1)
        ]
        # As calamine gives them: of one width, and from the first column in use.
        kinds = (bytes(sheet.row_types(row)) for row in widths)
        first = min((len(row) - len(row.lstrip(_NO_VALUE)) for row in kinds), default=0)
        width = max(widths.values(), default=0)
        return ([*row, *[""] * (width - len(row))][first:] for row in rows)

    def _filled(self, name: str) -> Iterator[tuple[int, int]]:
        """The rows with a value, and how far each reaches. A cell may hold nothing but a format."""
        sheet = self._book.sheet_by_name(name)
        for row in range(sheet.nrows):
            if width := len(bytes(sheet.row_types(row)).rstrip(_NO_VALUE)):
                yield row, width

    def _value(self, value: Any, kind: int, style: int) -> object:
        import xlrd

        if kind not in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return bool(value) if kind == xlrd.XL_CELL_BOOLEAN else ""
        known = self._book.format_map.get(self._book.xf_list[style].format_key)
        format = (known and known.format_str) or ""
        if kind == xlrd.XL_CELL_NUMBER or not 0 <= value < 2_958_466:  # The day after 9999 ends.
            return shown(value, format) if is_code_format(format) else value
        if "[h" in format.lower():
            return timedelta(seconds=round(value * 86_400))
        moment = xlrd.xldate_as_datetime(value, self._book.datemode)
        return moment.time() if value < 1 else moment
