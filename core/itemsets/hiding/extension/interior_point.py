"""Finding good patterns quickly when the linear programme is large and dense.

There the simplex method takes seconds a round, and its prices swing from one corner to another. A rough
interior-point solution is quick, and its central prices need far fewer rounds. HiGHS finds it:
with a dense NumPy solver instead, hiding connect-10 took 44 s against 31, and chess-10 88 s against 74.
"""

import numpy as np

from ....arrays import Bools, Floats, Integers
from ..highs import central_solution
from .pricing import best_patterns, holders, new_patterns, starting_points, tabu_search, weighted_counts
from .problem import Problem, round_margin

MOST_RULES = 1_400
NEW_PATTERNS = 300
KEPT_PATTERNS = 650
VIOLATION_COST = 2e4
GAP = 0.002
CALM_ROUNDS = 3
NEGLIGIBLE_PRICE = 1e-3


class RoughMaster:
    """The master problem with T taken as s(N + Q): the rows' gains must add up to each rule's need.

    `patterns` and `rules` are in order of importance. The margin of `problem` is lowered whenever the prices
    show that `most_rows` cannot keep it.
    """

    def __init__(
        self, problem: Problem, patterns: Bools, copies: Floats, most_rows: int, random: np.random.Generator
    ) -> None:
        self.patterns, self._copies, self._most_rows, self._random = patterns, copies, most_rows, random
        self.rules: Integers = np.zeros(0, np.int64)
        self._signs = np.where(problem.keep, 1.0, -1.0)
        self._urgency, self._mean_prices = np.zeros((2, len(self._signs)))
        self._violation, self._precision = 0.0, 0.1
        # Two rules with no room between them could take any price, so all are eased a little.
        self._easing = 0.5
        self._set_problem(problem)

    def _set_problem(self, problem: Problem) -> None:
        self.problem, self._fewest, self._calm = problem, np.inf, 0
        self._shares = float(problem.support) * np.where(problem.is_sensitive, float(1 - problem.margin), 1.0)
        self._needs = self._signs * (self._shares * len(problem.baskets) - problem.counts) + ~problem.keep

    def advance(self) -> bool:
        """One round of solving and pricing. True once more patterns would save next to nothing."""
        problem = self.problem
        rows, prices = self._solve()
        itemsets, signed = problem.itemsets.take(self.rules), prices * self._signs[self.rules]
        starts = starting_points(self.patterns, self._copies, itemsets, signed, self._random)
        found, worths = tabu_search(starts, itemsets, signed, self._random)

        # The needs are worth `earned` and no row makes more than `profit`, so it takes their ratio in rows.
        earned = float(prices @ self._needs[self.rules])
        profit = max(float(worths.max() - signed @ self._shares[self.rules]), 1)
        if rows > 1.02 * self._fewest:  # That figure was reached by breaking rules that were left out.
            self._fewest = np.inf
        distance, saved = 1 - earned / profit / rows, 1 - rows / self._fewest
        self._calm = self._calm + 1 if saved < GAP and self._precision < 0.02 else 0
        self._fewest = min(self._fewest, rows)
        # Prices that some pattern profits from give a poor bound, so they count for little in the mean.
        self._mean_prices *= 0.5
        self._mean_prices[self.rules] += prices / prices.sum() / profit**2
        settled = distance < GAP or self._calm >= CALM_ROUNDS
        unmet = earned - self._most_rows * (1 if settled else profit)
        if unmet > 0 and problem.margin:
            margin_price = prices[problem.is_sensitive[self.rules]].sum()
            relief = float(problem.support) * margin_price * (len(problem.baskets) + self._most_rows)
            self._set_problem(
                problem.with_margin(round_margin(problem.margin - unmet / max(relief, unmet) - 1e-9))
            )
        elif settled or unmet > 0:
            return True

        # Precision follows progress: it takes some to tell the patterns in use from those to drop.
        self._precision = min(0.1, max(distance, GAP) / 10, max(0.01, saved))
        self._easing = min(0.5, 0.3 * self._precision * rows / prices.sum())
        self._renew(found[np.argsort(-worths)])
        return False

    def _solve(self) -> tuple[float, Floats]:
        """The rows that the patterns need, and the price of each of `rules`."""
        itemsets, signs, shares = self.problem.itemsets, self._signs, self._shares
        counts = weighted_counts(self.patterns, self._copies, itemsets)
        slack = signs * (counts - shares * self._copies.sum()) - self._needs + self._violation
        # A rule stays for a few rounds after it was last tight, or it would only be broken again.
        self._urgency = np.maximum(0.8 * self._urgency, 1 / (1 + np.maximum(slack, 0)))
        rules = np.argsort(-self._urgency)[:MOST_RULES]
        gains = signs[rules, None] * (holders(self.patterns, itemsets.take(rules)) - shares[rules, None])
        costs = np.r_[np.ones(len(self.patterns)), VIOLATION_COST]
        values, prices = central_solution(
            np.c_[gains, np.ones(len(rules))], self._needs[rules] - self._easing, costs, self._precision
        )
        order, priced = np.argsort(-values[:-1]), _priced(prices)
        self.patterns, self._copies, self.rules = self.patterns[order], values[order], rules[priced]
        self._violation = values[-1] + self._easing
        return float(costs @ values + self._easing * prices.sum()), prices[priced]

    def _renew(self, candidates: Bools) -> None:
        in_use = np.searchsorted(np.cumsum(self._copies), (1 - self._precision / 10) * self._copies.sum())
        kept = slice(max(KEPT_PATTERNS, int(in_use)))
        fresh = new_patterns(candidates, self.patterns[kept], NEW_PATTERNS)
        self.patterns = np.vstack([self.patterns[kept], fresh])
        self._copies = np.r_[self._copies[kept], np.zeros(len(fresh))]

    def lower_bound(self, deadline: float) -> float:
        """Any prices give a bound, and the mean of the last few rounds a better one than each alone."""
        problem, rules = self.problem, _priced(self._mean_prices)
        prices = self._mean_prices[rules] / self._mean_prices.sum() * VIOLATION_COST
        signed = prices * self._signs[rules]
        _, ceiling = best_patterns(problem.itemsets.take(rules), signed, len(problem.core), deadline)
        # T may be up to one more than s(N + Q), which eases the bans as much as it tightens the rest.
        apart = problem.is_sensitive[rules] & bool(problem.margin)
        eased = prices[apart].sum() + max(0, -signed[~apart].sum())
        return float(
            (prices @ self._needs[rules] - eased) / max(ceiling - signed @ self._shares[rules], 1e-6)
        )


def _priced(prices: Floats) -> Integers:
    """The places of the prices that matter, the highest first."""
    return np.argsort(-prices)[: np.count_nonzero(prices > NEGLIGIBLE_PRICE * prices.mean())]
