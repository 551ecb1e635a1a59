"""The automatic method: mend realistic rows at the minimum Q, or else find the fewest clean rows."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from ....errors import VeilmatchError
from ...baskets.itemsets import Itemsets
from ..highs import Stalled
from .fewest import lose_least
from .imitation import imitate
from .interior_point import RoughMaster
from .patterns import ADDED, EXCESS, Master
from .problem import Problem, Search, round_margin
from .repair import repair, slack_of
from .rounding import whole_rows

PATIENCE = 1e8
GROWTH_LIMIT = 100  # No clean answer is sought that is more than this many times the data.
LP_GAP = 0.002
CLOSE_ENOUGH = 0.001
LP_SHARE_OF_TIME = 0.7
PRICE_WEIGHT = 1000
SIMPLEX_WORK = 2e8  # About a second. A programme that takes more goes to interior points first.
CARRIED_RULES = 600


def at_minimum(problem: Problem, random: np.random.Generator) -> Search:
    """A first valid answer: clean if the minimum Q readily allows it, or else one that loses little."""
    added = problem.minimum_rows
    if added > problem.row_limit:
        raise VeilmatchError(
            f"Hiding these itemsets takes at least {added:,} added rows, and the limit for this data is "
            f"{problem.row_limit:,}. Raise the minimum support, lower the safety margin, or leave out the "
            "commonest sensitive itemset."
        )
    if not len(problem.core):
        return _without_core(problem)
    rules = problem.rules(added)
    rows, clean = imitate(problem, added, random), False
    if rules.limits[rules.keep].max() <= added:
        rows, clean = repair(rows, rules, len(problem.core), random, PATIENCE)
    if not clean:
        rows = lose_least(problem, rows, random)
        clean = slack_of(rules, rows).min() >= 0
    if clean:
        rows = _scattered(problem, rows, random)
    return Search(problem.margin, added, clean=rows if clean else None, fewest=None if clean else rows)


def _scattered(problem: Problem, rows: Itemsets, random: np.random.Generator) -> Itemsets:
    """Mending stops just at the limit, and sensitive itemsets that all share one count would stand out."""
    rules = problem.rules(len(rows))
    rules.limits[problem.is_sensitive] = random.integers(rules.limits[problem.is_sensitive] + 1)
    lowered, clean = repair(rows, rules, len(problem.core), random, PATIENCE / 4)
    return lowered if clean else rows


def _without_core(problem: Problem) -> Search:
    """When nothing stays frequent, all that matters is that each added row can be given an item."""
    for margin in (problem.margin * step / 10 for step in range(10, -1, -1)):
        eased = problem.with_margin(margin)
        added = eased.minimum_rows
        while added <= _most_rows(problem):
            if np.minimum(eased.spare_allowances(added), added).sum() >= added:
                rows = Itemsets(np.zeros(0, np.int32), np.zeros(added + 1, np.int64))
                return Search(margin, eased.minimum_rows, clean=rows, most_rows=_most_rows(problem))
            added += 1 + added // 200
    raise VeilmatchError(
        "Adding rows cannot hide these itemsets: the data has too few other items to make rows of. "
        "Raise the minimum support, or choose fewer sensitive itemsets."
    )


def _most_rows(problem: Problem) -> int:
    wanted = max(GROWTH_LIMIT * len(problem.baskets), 10_000, 2 * problem.minimum_rows)
    return min(wanted, problem.row_limit)


class _TooSlow(Exception):
    """The simplex method has used up its share of work."""


class CleanSearch:
    """Finds a clean answer with as few rows as possible, lowering the margin if none can keep it.

    Each new state is reported, with rows only when they have changed.
    """

    def __init__(
        self, problem: Problem, start: Search, seconds: float, random: np.random.Generator,
        report: Callable[[Search], None],
    ) -> None:  # fmt: skip
        now = time.monotonic()
        self.deadline, self.lp_deadline = now + seconds, now + LP_SHARE_OF_TIME * seconds
        self.random, self.report = random, report
        self.state = replace(start, most_rows=_most_rows(problem))
        self.master = Master(problem, self.state.most_rows, random)
        self.most_work = SIMPLEX_WORK
        assert start.fewest is not None
        self.master.add_patterns(
            start.fewest.take(np.arange(min(1000, len(start.fewest)))).table(len(problem.core))
        )

    def run(self) -> Search:
        with suppress(Stalled):
            try:
                self._settle()
            except _TooSlow:
                if not (self._restart() and self._round()):
                    self.most_work = math.inf
                    self._settle()
        if time.monotonic() > self.deadline:
            self._update(timed_out=True)
        return self.state

    def _settle(self) -> None:
        master = self.master
        master.minimise_rows(self.state.margin)
        while not (self._relax() and self._round()) and self.state.margin:
            master.minimise_excess()
            self._optimise()
            margin = self._reachable_margin() if master.feasible else Fraction(0)
            master.minimise_rows(margin)
            self._update(margin=margin, lower_bound=master.problem.minimum_rows)

    def _restart(self) -> bool:
        """Start again from the interior-point method's patterns. True if they can be rounded."""
        master, most_rows, settled = self.master, self.state.most_rows, False
        rough = RoughMaster(master.problem, master.patterns, master.copies, most_rows, self.random)
        while not settled and time.monotonic() < self.lp_deadline:
            settled = rough.advance()
            if rough.problem.margin < self.state.margin:
                self._update(margin=rough.problem.margin, lower_bound=rough.problem.minimum_rows)
            self._update(variables=len(rough.patterns), constraints=len(rough.rules))
        if not settled:
            self._update(timed_out=True)
        if len(rough.rules):
            self._update(lower_bound=self._bound(rough.lower_bound(self.lp_deadline)))
        self.master, self.most_work = Master(rough.problem, most_rows, self.random), 0
        self.master.add_patterns(rough.patterns, len(rough.patterns))
        self.master.add_rules(rough.rules[:CARRIED_RULES])
        self.master.solve(self.deadline)
        return self.master.feasible

    def _update(self, **changes: Any) -> None:
        sizes: dict[str, Any] = {
            "variables": len(self.master.patterns),
            "constraints": len(self.master.rules),
        }
        self.state = replace(self.state, **(sizes | changes))
        self.report(replace(self.state, fewest=None, clean=changes.get("clean")))

    def _bound(self, proved: float) -> int:
        return math.ceil(max(min(proved - 1e-3, self.state.most_rows), self.state.lower_bound))

    def _relax(self) -> bool:
        """Solve the linear programme. False if it has no answer at this margin."""
        self._optimise()
        self._update(lower_bound=self._bound(self.master.bound))
        return self.master.feasible

    def _reachable_margin(self) -> Fraction:
        """Always less than the margin that has failed."""
        problem, values = self.master.problem, self.master.values
        shortfall = (values[EXCESS] + 1) / (problem.support * (len(problem.baskets) + values[ADDED]))
        return round_margin(problem.margin - shortfall)

    def _optimise(self) -> None:
        """When time runs short, a smaller margin or more rows are better than no clean answer."""
        for _ in self.master.optimise(self.deadline, LP_GAP):
            self._update()
            if (self.master.feasible or self.state.margin) and time.monotonic() > self.lp_deadline:
                self._update(timed_out=True)
                return
            if self.master.work > self.most_work:
                raise _TooSlow

    def _round(self) -> bool:
        """Add rows until whole copies of the patterns can be mended, then take as many back as possible."""
        failed = math.ceil(self.master.values[ADDED] - 1e-3) - 1
        added, step = failed + 1, max(1, failed // 200)
        while not self._attempt(added):
            if added >= self.state.most_rows:
                return False
            failed, added, step = added, min(self._snapped(added + step), self.state.most_rows), 2 * step
        while added - failed > max(1, CLOSE_ENOUGH * added):
            middle = (failed + added) // 2
            if self._snapped(middle) < added:
                middle = self._snapped(middle)
            failed, added = (failed, middle) if self._attempt(middle) else (middle, added)
        return True

    def _snapped(self, added: int) -> int:
        """The most rows that have the same frequent count as `added`: the extra ones come free."""
        problem = self.master.problem
        return math.floor(problem.least(added) / problem.support) - len(problem.baskets)

    def _attempt(self, added: int) -> bool:
        master, problem = self.master, self.master.problem
        master.maximise_room(added)
        for _ in master.optimise(self.deadline, LP_GAP):
            if master.feasible or master.bound > 0 or master.work > self.most_work:
                break
        if not master.feasible:
            return False
        weights, prices = np.ones(len(problem.keep)), np.maximum(master.prices, 0)
        weights[master.rules] += PRICE_WEIGHT * prices / max(prices.max(initial=0), 1e-9)
        rows = whole_rows(
            master.patterns, master.copies, problem.rules(added), weights, self.deadline, self.random
        )
        if rows is not None:
            self._update(clean=rows)
        return rows is not None
