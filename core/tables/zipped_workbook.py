"""Preparing xlsx, xlsb and ods workbooks for calamine.

It gives no number formats, so a number that is shown as a code is first rewritten, in a copy, as that text.
"""

import html
import io
import posixpath
import re
import shutil
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from xml.etree import ElementTree

from ..errors import VeilmatchError
from . import limits
from .number_formats import is_code_format, shown
from .sheet_extent import may_be_sparse, ods_extents, xlsb_extent, xlsx_extent

PIECE_BYTES = 1 << 22
_ODS_CONTENT = "content.xml"
_COLUMN = re.compile(rb"<(?:\w+:)?col [^>]*>")
# A cell whose number and text differ, and what an amount looks like.
_ODS_NUMBER = re.compile(
    rb'office:value-type="float" office:value="([\d.]+)"([^>]*>\s*<text:p>)(?!\1<)([^<]*)(?=</text:p>)'
)
_AMOUNT = re.compile(
    r"(0|[1-9]\d*|[1-9]\d{0,2}([,.'’\xa0\u202f]\d\d\d?)+)([.,]\d+)?\D*|.*\dE[-+]?\d+|.*[$€£¥].*"
)

Rewrite = Callable[[bytes], bytes]


def prepared(data: bytes, name: str, wanted: str | None) -> tuple[io.BytesIO, bool]:
    """The workbook to hand to calamine, and whether its number formats were applied.

    Only the `wanted` sheet is prepared or, if that is None, every one that might be chosen.
    """
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > limits.MAX_BYTES:
            raise VeilmatchError(
                f"{name} holds more than {limits.MAX_BYTES / 1e9:g} GB once unpacked, which is the "
                "limit. Save the sheet you need as CSV."
            )
        parts = archive.namelist()
        if "xl/workbook.bin" in parts:
            _check_xlsb(archive, name)
            return io.BytesIO(data), False
        is_ods = _ODS_CONTENT in parts
        rewrites = _prepare_ods(archive, name) if is_ods else _prepare_xlsx(archive, name, wanted)
        return _copy(archive, rewrites) if rewrites else io.BytesIO(data), True


def hidden_in_xlsx(data: bytes, sheet: str) -> set[int]:
    """The sheet's hidden columns, from 0 for A. They are listed before its first row."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if {"xl/workbook.bin", _ODS_CONTENT} & set(archive.namelist()):
            return set()
        starts = [next(_pieces(archive, part)) for part in _xlsx_parts(archive, sheet)[0].values()]
    columns = (dict(re.findall(rb'(\w+)="(\w+)"', tag)) for tag in _COLUMN.findall(b"".join(starts)))
    hidden = (one for one in columns if one.get(b"hidden") in (b"1", b"true") or one.get(b"width") == b"0")
    return {place for one in hidden for place in range(int(one[b"min"]) - 1, min(int(one[b"max"]), 1 << 14))}


def _xlsx_parts(archive: zipfile.ZipFile, wanted: str | None) -> tuple[dict[str, str], str | None]:
    """The part of each sheet that may be read, by its name, and that of the styles."""
    parts = {part.replace("\\", "/").lower(): part for part in archive.namelist()}

    def related(part: str) -> list[tuple[str, str, str]]:
        """The ID, kind and name of each part that this one points to."""
        folder, own = posixpath.split(part)
        links = ElementTree.fromstring(archive.read(parts[posixpath.join(folder, "_rels", f"{own}.rels")]))
        return [
            (
                link.attrib["Id"],
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/").lower(),
            )
            for link in links
        ]

    main = "xl/workbook.xml"
    if main not in parts:
        main = next(part for _, kind, part in related("") if kind == "officeDocument")
    targets = {id: parts[part] for id, _, part in related(main) if part in parts}
    sheets = ElementTree.fromstring(archive.read(parts[main])).findall("{*}sheets/{*}sheet")
    visible = [sheet for sheet in sheets if sheet.get("state", "visible") == "visible"]
    chosen = (
        [sheet for sheet in sheets if sheet.get("name") == wanted]
        if wanted is not None
        else visible or sheets
    )
    ids = (
        (sheet.get("name", ""), id)
        for sheet in chosen
        for key, id in sheet.attrib.items()
        if key.endswith("}id")
    )
    styles = parts.get(posixpath.join(posixpath.dirname(main), "styles.xml"))
    return {sheet: targets[id] for sheet, id in ids if id in targets}, styles


def _prepare_xlsx(archive: zipfile.ZipFile, name: str, wanted: str | None) -> dict[str, Rewrite]:
    sheets, styles = _xlsx_parts(archive, wanted)
    formats = _code_formats(archive.read(styles)) if styles else {}
    rewrites: dict[str, Rewrite] = {}
    for sheet, part in sheets.items():
        if may_be_sparse(_pieces(archive, part)):
            xlsx_extent(_pieces(archive, part)).check(f"The sheet “{sheet}” of {name}")
        if formats:
            rewrites[part] = partial(_xlsx_as_shown, formats)
    return rewrites


def _code_formats(styles: bytes) -> dict[bytes, str]:
    """By the number of the cell style."""
    root = ElementTree.fromstring(styles)
    formats = {f.get("numFmtId"): f.get("formatCode", "") for f in root.iterfind("{*}numFmts/{*}numFmt")}
    used = (formats.get(style.get("numFmtId"), "") for style in root.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % place: format for place, format in enumerate(used) if is_code_format(format)}


def _xlsx_as_shown(formats: dict[bytes, str], piece: bytes) -> bytes:
    def rewrite(cell: re.Match[bytes]) -> bytes:
        tag, style, formula, number = cell.groups()
        if b' t="' in tag and b' t="n"' not in tag:
            return cell[0]
        text = html.escape(shown(float(number), formats[style]), quote=False).encode()
        return b'%s t="str">%s%s<' % (tag.replace(b' t="n"', b""), formula, text)

    tag = rb'(<(?:\w+:)?c(?: [rt]="\w+")* s="(%s)"[^>/]*)>' % b"|".join(formats)
    value = rb"(\s*(?:<(?:\w+:)?f\b(?:[^>]*/>|[^<]*</[\w:]+>)\s*)?<(?:\w+:)?v>)(\d[\d.]*(?:[Ee][-+]?\d+)?)<"
    return re.sub(tag + value, rewrite, piece)


def _prepare_ods(archive: zipfile.ZipFile, name: str) -> dict[str, Rewrite]:
    has_codes = False

    def looked_through() -> Iterator[bytes]:
        nonlocal has_codes
        for piece in _pieces(archive, _ODS_CONTENT):
            has_codes = has_codes or _ods_as_shown(piece) != piece
            yield piece

    for place, extent in enumerate(ods_extents(looked_through()), 1):  # calamine loads them all.
        extent.check(f"Sheet {place} of {name}")
    return {_ODS_CONTENT: _ods_as_shown} if has_codes else {}


def _ods_as_shown(piece: bytes) -> bytes:
    """The file holds the text that is shown beside the number."""

    def rewrite(cell: re.Match[bytes]) -> bytes:
        text, digits = cell[3].decode().strip(), cell[1].decode().replace(".", "")
        is_code = not _AMOUNT.fullmatch(text) and digits in re.sub(r"\D", "", text)
        is_code &= b"." not in cell[1] or text.startswith("0")
        return b'office:value-type="string"' + cell[2] + cell[3] if is_code else cell[0]

    return _ODS_NUMBER.sub(rewrite, piece)


def _check_xlsb(archive: zipfile.ZipFile, name: str) -> None:
    for entry in archive.infolist():
        if re.fullmatch(r"xl/worksheets/\w+\.bin", entry.filename):
            with archive.open(entry) as file:
                xlsb_extent(file.read(512), entry.file_size).check(f"A sheet of {name}")


def _pieces(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """A sheet's XML, cut between rows. Reading to the end also checks its checksum."""
    with archive.open(part) as file:
        rest = b""
        while more := file.read(PIECE_BYTES):
            whole, end, rest = (rest + more).rpartition(b"row>")
            yield whole + end
        yield rest


def _copy(archive: zipfile.ZipFile, rewrites: dict[str, Rewrite]) -> io.BytesIO:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as copy:
        for part in dict.fromkeys(archive.namelist()):
            with copy.open(part, "w", force_zip64=True) as target:
                if part in rewrites:
                    target.writelines(map(rewrites[part], _pieces(archive, part)))
                else:
                    with archive.open(part) as source:
                        shutil.copyfileobj(source, target)
    packed.seek(0)
    return packed
