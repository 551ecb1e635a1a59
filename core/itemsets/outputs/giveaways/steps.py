"""Columns that go in steps with a basket's sum, as shipping that is free above a limit."""

import numpy as np

from .ledger import Ledger

FEWEST_OFF_THE_STEP = 6  # Chance does not put so many unusual baskets at one end.


def out_of_step(ledger: Ledger, place: int) -> int:
    """The changed baskets that no longer reach the step on which they stand."""
    values = ledger.levels[place]
    known = np.flatnonzero(ledger.is_telling & np.isfinite(values))
    values = values[known]
    if len(known) - np.unique(values, return_counts=True)[1].max() < FEWEST_OFF_THE_STEP:
        return 0
    for measure in ledger.measures():
        old, new = (ledger.per_order(each)[known].round(6) for each in (measure.before, measure.after))
        order = np.argsort(old)
        rises, is_tie = np.diff(values[order]), np.diff(old[order]) == 0
        is_stairs = ((rises >= 0).all() or (rises <= 0).all()) and not rises[is_tie].any()
        if is_stairs and place not in measure.places:
            reached = np.searchsorted(old[order], new).clip(max=len(old) - 1)
            return int((values[order][reached] != values).sum())
    return 0
