"""How alike each field of a pair is."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats, Integers, Words
from ...compiled import kernel
from ..encoding.scheme import WORD_BITS, Scheme, Style
from ..encoding.swaps import crosswise_fields
from ..fields.kinds import Kind
from ..search.vectors import count_bits, prefetch
from .result import BLANK

SAME = 100
LEAST_CROSSWISE = 60  # One of two swapped fields must be this alike,
CROSSWISE_GAIN = 40  # and together they must be this much more alike than as they stand.
LOOK_AHEAD = 8


class Similarities(NamedTuple):
    """A row per pair and a column per filter. Only equal filters reach 100 percent."""

    percent: Bytes
    swapped: Bools


def compare_fields(a: Words, b: Words, scheme: Scheme, pairs: Words) -> Similarities:
    """Dice similarity of the tokens, estimated from the bits so that chance overlap counts for nothing."""
    bits = np.array(scheme.filter_bits)[:, None]
    bits_set = np.minimum(np.arange(bits.max() + WORD_BITS), bits - 0.5)
    hashes_applied = np.round(-bits * np.log1p(-bits_set / bits), 6)
    crosswise = np.array(crosswise_fields(scheme), np.int64).reshape(-1, 2)
    dates = np.array(mirrored_dates(scheme), np.int64)
    bounds = np.array(scheme.word_bounds, np.int64)
    return Similarities(*_compare(a, b, pairs, bounds, hashes_applied, crosswise, dates))


def mirrored_dates(scheme: Scheme) -> list[int]:
    """The fields in which swapping day and month swaps the two halves of the filter."""
    if scheme.style is not Style.FIELDS:
        return []
    taken = {index for pair in crosswise_fields(scheme) for index in pair}
    return [
        index
        for index, field in enumerate(scheme.fields)
        if field.kind is Kind.DATE and field.bits % (2 * WORD_BITS) == 0 and index not in taken
    ]


@kernel
def _compare(
    a: Words,
    b: Words,
    pairs: Words,
    bounds: Integers,
    hashes_applied: Floats,
    crosswise: Integers,
    dates: Integers,
) -> tuple[Bytes, Bools]:
    percent = np.empty((len(pairs), len(bounds) - 1), np.uint8)
    swapped = np.zeros(percent.shape, np.bool_)
    b_at = np.int64(b.ctypes.data)
    for i in range(len(pairs)):
        coming = np.int64(np.uint32(pairs[min(i + LOOK_AHEAD, len(pairs) - 1)]))
        for word in range(0, b.shape[1], 8):
            prefetch(b_at + 8 * (b.shape[1] * coming + word))
        rows = int(np.int64(pairs[i] >> np.uint64(32))), int(np.int64(np.uint32(pairs[i])))
        for field in range(len(bounds) - 1):
            percent[i, field] = _percent(a, b, rows, field, field, bounds, hashes_applied)
        for swap in range(len(crosswise)):
            first, second = crosswise[swap, 0], crosswise[swap, 1]
            straight = percent[i, first] % BLANK + percent[i, second] % BLANK
            if straight + CROSSWISE_GAIN > 2 * SAME:
                continue
            one = _percent(a, b, rows, first, second, bounds, hashes_applied)
            other = _percent(a, b, rows, second, first, bounds, hashes_applied)
            best, total = max(one % BLANK, other % BLANK), one % BLANK + other % BLANK
            if best >= LEAST_CROSSWISE and total >= straight + CROSSWISE_GAIN:
                percent[i, first], percent[i, second] = one, other
                swapped[i, first] = swapped[i, second] = True
        for field in dates:
            if percent[i, field] < SAME and _is_mirrored(a, b, rows, bounds[field], bounds[field + 1]):
                percent[i, field], swapped[i, field] = SAME, True
    return percent, swapped


@kernel
def _percent(
    a: Words, b: Words, rows: tuple[int, int], in_a: int, in_b: int, bounds: Integers, hashes_applied: Floats
) -> int:
    left = right = either = 0
    for word in range(bounds[in_a + 1] - bounds[in_a]):
        one = a[np.uint64(rows[0]), np.uint64(bounds[in_a] + word)]
        other = b[np.uint64(rows[1]), np.uint64(bounds[in_b] + word)]
        left += count_bits(one)
        right += count_bits(other)
        either += count_bits(one | other)
    if left == 0 or right == 0:
        return BLANK
    if left == either and right == either:
        return SAME
    both = hashes_applied[in_a, left] + hashes_applied[in_a, right]
    return min(max(int(2 * SAME * (both - hashes_applied[in_a, either]) / both), 0), SAME - 1)


@kernel
def _is_mirrored(a: Words, b: Words, rows: tuple[int, int], start: int, stop: int) -> bool:
    half = (stop - start) // 2
    for word in range(start, start + half):
        if a[rows[0], word] != b[rows[1], word + half] or a[rows[0], word + half] != b[rows[1], word]:
            return False
    return True
