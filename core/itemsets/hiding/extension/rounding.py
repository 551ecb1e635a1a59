"""From the linear programme's fractions of patterns to whole rows that obey every rule."""

from dataclasses import replace

import numpy as np

from ....arrays import Bools, Floats, Integers
from ...baskets.itemsets import Itemsets
from .pricing import holders, weighted_counts
from .problem import Rules
from .repair import repair

TRIES = 400
RIDGE = 1e-3
TIGHTEST_RULES = 2_000
LOOSE_ROWS = 20_000
PATIENCE = 2e8


def whole_rows(
    patterns: Bools, copies: Floats, rules: Rules, weights: Floats, deadline: float,
    random: np.random.Generator,
) -> Itemsets | None:  # fmt: skip
    """As many rows as there are `copies` in all, or None if they could not be mended."""
    patterns, copies = patterns[copies > 1e-7], copies[copies > 1e-7]
    room = np.where(rules.keep, 1, -1) * (weighted_counts(patterns, copies, rules.itemsets) - rules.limits)
    tight = np.argsort(room)[:TIGHTEST_RULES]
    held = holders(patterns, rules.itemsets.take(tight))
    whole = whole_copies(held, rules.keep[tight], rules.limits[tight], weights[tight], copies, random)

    # Only some copies of each pattern are open to change, so that mending does not slow down as Q grows.
    fixed = np.maximum(whole - max(1, LOOSE_ROWS // len(whole)), 0)
    settled = weighted_counts(patterns, fixed.astype(np.float64), rules.itemsets).astype(np.int64)
    kinds, numbers = Itemsets.from_table(patterns), np.arange(len(whole))
    loose = kinds.take(random.permutation(np.repeat(numbers, whole - fixed)))
    rest = replace(rules, limits=rules.limits - settled)
    loose, clean = repair(loose, rest, patterns.shape[1], random, PATIENCE, weights, deadline=deadline)
    return Itemsets.joined(loose, kinds.take(np.repeat(numbers, fixed))) if clean else None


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
