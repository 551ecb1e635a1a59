"""Reading one sheet of an Excel or OpenDocument workbook as text."""

import io
from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any, NamedTuple

from ..errors import VeilmatchError
from .cells import Show, as_text
from .old_excel import OldWorkbook
from .problems import library_errors
from .zipped_workbook import hidden_in_xlsx, prepared

_NO_FORMATS = "read numbers without their formats, so 000010 is 10. To keep such zeros, save it as .xlsx"


class Sheet(NamedTuple):
    name: str
    all_names: tuple[str, ...]
    rows: Iterator[list[str]]
    notes: tuple[str, ...]


def read_sheet(data: bytes, name: str, sheet: str | None, show: Show = as_text) -> Sheet:
    """With no choice, the fullest visible sheet is read. `show` makes text of the cells that are none."""
    unreadable = VeilmatchError(
        f"{name} could not be opened as a workbook. If it has a password or is a zip archive, save "
        "a plain copy; if it is damaged, save it again as Excel or CSV."
    )
    with library_errors(unreadable):
        book = _open(data, name, sheet)
        names, notes = tuple(book.sheets), []
        if sheet is None:
            sheet = max([each for each in names if book.sheets[each]] or names, key=book.area)
            notes += [f"read “{sheet}”, the fullest of its {len(names)} sheets"] * (len(names) > 1)
        elif sheet not in names:
            raise VeilmatchError(f"{name} has no sheet named “{sheet}”. Choose one of: {', '.join(names)}.")
        notes += [_NO_FORMATS] * (not book.has_formats)
        return Sheet(sheet, names, book.rows(sheet, show), tuple(notes))


def hidden_columns(data: bytes, sheet: str) -> set[int]:
    """As places in the rows that are read, which start at the first column in use. Known for xlsx alone."""
    from python_calamine import CalamineWorkbook

    hidden = hidden_in_xlsx(data, sheet) if data.startswith(b"PK") else set()
    start = (
        CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_name(sheet).start if hidden else None
    )
    return {place - start[1] for place in hidden} if start else set()


def _open(data: bytes, name: str, sheet: str | None) -> "_Workbook | OldWorkbook":
    if data.startswith(b"PK"):
        return _Workbook(*prepared(data, name, sheet))
    try:
        return OldWorkbook(data)
    except AssertionError:  # xlrd is stricter than Excel, as about a wrong count of texts.
        return _Workbook(io.BytesIO(data), has_formats=False)


class _Workbook:
    """`sheets` says of each whether it is visible."""

    def __init__(self, file: io.BytesIO, has_formats: bool) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

        self._book, self.has_formats = CalamineWorkbook.from_filelike(file), has_formats
        tables = (entry for entry in self._book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet)
        self.sheets = {entry.name: entry.visible == SheetVisibleEnum.Visible for entry in tables}
        self._fullest: Any = None  # Kept, so that it is not parsed twice.

    def area(self, name: str) -> int:
        sheet = self._book.get_sheet_by_name(name)
        if self._fullest is None or sheet.height * sheet.width > self._fullest.height * self._fullest.width:
            self._fullest = sheet
        return sheet.height * sheet.width

    def rows(self, name: str, show: Show) -> Iterator[list[str]]:
        is_kept = self._fullest and self._fullest.name == name
        sheet = self._fullest if is_kept else self._book.get_sheet_by_name(name)
        if sheet.start is None:
            return iter(())
        rows = (
            [cell if isinstance(cell, str) else show(cell) for cell in row]
            for row in sheet.to_python(skip_empty_area=True)
        )
        return chain(repeat([], sheet.start[0]), rows)
