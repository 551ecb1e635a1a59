"""How alike the values of two columns are, judged from small samples."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Words
from ...tables.table import Texts

MARKS = 512
_MARKED_BYTES = 12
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

    def likeness(self, other: "Sketch") -> float:
        """From 0, for nothing in common, to 1."""
        return 0.75 * _affinity(self.trigrams, other.trigrams) + 0.25 * _affinity(self.shapes, other.shapes)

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
    """The smallest hashes of the values' endings: unlike samples, marks meet where the values do."""
    starts, stops = values.offsets[:-1], values.offsets[1:]
    hashes = np.zeros(len(values), np.uint64)
    for back in range(1, _MARKED_BYTES + 1):
        at = stops - back
        hashes = (hashes ^ (values.data[np.maximum(at, 0)] * (at >= starts))) * np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    return np.sort(hashes[stops > starts])[:MARKS]


def shared_marks(one: Words, other: Words) -> float:
    """The share of the smaller column's values that the larger has too."""
    if not len(one) or not len(other):
        return 0.0
    limit = min((marks[-1] for marks in (one, other) if len(marks) == MARKS), default=max(one[-1], other[-1]))
    fewer = min(int((marks <= limit).sum()) for marks in (one, other))
    return len(np.intersect1d(one, other)) / max(fewer, 1)
