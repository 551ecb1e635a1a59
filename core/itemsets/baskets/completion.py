"""The terms in a line that is being typed, and the names that could complete the last one."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np

from ...arrays import Integers
from .names import item_key
from .sensitive import ARROWS

MOST_OFFERED = 30
_BREAK = re.compile(rf",|{ARROWS.pattern}")
_TERM = re.compile(rf'\s*(?P<term>(?:"(?P<quoted>(?:[^"]|"")*)"?)?.*?)\s*(?P<end>{_BREAK.pattern}|\Z)', re.S)


class Term(NamedTuple):
    """It stands at `start:stop` of its line, after so many `arrows`."""

    text: str
    is_quoted: bool
    start: int
    stop: int
    arrows: int


def terms_of(line: str) -> list[Term]:
    """Commas and arrows part terms, except between quotation marks. The last may be blank."""
    terms, arrows = [], 0
    for match in _TERM.finditer(line):
        is_quoted = match["quoted"] is not None
        text = match["quoted"].replace('""', '"') if is_quoted else match["term"]
        terms.append(Term(text, is_quoted, *match.span("term"), arrows))
        if not match["end"]:
            break
        arrows += match["end"] != ","
    return terms


def term_at(line: str, cursor: int) -> Term:
    return next((term for term in reversed(terms_of(line)) if term.start <= cursor), terms_of(line)[0])


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def as_typed(name: str) -> str:
    """In quotation marks, if it would not otherwise be read as one name."""
    return quoted(name) if _BREAK.search(name) or name.startswith('"') else name


def search_key(name: str) -> str:
    return item_key(name).casefold()


class Suggester:
    """Offers the names that hold every word typed: the name itself first, and then the commonest."""

    def __init__(self, names: Sequence[str], counts: Integers) -> None:
        self._names, self._counts = names, counts

    @cached_property
    def _ranked(self) -> list[tuple[str, str]]:
        names = map(self._names.__getitem__, np.argsort(-self._counts, kind="stable").tolist())
        return [(search_key(name), name) for name in names]

    def offer(self, text: str) -> list[str]:
        wanted, fitting = search_key(text), self._ranked
        for word in set(wanted.split()):
            fitting = [entry for entry in fitting if word in entry[0]]
        ordered = sorted(fitting, key=lambda entry: entry[0] != wanted)
        return [name for _, name in islice(ordered, MOST_OFFERED)]
