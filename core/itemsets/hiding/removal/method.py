"""Hiding by removal: a greedy choice, two searches from it, and the integer programme in k parts."""

import math
import time
from dataclasses import replace

import numpy as np

from ....arrays import Integers
from ...baskets.itemsets import Baskets, Itemsets
from ...checking.findings import Detectability
from ..interface import Answer, Goal, HideRequest, HideResult, Method, Sanitisation, removed_share
from ..progress import HideProgress, Part, State, Workers
from . import steps
from .problem import Choice, Share, least_removals, most_holders

KINDS_IN_A_PART = 5000  # Of baskets, unless k is given.
# For each part. Once itemsets are lost, annealing has done most of what can be done.
CLEAN_SECONDS, LOSING_SECONDS = 2.5, 1.0
# Where baskets are long and hold a good share of all items, a longer search loses about a tenth less.
DENSE_LENGTH, DENSE_SHARE, DENSE_EFFORT = 10, 0.15, 6


class Removal(Method):
    """The time limit starts once there is a valid answer to fall back on."""

    title, about = "Remove items", "Takes a few items out of real baskets, and keeps every column."
    verb, unit = "remove", "item"
    keeps_file = lowers_confidence = has_parts = True
    least_for_all = staticmethod(least_removals)

    def __init__(self, request: HideRequest, workers: Workers) -> None:
        super().__init__(request, workers)
        self.started = time.monotonic()
        self.random = np.random.default_rng(request.seed)
        self.parts: list[Part] = []
        self.problem, self.best = workers.call(steps.start, request, self.random.spawn(1)[0])
        self.deadline = time.monotonic() + (math.inf if request.time_limit is None else request.time_limit)
        self.timed_out = False
        baskets = request.baskets
        is_dense = baskets.rows.lengths.mean() > max(DENSE_LENGTH, DENSE_SHARE * len(baskets.names))
        self.effort = DENSE_EFFORT if is_dense else 1

    @staticmethod
    def least_change(request: HideRequest, count: int, given: int | None = None) -> int:
        return max(0, count - most_holders(request, given))

    def search(self) -> dict[Goal, Sanitisation]:
        for step in (self._anneal, self._solve_programme):
            if not self._is_best():
                if self._seconds_left():
                    step()
                self.timed_out = not self._seconds_left()
        request, removed = self.request, np.sort(self.problem.places[self.best.cells])
        order = np.arange(len(request.baskets))
        return {Goal.FEWEST: Sanitisation(Itemsets.of([]), order, request.margin, Detectability(()), removed)}

    def result(self, answers: dict[Goal, Answer]) -> HideResult:
        answer, minimum = answers[Goal.FEWEST], self.problem.minimum
        is_clean, notes = answer.verification.clean, []
        if not len(self.best.cells):
            notes.append("Nothing has to be removed: all that you chose is already rare enough.")
        if self.timed_out:
            notes.append("The time limit ended the search. This is the best valid answer so far.")
        bound = len(self.best.cells) if is_clean and self._is_best() else minimum
        return HideResult(
            answer if is_clean else None, None if is_clean else answer, minimum, bound, self.request.method,
            tuple(self.parts), time.monotonic() - self.started, self.timed_out, tuple(notes),
        )  # fmt: skip

    @staticmethod
    def facts(baskets: Baskets, result: HideResult, answer: Answer) -> list[tuple[str, str]]:
        return [
            ("Removed", removed_share(answer.change, baskets)),
            ("Fewest that can hide", f"at least {result.minimum:,}"),
        ]

    def _is_best(self) -> bool:
        """Whether that is proved. An optimal part proves nothing of the whole."""
        is_solved = [part.state for part in self.parts] == [State.OPTIMAL]
        return is_solved or self.best.cost == (0, self.problem.minimum)

    def _seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def _show(self, phase: str, fraction: float) -> None:
        standing = HideProgress(tuple(self.parts), self.problem.minimum, len(self.best.cells), self.best.lost)
        self.workers.report(phase, fraction, standing)

    def _anneal(self) -> None:
        """Side by side from the greedy choice, and from the linear programme's."""
        progress = [0.0, 0.0]

        def hear(place: int, note: tuple[Choice, float]) -> None:
            choice, progress[place] = note
            self.best = min(self.best, choice, key=lambda one: one.cost)
            self._show("Choosing the items to remove", sum(progress) / 2)

        start, seconds = self.best, self._seconds_left()
        tasks = [
            (is_relaxed, self.problem, start, self.effort, seconds, self.random.spawn(1)[0])
            for is_relaxed in (False, True)
        ]
        done = dict(self.workers.run(steps.search, tasks, hear, seconds))
        self.best = min([*(done[place] for place in sorted(done)), self.best], key=lambda one: one.cost)

    def _solve_programme(self) -> None:
        problem = self.problem
        wanted = self.request.partitions or math.ceil(len(problem.holds) / KINDS_IN_A_PART)
        shares = Share.deal(problem, wanted, self.random)
        count = len(shares)
        self.parts = [Part(State.WAITING, int(share.baskets.sum()), 0, 0) for share in shares]
        found: dict[int, Integers] = {}

        def hear(place: int, note: tuple[Part, Integers]) -> None:
            self.parts[place], found[place] = note
            self._show("Seeking fewer items", sum(part.state.is_final for part in self.parts) / count)

        turns = math.ceil(count / self.workers.size)
        seconds = min(
            self._seconds_left(), turns * self.effort * (LOSING_SECONDS if self.best.lost else CLEAN_SECONDS)
        )
        tasks = [(problem, self.best, share, seconds / turns, self.random.spawn(1)[0]) for share in shares]
        dict(self.workers.run(steps.solve_part, tasks, hear, seconds))
        for place, part in enumerate(self.parts):
            if not part.state.is_final:
                self.parts[place] = replace(part, state=State.FEASIBLE if place in found else State.STOPPED)
        answers = [(shares[place].baskets, found[place]) for place in sorted(found)]
        self.best = self.workers.call(steps.combine, problem, self.best, answers)
