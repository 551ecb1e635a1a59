"""Finding good patterns quickly when the linear programme is large and dense.

There the simplex method takes seconds a round, and its prices swing from one corner to another. A rough
interior-point solution costs a few matrix products, and its central prices need far fewer rounds.
"""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Floats, Integers
from .pricing import best_patterns, climb, holders, new_patterns, starting_points, weighted_counts
from .problem import Problem

MOST_RULES = 1_200
NEW_PATTERNS = 300
KEPT_PATTERNS = 500
BREACH_COST = 2e4
NEWTON_STEPS = 40


@dataclass(frozen=True, eq=False)
class Scouted:
    """The patterns in use and the rules that hold them back, most important first."""

    patterns: Bools
    rules: Integers
    rows: float
    lower_bound: float


def scout(
    problem: Problem,
    patterns: Bools,
    copies: Floats,
    gap: float,
    deadline: float,
    random: np.random.Generator,
) -> Iterator[Scouted]:
    """Generate patterns until the rows needed seem within `gap` (a share) of the fewest.

    With T taken as s(N + Q), each rule says that the rows' gains must add up to its need.
    """
    signs = np.where(problem.keep, 1.0, -1.0)
    shares = float(problem.support) * np.where(problem.secret, float(1 - problem.margin), 1.0)
    needs = signs * (shares * len(problem.baskets) - problem.counts) + ~problem.keep
    urgency, tolerance = np.zeros(len(needs)), 0.1
    while time.monotonic() < deadline:
        slack = signs * (weighted_counts(patterns, copies, problem.itemsets) - shares * copies.sum()) - needs
        # A rule stays for a few rounds after it was last tight, or it would only be broken again.
        urgency = np.maximum(0.8 * urgency, 1 / (1 + slack - slack.min()) + (slack < 0))
        rules = np.argsort(-urgency)[:MOST_RULES]
        itemsets = problem.itemsets.take(rules)
        gains = signs[rules, None] * (holders(patterns, itemsets) - shares[rules, None])
        costs = np.r_[np.ones(len(patterns)), BREACH_COST]
        values, prices = _interior_point(np.c_[gains, np.ones(len(rules))], needs[rules], costs, tolerance)
        copies, earned = values[:-1], float(prices @ needs[rules])

        signed = prices * signs[rules]
        toll = float(signed @ shares[rules])
        starts = starting_points(patterns, copies, itemsets, signed, random)
        found, worths = climb(starts, itemsets, signed, random)
        profit = max(float(worths.max()) - toll, 1e-9)
        distance = 1 - earned / max(profit, 1) / float(costs @ values)
        bound, done = 0.0, distance < gap
        if done:
            _, ceiling = best_patterns(itemsets, signed, len(problem.core), deadline)
            bound = _surely_earned(problem, rules, prices, earned) / max(ceiling - toll, 1e-9)
        order = np.argsort(-copies)
        yield Scouted(patterns[order], rules[np.argsort(-prices)], float(costs @ values), bound)
        if done:
            return

        tolerance = min(0.1, max(distance, gap) / 10)
        kept = order[
            : max(KEPT_PATTERNS, int(np.searchsorted(np.cumsum(copies[order]), 0.99 * copies.sum())))
        ]
        fresh = new_patterns(found[np.argsort(-worths)], patterns[kept], NEW_PATTERNS)
        patterns, copies = np.vstack([patterns[kept], fresh]), np.r_[copies[kept], np.zeros(len(fresh))]


def _surely_earned(problem: Problem, rules: Integers, prices: Floats, earned: float) -> float:
    """What the needs are worth at least, since T may be up to one more than s(N + Q)."""
    keep, apart = problem.keep[rules], problem.secret[rules] & bool(problem.margin)
    return earned - float(prices[apart].sum() + max(0, prices[~keep & ~apart].sum() - prices[keep].sum()))


def _interior_point(matrix: Floats, needs: Floats, costs: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Minimise costs·x with matrix·x ≥ needs and x ≥ 0, roughly, by Mehrotra's method. Returns x and prices.

    Each of `primal` (x, then the slacks) is paired with one of `dual` (the reduced costs, then the prices).
    """
    rules, columns = matrix.shape
    scale = max(float(needs.max()), 1.0)
    primal = np.r_[np.full(columns - 1, 10 * scale / columns), 2 * scale, np.full(rules, 2 * scale)]
    dual = np.r_[np.zeros(columns), np.full(rules, costs[-1] / rules / 2)]
    dual[:columns] = primal[-1] * dual[-1] / primal[:columns]
    for _ in range(NEWTON_STEPS):
        values, slacks, reduced, prices = primal[:columns], primal[columns:], dual[:columns], dual[columns:]
        short, excess = needs - matrix @ values + slacks, costs - matrix.T @ prices - reduced
        objective = float(costs @ values)
        if primal @ dual + np.abs(short) @ prices + np.abs(excess) @ values < tolerance * objective:
            break
        ratio = prices / slacks
        scaled = matrix * np.sqrt(ratio)[:, None]
        normal = scaled.T @ scaled
        normal[np.diag_indices(columns)] += reduced / values + 1e-10 * normal.diagonal()
        lower = np.linalg.cholesky(normal)

        target = -primal * dual
        for corrected in (False, True):
            pull = ratio * short + target[columns:] / slacks
            change = _solve(lower, matrix.T @ pull - excess + target[:columns] / values)
            primal_step = np.r_[change, matrix @ change - short]
            dual_step = (target - dual * primal_step) / primal
            lengths = [
                0.95 / max(0.95, float((-step / at).max()))
                for step, at in ((primal_step, primal), (dual_step, dual))
            ]
            moved = primal + lengths[0] * primal_step, dual + lengths[1] * dual_step
            if not corrected:
                centring = max(0.1, (moved[0] @ moved[1] / (primal @ dual)) ** 2)
                target += (
                    centring * (primal @ dual) / len(primal)
                    - lengths[0] * lengths[1] * primal_step * dual_step
                )
        primal, dual = moved
    return primal[:columns], dual[columns:]


def _solve(lower: Floats, right: Floats, block: int = 64) -> Floats:
    """Solve lower·lowerᵀ·x = right. NumPy has no triangular solver, so this goes a block at a time."""
    answer, starts = right.copy(), range(0, len(right), block)
    for at in starts:
        own = slice(at, at + block)
        answer[own] = np.linalg.solve(lower[own, own], answer[own] - lower[own, :at] @ answer[:at])
    for at in reversed(starts):
        own, rest = slice(at, at + block), slice(at + block, None)
        answer[own] = np.linalg.solve(lower[own, own].T, answer[own] - answer[rest] @ lower[rest, own])
    return answer
