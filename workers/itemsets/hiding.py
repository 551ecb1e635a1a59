"""The jobs that plan, make and verify a hiding."""

import math
import time
from contextlib import closing, suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...core.errors import VeilmatchError
from ...core.itemsets.baskets.itemsets import Baskets, Itemset, Itemsets
from ...core.itemsets.checking.findings import Verification
from ...core.itemsets.hiding.extension.answers import Search
from ...core.itemsets.hiding.extension.notes import search_notes, too_large
from ...core.itemsets.hiding.interface import (
    MOST_PARTITIONS,
    Extension,
    Goal,
    HideProgress,
    HideRequest,
    HideResult,
    Method,
    Outlook,
    Part,
    Plan,
    State,
)
from ..pool.monitor import Monitor
from ..pool.processes import OutOfTime, WorkerPool
from . import tasks

GRACE_SECONDS = 2.0  # HiGHS can overrun its own limit many times over, so its worker is ended soon after.
BORDERS, ADDING, VERIFYING = "Finding the borders", "Adding the fewest baskets", "Verifying"
UNFINISHED = (State.WAITING, State.BUILDING, State.SOLVING)


def plan(request: HideRequest, pool: WorkerPool, monitor: Monitor) -> Plan:
    monitor.report(BORDERS)
    return pool.call(tasks.plan, request, monitor=monitor)


def verify(
    baskets: Baskets, added: Itemsets, support: Fraction, sensitive: tuple[Itemset, ...], pool: WorkerPool,
    monitor: Monitor,
) -> Verification:  # fmt: skip
    monitor.report(VERIFYING)
    return pool.call(tasks.verify, baskets, added, support, sensitive, monitor=monitor)


def hide(request: HideRequest, pool: WorkerPool, monitor: Monitor) -> HideResult:
    """Every method starts with the automatic one, which settles Q and gives a valid answer to fall back on.

    The time limit starts once there is such an answer.
    """
    if request.method is Method.PARTITION and not 1 <= request.partitions <= MOST_PARTITIONS:
        raise VeilmatchError(f"Choose from 1 to {MOST_PARTITIONS} partitions.")
    return _Hiding(request, pool, monitor).run()


class _Hiding:
    def __init__(self, request: HideRequest, pool: WorkerPool, monitor: Monitor) -> None:
        self.request, self.pool, self.monitor = request, pool, monitor
        self.started, self.deadline = time.monotonic(), math.inf
        self.random = np.random.default_rng(request.seed)
        self.partitions = request.partitions if request.method is Method.PARTITION else 1
        self.method = Method.AUTO
        self.parts: list[Part] = []
        self.notes: list[str] = []
        monitor.report(BORDERS)
        self.problem, self.plan = pool.call(tasks.prepare, request, monitor=monitor)
        self.search = Search(request.margin, self.plan.minimum_rows)

    def run(self) -> HideResult:
        request, size = self.request, self.plan.size(self.partitions)
        if request.method is not Method.AUTO and size.outlook is Outlook.TOO_LARGE:
            raise VeilmatchError(too_large(size, request.method))
        self._show_search(ADDING, State.SOLVING)
        self.search = self.pool.call(tasks.at_minimum, self.problem, self._random(), monitor=self.monitor)
        if request.time_limit is not None:
            self.deadline = time.monotonic() + request.time_limit
        if self.search.clean is None and request.goal is Goal.CLEAN:
            self._seek_clean()
        rows = self.search.clean
        proved = rows is not None and len(rows) == self.search.lower_bound
        self._show_search(ADDING, State.OPTIMAL if proved else State.FEASIBLE)
        if request.method is not Method.AUTO and self.plan.minimum_rows:
            self._apply_programme()

        clean, fewest = self._finish()
        notes = search_notes(request, self.search, self.plan.minimum_rows, fewest) + self.notes
        return HideResult(
            clean, fewest, self.plan.minimum_rows, self.search.lower_bound, self.method, tuple(self.parts),
            time.monotonic() - self.started, self.search.timed_out, tuple(notes),
        )  # fmt: skip

    def _random(self) -> np.random.Generator:
        return self.random.spawn(1)[0]

    def _seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def _show(self, phase: str, fraction: float | None = None) -> None:
        best = None if self.search.clean is None else len(self.search.clean)
        self.monitor.report(phase, fraction, HideProgress(tuple(self.parts), self.search.lower_bound, best))

    def _show_search(self, phase: str, state: State) -> None:
        search, seconds = self.search, time.monotonic() - self.started
        rows = self.plan.minimum_rows if search.clean is None else len(search.clean)
        # Until the linear programme starts, the search chooses rows under the borders' rules.
        rules = search.constraints or self.plan.positive_border + self.plan.negative_border
        self.parts = [Part(state, rows, search.variables or rows, rules, seconds)]
        self._show(phase)

    def _seek_clean(self) -> None:
        def hear(state: Search) -> None:
            self.search = replace(state, clean=state.clean or self.search.clean, fewest=self.search.fewest)
            self._show_search("Seeking an answer without side effects", State.SOLVING)

        seconds = self._seconds_left()
        try:
            self.search = self.pool.call(
                tasks.seek_clean, self.problem, self.search, seconds, self._random(),
                monitor=self.monitor, on_note=hear, time_limit=seconds + GRACE_SECONDS,
            )  # fmt: skip
        except OutOfTime:
            self.search = replace(self.search, timed_out=True)
        if (
            self.search.clean is not None
            and len(self.search.clean) <= self.plan.minimum_rows
            and (self.search.margin == self.request.margin)
        ):
            self.search = replace(self.search, fewest=None)

    def _apply_programme(self) -> None:
        """Replace the clean rows by those of the paper's programme, or say why not."""
        if self.search.clean is None or not self.plan.positive_border:
            reason = "The binary programme applies only where itemsets stay frequent and none is lost."
        else:
            reason = self._solve_programme(min(self.partitions, len(self.search.clean)))
        if reason:
            self.notes.append(f"{reason} The baskets come from the automatic method.")

    def _solve_programme(self, count: int) -> str:
        for like_answer in (False, True):
            pieces = self.pool.call(
                tasks.divide, self.problem, self.search, count, like_answer, monitor=self.monitor
            )
            largest = max((size for _, size in pieces), key=lambda size: size.rows)
            if largest.outlook is Outlook.TOO_LARGE:
                return f"A clean answer takes {largest.constraints:,} constraints, which cannot finish."
            self.parts = [
                Part(State.WAITING, size.rows, size.variables, size.constraints) for _, size in pieces
            ]
            answers = self._solve_parts([piece for piece, _ in pieces])
            states = {part.state for part in self.parts}
            if State.INFEASIBLE not in states:
                break
        if states != {State.OPTIMAL}:
            self.search = replace(self.search, timed_out=True)
        if len(answers) < count:
            return "The programme found no answer in time."
        if like_answer:
            self.notes.append(
                "Equal shares left a partition without an answer, so the shares follow a valid one."
            )
        self.search = replace(self.search, clean=Itemsets.joined(*(answers[part] for part in range(count))))
        self.method = self.request.method
        return ""

    def _solve_parts(self, pieces: list[bytes]) -> dict[int, Itemsets]:
        """Each part's best answer. One infeasible part ends them all."""
        answers: dict[int, Itemsets] = {}
        began: dict[int, float] = {}

        def show() -> None:
            self._show("Solving", sum(part.state not in UNFINISHED for part in self.parts) / len(pieces))

        def hear(index: int, note: tuple[Part, Itemsets | None]) -> None:
            self.parts[index], rows = note
            began.setdefault(index, time.monotonic())
            if rows is not None:
                answers[index] = rows
            show()

        show()
        seconds = self._seconds_left()
        turns = math.ceil(len(pieces) / self.pool.size)
        work = [(piece, seconds / turns) for piece in pieces]
        finished = self.pool.completed(tasks.solve_part, work, self.monitor, hear, seconds + GRACE_SECONDS)
        with suppress(OutOfTime), closing(finished):
            for index, _ in finished:
                if self.parts[index].state is State.INFEASIBLE:
                    break
        for index, part in enumerate(self.parts):
            if part.state in UNFINISHED:
                spent = time.monotonic() - began[index] if index in began else 0.0
                self.parts[index] = replace(
                    part, state=State.FEASIBLE if index in answers else State.STOPPED, seconds=spent
                )
        show()
        return answers

    def _finish(self) -> tuple[Extension | None, Extension | None]:
        self._show(VERIFYING)
        search, request = self.search, self.request
        wanted = [(search.clean, search.margin), (search.fewest, request.margin)]
        work = [
            (self.problem, rows, margin, request.disguise, self._random())
            for rows, margin in wanted
            if rows is not None
        ]
        done = dict(self.pool.completed(tasks.finish, work, self.monitor))
        clean = None if search.clean is None else done[0]
        if clean is not None and not clean.verification.clean:
            raise VeilmatchError(
                "Mining the result again found side effects that the search had ruled out, so it was "
                "discarded. Try again, or use another method."
            )
        return clean, None if search.fewest is None else done[len(work) - 1]
