"""Choosing links among scored pairs."""

import numpy as np

from ..arrays import Bools, Floats, Integers, Rows
from ..compiled import kernel
from .options import Matching


def choose_links(rows_a: Rows, rows_b: Rows, score: Floats, matching: Matching) -> Integers:
    """The indices of the pairs linked, best first.

    Each pair in turn is linked if its records are free. No choice depends on a worse pair,
    so raising the cut-off never adds a link.
    """
    order = np.argsort(-score, kind="stable")
    if matching is Matching.ALL or not len(order):
        return order
    return order[_take_free(rows_a[order], rows_b[order], matching is Matching.ONE_TO_ONE)]


def find_ties(
    rows_a: Rows, rows_b: Rows, merit: Floats, chosen: Integers, margin: float, matching: Matching
) -> Bools:
    """For each link, whether a pair that it shut out has a merit within `margin` of its own."""
    tied = np.zeros(len(chosen), bool)
    if matching is Matching.ALL or not len(chosen):
        return tied
    is_left_out = np.ones(len(merit), bool)
    is_left_out[chosen] = False
    # A rival that is itself linked to someone clearly better is no longer a rival.
    for rows in (rows_a, rows_b) if matching is Matching.ONE_TO_ONE else (rows_b,):
        own = np.full(rows.max() + 1, -np.inf)
        own[rows[chosen]] = merit[chosen]
        is_left_out &= merit >= own[rows] - margin
    for rows in (rows_a, rows_b) if matching is Matching.ONE_TO_ONE else (rows_b,):
        tied |= np.isin(rows[chosen], rows[is_left_out])
    return tied


@kernel
def _take_free(rows_a: Rows, rows_b: Rows, a_links_once: bool) -> Bools:
    taken_a, taken_b = np.zeros(rows_a.max() + 1, np.bool_), np.zeros(rows_b.max() + 1, np.bool_)
    is_linked = np.zeros(len(rows_a), np.bool_)
    for i in range(len(rows_a)):
        if not (taken_a[rows_a[i]] or taken_b[rows_b[i]]):
            is_linked[i] = taken_b[rows_b[i]] = True
            taken_a[rows_a[i]] = a_links_once
    return is_linked
