"""Borders, from maximal itemsets alone: dense data has far too many frequent itemsets to list."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Integers, Rows, Words
from ...compiled import kernel
from ..baskets.itemsets import Itemset, Itemsets
from .bits import FULL, ZERO, by_block, lowest
from .index import count, holders_of
from .mined import TooManyItemsets


def revised_positive_border(maximal: Itemsets, sensitive: Sequence[Itemset], limit: int) -> Itemsets:
    """The revised positive border: the maximal subsets of `maximal` that contain no sensitive itemset."""
    for itemset in sorted(sensitive, key=len):
        hit = maximal.holding(itemset)
        if not hit.any():
            continue
        broken, intact = maximal.take(hit), maximal.take(~hit)
        # One piece cannot contain another: they come from maximal sets, and each lacks one sensitive item.
        pieces = Itemsets.joined(*(broken.keeping(broken.items != item) for item in itemset))
        pieces = pieces.take(pieces.lengths > 0)
        maximal = Itemsets.joined(intact, pieces.take(count(intact, pieces) == 0))
        if len(maximal) > limit:
            raise _too_many("positive", limit)
    return maximal


def non_sensitive(itemsets: Itemsets, sensitive: Sequence[Itemset]) -> Bools:
    """Which itemsets contain no sensitive one."""
    clear = np.ones(len(itemsets), np.bool_)
    clear[holders_of(itemsets, sensitive).items] = False
    return clear


def negative_border(maximal: Itemsets, items: int, limit: int) -> Itemsets:
    """The minimal itemsets, of `items` items in all, that are inside none of `maximal`.

    These are the minimal transversals of the complements, found as in Murakami and Uno's MMCS.
    """
    present = np.bincount(maximal.items, minlength=items) > 0
    absent, inside = Itemsets.singles(np.flatnonzero(~present)), np.flatnonzero(present)
    if len(maximal) < 2:
        return absent
    local = np.searchsorted(inside, maximal.items).astype(np.int32)
    holders = by_block(Itemsets(local, maximal.offsets), len(inside)).T.copy()
    longest = int(maximal.lengths.max()) + 1
    members, offsets = np.empty(limit * min(longest, 16), np.int32), np.zeros(limit + 1, np.int64)
    found = _transversals(holders, local, maximal.offsets, longest, members, offsets)
    if found < 0 or found + len(absent) > limit:
        raise _too_many("negative", limit)
    sets = Itemsets(members[: offsets[found]], offsets[: found + 1])
    return Itemsets.joined(absent, Itemsets.from_pairs(sets.owners, inside[sets.items], found))


def _too_many(border: str, limit: int) -> TooManyItemsets:
    return TooManyItemsets(
        f"The {border} border is too large at this minimum support (the limit is {limit:,} itemsets). "
        "Raise the minimum support."
    )


@kernel
def _transversals(
    holders: Words, items: Rows, starts: Integers, longest: int, members: Rows, offsets: Integers
) -> int:
    """Write out the border. Returns its size, or -1 if it does not fit.

    At each depth, `sets[depth, depth]` marks the maximal itemsets that contain the head, and
    `sets[depth, i]` those that lack only its item i. A head is minimal while none of the latter is empty.
    """
    width, words = holders.shape
    sets = np.zeros((longest + 1, longest + 1, words), np.uint64)
    candidates = np.empty((longest + 1, width), np.int32)
    following, end = np.zeros(longest + 1, np.int64), np.zeros(longest + 1, np.int64)
    head, busy = np.empty(longest + 1, np.int32), np.empty(words, np.int64)
    marks = np.zeros(width, np.bool_)
    for item in range(width):
        candidates[0, item] = item
        for word in range(words):
            sets[0, 0, word] |= holders[item, word]
    end[0] = width
    found = depth = 0
    while depth >= 0:
        at = following[depth]
        if at == end[depth]:
            depth -= 1
            continue
        # Candidates before `at` stay open to the branch: they are in the pivot, or have had their turn.
        following[depth] += 1
        item = head[depth] = candidates[depth, at]
        size = depth + 1
        for place in range(depth):
            for word in range(words):
                sets[size, place, word] = sets[depth, place, word] & holders[item, word]
        in_use = 0
        for word in range(words):
            sets[size, depth, word] = sets[depth, depth, word] & (holders[item, word] ^ FULL)
            sets[size, size, word] = sets[depth, depth, word] & holders[item, word]
            busy[in_use] = word
            in_use += sets[size, size, word] != ZERO

        kept = 0
        for other in candidates[depth, :at]:
            if not _all_meet(sets[size], size, holders[other]):
                continue
            inside = False
            for word in busy[:in_use]:
                if sets[size, size, word] & holders[other, word]:
                    inside = True
                    break
            if inside:
                candidates[size, kept] = other
                kept += 1
                continue
            filled = offsets[found]
            if found + 1 == len(offsets) or filled + size >= len(members):
                return -1
            for place in range(size):
                members[filled + place] = head[place]
            members[filled + size] = other
            found += 1
            offsets[found] = filled + size + 1

        if kept > 1:
            depth = size
            end[depth] = kept
            following[depth] = _pivot(sets[size, size], candidates[size, :kept], items, starts, marks)
    return found


@kernel
def _all_meet(sets: Words, size: int, holders: Words) -> bool:
    for place in range(size):
        word = 0
        while not sets[place, word] & holders[word]:
            word += 1
            if word == len(holders):
                return False
    return True


@kernel
def _pivot(containing: Words, candidates: Rows, items: Rows, starts: Integers, marks: Bools) -> int:
    """Put first the candidates inside one maximal itemset that contains the head, and count them."""
    for item in candidates:
        marks[item] = True
    best, most, tried = 0, -1, 0
    for word in range(len(containing)):
        if containing[word] and tried < 16:
            itemset, shared = 64 * word + lowest(containing[word]), 0
            for item in items[starts[itemset] : starts[itemset + 1]]:
                shared += marks[item]
            if shared > most:
                best, most = itemset, shared
            tried += 1
    for item in items[starts[best] : starts[best + 1]]:
        marks[item] = False
    inside = 0
    for at in range(len(candidates)):
        item = candidates[at]
        if not marks[item]:
            candidates[at], candidates[inside] = candidates[inside], item
            inside += 1
        marks[item] = False
    return inside
