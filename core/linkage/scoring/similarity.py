"""How alike each field of two people is, on the best pair of their values."""

from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats, Integers, Singles, Words
from ...compiled import kernel
from ..encoding.encoded import MIXER
from ..encoding.settings import WORD_BITS, FieldSettings
from ..encoding.swaps import crosswise_fields
from ..encoding.words import bit_rarity, word_fields
from ..fields.kinds import Kind
from ..fields.meanings import Meaning
from ..search.vectors import count_bits, lowest_bit, prefetch
from .result import BLANK, SHORT_FORM
from .sides import MOST_RECORDS, Side, Sides

SAME = 100
LEAST_CROSSWISE = 60  # One of two swapped fields must be this alike,
CROSSWISE_GAIN = 40  # and together they must be this much more alike than as they stand.
LEAST_IN_WHOLE_SWAP = 42
NEARLY_BEST = 12
LOOK_AHEAD = 8
SIEVE_BITS = 20
LEAST_FOUND = 0.75  # A thing's value has moved if this much of it stands elsewhere in the other record.
ADDED_WORDS = 0.3  # What q-grams count for that one value has extra, against those that replace others.
# One value may be a part of the other: one of two surnames, or the year of a date.
HAVE_PARTS = (Meaning.FIRST_NAME, Meaning.MIDDLE_NAME, Meaning.LAST_NAME, Meaning.BIRTH_DATE)
HAVE_SHORT_FORMS = (Meaning.FIRST_NAME,)


class Similarities(NamedTuple):
    """A row per pair and a column per filter. Only equal filters reach 100 percent.

    `best` says which of each person's records, counted from 0, gave the value: its last axis is the side.
    `support` is the share of their pairs of values that are about as alike as the best.
    """

    percent: Bytes
    swapped: Bools
    best: Bytes
    support: Singles


class _Rules(NamedTuple):
    bounds: Integers
    hashes_applied: Floats  # By field and the number of bits set.
    crosswise: Integers
    dates: Integers
    has_parts: Bools
    has_short_forms: Bools
    short_forms: Words
    may_be_short: Bools  # By the first bits of a short form, which saves most searches.
    words: Integers
    rarity: Floats


def compare_fields(sides: Sides, pairs: Words) -> Similarities:
    """Dice similarity of the q-grams, estimated from the bits so that chance overlap counts for nothing."""
    settings = sides.settings
    bits = np.array([each.bits for each in settings.filters])[:, None]
    bits_set = np.minimum(np.arange(bits.max() + WORD_BITS), bits - 0.5)
    hashes_applied = np.round(-bits * np.log1p(-bits_set / bits), 6)
    crosswise = np.array(crosswise_fields(settings), np.int64).reshape(-1, 2)
    dates = np.array(mirrored_dates(settings), np.int64)
    bounds = np.array(settings.word_bounds, np.int64)
    meanings = [each.meaning for each in settings.filters]
    parts, short = (np.array([m in among for m in meanings]) for among in (HAVE_PARTS, HAVE_SHORT_FORMS))
    may_be_short = np.zeros(1 << SIEVE_BITS, np.bool_)
    may_be_short[sides.short_forms >> np.uint64(WORD_BITS - SIEVE_BITS)] = True
    words = np.array(word_fields(settings), np.int64), bit_rarity([s.filters for s in sides], settings)
    rules = _Rules(
        bounds, hashes_applied, crosswise, dates, parts, short, sides.short_forms, may_be_short, *words
    )
    return Similarities(*_compare(sides.a, sides.b, pairs, rules))


def mirrored_dates(settings: FieldSettings) -> list[int]:
    """The fields in which swapping day and month swaps the two halves of the filter."""
    if not settings.encoding.shows_slips:
        return []
    taken = {index for pair in crosswise_fields(settings) for index in pair}
    return [
        index
        for index, field in enumerate(settings.fields)
        if field.kind is Kind.DATE and field.bits % (2 * WORD_BITS) == 0 and index not in taken
    ]


@kernel
def _compare(side_a: Side, side_b: Side, pairs: Words, rules: _Rules) -> tuple[Bytes, Bools, Bytes, Singles]:
    (a, starts_a, members_a), (b, starts_b, members_b) = side_a, side_b
    bounds, hashes_applied, crosswise, dates, has_parts, has_short_forms, short_forms = rules[:7]
    may_be_short, words, rarity = rules[7:]
    anywhere = np.empty((2, len(rarity) // WORD_BITS), np.uint64)
    fields = len(bounds) - 1
    best_percent = np.full((len(pairs), fields), BLANK, np.uint8)
    best_swapped, best = np.zeros(best_percent.shape, np.bool_), np.zeros((len(pairs), fields, 2), np.uint8)
    percent, swapped = np.empty(fields, np.int64), np.empty(fields, np.bool_)
    support, seen = np.ones(best_percent.shape, np.float32), np.empty((MOST_RECORDS**2, fields), np.uint8)
    # Read in one sweep, these do not each wait on memory.
    run_b, size_b, coming = (
        np.empty(len(pairs), np.int32),
        np.empty(len(pairs), np.int32),
        np.empty(len(pairs), np.int32),
    )
    for i in range(len(pairs)):
        person = np.int64(np.uint32(pairs[i]))
        run_b[i], size_b[i] = starts_b[person], min(starts_b[person + 1] - starts_b[person], MOST_RECORDS)
        coming[i] = members_b[run_b[i]]
    b_at = np.int64(b.ctypes.data)
    for i in range(len(pairs)):
        ahead = np.int64(coming[min(i + LOOK_AHEAD, len(pairs) - 1)])
        for word in range(0, b.shape[1], 8):
            prefetch(b_at + 8 * (b.shape[1] * ahead + word))
        in_a, compared = np.int64(pairs[i] >> np.uint64(32)), 0
        size_a = min(starts_a[in_a + 1] - starts_a[in_a], MOST_RECORDS)
        is_several = size_a * size_b[i] > 1
        for x in range(size_a):
            for y in range(size_b[i]):
                rows = (
                    int(np.int64(members_a[starts_a[in_a] + x])),
                    int(np.int64(members_b[run_b[i] + y] if y else coming[i])),
                )
                for field in range(fields):
                    own = _percent(a, b, rows, field, field, bounds, hashes_applied, has_parts[field])
                    if own < SHORT_FORM and has_short_forms[field]:
                        key = _joint_digest(a, b, rows, bounds[field], bounds[field + 1])
                        if (
                            may_be_short[key >> np.uint64(WORD_BITS - SIEVE_BITS)]
                            and short_forms[np.searchsorted(short_forms[:-1], key)] == key
                        ):
                            own = SHORT_FORM
                    percent[field], swapped[field] = own, False
                if len(words):
                    _find_words(a[rows[0]], b[rows[1]], bounds, words, rarity, anywhere, percent)
                for swap in range(len(crosswise)):
                    first, second = crosswise[swap, 0], crosswise[swap, 1]
                    straight = percent[first] % BLANK + percent[second] % BLANK
                    if straight + CROSSWISE_GAIN > 2 * SAME:
                        continue
                    one = _percent(a, b, rows, first, second, bounds, hashes_applied, has_parts[first])
                    other = _percent(a, b, rows, second, first, bounds, hashes_applied, has_parts[second])
                    most, total = max(one % BLANK, other % BLANK), one % BLANK + other % BLANK
                    # Among several records, half a swap would count a surname again as the first name.
                    if is_several and min(one % BLANK, other % BLANK) < LEAST_IN_WHOLE_SWAP:
                        continue
                    if most >= LEAST_CROSSWISE and total >= straight + CROSSWISE_GAIN:
                        percent[first], percent[second] = one, other
                        swapped[first] = swapped[second] = True
                for field in dates:
                    if percent[field] < SAME and _is_mirrored(a, b, rows, bounds[field], bounds[field + 1]):
                        percent[field], swapped[field] = SAME, True
                for field in range(fields):
                    seen[compared, field] = percent[field]
                    so_far = 2 * best_percent[i, field] - best_swapped[i, field]
                    if (
                        best_percent[i, field] == BLANK
                        or so_far < 2 * percent[field] - swapped[field] <= 2 * SAME
                    ):
                        best_percent[i, field], best_swapped[i, field] = percent[field], swapped[field]
                        best[i, field, 0], best[i, field, 1] = x, y
                compared += 1
        for field in range(fields if compared > 1 else 0):
            filled = alike = 0
            for place in range(compared):
                filled += seen[place, field] != BLANK
                alike += best_percent[i, field] - NEARLY_BEST <= seen[place, field] <= SAME
            support[i, field] = alike / filled if filled else 1
        # A thing keeps its name, and on the best pair of values a chain would run through a whole family.
        for at in range(len(words) if compared > 1 else 0):
            field, filled, total = words[at], 0, 0
            for place in range(compared):
                filled += seen[place, field] != BLANK
                total += seen[place, field] % BLANK
            if filled:
                mean = total // filled
                best_percent[i, field], support[i, field] = mean - (mean == SHORT_FORM), 1
    return best_percent, best_swapped, best, support


@kernel
def _percent(
    a: Words,
    b: Words,
    rows: tuple[int, int],
    in_a: int,
    in_b: int,
    bounds: Integers,
    hashes_applied: Floats,
    has_parts: bool,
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
    percent = min(max(int(2 * SAME * (both - hashes_applied[in_a, either]) / both), 0), SAME - 1)
    if has_parts and percent <= SHORT_FORM and max(left, right) == either:
        return SHORT_FORM
    return percent - (percent == SHORT_FORM)


@kernel
def _find_words(
    a: Words, b: Words, bounds: Integers, fields: Integers, rarity: Floats, anywhere: Words, percent: Integers
) -> None:
    """For a thing's fields. A q-gram that the other record has in another field counts neither way."""
    width, free_a, free_b = anywhere.shape[1], 1, 1
    for word in range(width):
        all_a = all_b = np.uint64(0)
        for field in fields:
            all_a |= a[bounds[field] + word]
            all_b |= b[bounds[field] + word]
        anywhere[0, word], anywhere[1, word] = all_a, all_b
        free_a += count_bits(~all_a)
        free_b += count_bits(~all_b)
    for field in fields:
        shared = held_a = held_b = lost_a = lost_b = 0.0
        for word in range(width if percent[field] != SAME else 0):
            left, right = a[bounds[field] + word], b[bounds[field] + word]
            shared += _worth(left & right, word, rarity)
            held_a += _worth(left, word, rarity)
            held_b += _worth(right, word, rarity)
            # A missing q-gram shows only where the other record's bit is free.
            lost_a += _worth(left & ~anywhere[1, word], word, rarity) * len(rarity) / free_b
            lost_b += _worth(right & ~anywhere[0, word], word, rarity) * len(rarity) / free_a
        found = 1 - max(lost_a / max(held_a, 1e-9), lost_b / max(held_b, 1e-9))
        if held_a + held_b > 0 and (found >= LEAST_FOUND or percent[field] != BLANK):
            lost = min(lost_a, lost_b) + ADDED_WORDS * abs(lost_a - lost_b)
            alike = max(shared / max(shared + lost, 1e-9), found * (found >= LEAST_FOUND))
            own = min(int(SAME * alike), SAME - 1)
            percent[field] = own - (own == SHORT_FORM)


@kernel
def _worth(bits: np.uint64, word: int, rarity: Floats) -> float:
    total = 0.0
    while bits:
        total += rarity[WORD_BITS * word + lowest_bit(bits)]
        bits &= bits - np.uint64(1)
    return total


@kernel
def _joint_digest(a: Words, b: Words, rows: tuple[int, int], start: int, stop: int) -> np.uint64:
    one = other = np.uint64(0)
    for word in range(start, stop):
        one, other = (
            (one ^ a[rows[0], word]) * np.uint64(MIXER),
            (other ^ b[rows[1], word]) * np.uint64(MIXER),
        )
        one, other = one ^ one >> np.uint64(29), other ^ other >> np.uint64(29)
    return one + other


@kernel
def _is_mirrored(a: Words, b: Words, rows: tuple[int, int], start: int, stop: int) -> bool:
    half = (stop - start) // 2
    for word in range(start, start + half):
        if a[rows[0], word] != b[rows[1], word + half] or a[rows[0], word + half] != b[rows[1], word]:
            return False
    return True
