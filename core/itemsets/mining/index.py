"""Rows arranged for counting, one item at a time.

Items are ranked from the rarest. An item's *slice* holds a bitset for each commoner item, over just the
rows that hold the item. No slice has more bits than the data has non-zeros.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...arrays import Integers, Rows, Words
from ...compiled import kernel
from ..baskets.itemsets import Itemset, Itemsets, offsets_of
from .bits import FULL, bit, ones


class Slice(NamedTuple):
    """Bitset i is of the item ranked `ranks[i]`; the first is the slice's own item.

    Bit b stands for `1 << shifts[b // 64]` copies of the index's row `rows[b]`.
    """

    ranks: Rows
    bits: Words
    shifts: Integers
    rows: Rows


class Index:
    """`rows` cut down to `items`, with equal rows merged into weights that are powers of two."""

    def __init__(self, rows: Itemsets, items: Integers, supports: Integers) -> None:
        self.items = items[np.argsort(supports[items], kind="stable")]
        self.ranks = np.full(len(supports), -1, np.int32)
        self.ranks[self.items] = np.arange(len(items))
        members, offsets, copies = _distinct(rows.items, rows.offsets, self.ranks)
        by_power = [np.flatnonzero(copies >> power & 1) for power in range(len(rows).bit_length() + 1)]
        self._shifts = np.repeat(np.arange(len(by_power)), list(map(len, by_power)))
        self._holders = transposed(Itemsets(members, offsets), len(items), np.concatenate(by_power))
        self.rows = transposed(self._holders, len(self._shifts))
        self.longest = int(self.rows.lengths.max(initial=0))

    def slice(self, rank: int, least: int) -> Slice:
        """Only items that share `least` rows with this one get a bitset."""
        holders = self._holders.items[self._holders.offsets[rank] : self._holders.offsets[rank + 1]]
        rows = self.rows
        return Slice(*_slice(rows.items, rows.offsets, self._shifts, holders, rank, len(self.items), least))


def transposed(sets: Itemsets, items: int, chosen: Integers | None = None) -> Itemsets:
    """For each item, the places in `chosen` (by default, all) of the sets that hold it."""
    chosen = np.arange(len(sets)) if chosen is None else chosen
    return Itemsets(*_transpose(sets.items, sets.offsets, chosen, items))


def holders_of(sets: Itemsets, itemsets: Sequence[Itemset]) -> Itemsets:
    """For each of `itemsets`, the places of the sets that hold it."""
    by_item = transposed(sets, max([int(sets.items.max(initial=0)), *map(max, itemsets)]) + 1)
    found = [np.zeros(0, np.int32)]
    for itemset in itemsets:
        lists = (by_item.items[by_item.offsets[item] : by_item.offsets[item + 1]] for item in itemset)
        shared, *others = sorted(lists, key=len)
        for other in others:
            shared = shared[other.take(np.searchsorted(other, shared), mode="clip") == shared]
        found.append(shared)
    return Itemsets(np.concatenate(found), offsets_of(list(map(len, found[1:]))))


def count(rows: Itemsets, itemsets: Itemsets) -> Integers:
    """The number of rows that hold each itemset. None may be empty."""
    supports = np.bincount(rows.items, minlength=int(itemsets.items.max(initial=0)) + 1)
    counts = supports[itemsets.items[itemsets.offsets[:-1]]]
    longer = np.flatnonzero(itemsets.lengths > 1)
    if len(longer):
        sets = itemsets.take(longer)
        index = Index(rows, np.flatnonzero(np.bincount(sets.items)), supports)
        ranks = index.ranks[sets.items]
        groups = transposed(Itemsets.singles(np.minimum.reduceat(ranks, sets.offsets[:-1])), len(index.items))
        for rank in np.flatnonzero(groups.lengths).tolist():
            group = groups.items[groups.offsets[rank] : groups.offsets[rank + 1]]
            part = index.slice(rank, 1)
            counts[longer[group]] = _count(
                ranks, sets.offsets, group, part.ranks, part.bits, part.shifts, len(index.items)
            )
    return counts


@kernel
def _distinct(items: Rows, offsets: Integers, ranks: Rows) -> tuple[Rows, Integers, Integers]:
    rows = len(offsets) - 1
    members, starts = np.empty(len(items), np.int32), np.zeros(rows + 1, np.int64)
    copies = np.zeros(rows, np.int64)
    mask = 1
    while mask < 2 * rows:
        mask = 2 * mask + 1
    table = np.zeros(mask + 1, np.int32)  # A distinct row's number, plus one.
    found = 0
    for row in range(rows):
        start = stop = starts[found]
        code = 0
        for item in items[offsets[row] : offsets[row + 1]]:
            members[stop] = ranks[item]
            stop += ranks[item] >= 0
        for at in range(start, stop):
            code = (code + members[at] + 1) * 0x2545F4914F6CDD1D
            code ^= code >> 29
        place = code & mask
        while table[place]:
            other = starts[table[place] - 1]
            same = starts[table[place]] - other == stop - start
            at = 0
            while same and at < stop - start:
                same = members[other + at] == members[start + at]
                at += 1
            if same:
                break
            place = (place + 1) & mask
        if not table[place]:
            found += 1
            table[place], starts[found] = found, stop
        copies[table[place] - 1] += 1
    return members[: starts[found]], starts[: found + 1], copies[:found]


@kernel
def _transpose(items: Rows, offsets: Integers, chosen: Integers, width: int) -> tuple[Rows, Integers]:
    starts = np.zeros(width + 2, np.int64)
    for row in chosen:
        for item in items[offsets[row] : offsets[row + 1]]:
            starts[item + 2] += 1
    for item in range(width):
        starts[item + 2] += starts[item + 1]
    holders = np.empty(starts[-1], np.int32)
    for place in range(len(chosen)):
        for item in items[offsets[chosen[place]] : offsets[chosen[place] + 1]]:
            holders[starts[item + 1]] = place
            starts[item + 1] += 1
    return holders, starts[:-1]


@kernel
def _slice(
    items: Rows, offsets: Integers, row_shifts: Integers, holders: Rows, rank: int, width: int, least: int
) -> tuple[Rows, Words, Integers, Rows]:
    shared = np.zeros(width, np.int64)
    places = np.empty(len(holders), np.int64)
    place = shift = 0
    for index in range(len(holders)):
        row = holders[index]
        if row_shifts[row] != shift:  # All the rows of a word weigh the same.
            shift, place = row_shifts[row], (place + 63) & ~63
        places[index] = place
        place += 1
        at = offsets[row + 1] - 1
        while items[at] != rank:
            shared[np.uint32(items[at])] += 1 << shift
            at -= 1

    ranks, slots = np.empty(width - rank, np.int32), np.zeros(width, np.uint32)
    ranks[0] = rank
    found = 1
    for other in range(rank + 1, width):
        if shared[other] >= least:
            ranks[found], slots[other] = other, found
            found += 1

    words = (place + 63) >> 6
    bits = np.zeros((found, words), np.uint64)
    shifts, rows = np.zeros(words, np.int64), np.empty(64 * words, np.int32)
    for index in range(len(holders)):
        row, word, flag = holders[index], places[index] >> 6, bit(places[index])
        shifts[word], rows[places[index]] = row_shifts[row], row
        bits[0, word] |= flag
        at = offsets[row + 1] - 1
        while found > 1 and items[at] != rank:
            bits[slots[np.uint32(items[at])], word] |= flag  # Unwanted items fall on the first bitset.
            at -= 1
    return ranks[:found], bits, shifts, rows


@kernel
def _count(
    items: Rows, offsets: Integers, group: Rows, ranks: Rows, bits: Words, shifts: Integers, width: int
) -> Integers:
    slots = np.zeros(width, np.int64)
    for slot in range(len(ranks)):
        slots[ranks[slot]] = slot + 1
    counts, common = np.zeros(len(group), np.int64), np.empty(len(shifts), np.uint64)
    for index in range(len(group)):
        common[:] = FULL
        for at in range(offsets[group[index]], offsets[group[index] + 1]):
            slot = slots[items[at]] - 1
            if slot < 0:
                break
            for word in range(len(shifts)):
                common[word] &= bits[slot, word]
        else:
            total = 0
            for word in range(len(shifts)):
                total += ones(common[word]) << shifts[word]
            counts[index] = total
    return counts
