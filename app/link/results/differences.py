"""Marking where two spellings of one value differ."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from html import escape
from itertools import groupby, product
from typing import NamedTuple

LONGEST_SHOWN = 160
MOST_COMPARED = 8
LEAST_LIKENESS = 0.45


class Piece(NamedTuple):
    text: str
    differs: bool


def compare(left: str, right: str) -> tuple[list[Piece], list[Piece]]:
    """Each value cut into the pieces that the other shares and those it lacks.

    Case does not count, nor do spaces if nothing else differs.
    """
    left, right = _shortened(left), _shortened(right)
    if not left or not right or left.casefold().replace(" ", "") == right.casefold().replace(" ", ""):
        return [Piece(left, False)], [Piece(right, False)]
    # Folding letter by letter keeps the positions: "ß" would otherwise become two.
    matcher = SequenceMatcher(None, [c.casefold() for c in left], [c.casefold() for c in right], False)
    differs = [True] * len(left), [True] * len(right)
    # Letters that unrelated values share by chance would only be noise.
    if matcher.ratio() >= LEAST_LIKENESS:
        for start_left, start_right, size in matcher.get_matching_blocks():
            differs[0][start_left : start_left + size] = [False] * size
            differs[1][start_right : start_right + size] = [False] * size
    return _pieces(left, differs[0]), _pieces(right, differs[1])


def closest(left: Sequence[str], right: Sequence[str]) -> tuple[str, str]:
    """The two values that are most alike. A side with none gives a blank."""
    pairs = list(product(left[:MOST_COMPARED] or [""], right[:MOST_COMPARED] or [""]))
    if len(pairs) == 1:
        return pairs[0]
    return max(pairs, key=lambda pair: _likeness(*pair))


def _likeness(left: str, right: str) -> float:
    return SequenceMatcher(None, _shortened(left).casefold(), _shortened(right).casefold()).ratio()


def as_html(pieces: list[Piece], background: str) -> str:
    """Differences are bold and underlined as well as coloured, so they show without colour vision."""
    mark = f'<span style="background-color:{background}"><b><u>{{}}</u></b></span>'
    text = "".join(
        mark.format(escape(piece.text)) if piece.differs else escape(piece.text) for piece in pieces
    )
    return f'<span style="white-space:pre-wrap">{text}</span>'


def _shortened(value: str) -> str:
    value = " ".join(value.split())
    return value if len(value) <= LONGEST_SHOWN else value[:LONGEST_SHOWN] + "…"


def _pieces(value: str, differs: list[bool]) -> list[Piece]:
    runs = groupby(zip(value, differs, strict=True), key=lambda marked: marked[1])
    return [Piece("".join(letter for letter, _ in run), is_different) for is_different, run in runs]
