"""The integer programme of removal (after Menon and Sarkar, 2007), for all baskets or a part of them.

It starts from a valid choice, which the other parts keep. First it removes the fewest items that lose nothing
more. Then, with a binary for each kept itemset, it may choose others to lose, and fewer.
"""

import time
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ....arrays import Bools, Integers
from ..highs import Model, Status, answer
from ..progress import Part, State
from .columns import Column, Columns, flags
from .greedy import counts_after, excess
from .problem import Choice, Problem, Share

OPTIONS: dict[str, Any] = {"presolve": "off", "gapRel": 0}  # Presolving took longer than solving.
# Of the most that an itemset can be short, in each reweighting. The last gives up those that still are.
SOFTNESS, FIRM = (0.3, 0.1, 0.03, 0.01, 0.001, 0), 1000


class Programme:
    def __init__(self, problem: Problem, start: Choice, share: Share, random: np.random.Generator) -> None:
        self.began, self.problem = time.monotonic(), problem
        self.columns = Columns(problem, random.permutation(np.flatnonzero(share.baskets)))
        self.cells = start.cells[share.baskets[problem.cell_baskets[start.cells]]]
        self.part = Part(State.BUILDING, len(self.columns.baskets), 0, 0)

        # What this part must lower each target by, and may lower each other itemset by.
        counts, used, targets = counts_after(problem, start.cells), self._use(self.cells), problem.targets
        surplus = -np.array([excess(problem, counts, target) for target in range(targets)], np.int64)
        self.needs = np.maximum(used[:targets] - share.of(surplus), 0)
        self.is_kept = np.arange(len(counts)) >= 64 * problem.first_kept
        # The parts share an itemset's shortfall as they share its slack, so that all can save it together.
        self.allowances = used + self.is_kept * share.of(counts)
        # A rule that is hidden by its confidence stays so while its first side loses no more baskets.
        self.firm = np.r_[
            np.arange(targets), targets + np.flatnonzero(counts[:targets] + surplus > problem.most)
        ]
        self.watched = self.is_kept & (used > 0) & (used >= self.allowances) & (self.allowances >= 0)

    def relax(self, deadline: float) -> Integers:
        """Cells that nearly hide, from the linear relaxation rounded down. Too large, it changes nothing.

        The less an itemset fell short in one solution, the more its shortfall costs in the next.
        """
        kept = np.flatnonzero(self.is_kept)
        rows = np.r_[self.firm, kept]
        if (columns := self.columns.over(rows, self.cells, deadline)) is None:
            return self.cells
        solver = self._model(rows, columns, self.is_kept)[0].solve(deadline, mip=False, **OPTIONS)
        losses, price = np.arange(len(kept), dtype=np.int32) + len(columns), self._price_of_loss()
        values, rounds = None, iter(SOFTNESS)
        while solver.getModelStatus() == Status.kOptimal:
            values, softness = np.array(solver.getSolution().col_value), next(rounds, None)
            if softness is None:
                break
            short = values[losses]
            costs = price / (short + softness) if softness else price * (short < 1e-7) * FIRM
            solver.changeColsCost(len(losses), losses, costs)
            solver.run()  # The time limit counts all its runs together.
        if values is None:
            return self.cells
        return self.columns.cells(columns, (values + 1e-6).astype(np.int64).tolist(), self.cells)

    def solve(self, seconds: float, tell: Callable[[Part, Integers], None]) -> None:
        def show(state: State) -> None:
            spent = time.monotonic() - self.began
            tell(replace(self.part, state=state, seconds=spent, items=len(self.cells)), self.cells)

        show(State.BUILDING)
        deadline = self.began + seconds
        is_optimal = self._improve(False, deadline, show)
        if (self._lost(self.cells) & (self.allowances >= 0)).any():
            is_optimal = self._improve(True, deadline, show)
        leaves_nothing_out = self.columns.has_every_cut and not self.problem.is_rule.any()
        show(State.OPTIMAL if is_optimal and leaves_nothing_out else State.FEASIBLE)

    def _improve(self, may_lose: bool, deadline: float, show: Callable[[State], None]) -> bool:
        """Whether the model was solved. Kept itemsets enter it as an answer loses them."""
        while time.monotonic() < deadline:
            lost = self._lost(self.cells)
            given_up = self.allowances < 0 if may_lose else lost
            kept = np.flatnonzero((self.watched | lost) & ~given_up)
            rows = np.r_[self.firm, kept]
            if (columns := self.columns.over(rows, self.cells, deadline)) is None:
                break
            model, start = self._model(rows, columns, lost if may_lose else None)
            show(State.SOLVING)
            solver = model.solve(deadline, start=start, **OPTIONS)
            if (values := answer(solver)) is None:
                break
            cells = self.columns.cells(columns, np.rint(values).astype(np.int64).tolist(), self.cells)
            self.cells = min(self.cells, cells, key=lambda some: (self._lost(some).sum(), len(some)))
            overlooked = self._lost(cells) & ~given_up
            overlooked[kept] = False
            if not overlooked.any():
                return bool(solver.getModelStatus() == Status.kOptimal)
            self.watched |= overlooked
        return False

    def _use(self, cells: Integers) -> Integers:
        return self.problem.counts - counts_after(self.problem, cells)

    def _lost(self, cells: Integers) -> Bools:
        return self.is_kept & (self._use(cells) > self.allowances)

    def _price_of_loss(self) -> int:
        """More than all the items that any answer needs."""
        return int(self.needs.sum()) + 1

    def _model(self, rows: Integers, columns: list[Column], lost: Bools | None) -> tuple[Model, list[float]]:
        """The model and its starting answer. With `lost`, kept itemsets may be lost, as those now are."""
        model, start = Model("removal"), [float(column.now) for column in columns]
        by_row: list[list[tuple[int, float]]] = [[] for _ in rows]
        by_group: dict[tuple[int, int], list[tuple[int, float]]] = defaultdict(list)
        for baskets, cut, _, lowered in columns:
            term = model.variable(len(cut), len(baskets), binary=True), 1
            by_group[baskets[0], len(baskets)].append(term)
            for row in lowered.tolist():
                by_row[row].append(term)
        for (_, size), terms in by_group.items():
            model.at_most(terms, size)
        # An itemset need be lowered no more often than the targets that share an item with it.
        has = flags(self.problem.has, rows).astype(np.float32)
        pressure = self.needs @ (has[:, : len(self.needs)].T @ has > 0)
        most = np.maximum(pressure, self._use(self.cells)[rows])
        for terms, itemset, highest in zip(by_row, rows.tolist(), most.tolist(), strict=True):
            if itemset < len(self.needs):
                model.at_least(terms, self.needs[itemset])
                continue
            if lost is not None and self.is_kept[itemset]:
                loss = model.variable(self._price_of_loss(), binary=True)
                terms.append((loss, min(self.allowances[itemset] - highest, -1)))
                start.append(float(lost[itemset]))
            model.at_most(terms, self.allowances[itemset])
        self.part = replace(self.part, variables=len(start), constraints=len(rows) + len(by_group))
        return model, start
