"""Giving each person the ID that their rows had before, and logging what changed."""

from dataclasses import dataclass, field, fields
from enum import IntEnum

import numpy as np

from ...arrays import Bools, Bytes, Integers, Rows, Words
from ..exchange.tokens import new_tokens, places_in

NOBODY = 0  # The key of a row that is new to the index. It is never given out.


class Change(IntEnum):
    """The values are stored."""

    NEW = 0
    MERGED = 1  # The earlier ID is now an alias.
    SPLIT = 2  # Some rows of the earlier ID are now this person's.
    WITHDRAWN = 3


@dataclass(frozen=True, eq=False)
class Log:
    """Every change, oldest first. An ID's first line gives it out, so this has every ID and its age too."""

    revision: Rows = field(default_factory=lambda: np.empty(0, np.int32))
    change: Bytes = field(default_factory=lambda: np.empty(0, np.uint8))
    person: Words = field(default_factory=lambda: np.empty(0, np.uint64))
    earlier: Words = field(default_factory=lambda: np.empty(0, np.uint64))

    def __len__(self) -> int:
        return len(self.change)

    def take(self, lines: Bools | Integers) -> "Log":
        return Log(*(getattr(self, each.name)[lines] for each in fields(self)))

    def then(self, later: "Log") -> "Log":
        return Log(*(np.concatenate([getattr(own, f.name) for own in (self, later)]) for f in fields(self)))

    def count(self, change: Change) -> int:
        return int(np.count_nonzero(self.change == change))

    def aliases(self) -> tuple[Words, Words]:
        """Each ID that a merge ended, and the ID that stands for it now."""
        is_merge = self.change == Change.MERGED
        aliases, heirs = self.earlier[is_merge], self.person[is_merge]
        for _ in range(len(aliases).bit_length()):  # Each round halves the chains of merges.
            further = places_in(aliases, heirs)
            heirs = np.where(further >= 0, heirs[further], heirs)
        return aliases, heirs


def give_ids(people: Rows, earlier: Words, ended: Words, log: Log, revision: int) -> tuple[Words, Log]:
    """Each row's person key, and the changes.

    `earlier` has the key that each row had, and `ended` those of the rows that were withdrawn. An ID goes to
    the person with most of its rows, and a person who gets several keeps the oldest.
    """
    people = np.unique(people, return_inverse=True)[1].astype(np.int32)
    count, is_old = int(people.max(initial=-1)) + 1, earlier != NOBODY
    olds, old_of_row = np.unique(earlier[is_old], return_inverse=True)
    overlaps, rows = np.unique(old_of_row * count + people[is_old], return_counts=True)
    old, new = np.divmod(overlaps, max(count, 1))
    is_heir = _is_first(old, -rows)
    given, first_lines = np.unique(log.person, return_index=True)
    born = log.revision[first_lines[np.searchsorted(given, olds)]]
    survives = is_heir & _is_first(new, ~is_heir, born[old], -rows)

    keys = np.zeros(count, np.uint64)
    keys[new[survives]] = olds[old[survives]]
    keys[keys == NOBODY] = new_tokens(count - int(survives.sum()), np.insert(given, 0, NOBODY))
    is_merged, gone = is_heir & ~survives, np.setdiff1d(ended, olds)
    newcomers = keys[np.bincount(new, minlength=count) == 0]
    lines = {
        Change.NEW: (newcomers, np.zeros_like(newcomers)),
        Change.SPLIT: (keys[new[~is_heir]], olds[old[~is_heir]]),
        Change.MERGED: (keys[new[is_merged]], olds[old[is_merged]]),
        Change.WITHDRAWN: (gone, np.zeros_like(gone)),
    }
    changes = np.repeat(np.array(list(lines), np.uint8), [len(own) for own, _ in lines.values()])
    revisions = np.full(len(changes), revision, np.int32)
    return keys[people], Log(revisions, changes, *map(np.concatenate, zip(*lines.values(), strict=True)))


def _is_first(groups: Integers, *ranks: Integers | Rows | Bools) -> Bools:
    """Marks the member of each group that has the least ranks."""
    order = np.lexsort((*ranks[::-1], groups))
    marks = np.zeros(len(groups), bool)
    marks[order] = np.diff(groups[order], prepend=-1) != 0
    return marks
