"""The people of all the files, once the links that are kept have joined them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Integers, Rows
from ..scoring.result import LinkResult, Selection


@dataclass(frozen=True)
class Headcount:
    """By file: its people, and those of them who are in another file too."""

    people: tuple[int, ...]
    shared: int
    total: int


def join_people(result: LinkResult, selection: Selection) -> list[Rows]:
    """For each file, the person of each row. The numbers run across the files, with gaps."""
    offsets = np.cumsum([0, *result.people_counts], dtype=np.int32)
    labels = np.arange(offsets[-1], dtype=np.int32)
    one, other = _joined_ends(result, selection)
    _spread_least(labels, one, other)
    return [labels[people + offset] for people, offset in zip(result.people, offsets, strict=False)]


def count_people(result: LinkResult, people: Sequence[Rows]) -> Headcount:
    is_in = np.zeros((len(people), sum(result.people_counts)), bool)
    for marks, own in zip(is_in, people, strict=True):
        marks[own] = True
    files = is_in.sum(axis=0)
    return Headcount(tuple(is_in.sum(axis=1).tolist()), int((files > 1).sum()), int((files > 0).sum()))


def count_shared(result: LinkResult, selection: Selection) -> int:
    """The people in both files. It is quick, since few links have a person in common with another."""
    kept = result.kept(selection)
    kept = kept[result.links.joins[kept]]
    entangled = kept[result.is_entangled[kept]]
    people, ends = np.unique(np.concatenate(_ends(result, entangled)), return_inverse=True)
    labels = np.arange(len(people), dtype=np.int32)
    _spread_least(labels, ends[: len(entangled)], ends[len(entangled) :])
    return len(kept) - len(entangled) + int(np.count_nonzero(labels == np.arange(len(people))))


def _joined_ends(result: LinkResult, selection: Selection) -> tuple[Rows, Rows]:
    kept = result.kept(selection)
    return _ends(result, kept[result.links.joins[kept]])


def _ends(result: LinkResult, links: Integers) -> tuple[Rows, Rows]:
    first, second = (people[links] for people in result.linked_people)
    return first, second + np.int32(result.people_counts[0])


def _spread_least(labels: Rows, one: Rows | Integers, other: Rows | Integers) -> None:
    """Give all that the links connect the least of their labels."""
    while (differs := labels[one] != labels[other]).any():
        higher, lower = (pick(labels[one], labels[other])[differs] for pick in (np.maximum, np.minimum))
        np.minimum.at(labels, higher, lower)
        while ((further := labels[labels]) != labels).any():
            labels[:] = further
