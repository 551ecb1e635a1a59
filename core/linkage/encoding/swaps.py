"""Fields that people swap, such as first and last name."""

from itertools import combinations

import numpy as np

from ...arrays import Words
from ..fields.kinds import Kind
from ..fields.mapping import WORDS_KEY
from .settings import FieldSettings


def crosswise_fields(settings: FieldSettings) -> list[tuple[int, int]]:
    """The pairs of fields encoded alike, each field in one pair at most."""
    shapes = [(field.key, field.kind, field.bits, field.hashes) for field in settings.filters]
    pairs: list[tuple[int, int]] = []
    for first, second in combinations(range(len(shapes)), 2):
        is_alike = shapes[first] == shapes[second] and shapes[first][0] != WORDS_KEY
        if is_alike and not any({first, second} & set(pair) for pair in pairs):
            pairs.append((first, second))
    return pairs


def swapped_names(settings: FieldSettings) -> list[tuple[int, int]]:
    """The crosswise fields so large that a swap puts a true pair out of the search's reach."""
    return [
        pair for pair in crosswise_fields(settings) if settings.fields[pair[0]].kind in (Kind.NAME, Kind.TEXT)
    ]


def with_names_swapped(filters: Words, settings: FieldSettings) -> Words:
    order, bounds = np.arange(filters.shape[1]), settings.word_bounds
    for first, second in swapped_names(settings):
        left, right = slice(*bounds[first : first + 2]), slice(*bounds[second : second + 2])
        order[left], order[right] = order[right].copy(), order[left].copy()
    return filters.take(order, axis=1)
