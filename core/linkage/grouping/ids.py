"""Person IDs and link IDs. Each follows from the very rows that it names, so it never names any others.

Both start with a letter, so that a spreadsheet never takes one for a number.
"""

import hashlib
from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from ...arrays import Bytes, Rows, Words
from ...tables.table import Column, Texts
from ..search.plan import scramble

ID_BYTES = 8


def row_keys(origin: str, rows: Words) -> Words:
    """A word for each row, known by its number or its token, that no row of another `origin` has."""
    first, second = np.frombuffer(hashlib.sha256(origin.encode()).digest()[:16], "<u8")
    return scramble(scramble(rows + first) ^ second)


def person_keys(keys: Sequence[Words], people: Sequence[Rows]) -> list[Words]:
    """For each file, the sum of the keys of all the rows of each row's person."""
    sums = np.zeros(max(own.max(initial=0) for own in people) + 1, np.uint64)
    for own_keys, own in zip(keys, people, strict=True):
        np.add.at(sums, own, own_keys)
    return [sums[own] for own in people]


def person_numbers(keys: Words) -> Words:
    """What the digits of the plain person IDs spell."""
    return scramble(keys)


def person_ids(keys: Words) -> Column:
    return hex_column("person_id", "P", person_numbers(keys))


def link_numbers(keys: Iterable[Words]) -> Words:
    return scramble(reduce(lambda mixed, own: scramble(mixed) + own, keys))


def hex_column(name: str, letter: str, words: Words) -> Column:
    digits = np.frombuffer(words.astype(">u8").tobytes().hex().encode(), np.uint8).reshape(-1, 2 * ID_BYTES)
    characters: Bytes = np.hstack([np.full((len(digits), 1), ord(letter), np.uint8), digits])
    count, width = characters.shape
    return Column(
        name, np.arange(count, dtype=np.int32), Texts(characters.ravel(), width * np.arange(count + 1))
    )


def hex_numbers(cells: Sequence[str]) -> Words:
    """The words that `hex_column` wrote. Raises ValueError at anything else."""
    data = bytes.fromhex("".join(cell[1:] for cell in cells))
    return np.frombuffer(data, ">u8").astype(np.uint64).reshape(len(cells))
