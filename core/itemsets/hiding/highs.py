"""Solving a PuLP model with HiGHS, in the ways that PuLP 3.3 and 4 share."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import highspy
import numpy as np
import pulp

from ...arrays import Floats

Status = highspy.HighsModelStatus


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
        self, deadline: float = math.inf, on_answer: Callable[[Floats], None] | None = None, **options: Any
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
        self.problem.solve(pulp.HiGHS(msg=False, threads=1, timeLimit=seconds, **options))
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
