"""Text whose columns are lined up with spaces."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Integers
from ..errors import VeilmatchError
from . import limits
from .problems import name_rows

CHARACTERS_PER_BATCH = 1_000_000
MOST_TITLE_LINES = 10  # Above the table, and below it too.
LONGEST_LINE = 32_767
_RULER = re.compile(r" *[-=_]+([ +|]+[-=_]+)+")
_PADDING = re.compile(r"\S {2,}\S")

Span = tuple[int, int]


class Ruling(NamedTuple):
    """The table lies in the `lines`. Those in `crossing` have text where two of its columns should part."""

    lines: range
    columns: list[Span]
    crossing: list[int]


def lines_of(text: str) -> list[str]:
    """A web page pads with no-break spaces, and some databases with nulls."""
    spaced = text.replace("\xa0", " ").replace("\0", " ")
    return [line.rstrip().lstrip("\f") for line in io.StringIO(spaced, newline=None)]


def is_lined_up(sample: str, encoding: str, delimiter: str, width: int) -> bool:
    """Whether spaces part the lines into more columns than the `width` that the `delimiter` gives."""
    lines = lines_of(sample)
    filled = [line for line in lines if line]
    is_padded = sum(bool(_PADDING.search(line)) for line in filled) > len(filled) / 2
    if len(filled) < 2 or "\t" in sample or not (is_padded or any(map(_RULER.fullmatch, filled))):
        return False
    # Some programs pad the cells and write the separator too. Then it stands at one place in every line.
    places = [line.find(delimiter) for line in filled]
    is_bordered = max(places.count(place) for place in {*places, -2} - {-1}) >= 0.9 * len(filled)
    ruling, _ = _best_ruling(lines, encoding)
    first = lines[ruling.lines.start]
    # Commas that a padded header lacks belong to the values, however many they are.
    rival = 1 if _PADDING.search(first) and delimiter not in first else max(width, 1)
    return not is_bordered and len(ruling.columns) + bool(ruling.crossing) > rival


def fixed_width_rows(text: str, encoding: str, name: str) -> Iterator[list[str]]:
    """A title or a footer is a row of one cell, and a ruler under the header is a blank row."""
    lines = lines_of(text)
    if max(map(len, lines), default=0) > LONGEST_LINE:
        raise VeilmatchError(
            f"{name} has a line of more than {LONGEST_LINE:,} characters, which is the limit for fixed-width "
            "text. Choose a separator, or save it as CSV."
        )
    (table, columns, crossing), is_by_bytes = _best_ruling(lines, encoding)
    limits.check_shape(name, len(table), len(columns))
    if crossing:
        raise VeilmatchError(
            f"{name} has columns of fixed width, but two of them run together in "
            f"{name_rows([line + 1 for line in crossing])}. Line them up with a space between, or save the "
            "file as CSV."
        )
    yield from ([line] for line in lines[: table.start])
    for line in islice(lines, table.start, table.stop):
        if not line or _RULER.fullmatch(line):
            yield []
        elif is_by_bytes:
            stored = line.encode(encoding, "replace")
            yield [stored[start:stop].decode(encoding, "replace").strip() for start, stop in columns]
        else:
            yield [line[start:stop].strip() for start, stop in columns]
    yield from ([line] for line in lines[table.stop :])


def _best_ruling(lines: Sequence[str], encoding: str) -> tuple[Ruling, bool]:
    """And whether it counts bytes, as many programs do, to which ü is two wide."""
    by_characters = _rule(lines)
    if " ".encode(encoding) != b" " or all(
        len(line.encode(encoding, "replace")) == len(line) for line in lines
    ):
        return by_characters, False
    by_bytes = _rule([line.encode(encoding, "replace").decode("ascii", "replace") for line in lines])
    is_blurred = by_characters.crossing or len(by_bytes.columns) > len(by_characters.columns) + 1
    return (by_bytes, True) if is_blurred and not by_bytes.crossing else (by_characters, False)


def _rule(lines: Sequence[str]) -> Ruling:
    """pandas' read_fwf would go by the first lines alone, titles included, and cut longer values."""
    filled = [place for place, line in enumerate(lines) if line]
    if not filled:
        return Ruling(range(0), [], [])
    table = _table_lines(lines, filled)
    records = [lines[place] for place in table if lines[place] and not _RULER.fullmatch(lines[place])]
    if not records:
        return Ruling(range(0), [], [])
    uses, bridges = _uses(records)
    ruler = next(filter(_RULER.fullmatch, islice(lines, table.start, table.start + MOST_TITLE_LINES)), None)
    if ruler:
        cuts = [found.start() - 1 for found in re.finditer(r"(?<=[ +|])[-=_]", ruler.lstrip())]
        cuts = [cut + len(ruler) - len(ruler.lstrip()) for cut in cuts]
        is_bar = "+" in ruler or "|" in ruler
        edges = [-1, *cuts, max(len(uses), len(ruler))]
        columns = [(start + 1, stop) for start, stop in pairwise(edges)]
        blocked = [cut for cut in cuts if cut < len(uses) and uses[cut]]
        crossing = [
            p for p in table if any(lines[p][c : c + 1].strip(" +|" if is_bar else " ") for c in blocked)
        ]
        return Ruling(table, columns, [place for place in crossing if not _RULER.fullmatch(lines[place])])
    columns = _columns(uses, bridges)
    # Padding inside one cell of the first line shows two columns that some other line has joined.
    gaps = (
        range(found.start() + 1, found.end() - 1)
        for start, stop in columns
        for found in _PADDING.finditer(records[0], start, stop)
    )
    cuts = [min(gap, key=uses.__getitem__) for gap in gaps]
    return Ruling(table, columns, [p for p in table if any(lines[p][cut : cut + 1].strip() for cut in cuts)])


def _table_lines(lines: Sequence[str], filled: Sequence[int]) -> range:
    """Without the titles and footers: lines at either end that lie across a gap between the columns."""
    paragraphs = [list(run) for _, run in groupby(enumerate(filled), lambda pair: pair[1] - pair[0])]
    longest = [place for _, place in max(paragraphs, key=len)]
    main = longest if len(longest) > len(filled) / 2 else filled
    core = [place for place in main if _PADDING.search(lines[place])] or main
    uses, _ = _uses([lines[place] for place in core])
    gaps = [(stop, start) for (_, stop), (start, _) in pairwise(_runs(uses))]

    def is_prose(place: int) -> bool:
        line = lines[place]
        # A record whose cells fill their columns has no padding either, but it keeps to the other gaps.
        kept = [" " in line[start:stop] for start, stop in gaps if len(line) >= stop]
        is_apart = place < main[0] or place > main[-1]
        is_full = len(kept) == len(gaps) and sum(kept) > len(kept) / 2
        return not all(kept) and (is_apart or not is_full) and not _RULER.fullmatch(line)

    above = [place for place in filled[:MOST_TITLE_LINES] if place < core[0] and is_prose(place)]
    below = [place for place in filled[-MOST_TITLE_LINES:] if place > core[-1] and is_prose(place)]
    first = next(place for place in filled if place > max(above, default=-1))
    return range(first, min(below, default=filled[-1] + 1))


def _uses(lines: Sequence[str]) -> tuple[Integers, Integers]:
    """For each position, how many lines have text there, and how many have text on both sides of it."""
    width = min(max(map(len, lines)), LONGEST_LINE)
    uses, bridges = np.zeros((2, width), np.int64)
    step = max(CHARACTERS_PER_BATCH // width, 1)
    for first in range(0, len(lines), step):
        characters = np.array(lines[first : first + step], f"U{width}").view(np.uint32)
        has_text = characters.reshape(-1, width) > ord(" ")
        uses += has_text.sum(axis=0)
        bridges[1:-1] += (has_text[:, :-2] & has_text[:, 2:]).sum(axis=0)
    return uses, bridges


def _runs(uses: Integers) -> list[Span]:
    edges = np.flatnonzero(np.diff(uses > 0, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _columns(uses: Integers, bridges: Integers) -> list[Span]:
    """The runs of positions in use. Values may run on to the right or, if aligned there, to the left."""
    width = len(uses)

    def mirrored(spans: list[Span]) -> list[Span]:
        return [(width - stop, width - start) for start, stop in reversed(spans)]

    return mirrored(_joined(mirrored(_joined(_runs(uses), uses, bridges)), uses[::-1], bridges[::-1]))


def _joined(runs: list[Span], uses: Integers, bridges: Integers) -> list[Span]:
    """A space between words is no gap, though no other line covers it, as in the longest of the addresses.

    What follows such a space only ever continues the text before it, which is of uneven length or has
    spaces of its own.
    """
    columns = runs[:1]
    for start, stop in runs[1:]:
        before, space = columns[-1]
        left, most = uses[before:space], uses[start:stop].max()
        is_ragged = left[-1] < left.max() or (most < left[-1] and np.diff(left).min(initial=0) < -1)
        is_alone = most == 1 and uses.max() > 2
        if start == space + 1 and bridges[space] == most and (is_ragged or is_alone):
            columns[-1] = (before, stop)
        else:
            columns.append((start, stop))
    return columns
