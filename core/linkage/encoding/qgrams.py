"""Cutting values into the q-grams that are hashed into a filter.

A q-gram is three 21-bit parts in one integer. Stored filters depend on every detail here.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...arrays import Integers
from ...compiled import kernel
from ...tables.table import Texts
from ..fields.kinds import Kind
from ..fields.normalise import normalised_characters

MAX_CHARACTERS = 250  # The rest of a longer value would only crowd its filter.

_SPACE, _UNKNOWN_DIGIT = ord(" "), ord("x")
_BIGRAMS, _TRIGRAMS, _CODE, _DATE, _WHOLE = range(5)
_CUTS = {Kind.NAME: _BIGRAMS, Kind.TEXT: _TRIGRAMS, Kind.CODE: _CODE, Kind.DATE: _DATE, Kind.CATEGORY: _WHOLE}

# The first part of a positional q-gram: past the last code point, so that it never equals an n-gram.
POSITION, YEAR, MONTH, DAY = range(0x110000, 0x110004)
PART_BITS = 21


class Qgrams(NamedTuple):
    """Value i has `qgrams[offsets[i]:offsets[i + 1]]`, repeats included. A blank has none."""

    qgrams: Integers
    offsets: Integers


def cut_qgrams(values: Texts, kind: Kind) -> Qgrams:
    return Qgrams(*_cut_all(normalised_characters(values), len(values), _CUTS[kind]))


@kernel
def _cut_all(characters: NDArray[np.uint32], count: int, cut: int) -> tuple[Integers, Integers]:
    qgrams = np.empty(2 * len(characters), np.int64)
    offsets = np.zeros(count + 1, np.int64)
    value = np.full(MAX_CHARACTERS + 2, _SPACE, np.int64)  # Padded with a space at each end.
    keeps_spaces = cut in (_BIGRAMS, _TRIGRAMS)
    length = done = 0
    for character in characters:
        if character:
            is_wanted = character != _SPACE or (keeps_spaces and value[length] != _SPACE)
            if is_wanted and length < MAX_CHARACTERS:
                length += 1
                value[length] = character
            continue
        if length and value[length] == _SPACE:
            length -= 1
        value[length + 1] = _SPACE
        offsets[done + 1] = _cut(value, length, cut, qgrams, offsets[done]) if length else offsets[done]
        length, done = 0, done + 1
    return qgrams[: offsets[count]], offsets


@kernel
def _qgram(first: int, second: int, third: int) -> int:
    return first << 2 * PART_BITS | second << PART_BITS | third


@kernel
def _cut(value: Integers, length: int, cut: int, qgrams: Integers, at: int) -> int:
    if cut == _WHOLE:
        digest = 0
        for i in range(1, length + 1):
            digest = (digest ^ value[i]) * 0x100000001B3 + 1
        qgrams[at] = digest
        return at + 1
    if cut == _DATE:
        return _cut_date(value, length, qgrams, at)
    if cut in (_BIGRAMS, _CODE):
        for i in range(length + 1):
            qgrams[at + i] = _qgram(0, value[i], value[i + 1])
        at += length + 1
    if cut == _BIGRAMS:
        return at
    for i in range(length):
        if cut == _TRIGRAMS:
            qgrams[at + i] = _qgram(value[i], value[i + 1], value[i + 2])
        else:
            qgrams[at + i] = _qgram(POSITION, i, value[i + 1])
    return at + length


@kernel
def _cut_date(value: Integers, length: int, qgrams: Integers, at: int) -> int:
    """YYYYMMDD gives one q-gram for the century, which nearly everyone shares, and four for each other part.

    Two of the four stand for the whole part, so one wrong part costs less than a wrong digit in two.
    """
    for start in range(0, length, 2):
        tens, ones = value[start + 1], value[start + 2]
        if _UNKNOWN_DIGIT in (tens, ones):
            continue
        part = MONTH if start == 4 else DAY if start == 6 else YEAR
        place, whole = 2 * start * (part == YEAR), (tens * 1021 + ones) % (1 << PART_BITS)
        for number, content in enumerate((whole, whole, tens, ones)):
            if number == 0 or start > 0:
                qgrams[at] = _qgram(part, place + number, content)
                at += 1
    return at
