"""The people of all the files, once the links that are kept have joined them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Integers, Rows
from ..scoring.result import LinkResult, Selection
from .rulings import apply_rulings


@dataclass(frozen=True)
class Headcount:
    """The people of each file, those who are in more than one, and all of them."""

    people: tuple[int, ...]
    shared: int
    total: int


def join_people(result: LinkResult, selection: Selection) -> list[Rows]:
    """For each file, the person of each row. The numbers run across the files, with gaps."""
    kept = _joining(result, selection)
    labels = np.arange(sum(result.people_counts), dtype=np.int32)
    spread_least(labels, *(ends[kept] for ends in result.linked_people))
    people = labels[result.pooled_people]
    if selection.rulings:
        rows = np.arange(len(people), dtype=np.int32)
        firsts = np.zeros(len(labels), np.int32)
        firsts[result.pooled_people[::-1]] = rows[::-1]
        one, other = (ends[kept] for ends in result.linked_rows)
        ties = np.concatenate([one, rows]), np.concatenate([other, firsts[result.pooled_people]])
        apply_rulings(people, selection.rulings, ties)
    return np.split(people, result.starts[1:-1])


def count_sources(people: Sequence[Rows]) -> Integers:
    """By person number: how many files hold that person."""
    counts = np.zeros(max(own.max(initial=0) for own in people) + 1, np.int64)
    for own in people:
        counts[own] += 1  # Once, however many rows repeat the index.
    return counts


def count_people(people: Sequence[Rows]) -> Headcount:
    files = count_sources(people)
    each = tuple(int(np.count_nonzero(np.bincount(own))) for own in people)
    return Headcount(each, int((files > 1).sum()), int((files > 0).sum()))


def count_shared(result: LinkResult, selection: Selection) -> int:
    """The people in more than one file. For two it is quick, since few links have a person in common."""
    if selection.rulings or not result.is_pairwise:
        return count_people(join_people(result, selection)).shared
    kept = _joining(result, selection)
    entangled = kept[result.is_entangled[kept]]
    people, ends = np.unique([own[entangled] for own in result.linked_people], return_inverse=True)
    labels = np.arange(len(people), dtype=np.int32)
    spread_least(labels, *ends.reshape(2, -1))
    return len(kept) - len(entangled) + int(np.count_nonzero(labels == np.arange(len(people))))


def _joining(result: LinkResult, selection: Selection) -> Integers:
    kept = result.kept(selection)
    return kept[result.links.joins[kept]]


def spread_least(labels: Rows, one: Rows | Integers, other: Rows | Integers) -> None:
    """Give all that the links connect the least of their labels."""
    while (differs := labels[one] != labels[other]).any():
        higher, lower = (pick(labels[one], labels[other])[differs] for pick in (np.maximum, np.minimum))
        np.minimum.at(labels, higher, lower)
        while ((further := labels[labels]) != labels).any():
            labels[:] = further
