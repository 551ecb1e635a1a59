"""The links that a reviewer's splits and merges have decided, whatever their scores."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..scoring.result import LinkResult, Ruling, Selection


def overruled(result: LinkResult, rulings: Sequence[Ruling]) -> dict[int, bool]:
    """For each link whose two rows a ruling names, whether the latest such ruling makes them one person."""
    if not rulings:
        return {}
    is_named = np.zeros(result.starts[-1], bool)
    is_named[[row for ruling in rulings for group in ruling for row in group]] = True
    one, other = result.linked_rows
    links = np.flatnonzero(is_named[one] & is_named[other])
    one, other, group_of = one[links], other[links], np.zeros(len(is_named), np.int32)
    found: dict[int, bool] = {}
    for ruling in rulings:
        for number, group in enumerate(ruling, 1):
            group_of[list(group)] = number
        ends = group_of[one], group_of[other]
        named = np.minimum(*ends) > 0
        found.update(zip(links[named].tolist(), (ends[0] == ends[1])[named].tolist(), strict=True))
        group_of[[row for group in ruling for row in group]] = 0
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
