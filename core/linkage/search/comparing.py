"""The kernels that compare the records of each block.

A pair within ϑ shares at least `need(a) + need(b)` bits, less a discount for each field that faces a
blank. The shared bits of every pair are counted, and the few that reach this bound get the exact test.

Small blocks are counted pair by pair. In large ones B is cut into strips and transposed, so that one
column holds the same bit of STRIP filters. Adding up the columns of a's set bits then counts STRIP pairs
at once, with plain logic instructions that every processor has.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .plan import FULL_WEIGHT, LEAST_STRIP, SIMILARITY_SCALE, STRIP, VECTOR_WORDS, Metric
from .vectors import (
    COLUMN_BYTES,
    COLUMNS_PER_STEP,
    COUNTER_BITS,
    count_bits,
    exchange_bits,
    kernel,
    lowest_bit,
    prefetch,
    shared_bits,
    step,
    strip_hits,
)

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Words = NDArray[np.uint64]
    Rows = NDArray[np.int32]
    Integers = NDArray[np.int64]

LEAST_AGAINST_STRIP = 8  # With fewer rows of A, transposing costs more than it saves.
LIST_BYTES = 4 << 20
LOOK_AHEAD = 24
FRACTION_BITS = 16
MOST_NEED = 2 ** (COUNTER_BITS - 1) - 1

# What is known of a record: MOST_NEED minus its need, a mask of its blank fields, and each field's discount.
HEAD_START, BLANKS, DISCOUNTS = range(3)


class Limit(NamedTuple):
    """A Metric in the kernels' terms. `need` and `discount` are per set bit, as binary fractions."""

    bounds: Integers
    least_similarity: int
    blank_weight: int
    least_union: int
    need: int
    discount: int


class Space(NamedTuple):
    """Room to work in. Row i of A lists its columns in `lists[list_starts[i]:list_starts[i + 1]]`."""

    facts_a: Integers
    facts_b: Integers
    lists: Rows
    list_starts: Integers
    strip: Words
    hits: Words


def limit_of(metric: Metric) -> Limit:
    least, weight = metric.least_similarity, int(metric.blank_weight)
    need = (least << FRACTION_BITS) // (SIMILARITY_SCALE + least)
    discount = -(-(need + 1) * (FULL_WEIGHT - weight) // FULL_WEIGHT)
    return Limit(
        np.array(metric.word_bounds, np.int64), least, weight, int(metric.least_union), need, discount
    )


def space_for(limit: Limit) -> Space:
    words, facts = int(limit.bounds[-1]), DISCOUNTS + len(limit.bounds) - 1 if limit.discount else 1
    longest_list = 2 * 64 * words + facts + 2 * COLUMNS_PER_STEP
    rows = max(2 * LIST_BYTES // (4 * longest_list), STRIP)
    return Space(
        np.empty((rows, facts), np.int64),
        np.empty((STRIP, facts), np.int64),
        np.empty(rows * longest_list, np.int32),
        np.zeros(rows + 1, np.int64),
        np.zeros((64 * (words + facts), STRIP // 64), np.uint64),
        np.empty(STRIP // 64, np.uint64),
    )


@kernel
def fill_overlaps(a: Words, b: Words, pairs: Words, limit: Limit, shared: Integers, union: Integers) -> None:
    for i in range(len(pairs)):
        coming = pairs[min(i + LOOK_AHEAD, len(pairs) - 1)]
        _fetch(a, int(np.int64(coming >> np.uint64(32))))
        _fetch(b, int(np.int64(np.uint32(coming))))
        shared[i], union[i] = _overlap(a, b, pairs[i], limit)


@kernel
def compare_blocks(
    a: Words, b: Words, rows_a: Rows, rows_b: Rows, spans: Integers, limit: Limit, space: Space, pairs: Words
) -> int:
    """Returns the number of pairs within ϑ, or more than `pairs` holds as soon as it is full."""
    count = int(np.int64(0))  # A literal 0 would compile each step twice.
    for block in range(len(spans)):
        start_a, stop_a, start_b, stop_b = spans[block, 0], spans[block, 1], spans[block, 2], spans[block, 3]
        in_strips = stop_b - start_b >= LEAST_STRIP and stop_a - start_a >= LEAST_AGAINST_STRIP
        for first_a in range(start_a, stop_a, len(space.facts_a)):
            last_a = min(first_a + len(space.facts_a), stop_a)
            _describe(a, rows_a, first_a, last_a, limit, space.facts_a)
            left = rows_a[first_a:last_a]
            if in_strips:
                _list_columns(a, left, limit, space)
            for first_b in range(start_b, stop_b, STRIP):
                last_b = min(first_b + STRIP, stop_b)
                _describe(b, rows_b, first_b, last_b, limit, space.facts_b)
                right = rows_b[first_b:last_b]
                if in_strips:
                    _fill_strip(b, right, limit.bounds[-1], space.facts_b, space.strip)
                    count = _compare_with_strip(a, b, left, right, limit, space, pairs, count)
                else:
                    count = _compare_each(a, b, left, right, limit, space, pairs, count)
                if count > len(pairs):
                    return count
    return count


@step
def _fetch(filters: Words, row: int) -> None:
    for word in range(0, filters.shape[1], VECTOR_WORDS):
        prefetch(np.int64(filters.ctypes.data) + 8 * (filters.shape[1] * row + word))


@step
def _overlap(a: Words, b: Words, pair: np.uint64, limit: Limit) -> tuple[int, int]:
    row_a, row_b = pair >> np.uint64(32), np.uint32(pair)
    shared = union = 0
    for field in range(len(limit.bounds) - 1):
        both = in_a = in_b = 0
        for word in range(limit.bounds[field], limit.bounds[field + 1]):
            left, right = a[row_a, np.uint64(word)], b[row_b, np.uint64(word)]
            both += count_bits(left & right)
            in_a += count_bits(left)
            in_b += count_bits(right)
        shared += both
        union += (in_a + in_b - both) * (FULL_WEIGHT if in_a and in_b else limit.blank_weight)
    return FULL_WEIGHT * shared, max(union, FULL_WEIGHT * limit.least_union)


@step
def _keep_if_within(
    a: Words, b: Words, row_a: int, row_b: int, limit: Limit, pairs: Words, count: int
) -> int:
    pair = np.uint64(row_a) << np.uint64(32) | np.uint64(row_b)
    shared, union = _overlap(a, b, pair, limit)
    if shared * SIMILARITY_SCALE < union * limit.least_similarity:
        return count
    if count < len(pairs):
        pairs[count] = pair
    return count + 1


@step
def _describe(filters: Words, rows: Rows, start: int, stop: int, limit: Limit, facts: Integers) -> None:
    """It also starts loading the rows to come, since small blocks wait mostly on memory."""
    words = filters.shape[1]
    for i in range(stop - start):
        _fetch(filters, int(np.int64(rows[min(start + i + LOOK_AHEAD, len(rows) - 1)])))
        row, total, blanks = np.int64(rows[start + i]), 0, 0
        if limit.discount:
            for field in range(len(limit.bounds) - 1):
                bits = 0
                for word in range(limit.bounds[field], limit.bounds[field + 1]):
                    bits += count_bits(filters[np.uint64(row), np.uint64(word)])
                facts[i, DISCOUNTS + field] = -(-bits * limit.discount >> FRACTION_BITS)
                blanks |= int(bits == 0) << field
                total += bits
            facts[i, BLANKS] = blanks
        else:
            row_at = np.int64(filters.ctypes.data) + 8 * words * row
            total = shared_bits(row_at, row_at, words)
        facts[i, HEAD_START] = max(MOST_NEED - (total * limit.need >> FRACTION_BITS), 0)


@step
def _compare_each(
    a: Words, b: Words, rows_a: Rows, rows_b: Rows, limit: Limit, space: Space, pairs: Words, count: int
) -> int:
    words, a_at, b_at = a.shape[1], np.int64(a.ctypes.data), np.int64(b.ctypes.data)
    facts_a, facts_b = space.facts_a, space.facts_b
    for i in range(len(rows_a)):
        row_at, goal = a_at + 8 * words * rows_a[i], 2 * MOST_NEED - facts_a[i, HEAD_START]
        for j in range(len(rows_b)):
            reached = facts_b[j, HEAD_START] + shared_bits(row_at, b_at + 8 * words * rows_b[j], words)
            blanks = facts_a[i, BLANKS] ^ facts_b[j, BLANKS] if limit.discount else 0
            while blanks:
                fact = np.uint64(DISCOUNTS + lowest_bit(blanks))
                reached += facts_a[i, fact] + facts_b[j, fact]
                blanks &= blanks - 1
            if reached >= goal:
                count = _keep_if_within(a, b, rows_a[i], rows_b[j], limit, pairs, count)
    return count


@step
def _list_columns(a: Words, rows: Rows, limit: Limit, space: Space) -> None:
    """The columns of each row's set bits, and those that add up to its discounts against any record."""
    lists, words, end = space.lists, limit.bounds[-1], 0
    for i in range(len(rows)):
        for word in range(words):
            bits = np.int64(a[np.uint64(rows[i]), np.uint64(word)])
            count = count_bits(bits)
            # Eight at a time, past the end if need be, spares the processor a guess at each bit.
            for first in range(end, end + count, 8):
                for place in range(8):
                    lists[np.uint64(first + place)] = COLUMN_BYTES * (64 * word + lowest_bit(bits))
                    bits &= bits - 1
            end += count
        for field in range(len(limit.bounds) - 1 if limit.discount else 0):
            column, repeats = 64 * (words + BLANKS) + field, space.facts_a[i, DISCOUNTS + field]
            end = _repeat(lists, end, column, repeats)
            most = 0 if repeats else 64 * (limit.bounds[field + 1] - limit.bounds[field]) * limit.discount
            digit = 0
            while 1 << digit <= -(-most >> FRACTION_BITS):
                end = _repeat(lists, end, 64 * (words + DISCOUNTS + field) + digit, 1 << digit)
                digit += 1
        always_empty = 64 * (words + HEAD_START) + 63
        end = _repeat(lists, end, always_empty, -end & (COLUMNS_PER_STEP - 1))
        space.list_starts[i + 1] = end


@step
def _repeat(lists: Rows, end: int, column: int, times: int) -> int:
    for place in range(end, end + times):
        lists[np.uint64(place)] = COLUMN_BYTES * column
    return end + times


@step
def _fill_strip(b: Words, rows: Rows, words: int, facts: Integers, strip: Words) -> None:
    """Transpose these rows and their facts, 64 × 64 bits at a time."""
    for j in range(len(rows)):
        row, place, lane = np.uint64(rows[j]), j & 63, np.uint64(j >> 6)
        for word in range(words):
            strip[np.uint64(64 * word + place), lane] = b[row, np.uint64(word)]
        for fact in range(facts.shape[1]):
            strip[np.uint64(64 * (words + fact) + place), lane] = facts[j, fact]
    strip_at = np.int64(strip.ctypes.data)
    shift, mask = 32, 0xFFFFFFFF
    while shift:
        for pair in range(len(strip) >> 1):
            lower_at = strip_at + COLUMN_BYTES * (pair + (pair & -shift))
            exchange_bits(lower_at, lower_at + COLUMN_BYTES * shift, shift, mask)
        shift >>= 1
        mask ^= mask << shift


@step
def _compare_with_strip(
    a: Words, b: Words, rows_a: Rows, rows_b: Rows, limit: Limit, space: Space, pairs: Words, count: int
) -> int:
    lists_at, strip_at = np.int64(space.lists.ctypes.data), np.int64(space.strip.ctypes.data)
    start_at = strip_at + COLUMN_BYTES * 64 * (limit.bounds[-1] + HEAD_START)
    hits_at = np.int64(space.hits.ctypes.data)
    for i in range(len(rows_a)):
        first, goal = space.list_starts[i], 2 * MOST_NEED - space.facts_a[i, HEAD_START]
        steps = (space.list_starts[i + 1] - first) // COLUMNS_PER_STEP
        if not strip_hits(lists_at + 4 * first, steps, strip_at, start_at, goal, hits_at):
            continue
        for lane in range(len(space.hits)):
            hits = np.int64(space.hits[lane])
            while hits:
                j = 64 * lane + lowest_bit(hits)
                if j >= len(rows_b):  # Places past the last row hold leftovers.
                    break
                count = _keep_if_within(a, b, rows_a[i], rows_b[j], limit, pairs, count)
                hits &= hits - 1
    return count
