"""The links that a reviewer's splits and merges have decided, whatever their scores."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..scoring.result import LinkResult, Ruling, Selection


def overruled(result: LinkResult, rulings: Sequence[Ruling]) -> dict[int, bool]:
    """For each link whose two rows a ruling names, whether the latest such ruling makes them one person."""
    if not rulings:
        return {}
    groups_of: defaultdict[int, dict[int, int]] = defaultdict(dict)  # A row's group in each of its rulings.
    for turn, ruling in enumerate(rulings):
        for number, group in enumerate(ruling):
            for row in group:
                groups_of[row][turn] = number
    is_named = np.zeros(result.starts[-1], bool)
    is_named[list(groups_of)] = True
    one, other = result.linked_rows
    found: dict[int, bool] = {}
    for link in np.flatnonzero(is_named[one] & is_named[other]).tolist():
        first, second = groups_of[int(one[link])], groups_of[int(other[link])]
        if turns := first.keys() & second.keys():
            found[link] = first[max(turns)] == second[max(turns)]
    return found


def settled(selection: Selection, ruled: dict[int, bool]) -> Selection:
    """For estimates and lists of links: the selection, with the `overruled` links accepted or rejected."""
    joined = {link for link, is_joined in ruled.items() if is_joined}
    parted = ruled.keys() - joined
    return replace(
        selection,
        accepted=selection.accepted - parted | joined,
        rejected=selection.rejected - joined | parted,
    )
