"""All, closed or maximal frequent itemsets, by a depth-first search on bitsets (Eclat).

An item that is in every row of the current itemset joins it without a branch. Maximal itemsets are found
without listing their subsets: the search branches only on items outside a maximal itemset already found.
"""

from collections.abc import Callable

import numpy as np

from ...arrays import Bools, Integers, Rows, Words
from ...compiled import kernel
from ..baskets.itemsets import Itemsets
from .bits import ONE, ZERO, bit, lowest, ones
from .index import Index
from .mined import ITEMSET_LIMIT, Kind, TooManyItemsets

MEAN_LENGTH_LIMIT = 32


def frequent(
    rows: Itemsets,
    least: int,
    kind: Kind = Kind.ALL,
    limit: int = ITEMSET_LIMIT,
    report: Callable[[float], None] = lambda _: None,
) -> tuple[Itemsets, Integers]:
    """The itemsets of `kind` that are in `least` rows or more, with their counts."""
    supports = np.bincount(rows.items)
    index = Index(rows, np.flatnonzero(supports >= least), supports)
    width = len(index.items)
    # Pages that are never written cost no memory, so the most that could be needed is reserved at once.
    members = np.empty(max(limit * min(index.longest, MEAN_LENGTH_LIMIT), len(rows.items)), np.int32)
    offsets, counts = np.zeros(limit + 1, np.int64), np.empty(limit, np.int64)
    signatures, known = np.empty(limit, np.uint64), np.empty(limit, np.int32)
    arena = np.empty(0, np.uint64)
    found = 0
    for rank in range(width):
        part = index.slice(rank, least)
        items, words = part.bits.shape
        slots = items * (min(items, index.longest) + 1) + 1
        if len(arena) < slots * words:
            arena = np.empty(slots * words, np.uint64)
        bits = arena[: slots * words].reshape(slots, words)
        bits[:items] = part.bits
        found = _search(
            part.ranks, bits, part.shifts, part.rows, index.rows.items, index.rows.offsets,
            width, supports[index.items[rank]], least, kind is Kind.CLOSED, kind is Kind.MAXIMAL,
            members, offsets, counts, signatures, known, found,
        )  # fmt: skip
        if found < 0:
            remedy = "" if kind is Kind.MAXIMAL else ", or mine maximal itemsets, which sum them all up"
            name = "frequent" if kind is Kind.ALL else kind.value
            raise TooManyItemsets(
                f"There are too many {name} itemsets to list at this minimum support "
                f"(the limit is {limit:,}). Raise the minimum support{remedy}."
            )
        report((rank + 1) / width)
    ranked = Itemsets(members[: offsets[found]], offsets[: found + 1])
    return Itemsets.from_pairs(ranked.owners, index.items[ranked.items], found), counts[:found].copy()


@kernel
def _search(
    ranks: Rows, bits: Words, shifts: Integers, bit_rows: Rows, row_items: Rows, row_offsets: Integers,
    width: int, support: int, least: int, closed: bool, maximal: bool,
    members: Rows, offsets: Integers, counts: Integers, signatures: Words, known: Rows, found: int,
) -> int:  # fmt: skip
    """Append the itemsets whose rarest item is `ranks[0]`. Returns the new total, or -1 if it is too many.

    A level's candidates are `order[following:end]`, of which those before `stop` are branched on.
    `known[first_known:found]` are the maximal itemsets so far that contain the level's itemset.
    """
    slots, words = bits.shape
    item, count, order = np.empty(slots, np.int32), np.empty(slots, np.int64), np.empty(slots, np.int64)
    for slot in range(len(ranks)):
        item[slot], order[slot] = ranks[slot], slot
    count[0] = support
    levels = np.zeros((5, len(ranks) + 2), np.int64)
    following, stop, end, head_size, first_known = levels[0], levels[1], levels[2], levels[3], levels[4]
    stop[0], end[0] = 1, len(ranks)
    head, implied = np.empty(len(ranks), np.int32), np.zeros(len(ranks), np.bool_)
    marks = np.zeros(width, np.bool_)

    depth = 0
    while depth >= 0:
        at = following[depth]
        if at == stop[depth]:
            depth -= 1
            continue
        following[depth] += 1
        slot, size = order[at], head_size[depth] + 1
        head[size - 1], implied[size - 1] = item[slot], False
        start = top = end[depth]
        free = 0
        for sibling in range(at + 1, start):
            other, total = order[sibling], 0
            for word in range(words):
                common = bits[slot, word] & bits[other, word]
                bits[top, word] = common
                total += ones(common) << shifts[word]
            if total == count[slot]:
                head[size], implied[size] = item[other], True
                size += 1
            elif total >= least:
                item[top], count[top] = item[other], total
                place = top
                while place > start and count[order[place - 1]] > total:
                    order[place] = order[place - 1]
                    place -= 1
                order[place] = top
                top += 1

        branches, emit = top, True
        if maximal:
            first = _focus(known, first_known[depth], found, item[slot], members, offsets, signatures, width)
            first_known[depth + 1] = first
            emit = top == start and first == found
            if top > start and first < found:
                branches = start + _pivot(
                    known[first:found], order[start:top], item, members, offsets, signatures, marks
                )
        elif closed:
            if not _is_closed(head[:size], bits[slot], bit_rows, row_items, row_offsets, marks):
                continue
        else:
            if size > 60 or (1 << size) - 1 > len(counts):  # Its subsets alone are too many.
                return -1
            for place in range(size):
                free += implied[place]

        for left_out in range(1 << free if emit else 0):
            filled, signature, choices = offsets[found], ZERO, left_out
            if found == len(counts) or filled + size > len(members):
                return -1
            for place in range(size):
                if not (implied[place] and choices & 1):
                    members[filled] = head[place]
                    signature |= bit(head[place])
                    filled += 1
                choices >>= implied[place]
            offsets[found + 1], counts[found] = filled, count[slot]
            signatures[found], known[found] = signature, found
            found += 1

        depth += 1
        following[depth], stop[depth], end[depth], head_size[depth] = start, branches, top, size
    return found


@kernel
def _focus(
    known: Rows, start: int, stop: int, item: int, members: Rows, offsets: Integers, signatures: Words,
    width: int,
) -> int:  # fmt: skip
    """Move the itemsets that hold `item` to the end of `known[start:stop]`, and return where they begin."""
    first, flag = stop, bit(item)
    for at in range(stop - 1, start - 1, -1):
        itemset = known[at]
        if signatures[itemset] & flag:
            holds = width <= 64  # Then the signature is the itemset itself.
            place = offsets[itemset]
            while not holds and place < offsets[itemset + 1]:
                holds = members[place] == item
                place += 1
            if holds:
                first -= 1
                known[at], known[first] = known[first], itemset
    return first


@kernel
def _pivot(
    known: Rows,
    order: Integers,
    item: Rows,
    members: Rows,
    offsets: Integers,
    signatures: Words,
    marks: Bools,
) -> int:
    """Put first the candidates outside the known itemset that covers the most, and count them."""
    wanted = ZERO
    for slot in order:
        wanted |= bit(item[slot])
    best, most = 0, -1
    for itemset in known:
        covered = ones(signatures[itemset] & wanted)
        if covered > most:
            best, most = itemset, covered
    for at in range(offsets[best], offsets[best + 1]):
        marks[members[at]] = True
    outside = 0
    for at in range(len(order)):
        slot = order[at]
        if not marks[item[slot]]:
            for place in range(at, outside, -1):
                order[place] = order[place - 1]
            order[outside] = slot
            outside += 1
    for at in range(offsets[best], offsets[best + 1]):
        marks[members[at]] = False
    return outside


@kernel
def _is_closed(
    head: Rows, holders: Words, bit_rows: Rows, items: Rows, offsets: Integers, marks: Bools
) -> bool:
    """Whether each other item of the first row that holds `head` is missing from some later one."""
    first_word = 0
    while not holders[first_word]:
        first_word += 1
    first = bit_rows[64 * first_word + lowest(holders[first_word])]
    for item in head:
        marks[item] = True
    closed = True
    for item in items[offsets[first] : offsets[first + 1]]:
        everywhere, word = not marks[item], len(holders) - 1
        while everywhere and word >= first_word:
            rest = holders[word]
            while everywhere and rest:
                row = bit_rows[64 * word + lowest(rest)]
                at = offsets[row]
                while at < offsets[row + 1] - 1 and items[at] < item:
                    at += 1
                everywhere = items[at] == item
                rest &= rest - ONE
            word -= 1
        if everywhere:
            closed = False
            break
    for item in head:
        marks[item] = False
    return closed
