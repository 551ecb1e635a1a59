"""Rewriting a line of text in the manner of its neighbours: their quoting, spacing and alignment."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from itertools import zip_longest

from ...baskets.headings import BLANKS
from .original import Cells

_NUMBER = re.compile(r"[-+]?[\d.,]+")


class Separated:
    """Learns from `lines`, which lack their ends, and the `rows` that they are read as."""

    def __init__(self, lines: Sequence[str], rows: Sequence[Cells], delimiter: str) -> None:
        self._delimiter = delimiter
        mark = re.escape(delimiter)
        self._field = re.compile(rf'{mark}( *(?:"(?:[^"]|"")*"?)?[^{mark}]*)')
        self._quoted: dict[tuple[int | None, str], Counter[bool]] = defaultdict(Counter)
        written: dict[int, list[str]] = defaultdict(list)
        for line, row in zip(lines, rows, strict=True):
            for place, (field, cell) in enumerate(zip(self._fields(line), row, strict=False)):
                for where in (place, None):
                    self._quoted[where, _kind(cell)][_is_quoted(field)] += not self._needs_quotes(cell)
                written[place].append(field)
        self._lined_up = {place: fields for place, fields in written.items() if _is_lined_up(fields)}

    def rewrite(self, line: str, old: Cells, new: Cells) -> str:
        fields = self._fields(line)
        written = {cell: field.lstrip(" ") for cell, field in zip(old, fields, strict=False)}
        made = []
        for place, (cell, was, field) in enumerate(
            zip_longest(new, old[: len(new)], fields[: len(new)], fillvalue="")
        ):
            if cell != was:
                body = written[cell] if cell in written else self._spelt(place, cell, field)
                field = self._placed(place, body, field)
            made.append(field)
        return self._delimiter.join(made)

    def without(self, line: str, cells: Cells, places: Set[int]) -> str:
        return self._delimiter.join(field for at, field in enumerate(self._fields(line)) if at not in places)

    def _fields(self, line: str) -> list[str]:
        return self._field.findall(self._delimiter + line)

    def _needs_quotes(self, cell: str) -> bool:
        return any(sign in cell for sign in (self._delimiter, '"', "\r", "\n"))

    def _spelt(self, place: int, cell: str, field: str) -> str:
        habits = (self._quoted[where, _kind(cell)] for where in (place, None))
        habit = next((seen[True] > seen[False] for seen in habits if seen.total()), _is_quoted(field))
        return '"' + cell.replace('"', '""') + '"' if habit or self._needs_quotes(cell) else cell

    def _placed(self, place: int, body: str, field: str) -> str:
        if fields := self._lined_up.get(place):
            leads, trails = ([_margins(each)[side] for each in fields] for side in (0, 1))
            if len(set(leads)) > len(set(trails)):
                return (body.rstrip(" ") + " " * min(trails)).rjust(len(field))
            return (" " * min(leads) + body.rstrip(" ")).ljust(len(field))
        return " " * _margins(field)[0] + body


class LinedUp:
    """The same for columns of fixed width."""

    def __init__(self, lines: Sequence[str], rows: Sequence[Cells]) -> None:
        starts: dict[int, Counter[int]] = defaultdict(Counter)
        stops: dict[int, Counter[int]] = defaultdict(Counter)
        for line, row in zip(lines, rows, strict=True):
            for place, (start, stop) in _spans(line, row).items():
                starts[place][start] += 1
                stops[place][stop] += 1
        self._stops = {p: own.most_common(1)[0][0] for p, own in stops.items() if len(own) < len(starts[p])}
        self._starts = {place: own.most_common(1)[0][0] for place, own in starts.items()}
        self._is_padded = any(line.endswith(" ") for line in lines)

    def rewrite(self, line: str, old: Cells, new: Cells) -> str:
        spans, text = _spans(line, old), line
        changed = [
            (p, cell) for p, (was, cell) in enumerate(zip_longest(old, new, fillvalue="")) if was != cell
        ]
        for place, _ in changed:
            start, stop = spans.get(place, (0, 0))
            text = text[:start] + " " * (stop - start) + text[stop:]
        for place, cell in changed:
            if cell:
                start = self._starts.get(place, spans.get(place, (len(text) + 1,))[0])
                start = max(self._stops[place] - len(cell), 0) if place in self._stops else start
                text = text[:start].ljust(start) + cell + text[start + len(cell) :]
        return text if self._is_padded else text.rstrip(" ")

    def without(self, line: str, cells: Cells, places: Set[int]) -> str:
        """The other columns stay where they are."""
        return self.rewrite(line, cells, ["" if at in places else cell for at, cell in enumerate(cells)])


def _spans(line: str, row: Cells) -> dict[int, tuple[int, int]]:
    spans, stop = {}, 0
    for place, cell in enumerate(row):
        if cell and (start := line.replace("\xa0", " ").find(cell, stop)) >= 0:
            spans[place] = start, (stop := start + len(cell))
    return spans


def _kind(cell: str) -> str:
    """Programs quote by these: R quotes text but neither numbers nor NA, and some quote only at a space."""
    word = cell.strip().casefold()
    return (
        "number"
        if _NUMBER.fullmatch(word)
        else word
        if word in BLANKS
        else "words"
        if " " in word
        else "word"
    )


def _is_quoted(field: str) -> bool:
    return field.lstrip(" ").startswith('"')


def _margins(field: str) -> tuple[int, int]:
    return len(field) - len(field.lstrip(" ")), len(field) - len(field.rstrip(" "))


def _is_lined_up(fields: list[str]) -> bool:
    return len(set(map(len, fields))) == 1 and any(field != field.strip(" ") for field in fields)
