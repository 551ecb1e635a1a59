"""The pattern formulation: a linear programme with one variable for each distinct kind of added row.

Its size does not depend on Q. Patterns enter when the prices favour them, and rules when they are broken.
"""

import math
import time
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from ....arrays import Bools, Floats, Integers
from ..highs import Model, Stalled, Status, sparse
from .pricing import best_patterns, holders, new_patterns, starting_points, tabu_search, weighted_counts
from .problem import Problem

# The columns before the patterns: Q, the frequent count T, the count at which a sensitive itemset would show,
# how far that count exceeds the margin's, and how far the rules are broken (or, if negative, met with room).
ADDED, LEAST, LEAST_SENSITIVE, EXCESS, VIOLATION = range(5)
FIRST_PATTERN = 5
FIRST_RULE = 5
VIOLATION_COST = 1e6
TOLERANCE = 1e-6
NEW_RULES = NEW_PATTERNS = 150
IDLE_ROUNDS = 3


class Master:
    """Modelled in PuLP, then grown in place in HiGHS so that each round starts from the last one's basis."""

    def __init__(self, problem: Problem, most_rows: int, random: np.random.Generator) -> None:
        self.problem, self._random, self._most_rows = problem, random, most_rows
        self.patterns: Bools = np.zeros((0, len(problem.core)), np.bool_)
        self.rules: Integers = np.zeros(0, np.int64)
        self.copies: Floats = np.zeros(0)
        self.prices: Floats = np.zeros(0)
        self.values: Floats = np.zeros(FIRST_PATTERN)
        self.bound = -math.inf
        self.work = 0  # Simplex steps × entries of the matrix: unlike time, the same in every run.
        self._idle_patterns = self._idle_rules = np.zeros(0, np.int64)
        self._signs = np.where(problem.keep, 1.0, -1.0)
        # On dense data, counting the rows that lack an itemset makes the matrix sparse.
        self._shift = float(problem.support > Fraction(1, 2))
        self._solver = self._model().solve()
        self._solver.setOptionValue("presolve", "off")
        self.add_patterns(np.array([[False], [True]]).repeat(len(problem.core), axis=1))
        self.minimise_rows(problem.margin)

    def _model(self) -> Model:
        support, rows = self.problem.support, len(self.problem.baskets)
        model = Model("patterns")
        for _ in range(FIRST_PATTERN):
            model.variable(upper=None)
        model.equal([(ADDED, -1)], 0)  # The patterns' copies are added to this sum.
        share = [(LEAST, 1), (ADDED, -float(support))]
        model.at_least(share, float(support * rows))
        model.at_most(share, float(support * rows) + 1 - 1 / support.denominator)
        model.at_most([(LEAST_SENSITIVE, 1), (LEAST, -1)], 0)
        model.at_most([(LEAST_SENSITIVE, 1), (EXCESS, -1)], 0)  # The margin's part is set later.
        return model

    def minimise_rows(self, margin: Fraction) -> None:
        self._set_margin(margin)
        self._aim(ADDED, (self.problem.minimum_rows, self._most_rows))

    def minimise_excess(self) -> None:
        """Come as near to the margin as the limit on rows allows."""
        self._aim(EXCESS, (self._most_rows, self._most_rows))

    def maximise_room(self, added: int) -> None:
        """With exactly so many rows, meet every rule with as much to spare as possible."""
        self._aim(VIOLATION, (added, added))
        for column, value in (
            (LEAST, self.problem.least(added)),
            (LEAST_SENSITIVE, self.problem.least_sensitive(added)),
        ):
            self._solver.changeColBounds(column, value, value)

    def _set_margin(self, margin: Fraction) -> None:
        self.problem = self.problem.with_margin(margin)
        share, row = self.problem.support * (1 - margin), FIRST_RULE - 1
        self._solver.changeCoeff(row, ADDED, -float(share))
        limit = float(share * len(self.problem.baskets)) + 1 - 1 / share.denominator
        self._solver.changeRowBounds(row, -math.inf, limit)

    def _aim(self, target: int, added: tuple[int, int]) -> None:
        self._target, self.bound = target, -math.inf
        excess, room = math.inf if target == EXCESS else 0, added[0] + 1 if target == VIOLATION else 0
        bounds = [added, (0, math.inf), (0, math.inf), (0, excess), (-room, math.inf)]
        for column, (lower, upper) in enumerate(bounds):
            self._solver.changeColBounds(column, lower, upper)
            self._solver.changeColCost(
                column, 1 if column == target else VIOLATION_COST * (column == VIOLATION)
            )

    @property
    def feasible(self) -> bool:
        return bool(self.values[VIOLATION] < 1e-4)

    def optimise(self, deadline: float, gap: float) -> Iterator[None]:
        """Improve until within `gap` (a share) of the best. After each yield, `copies` obey all the rules."""
        while True:
            self.solve(deadline)
            yield
            objective = self._solver.getObjectiveValue()
            if self._target != VIOLATION and objective <= self._floor() + TOLERANCE:
                self.bound = self._floor()
                return
            active = np.abs(self.prices) > 1e-9
            itemsets = self.problem.itemsets.take(self.rules[active])
            prices = (self.prices * self._signs[self.rules])[active]
            toll = self._shift * prices.sum() - self._row_price
            starts = starting_points(self.patterns, self.copies, itemsets, prices, self._random)
            patterns, worths = tabu_search(starts, itemsets, prices, self._random)
            if objective - self._bound(objective, worths.max() - toll) <= gap * abs(objective):
                exact, ceiling = best_patterns(itemsets, prices, len(self.problem.core), deadline)
                self.bound = max(self.bound, self._bound(objective, ceiling - toll))
                if objective - self.bound <= gap * abs(objective):
                    return
                patterns, worths = (
                    np.vstack([patterns, exact]),
                    np.r_[worths, prices @ holders(exact, itemsets)],
                )
            self._prune()
            order = np.argsort(-worths)
            if not self.add_patterns(patterns[order[worths[order] > toll + TOLERANCE]]):
                return

    def _floor(self) -> float:
        return self.problem.minimum_rows if self._target == ADDED else 0

    def _bound(self, objective: float, profit: float) -> float:
        """No row earns more than `profit`, so all of them together cannot bring the objective below this."""
        profit = max(profit, 0)
        if self._target == ADDED:
            return max(objective / (1 + profit), objective - profit * self._most_rows)
        return float(objective - profit * self.values[ADDED])

    def solve(self, deadline: float) -> None:
        """The best use of the patterns so far."""
        problem = self.problem
        while True:
            self._run(deadline)
            ceilings = (
                np.where(problem.is_sensitive, self.values[LEAST_SENSITIVE], self.values[LEAST])
                - ~problem.keep
            )
            totals = problem.counts + weighted_counts(self.patterns, self.copies, problem.itemsets)
            self._slack = self._signs * (totals - ceilings) + self.values[VIOLATION]
            broken = np.setdiff1d(np.flatnonzero(self._slack < -1e-4), self.rules)
            if not len(broken):
                return
            self.add_rules(broken[np.argsort(self._slack[broken])[:NEW_RULES]])

    def _run(self, deadline: float) -> None:
        solver = self._solver
        for _ in range(2):
            if time.monotonic() > deadline:
                break
            solver.setOptionValue("time_limit", solver.getRunTime() + deadline - time.monotonic())
            solver.run()
            self.work += solver.getInfo().simplex_iteration_count * solver.getNumNz()
            if solver.getModelStatus() == Status.kOptimal:
                solution = solver.getSolution()
                values, prices = np.array(solution.col_value), np.array(solution.row_dual)
                self.values, self.copies = values[:FIRST_PATTERN], np.maximum(values[FIRST_PATTERN:], 0)
                self._row_price, self.prices = prices[0], prices[FIRST_RULE:]
                return
            solver.clearSolver()  # A basis that has gone stale can mislead it.
        raise Stalled

    def _entries(self, patterns: Bools, rules: Integers) -> Floats:
        held = holders(patterns, self.problem.itemsets.take(rules))
        entries: Floats = (held - self._shift) * self._signs[rules, None]
        return entries

    def add_patterns(self, patterns: Bools, most: int = NEW_PATTERNS) -> int:
        """Add the first few that are new, and say how many."""
        patterns = new_patterns(patterns, self.patterns, most)
        count = len(patterns)
        matrix = np.zeros((count, FIRST_RULE + len(self.rules)))
        matrix[:, 0], matrix[:, FIRST_RULE:] = 1, self._entries(patterns, self.rules).T
        self._solver.addCols(
            count, np.zeros(count), np.zeros(count), np.full(count, math.inf), *sparse(matrix)
        )
        self._solver.setOptionValue("simplex_strategy", 4)  # Primal: the last answer is still feasible.
        self.patterns, self.copies = np.vstack([self.patterns, patterns]), np.r_[self.copies, np.zeros(count)]
        self._idle_patterns = np.r_[self._idle_patterns, np.zeros(count, np.int64)]
        return count

    def add_rules(self, rules: Integers) -> None:
        problem, signs = self.problem, self._signs[rules]
        matrix = np.zeros((len(rules), FIRST_PATTERN + len(self.patterns)))
        matrix[:, ADDED], matrix[:, VIOLATION] = self._shift * signs, 1
        matrix[np.arange(len(rules)), np.where(problem.is_sensitive[rules], LEAST_SENSITIVE, LEAST)] = -signs
        matrix[:, FIRST_PATTERN:] = self._entries(self.patterns, rules)
        lower = ~problem.keep[rules] - signs * problem.counts[rules]
        self._solver.addRows(len(rules), lower, np.full(len(rules), math.inf), *sparse(matrix))
        self._solver.setOptionValue("simplex_strategy", 1)  # Dual: the last prices are still feasible.
        self.rules, self.prices = np.r_[self.rules, rules], np.r_[self.prices, np.zeros(len(rules))]
        self._idle_rules = np.r_[self._idle_rules, np.zeros(len(rules), np.int64)]

    def _prune(self) -> None:
        """Drop the patterns and rules that have long played no part."""
        costs = np.array(self._solver.getSolution().col_dual)[FIRST_PATTERN:]
        self._idle_patterns = np.where(costs > TOLERANCE, self._idle_patterns + 1, 0)
        self._idle_rules = np.where(self._slack[self.rules] > 1, self._idle_rules + 1, 0)
        gone = self._idle_patterns > IDLE_ROUNDS
        self._solver.deleteCols(gone.sum(), (FIRST_PATTERN + np.flatnonzero(gone)).astype(np.int32))
        self.patterns, self.copies = self.patterns[~gone], self.copies[~gone]
        self._idle_patterns = self._idle_patterns[~gone]
        gone = self._idle_rules > 2 * IDLE_ROUNDS
        self._solver.deleteRows(gone.sum(), (FIRST_RULE + np.flatnonzero(gone)).astype(np.int32))
        self.rules, self.prices, self._idle_rules = (
            self.rules[~gone],
            self.prices[~gone],
            self._idle_rules[~gone],
        )
