"""The three ways of hiding by extension. All start with the automatic one, which settles Q."""

import math
import time
from contextlib import closing
from dataclasses import replace

import numpy as np

from ....errors import VeilmatchError
from ...baskets.itemsets import Baskets, Itemsets
from ...mining import thresholds
from ..interface import Answer, Goal, HideRequest, HideResult, Method, Sanitisation, added_share
from ..progress import VERIFYING, HideProgress, Outlook, Part, State, Workers
from . import steps
from .notes import search_notes
from .problem import Search

ADDING = "Adding the fewest baskets"


class Automatic(Method):
    """The time limit starts once there is a valid answer to fall back on."""

    title, about = "Automatic (recommended)", "For files of any size. Adds as few baskets as it can."

    def __init__(self, request: HideRequest, workers: Workers) -> None:
        super().__init__(request, workers)
        self.started, self.deadline = time.monotonic(), math.inf
        self.random = np.random.default_rng(request.seed)
        self.used = HideRequest.method
        self.parts: list[Part] = []
        self.notes: list[str] = []
        self.problem = workers.call(steps.problem_of, request)
        self.state = Search(request.margin, self.problem.minimum_rows)

    def search(self) -> dict[Goal, Sanitisation]:
        self._find_rows()
        self._show(VERIFYING)
        state, request = self.state, self.request
        found = {Goal.CLEAN: (state.clean, state.margin), Goal.FEWEST: (state.fewest, request.margin)}
        tasks = {
            goal: (self.problem.with_margin(margin), rows, request.disguise, self._random())
            for goal, (rows, margin) in found.items()
            if rows is not None
        }
        done = dict(self.workers.run(steps.finish, list(tasks.values())))
        return {goal: done[place] for place, goal in enumerate(tasks)}

    def result(self, answers: dict[Goal, Answer]) -> HideResult:
        state, minimum, fewest = self.state, self.problem.minimum_rows, answers.get(Goal.FEWEST)
        notes = search_notes(self.request, state, minimum, fewest) + self.notes
        return HideResult(
            answers.get(Goal.CLEAN), fewest, minimum, state.lower_bound, self.used, tuple(self.parts),
            time.monotonic() - self.started, state.timed_out, tuple(notes),
        )  # fmt: skip

    @staticmethod
    def least_change(request: HideRequest, count: int, given: int | None = None) -> int:
        return thresholds.minimum_rows(count, len(request.baskets), request.support, request.margin)

    @staticmethod
    def facts(baskets: Baskets, result: HideResult, answer: Answer) -> list[tuple[str, str]]:
        rows = [
            ("Added", added_share(answer.verification.added, len(baskets))),
            ("Fewest that can hide (Q)", f"{result.minimum:,}"),
        ]
        if result.lower_bound > result.minimum:
            rows.append(("Fewest without side effects", f"at least {result.lower_bound:,}"))
        return rows

    def _find_rows(self) -> None:
        self._show_search(ADDING, State.SOLVING)
        self.state = self.workers.call(steps.at_minimum, self.problem, self._random())
        if self.request.time_limit is not None:
            self.deadline = time.monotonic() + self.request.time_limit
        if self.state.clean is None and self.request.goal is Goal.CLEAN:
            self._seek_clean()
        rows = self.state.clean
        proved = rows is not None and len(rows) == self.state.lower_bound
        self._show_search(ADDING, State.OPTIMAL if proved else State.FEASIBLE)

    def _random(self) -> np.random.Generator:
        return self.random.spawn(1)[0]

    def _seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def _show(self, phase: str, fraction: float | None = None) -> None:
        best = None if self.state.clean is None else len(self.state.clean)
        self.workers.report(phase, fraction, HideProgress(tuple(self.parts), self.state.lower_bound, best))

    def _show_search(self, phase: str, state: State) -> None:
        search, seconds = self.state, time.monotonic() - self.started
        rows = self.problem.minimum_rows if search.clean is None else len(search.clean)
        # Until the linear programme starts, the search chooses rows under the borders' rules.
        rules = search.constraints or self.problem.border_size
        self.parts = [Part(state, rows, search.variables or rows, rules, seconds)]
        self._show(phase)

    def _seek_clean(self) -> None:
        def hear(_: int, news: Search) -> None:
            self.state = replace(news, clean=news.clean or self.state.clean, fewest=self.state.fewest)
            self._show_search("Seeking an answer without side effects", State.SOLVING)

        seconds = self._seconds_left()
        task = self.problem, self.state, seconds, self._random()
        done = dict(self.workers.run(steps.seek_clean, [task], hear, seconds))
        self.state = found = done.get(0) or replace(self.state, timed_out=True)
        is_minimum = found.clean is not None and len(found.clean) <= self.problem.minimum_rows
        if is_minimum and found.margin == self.request.margin:
            self.state = replace(found, fewest=None)


class Exact(Automatic):
    """Replaces the clean rows by those of the paper's binary programme, or says why not."""

    title, about = "Exact", "Also puts the fewest items in those baskets. For small files."
    plan = steps.plan

    def _find_rows(self) -> None:
        count = self.parts_for(self.request.partitions)
        size = self.workers.call(steps.sizes, self.problem)[count]
        if size.outlook is Outlook.TOO_LARGE:
            raise VeilmatchError(self.describe(size))
        super()._find_rows()
        if not self.problem.minimum_rows:
            return
        if self.state.clean is None or not len(self.problem.core):
            reason = "The binary programme applies only where itemsets stay frequent and none is lost."
        else:
            reason = self._solve_programme(min(count, len(self.state.clean)))
        if reason:
            self.notes.append(f"{reason} The baskets come from the automatic method.")

    def _solve_programme(self, count: int) -> str:
        for like_answer in (False, True):
            pieces = self.workers.call(steps.divide, self.problem, self.state, count, like_answer)
            largest = max((part for _, part in pieces), key=lambda part: part.rows)
            if largest.outlook is Outlook.TOO_LARGE:
                return f"A clean answer takes {largest.constraints:,} constraints, which cannot finish."
            self.parts = [part for _, part in pieces]
            answers = self._solve_parts([piece for piece, _ in pieces])
            states = {part.state for part in self.parts}
            if State.INFEASIBLE not in states:
                break
        if states != {State.OPTIMAL}:
            self.state = replace(self.state, timed_out=True)
        if len(answers) < count:
            return "The programme found no answer in time."
        if like_answer:
            self.notes.append(
                "Equal shares left a partition without an answer, so the shares follow a valid one."
            )
        self.state = replace(self.state, clean=Itemsets.joined(*(answers[part] for part in range(count))))
        self.used = self.request.method
        return ""

    def _solve_parts(self, pieces: list[bytes]) -> dict[int, Itemsets]:
        """Each part's best answer. One infeasible part ends them all."""
        answers: dict[int, Itemsets] = {}
        began: dict[int, float] = {}

        def show() -> None:
            self._show("Solving", sum(part.state.is_final for part in self.parts) / len(pieces))

        def hear(index: int, note: tuple[Part, Itemsets | None]) -> None:
            self.parts[index], rows = note
            began.setdefault(index, time.monotonic())
            if rows is not None:
                answers[index] = rows
            show()

        show()
        seconds = self._seconds_left()
        turns = math.ceil(len(pieces) / self.workers.size)
        work = [(piece, seconds / turns) for piece in pieces]
        with closing(self.workers.run(steps.solve_part, work, hear, seconds)) as finished:
            for index, _ in finished:
                if self.parts[index].state is State.INFEASIBLE:
                    break
        for index, part in enumerate(self.parts):
            if not part.state.is_final:
                spent = time.monotonic() - began[index] if index in began else 0.0
                self.parts[index] = replace(
                    part, state=State.FEASIBLE if index in answers else State.STOPPED, seconds=spent
                )
        show()
        return answers


class Partition(Exact):
    title, about = "Partition", "Exact, but in k parts solved side by side. For small files."
    has_parts = True
