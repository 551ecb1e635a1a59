"""How alike the values of two columns are, judged from small samples."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np

from ...arrays import Words
from ...tables.table import Texts

SHAPE_WEIGHT = 0.25
MARKS = 512
MARKED_CHARACTERS = 10
_MIXER = np.uint64(0x9E3779B97F4A7C15)
# What each byte adds to a mark. All but plain letters and digits are -1, and are passed over.
_WORTH = np.array([int(chr(byte), 36) if bytes([byte]).isalnum() else -1 for byte in range(256)], np.int16)
_LETTERS, _DIGIT = re.compile(r"[^\W\d]+"), re.compile(r"\d")

Shares = dict[str, float]


@dataclass(frozen=True, eq=False, repr=False)
class Sketch:
    """The shares of a sample's words, trigrams and shapes ("a 99" for "Flat 12")."""

    words: Shares
    trigrams: Shares
    shapes: Shares

    @classmethod
    def of(cls, normalised: Sequence[str]) -> "Sketch":
        words = Counter(word for value in normalised for word in value.split())
        trigrams: Counter[str] = Counter()
        for word, count in words.items():
            padded = f" {word} "
            for start in range(len(word)):
                trigrams[padded[start : start + 3]] += count
        shapes = Counter(_DIGIT.sub("9", _LETTERS.sub("a", value))[:10] for value in normalised)
        return cls(_shares(words), _shares(trigrams), _shares(shapes))

    def similarity(self, other: "Sketch") -> float:
        """From 0, for nothing in common, to 1."""
        return (1 - SHAPE_WEIGHT) * _affinity(self.trigrams, other.trigrams) + SHAPE_WEIGHT * _affinity(
            self.shapes, other.shapes
        )

    def shared_words(self, other: "Sketch") -> float:
        return _affinity(self.words, other.words)

    def found_in(self, other: "Sketch") -> float:
        """The share of this column's words that the other has too."""
        return sum(share for word, share in self.words.items() if word in other.words)


def _shares(counts: Counter[str]) -> Shares:
    total = counts.total()
    return {key: count / total for key, count in counts.items()}


def _affinity(one: Shares, other: Shares) -> float:
    """The Bhattacharyya coefficient."""
    return math.fsum(math.sqrt(one[key] * other[key]) for key in one.keys() & other.keys())


def marks_of(values: Texts) -> Words:
    """The smallest hashes of the values' endings: unlike samples, marks meet where the values do.

    Case, punctuation and leading zeros make no difference.
    """
    worth = _WORTH[values.data]
    is_kept = worth >= 0
    bounds = np.concatenate([[0], np.cumsum(is_kept, dtype=np.int32)])[values.offsets]
    starts, stops, worth = bounds[:-1], bounds[1:], np.append(worth[is_kept], np.int16(0))
    hashes = np.zeros(len(values), np.uint64)
    for back in range(1, MARKED_CHARACTERS + 1):
        at = stops - back
        hashes = (hashes + (worth[np.maximum(at, 0)] * (at >= starts)).astype(np.uint64)) * _MIXER
        hashes ^= hashes >> np.uint64(29)
    hashes = np.sort(hashes[stops > starts])
    return np.unique(hashes[: 2 * MARKS])[:MARKS]


def possible_marks(sample: Sequence[str]) -> int:
    """About how many different endings values like these could have."""
    backwards = ([character for character in value.lower()[::-1] if character.isalnum()] for value in sample)
    places = islice(zip_longest(*backwards, fillvalue="0"), MARKED_CHARACTERS)
    return math.prod(len(set(characters)) for characters in places)


def shared_marks(one: Words, other: Words) -> float:
    """The share of the smaller column's values that the larger has too."""
    if not len(one) or not len(other):
        return 0.0
    limit = min((marks[-1] for marks in (one, other) if len(marks) == MARKS), default=max(one[-1], other[-1]))
    fewer = min(int((marks <= limit).sum()) for marks in (one, other))
    return len(np.intersect1d(one, other)) / max(fewer, 1)
