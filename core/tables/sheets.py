"""Reading one sheet of an Excel or OpenDocument workbook as text."""

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import VeilmatchError
from .old_excel import OldWorkbook
from .problems import library_errors
from .zipped_workbook import ZippedWorkbook

_NO_FORMATS = "read numbers without their formats, so 000010 is 10. To keep such zeros, save it as .xlsx"


class Sheet(NamedTuple):
    name: str
    all_names: tuple[str, ...]
    rows: Iterator[list[str]]
    notes: tuple[str, ...]


def read_sheet(data: bytes, name: str, sheet: str | None) -> Sheet:
    """With no choice, the fullest visible sheet is read."""
    unreadable = VeilmatchError(
        f"{name} could not be opened as a workbook. If it has a password or is a zip archive, save "
        "a plain copy; if it is damaged, save it again as Excel or CSV."
    )
    with library_errors(unreadable):
        book = ZippedWorkbook(data, name, sheet) if data.startswith(b"PK") else OldWorkbook(data)
        names, notes = tuple(book.sheets), []
        if sheet is None:
            sheet = max([each for each in names if book.sheets[each]] or names, key=book.area)
            notes += [f"read “{sheet}”, the fullest of its {len(names)} sheets"] * (len(names) > 1)
        elif sheet not in names:
            raise VeilmatchError(f"{name} has no sheet named “{sheet}”. Choose one of: {', '.join(names)}.")
        notes += [_NO_FORMATS] * (isinstance(book, ZippedWorkbook) and not book.has_formats)
        return Sheet(sheet, names, book.rows(sheet), tuple(notes))
