"""Opening a text file or a workbook as rows of text, whatever their shape."""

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
from .options import DELIMITERS, ENCODINGS, ReadOptions
from .sheets import is_workbook, read_sheet

SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 200
_USUAL_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_WINDOWS_GUESSED = "as Windows-1252; if letters look wrong, choose its encoding"
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]+")
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*(?:\r\n?|\n)', re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class RawRows:
    """A file's rows, to be gone through once: the nth is the one a spreadsheet shows as row n.

    Blank rows are kept and cells are not trimmed. `options` has the sheet, or the encoding and the
    delimiter, that were used. `sha256` is of the file as stored.
    """

    rows: Iterator[list[str]]
    options: ReadOptions
    sheets: tuple[str, ...]
    sha256: str
    guess: str  # Follows the word "read", if the user should know what was taken for granted.
    text: bytes = field(default=b"", repr=False)  # A text file's rows as UTF-8, for a faster reader.
    lines: int = 0
    has_mark: bool = False  # UTF-8's byte order mark, which a copy for Excel must keep.


def open_rows(path: Path, options: ReadOptions | None = None) -> RawRows:
    """Open CSV, TSV, Excel or ODS, gzipped or not, by content rather than by name."""
    options = options or ReadOptions()
    data, sha256 = read_bytes(path)
    if is_workbook(data):
        sheet, sheets, rows = read_sheet(data, path.name, options.sheet)
        used = replace(options, sheet=sheet, encoding=None, delimiter=None)
        guess = f"“{sheet}”, the fullest of its {len(sheets)} sheets"
        return RawRows(rows, used, sheets, sha256, guess if len(sheets) > 1 and not options.sheet else "")
    text, encoding = _decode(data, path.name, options.encoding)
    if len(_CONTROL.findall(text, 0, SAMPLE_CHARACTERS)) > 1 + 0.02 * min(len(text), SAMPLE_CHARACTERS):
        raise _not_text(path.name)
    has_mark = data.startswith(codecs.BOM_UTF8)
    declared = _SEPARATOR_LINE.match(text)
    start = declared.end() if declared else 0
    delimiter = options.delimiter or (declared[1] if declared else _guess_delimiter(text))
    is_plain = encoding == "utf-8" and not start
    data = (data.removeprefix(codecs.BOM_UTF8) if is_plain else text[start:].encode()).removesuffix(b"\x1a")
    lines = data.count(b"\n") or data.count(b"\r")
    if lines > limits.MAX_ROWS + 1:
        raise VeilmatchError(
            f"{path.name} has more than {limits.MAX_ROWS:,} rows, which is the limit. Split it into parts."
        )
    if len(data) > limits.MAX_BYTES:
        raise _too_large(path)
    used = replace(options, sheet=None, encoding=encoding, delimiter=delimiter)
    guess = _WINDOWS_GUESSED if encoding == "cp1252" and not options.encoding else ""
    return RawRows(_text_rows(data, delimiter, path.name), used, (), sha256, guess, data, lines, has_mark)


def read_bytes(path: Path) -> tuple[bytes, str]:
    """A file's content, unpacked if gzipped, and the SHA-256 of the file as stored."""
    try:
        if path.stat().st_size > limits.MAX_BYTES:
            raise _too_large(path)
        data = path.read_bytes()
    except OSError as error:
        raise VeilmatchError(
            f"Could not open {path.name}: {error.strerror}. Check the file's name and folder, "
            "and close it in other programs."
        ) from error
    sha256 = hashlib.sha256(data).hexdigest()
    return _unpack(data, path) if data.startswith(b"\x1f\x8b") else data, sha256


def _decode(data: bytes, name: str, encoding: str | None) -> tuple[str, str]:
    """The text and its encoding."""
    from charset_normalizer import from_bytes

    if encoding:
        try:
            encoding = codecs.lookup(encoding).name
            return data.decode(encoding).removeprefix("\ufeff"), encoding
        except LookupError:
            raise VeilmatchError(f"There is no encoding named “{encoding}”. Try utf-8 or cp1252.") from None
        except UnicodeError:
            raise VeilmatchError(
                f"{name} is not written in {ENCODINGS.get(encoding, encoding)}. Choose another encoding."
            ) from None
    # Names and codes are no prose: judged as language, some valid UTF-8 loses to Windows-1252. With no sample
    # to judge, the library takes the first that fits: the encoding of a mark, UTF-8, then Windows-1252.
    match = from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=_USUAL_ENCODINGS, preemptive_behaviour=False
    ).best()
    if match is None:
        raise _not_text(name)
    return str(match).removeprefix("\ufeff"), codecs.lookup(match.encoding).name


def _not_text(name: str) -> VeilmatchError:
    return VeilmatchError(
        f"{name} is not a spreadsheet, nor text in UTF-8, UTF-16 or Windows-1252. "
        "Choose its encoding, or save it as CSV (UTF-8) or Excel."
    )


def _too_large(path: Path) -> VeilmatchError:
    return VeilmatchError(
        f"{path.name} holds more than {limits.MAX_BYTES / 1e9:g} GB, which is the limit. "
        "Remove the columns you do not need, or split it into parts."
    )


def _unpack(data: bytes, path: Path) -> bytes:
    unpacked = io.BytesIO()
    try:
        with gzip.open(io.BytesIO(data)) as file:
            while piece := file.read(1 << 24):
                if unpacked.tell() + len(piece) > limits.MAX_BYTES:
                    raise _too_large(path)
                unpacked.write(piece)
    except (OSError, EOFError, zlib.error) as error:
        raise VeilmatchError(f"{path.name} is damaged or cut short. Copy or pack it again.") from error
    return unpacked.getvalue()


def _guess_delimiter(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""

    def regularity(delimiter: str) -> tuple[int, int]:
        sample = io.StringIO(text[:SAMPLE_CHARACTERS], newline="")
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            rows = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
            widths.update(len(row) for row in islice(rows, SAMPLE_ROWS) if len(row) > 1)
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return max(DELIMITERS, key=regularity)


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
    return VeilmatchError(
        f"{name} has a cell of more than {limits.MAX_CELL_CHARACTERS:,} characters, which is the limit, "
        f'in row {row}. Shorten it, or look there for a quotation mark (") that is never closed.'
    )
