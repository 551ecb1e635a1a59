"""Copying a text file with edits. Every other line keeps its bytes."""

import codecs
import csv
import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import BinaryIO

from ....tables.options import FIXED_WIDTH
from ....tables.rows import SEPARATOR_LINE
from .lines import LinedUp, Separated
from .original import Cells, Edits, Original

_LINE_ENDS = "\r\n\x1a"


def copy_text(target: BinaryIO, original: Original, edits: Edits) -> None:
    data, raw = original.data(), original.open()
    delimiter, encoding = raw.options.delimiter or ",", _exact(raw.options.encoding or "utf-8", data)
    lines = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    opening, first = _opening(lines.readline())
    rest = chain(filter(None, [first]), lines)
    records = zip(rest, raw.rows, strict=False) if delimiter == FIXED_WIDTH else _records(rest, delimiter)
    head = list(islice(records, len(original.head)))
    sample = [(line.rstrip(_LINE_ENDS), row) for line, row in head[original.first_record :] if any(row)]
    seen = [line for line, _ in sample], [row for _, row in sample]
    manner = LinedUp(*seen) if delimiter == FIXED_WIDTH else Separated(*seen, delimiter)

    encode = codecs.getincrementalencoder(encoding)().encode
    target.write(encode(opening))
    for row, (line, cells) in enumerate(chain(head, records)):
        if (new := edits.get(row, cells)) is not None:
            sent = bare = line.rstrip(_LINE_ENDS)
            if row in edits:
                sent = manner.rewrite(bare, cells, new)
            if original.left_out and row >= original.start:
                sent = manner.without(sent, new, original.left_out)
            target.write(encode(sent + line[len(bare) :]))
    target.write(encode("".join(lines), True))


def _exact(encoding: str, data: bytes) -> str:
    """A codec that takes a byte order mark for a character, and so writes it as it was."""
    if encoding in ("utf-16", "utf-32"):
        return f"{encoding}-{'be' if data.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)) else 'le'}"
    return encoding.removesuffix("-sig")


def _opening(line: str) -> tuple[str, str]:
    """What belongs to no row: the mark, and a line that declares the separator. And the rest of the line."""
    bare = line.removeprefix("\ufeff")
    rest = "" if SEPARATOR_LINE.match(bare) else bare
    return line[: len(line) - len(rest)], rest


def _records(lines: Iterator[str], delimiter: str) -> Iterator[tuple[str, Cells]]:
    """Each row with its text, which is several lines if a cell has a break."""
    taken: list[str] = []

    def taking() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line.removesuffix("\x1a")

    for cells in csv.reader(taking(), delimiter=delimiter, skipinitialspace=True):
        yield "".join(taken), cells
        taken.clear()
