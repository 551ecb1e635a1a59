"""Whole copies of the patterns, with as little change as possible to the counts that matter."""

import numpy as np

from ...arrays import Bools, Floats, Integers

TRIES = 400
RIDGE = 1e-3


def whole_copies(
    held: Bools, keep: Bools, limits: Integers, weights: Floats, copies: Floats, random: np.random.Generator
) -> Integers:
    """`held[i, p]` says whether pattern p holds rule i's itemset. The total of `copies` is kept.

    Patterns are rounded one by one, and those still to come make up for each error (Babai's nearest plane).
    Of many tries with a little noise, the one that breaks the rules least is taken.
    """
    total, signs = round(copies.sum()), np.where(keep, 1, -1)
    order = np.argsort(-copies)
    matrix, wanted = held[:, order].astype(np.float64), copies[order]
    room = signs * (matrix @ wanted - limits)
    # The commonest pattern takes up the difference in the total, so the others count relative to it.
    effects = (matrix[:, 1:] - matrix[:, :1]) / (1 + room - room.min(initial=0, where=room < 0))[:, None]
    upper = np.linalg.cholesky(effects.T @ effects + RIDGE * np.eye(len(order) - 1)).T

    errors = np.zeros((len(order) - 1, TRIES))
    noise = np.linspace(0, 0.3, TRIES)
    for at in reversed(range(len(errors))):
        ideal = wanted[at + 1] - upper[at, at + 1 :] @ errors[at + 1 :] / upper[at, at]
        errors[at] = np.maximum(np.rint(ideal + noise * random.uniform(-1, 1, TRIES)), 0) - wanted[at + 1]
    others = np.rint(errors + wanted[1:, None])
    tries = np.vstack([total - others.sum(axis=0), others])
    # Rounding the running total is cruder, but never leaves the commonest pattern short.
    tries[:, -1] = np.diff(np.rint(np.r_[0, np.cumsum(wanted)] * total / wanted.sum()))
    harm = weights @ np.maximum(signs[:, None] * (limits[:, None] - matrix @ tries), 0)
    best = np.empty(len(order), np.int64)
    best[order] = tries[:, np.where(tries[0] < 0, np.inf, harm).argmin()]
    return best
