"""Choosing each filter's length and hashes from the values it will hold."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ...tables.table import Texts
from ..fields.kinds import Kind
from ..fields.mapping import WORDS_KEY
from .settings import WORD_BITS, Field, FieldSample

SAMPLE_VALUES = 2000

# A field sets bits in proportion to how much it tells people apart, so Jaccard distance weighs it fairly.
BITS_SET_PER_BIT_OF_INFORMATION = 3.0
MOST_INFORMATION = 16.0
# Sparse filters keep strangers far apart, which is what makes blocking fast.
USUAL_FILL, LONG_VALUE_FILL = 0.22, 0.42
ALL_WORDS_FILL, MOST_BITS_OF_WORDS = 0.1, 2048
MAX_HASHES = 30


@dataclass(frozen=True)
class _Shape:
    usual_qgrams: float
    long_qgrams: float
    information: float


def size_fields(samples: Sequence[FieldSample]) -> list[tuple[Field, float]]:
    """Each field with a filter of its own, and the q-grams of its usual value."""
    # Fields that share a key are sized together, so that they can be compared crosswise.
    shapes = {
        alike: _measure([s for s in samples if (s.key, s.kind) == alike])
        for alike in {(s.key, s.kind) for s in samples}
    }
    sized = [(_size(s, shapes[s.key, s.kind]), shapes[s.key, s.kind].usual_qgrams) for s in samples]
    # A word is sought in all of a thing's fields at once, so each filter must have room for them all.
    words = {
        at: _measure([s]).usual_qgrams
        for at, s in enumerate(samples)
        if (s.key, s.kind) == (WORDS_KEY, Kind.TEXT)
    }
    bits = WORD_BITS * math.ceil(bits_for(sum(words.values()), ALL_WORDS_FILL) / WORD_BITS)
    for at, qgrams in words.items():
        sized[at] = replace(sized[at][0], bits=min(bits, MOST_BITS_OF_WORDS), hashes=1), qgrams
    return sized


def _size(sample: FieldSample, shape: _Shape) -> Field:
    wanted = BITS_SET_PER_BIT_OF_INFORMATION * shape.information / shape.usual_qgrams
    least = {Kind.TEXT: 1, Kind.CATEGORY: 4}.get(sample.kind, 2)
    hashes = min(max(round(wanted), least), MAX_HASHES)
    unit = WORD_BITS
    if sample.kind is Kind.DATE:  # Its filter has two halves, and the year sets the same bits in each.
        hashes, unit = max(4, hashes - hashes % 2), 2 * WORD_BITS
    bits = max(
        bits_for(hashes * shape.usual_qgrams, USUAL_FILL),
        bits_for(hashes * shape.long_qgrams, LONG_VALUE_FILL),
    )
    return Field(sample.name, sample.kind, sample.key, unit * math.ceil(bits / unit), hashes, sample.meaning)


def bits_for(hashes_applied: float, fill: float) -> float:
    return hashes_applied / -math.log1p(-fill)


def _measure(samples: Sequence[FieldSample]) -> _Shape:
    from .qgrams import cut_qgrams

    lengths: list[int] = []
    information = []
    for column in (column for sample in samples for column in sample.columns):
        filled = np.diff(column.values.offsets) > 0
        codes = column.codes[filled[column.codes]]
        values = Texts.of(column.values[code] for code in codes[:: max(1, len(codes) // SAMPLE_VALUES)])
        qgrams, offsets = cut_qgrams(values, samples[0].kind)
        listed = qgrams.tolist()
        sets = [frozenset(listed[start:stop]) for start, stop in pairwise(offsets.tolist())]
        lengths += [len(qgrams) for qgrams in sets if qgrams]
        information.append(_information([qgrams for qgrams in sets if qgrams]))
    if not lengths:
        return _Shape(8, 12, 8)
    return _Shape(float(np.mean(lengths)), float(np.quantile(lengths, 0.99)), float(np.mean(information)))


def _information(values: Sequence[frozenset[int]]) -> float:
    """−log2 of the chance that two records share a value."""
    sharing = sum(count * (count - 1) for count in Counter(values).values())
    chance = (sharing + 1) / (len(values) * (len(values) - 1) + 2)
    return min(-math.log2(chance), MOST_INFORMATION)
