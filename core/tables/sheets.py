"""Reading one sheet of an Excel or OpenDocument workbook as text."""

import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time
from itertools import chain, repeat

from ..errors import VeilmatchError
from . import limits

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read_sheet(data: bytes, name: str, sheet: str | None) -> tuple[str, tuple[str, ...], Iterator[list[str]]]:
    """The sheet read, all sheets' names, and the rows. With no choice, the fullest visible sheet is read."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    try:
        if data.startswith(_ZIP):
            _check_size(data, name)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        tables = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        names = tuple(entry.name for entry in tables)
        if sheet is not None and sheet not in names:
            raise VeilmatchError(f"{name} has no sheet named “{sheet}”. Choose one of: {', '.join(names)}.")
        visible = [entry.name for entry in tables if entry.visible == SheetVisibleEnum.Visible]
        candidates = map(book.get_sheet_by_name, [sheet] if sheet is not None else visible or names)
        chosen = max(candidates, key=lambda candidate: candidate.height * candidate.width)
    except (CalamineError, zipfile.BadZipFile, OSError, ValueError) as error:
        raise VeilmatchError(
            f"{name} could not be opened as a workbook. If it has a password or is a zip archive, save "
            "a plain copy; if it is damaged, save it again as Excel or CSV."
        ) from error
    if chosen.start is None:
        return chosen.name, names, iter(())
    rows = (
        [cell if isinstance(cell, str) else _as_text(cell) for cell in row]
        for row in chosen.to_python(skip_empty_area=True)
    )
    return chosen.name, names, chain(repeat([], chosen.start[0]), rows)


def _check_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.MAX_BYTES:
            raise VeilmatchError(
                f"{name} holds more than {limits.MAX_BYTES / 1e9:g} GB once unpacked, which is the limit. "
                "Save the sheet you need as CSV."
            )
        for part in (part for part in archive.namelist() if part.startswith("xl/worksheets/")):
            with archive.open(part) as file:
                last = _LAST_CELL.search(file.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > limits.MAX_SHEET_CELLS:
                raise VeilmatchError(
                    f"A sheet of {name} reaches to cell {last[1].decode()}{int(last[2])}, past the limit of "
                    f"{limits.MAX_SHEET_CELLS:,} cells. Delete the stray cells, or save the sheet as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * int(26**place) for place, letter in enumerate(reversed(letters)))


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return str(cell)
