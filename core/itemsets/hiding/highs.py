"""Solving with HiGHS: a PuLP model, in the ways that PuLP 3.3 and 4 share, or a matrix."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import highspy
import numpy as np
import pulp

from ...arrays import Floats

Status = highspy.HighsModelStatus
# Prices taken at a corner, or without centring, gave much weaker lower bounds.
CENTRAL: dict[str, Any] = {"solver": "ipm", "run_crossover": "off", "run_centring": True, "presolve": "off"}


class Stalled(Exception):
    """The solver ran out of time, or of precision."""


class _StartedHighs(pulp.HiGHS):  # type: ignore[misc]
    """PuLP hands HiGHS no starting answer by itself."""

    start: Sequence[float] | None = None

    def callSolver(self, lp: Any) -> Any:
        if self.start is not None:
            solution = highspy.HighsSolution()
            solution.col_value = list(self.start)
            lp.solverModel.setSolution(solution)
        return super().callSolver(lp)


class Model:
    """A minimisation. Variables are numbered in the order of making, in PuLP and in HiGHS alike."""

    def __init__(self, name: str) -> None:
        self.problem: Any = pulp.LpProblem(name, pulp.LpMinimize)
        self._variables: list[Any] = []
        self._costs: list[float] = []

    def variable(self, cost: float = 0, upper: float | None = 1, binary: bool = False) -> int:
        # PuLP 3 sorts variables by name.
        name = f"v{len(self._variables):09}"
        self._variables.append(
            self.problem.add_variable(name, 0, upper, "Integer" if binary else "Continuous")
        )
        self._costs.append(cost)
        return len(self._variables) - 1

    def at_least(self, terms: Iterable[tuple[int, float]], bound: float) -> None:
        self.problem.addConstraint(self._sum(terms) >= bound)

    def at_most(self, terms: Iterable[tuple[int, float]], bound: float) -> None:
        self.problem.addConstraint(self._sum(terms) <= bound)

    def equal(self, terms: Iterable[tuple[int, float]], bound: float) -> None:
        self.problem.addConstraint(self._sum(terms) == bound)

    def indicator(
        self, members: Sequence[int], is_wanted: bool, cost: float = 0, binary: bool = False
    ) -> int:
        """A variable for all `members` being 1. It is bound only on the side that it would rather cross."""
        held = self.variable(cost, binary=binary)
        if is_wanted:
            for member in members:
                self.at_most([(held, 1), (member, -1)], 0)
        else:
            self.at_least([(held, 1), *((member, -1) for member in members)], 1 - len(members))
        return held

    def solve(
        self,
        deadline: float = math.inf,
        on_answer: Callable[[Floats], None] | None = None,
        start: Sequence[float] | None = None,
        **options: Any,
    ) -> Any:
        """Returns the HiGHS instance, which holds the answer. `on_answer` hears each better one."""
        self.problem.setObjective(self._sum(enumerate(self._costs)))
        if on_answer:
            options["callbackTuple"] = (
                lambda _, __, found, *___: on_answer(np.array(found.mip_solution)),
                None,
            )
            options["callbacksToActivate"] = [highspy.cb.HighsCallbackType.kCallbackMipImprovingSolution]
        seconds = None if math.isinf(deadline) else max(deadline - time.monotonic(), 0.01)
        solver = _StartedHighs(msg=False, threads=1, timeLimit=seconds, **options)
        solver.start = start
        self.problem.solve(solver)
        return self.problem.solverModel

    def _sum(self, terms: Iterable[tuple[int, float]]) -> Any:
        pairs: Sequence[Any] = [(self._variables[index], float(factor)) for index, factor in terms]
        if hasattr(pulp.LpAffineExpression, "from_list"):
            return pulp.LpAffineExpression.from_list(pairs)
        return pulp.LpAffineExpression(pairs)


def answer(solver: Any) -> Floats | None:
    if solver.getInfo().primal_solution_status != highspy.SolutionStatus.kSolutionStatusFeasible:
        return None
    return np.array(solver.getSolution().col_value)


def sparse(matrix: Floats) -> tuple[Any, ...]:
    lines, places = np.nonzero(matrix)
    starts = np.searchsorted(lines, np.arange(len(matrix)))
    return len(places), starts.astype(np.int32), places.astype(np.int32), matrix[lines, places]


def central_solution(matrix: Floats, needs: Floats, costs: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Minimise costs·x with matrix·x ≥ needs and x ≥ 0, roughly, by interior points. Returns x and prices."""
    # Each row's commonest entry moves to a column for the sum of x but the last, so the matrix is sparse.
    usual, summed = np.median(matrix[:, :-1], axis=1), np.r_[np.ones(len(costs) - 1), 0]
    rows = np.vstack([np.c_[matrix - np.outer(usual, summed), usual], np.r_[summed, -1]])
    solver, columns = highspy.Highs(), len(costs) + 1  # type: ignore[no-untyped-call]
    options = CENTRAL | {"output_flag": False, "threads": 1, "ipm_optimality_tolerance": tolerance}
    for name, value in options.items():
        solver.setOptionValue(name, value)
    solver.addVars(columns, np.zeros(columns), np.full(columns, math.inf))
    solver.changeColsCost(columns, np.arange(columns, dtype=np.int32), np.r_[costs, 0])
    solver.addRows(len(rows), np.r_[needs, 0], np.r_[np.full(len(needs), math.inf), 0], *sparse(rows))
    solver.run()
    solution = solver.getSolution()
    if not solution.dual_valid:
        raise Stalled
    return np.maximum(solution.col_value[:-1], 0), np.maximum(solution.row_dual[:-1], 0)
