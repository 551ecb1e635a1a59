"""Baskets and itemsets in flat arrays, so that memory follows the non-zeros."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Bools, Integers, Rows, Words

Itemset = tuple[int, ...]
ARROW = "->"  # The cell between a rule's two sides.


@dataclass(frozen=True)
class Rule:
    """The association rule `given` → `then`, whose sides share no item."""

    given: Itemset
    then: Itemset


Sensitive = Itemset | Rule


def items_of(sensitive: Sensitive) -> Itemset:
    return tuple(sorted(sensitive.given + sensitive.then)) if isinstance(sensitive, Rule) else sensitive


def offsets_of(lengths: ArrayLike) -> Integers:
    return np.concatenate([np.zeros(1, np.int64), np.cumsum(lengths, dtype=np.int64)])


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Set i is `items[offsets[i]:offsets[i + 1]]`: item numbers, ascending and without repeats."""

    items: Rows
    offsets: Integers

    @classmethod
    def of(cls, sets: Iterable[Iterable[int]]) -> "Itemsets":
        lists = [sorted(set(members)) for members in sets]
        return cls(np.fromiter(chain.from_iterable(lists), np.int32), offsets_of(list(map(len, lists))))

    @classmethod
    def from_pairs(cls, owners: ArrayLike, items: ArrayLike, count: int) -> "Itemsets":
        """`count` sets, where set `owners[i]` holds `items[i]`. Order and repeats do not matter."""
        keys = np.asarray(owners, np.int64) << 32
        keys |= np.asarray(items, np.int32)
        keys.sort()
        fresh = np.ones(len(keys), np.bool_)
        np.not_equal(keys[1:], keys[:-1], out=fresh[1:])
        keys = keys[fresh]
        offsets = np.searchsorted(keys, np.arange(count + 1, dtype=np.int64) << 32)
        return cls(keys.astype(np.int32), offsets.astype(np.int64))

    @classmethod
    def singles(cls, items: ArrayLike) -> "Itemsets":
        members = np.array(items, np.int32)
        return cls(members, np.arange(len(members) + 1, dtype=np.int64))

    @classmethod
    def from_table(cls, flags: Bools) -> "Itemsets":
        return cls(np.nonzero(flags)[1].astype(np.int32), offsets_of(flags.sum(axis=1)))

    @classmethod
    def joined(cls, *parts: "Itemsets") -> "Itemsets":
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.items for part in parts]), offsets_of(lengths))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Itemset:
        return tuple(self.items[self.offsets[index] : self.offsets[index + 1]].tolist())

    def tolist(self) -> list[Itemset]:
        items = self.items.tolist()
        return [tuple(items[start:stop]) for start, stop in pairwise(self.offsets.tolist())]

    @property
    def lengths(self) -> Integers:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Rows:
        """For each entry of `items`, the set that it belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def take(self, which: Integers | Rows | Bools) -> "Itemsets":
        """The sets picked by an index array or a mask."""
        starts = self.offsets[:-1][which]
        lengths = self.offsets[1:][which] - starts
        offsets = offsets_of(lengths)
        places = np.repeat(starts - offsets[:-1], lengths)
        places += np.arange(len(places))
        return Itemsets(self.items[places], offsets)

    def keeping(self, entries: Bools) -> "Itemsets":
        """The same sets, with only the marked entries of `items`."""
        return Itemsets(self.items[entries], offsets_of(entries)[self.offsets])

    def counting(self, entries: Bools) -> Integers:
        """How many of the marked entries of `items` each set has."""
        return np.diff(np.searchsorted(np.flatnonzero(entries), self.offsets))

    def fingerprints(self, codes: Words) -> Words:
        """The sum of each set's items' random `codes`, which tells sets apart."""
        sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(codes[self.items])])
        return np.diff(sums[self.offsets])

    def table(self, items: int) -> Bools:
        """One row of flags for each set. Only for a few sets or a few items."""
        flags = np.zeros((len(self), items), np.bool_)
        flags[self.owners, self.items] = True
        return flags

    def holding(self, itemset: Sequence[int]) -> Bools:
        """Which sets contain all of `itemset`."""
        found: Bools = self.counting(np.isin(self.items, itemset)) == len(set(itemset))
        return found


@dataclass(frozen=True, eq=False)
class Baskets:
    """A data set. No row is empty, and item i is called `names[i]`.

    `aliases` has the items that bear each code or name in the file, with the commonest first.
    """

    rows: Itemsets
    names: tuple[str, ...]
    aliases: Mapping[str, tuple[int, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]]) -> "Baskets":
        """Number the items in order of first appearance."""
        numbers: dict[str, int] = {}
        sets = Itemsets.of([numbers.setdefault(name, len(numbers)) for name in row] for row in rows)
        return cls(sets, tuple(numbers))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def item_supports(self) -> Integers:
        return np.bincount(self.rows.items, minlength=len(self.names))

    def named(self, itemset: Iterable[int] | Rule) -> tuple[str, ...]:
        if isinstance(itemset, Rule):
            return *self.named(itemset.given), ARROW, *self.named(itemset.then)
        return tuple(self.names[item] for item in itemset)


def item_codes(items: int, seed: int = 0) -> Words:
    return np.random.default_rng(seed).integers(1 << 64, size=items, dtype=np.uint64)


def restricted(sets: Itemsets, items: Integers) -> Itemsets:
    """`sets` with only the ascending `items`, which are numbered by their places."""
    places = np.full(max(sets.items.max(initial=0), items.max(initial=0)) + 1, -1, np.int32)
    places[items] = np.arange(len(items))
    renumbered = places[sets.items]
    return Itemsets(renumbered, sets.offsets).keeping(renumbered >= 0)
