"""Choosing links among scored pairs."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats, Integers, Rows
from ...compiled import kernel
from ..options import Matching
from .result import NO_RIVAL


def choose_links(ends: Sequence[Rows], score: Floats, matching: Matching) -> Integers:
    """The indices of the pairs linked, best first. `ends` has each source's record of each pair.

    Each pair in turn is linked if its records are free. No choice depends on a worse pair,
    so raising the cut-off never adds a link.
    """
    order = np.argsort(-score, kind="stable")
    if matching is Matching.ALL or not len(order):
        return order
    return order[_take_free(ends[0][order], ends[1][order], matching is Matching.ONE_TO_ONE)]


def find_rivals(
    ends: Sequence[Rows], merit: Floats, chosen: Integers, margin: float, matching: Matching
) -> Integers:
    """For each link, the best pair that it shut out with a merit within `margin` of its own, or NO_RIVAL."""
    rivals = np.full(len(chosen), NO_RIVAL)
    if matching is Matching.ALL or not len(chosen):
        return rivals
    sides = ends if matching is Matching.ONE_TO_ONE else ends[1:]
    is_rival = np.ones(len(merit), bool)
    is_rival[chosen] = False
    link_of = [np.full(rows.max() + 1, len(chosen)) for rows in sides]
    for rows, links in zip(sides, link_of, strict=True):
        links[rows[chosen]] = np.arange(len(chosen))
        # A pair is no rival if either of its records is linked to someone clearly better.
        is_rival &= merit >= np.append(merit[chosen], -np.inf)[links[rows]] - margin
    best_first = np.flatnonzero(is_rival)[np.argsort(-merit[is_rival], kind="stable")]
    for rows, links in zip(sides, link_of, strict=True):
        contested, first = np.unique(links[rows[best_first]], return_index=True)
        rivals[contested[contested < len(chosen)]] = best_first[first[contested < len(chosen)]]
    return rivals


@kernel
def _take_free(rows_a: Rows, rows_b: Rows, a_links_once: bool) -> Bools:
    taken_a, taken_b = np.zeros(rows_a.max() + 1, np.bool_), np.zeros(rows_b.max() + 1, np.bool_)
    is_linked = np.zeros(len(rows_a), np.bool_)
    for i in range(len(rows_a)):
        if not (taken_a[rows_a[i]] or taken_b[rows_b[i]]):
            is_linked[i] = taken_b[rows_b[i]] = True
            taken_a[rows_a[i]] = a_links_once
    return is_linked


@kernel
def take_disjoint(one: Rows, other: Rows) -> Bools:
    """Of pairs within one file, each in turn whose two members are still free."""
    is_taken, is_chosen = np.zeros(max(one.max(), other.max()) + 1, np.bool_), np.zeros(len(one), np.bool_)
    for i in range(len(one)):
        if not (is_taken[one[i]] or is_taken[other[i]]):
            is_chosen[i] = is_taken[one[i]] = is_taken[other[i]] = True
    return is_chosen
