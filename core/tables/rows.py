"""Opening a file of any format as rows of text, whatever their shape."""

import codecs
import csv
import gzip
import hashlib
import io
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from ..errors import VeilmatchError
from . import limits
from .fixed_width import fixed_width_rows, is_lined_up
from .formats import GZIP, FileFormat, format_of
from .layout import Hint
from .options import (
    CHOOSE_ENCODING,
    DELIMITERS,
    ENCODING_FLAG,
    FIXED_WIDTH,
    ReadOptions,
    encoding_name,
    encoding_note,
)
from .parquet import read_parquet
from .problems import name_rows
from .sheets import read_sheet
from .statistics import read_statistics
from .variables import Variables

SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 200
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_UNREADABLE = "\ufffd"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]+")
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class RawRows:
    """A file's rows, to be gone through once: the nth is the one a spreadsheet shows as row n.

    Blank rows are kept and cells are not trimmed. `options` has the sheet, the encoding and the delimiter
    that were used, where the format has them. `sha256` is of the file as stored.
    """

    rows: Iterator[list[str]]
    options: ReadOptions
    sheets: tuple[str, ...]
    sha256: str
    notes: tuple[str, ...]  # Each follows the file's name, and says what was taken for granted.
    text: bytes = field(default=b"", repr=False)  # Delimited rows as UTF-8, for a faster reader.
    lines: int = 0
    has_mark: bool = False  # UTF-8's byte order mark, which a copy for Excel must keep.
    variables: Variables | None = None  # If the format names its columns. The first row then has the names.


def open_rows(
    path: Path, options: ReadOptions | None = None, hint: Hint = lambda _: 0, keeps_ticks: bool = False
) -> RawRows:
    """Open any of the formats, gzipped or not, by content rather than by name.

    `hint` helps to choose between a variable's name and its label. With `keeps_ticks`, variables that share
    value labels for 0 and 1 keep their codes.
    """
    options = options or ReadOptions()
    data, sha256 = read_bytes(path)
    format = format_of(data)
    if format is FileFormat.TEXT:
        return _open_text(data, path.name, options, sha256)
    if format is FileFormat.WORKBOOK:
        sheet = read_sheet(data, path.name, options.sheet)
        used = replace(options, sheet=sheet.name, encoding=None, delimiter=None)
        return RawRows(sheet.rows, used, sheet.all_names, sha256, sheet.notes)
    if format is FileFormat.PARQUET:
        found = read_parquet(data, path.name)
    else:
        encoding = options.encoding and _known_encoding(options.encoding)
        found = read_statistics(data, path.name, format, encoding, hint, keeps_ticks)
    found.check_cells(path.name)
    used = ReadOptions(encoding=found.encoding, header=True, skip_rows=0)
    return RawRows(
        found.rows(), used, (), sha256, encoding_note(found.encoding) + found.notes, variables=found
    )


def _open_text(data: bytes, name: str, options: ReadOptions, sha256: str) -> RawRows:
    text, encoding = _decode(data, name, options.encoding)
    if len(_CONTROL.findall(text, 0, SAMPLE_CHARACTERS)) > 1 + 0.02 * min(len(text), SAMPLE_CHARACTERS):
        raise _not_text(name)
    has_mark = data.startswith(codecs.BOM_UTF8)
    declared = SEPARATOR_LINE.match(text)
    start = declared.end() if declared else 0
    delimiter = options.delimiter or (declared[1] if declared else _guess_delimiter(text, encoding))
    is_plain = encoding == "utf-8" and not start
    data = (data.removeprefix(codecs.BOM_UTF8) if is_plain else text[start:].encode()).removesuffix(b"\x1a")
    lines = data.count(b"\n") or data.count(b"\r")
    limits.check_shape(name, lines - 1)
    if len(data) > limits.MAX_BYTES:
        raise limits.too_large(name)
    used = replace(options, sheet=None, encoding=encoding, delimiter=delimiter)
    notes = encoding_note(encoding)
    if delimiter == FIXED_WIDTH:
        rows = fixed_width_rows(text[start:].removesuffix("\x1a"), encoding, name)
        return RawRows(rows, used, (), sha256, notes, b"", lines, has_mark)
    return RawRows(_text_rows(data, delimiter, name), used, (), sha256, notes, data, lines, has_mark)


def read_bytes(path: Path) -> tuple[bytes, str]:
    """A file's content, unpacked if gzipped, and the SHA-256 of the file as stored."""
    try:
        if path.stat().st_size > limits.MAX_BYTES:
            raise limits.too_large(path.name)
        data = path.read_bytes()
    except OSError as error:
        raise VeilmatchError(
            f"Could not open {path.name}: {error.strerror}. Check the file's name and folder, "
            "and close it in other programs."
        ) from error
    sha256 = hashlib.sha256(data).hexdigest()
    return _unpack(data, path) if data.startswith(GZIP) else data, sha256


def _decode(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    from charset_normalizer import from_bytes

    if encoding:
        encoding = _known_encoding(encoding)
        try:
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except UnicodeError:
            raise _not_in(encoding, data, name) from None
    # Names and codes are no prose: judged as language, some valid UTF-8 loses to Windows-1252. With no sample
    # to judge, the library takes the first that fits: the encoding of a mark, UTF-8, then Windows-1252.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_USUAL_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(name)
    return str(match).removeprefix("\ufeff"), codecs.lookup(match.encoding).name


def _known_encoding(name: str) -> str:
    try:
        b" ".decode(name, "replace")  # Python has codecs, such as hex, that make no text.
    except (LookupError, ValueError):
        raise VeilmatchError(f"There is no encoding named “{name}”. Try utf-8 or cp1252.") from None
    return codecs.lookup(name).name


def _not_in(encoding: str, data: bytes, name: str) -> VeilmatchError:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, "replace")
    try:
        where = f" in {name_rows([n for n, line in enumerate(lines, 1) if _UNREADABLE in line], 'line')}"
    except UnicodeError:  # UTF-16 without a mark.
        where = ""
    return VeilmatchError(
        f"{name} is not written in {encoding_name(encoding)}{where}. Retype the odd characters in a text "
        f"editor, or if the whole file has another encoding, {CHOOSE_ENCODING.replace('another', 'that')}."
    )


def _not_text(name: str) -> VeilmatchError:
    return VeilmatchError(
        f"{name} is not a spreadsheet, nor text in UTF-8, UTF-16 or Windows-1252. "
        f"Choose its encoding under Encoding{ENCODING_FLAG}, or save it as CSV (UTF-8) or Excel."
    )


def _unpack(data: bytes, path: Path) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while piece := file.read(1 << 24):
                if unpacked.tell() + len(piece) > limits.MAX_BYTES:
                    raise limits.too_large(path.name)
                unpacked.write(piece)
    except (OSError, EOFError, zlib.error) as error:
        raise VeilmatchError(f"{path.name} is damaged or cut short. Copy or pack it again.") from error
    return unpacked.getvalue()


def _guess_delimiter(text: str, encoding: str) -> str:
    """The one that splits the most rows into the same number of cells, unless spaces line up more."""

    def regularity(delimiter: str) -> tuple[int, int]:
        sample = io.StringIO(text[:SAMPLE_CHARACTERS], newline="")
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
            widths.update(len(row) for row in islice(rows, SAMPLE_ROWS) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    delimiter = max(DELIMITERS, key=regularity)
    sample = "".join(islice(io.StringIO(text[:SAMPLE_CHARACTERS], newline=""), SAMPLE_ROWS))
    return FIXED_WIDTH if is_lined_up(sample, encoding, delimiter, regularity(delimiter)[1]) else delimiter


def _text_rows(data: bytes, delimiter: str, name: str) -> Iterator[list[str]]:
    # Held as UTF-8, because StringIO would take four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", newline="")
    csv.field_size_limit(limits.MAX_CELL_CHARACTERS)
    done = 0
    try:
        for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
            done += 1
            yield row
    except csv.Error:
        raise cell_too_long(name, done + 1) from None


def cell_too_long(name: str, row: int) -> VeilmatchError:
    return limits.cell_too_long(
        name, row, 'Shorten it, or look there for a quotation mark (") that is never closed.'
    )
