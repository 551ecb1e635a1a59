"""Hide: choose between adding and removing, and watch the search."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QToolButton

from ...core.itemsets.hiding.interface import HideResult
from ...core.itemsets.hiding.methods import ADDING, METHODS, REMOVING, STANDBYS
from ...core.itemsets.hiding.progress import HideProgress, Outlook, Plan
from ...core.itemsets.outputs.project import HideSettings
from ...core.itemsets.outputs.summary import subject
from ...core.tables.problems import counted
from ...workers.itemsets import hiding
from ...workers.pool.monitor import Progress
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.amounts import duration
from ..widgets.basics import STRETCH, button, label, row
from ..widgets.messages import Messages, Remedy
from .approval import may_add
from .experts import Experts
from .model import HideModel
from .ways import Ways

TICK_MILLISECONDS = 200
TOO_LARGE = "Use the automatic method."
TO_ADD_FEWER = "Remove items instead, or choose rarer itemsets, a smaller safety margin or a higher support."


class SolvePage(Page):
    def __init__(self, context: Context, model: HideModel) -> None:
        super().__init__(context, "Choose how to hide", "", "hide-itemsets#hide")
        self._model = model
        self._running = ""
        self._waiting: list[str] = []  # Methods still to run, for a comparison.
        self._failed: set[bool] = set()
        self._started_at = 0.0
        self._standing = ""
        self._clock = QTimer(self, interval=TICK_MILLISECONDS)
        self._clock.timeout.connect(self._tick)
        self.remarks = Messages()
        self._planning = context.task(self)
        self._planning.failed.connect(
            lambda text: self.remarks.post("size", "error", text, self._instead_of(model.settings.method))
        )
        self._planning.busy_changed.connect(self.changed)
        self.ways = Ways(model)
        self.ways.chosen.connect(lambda removes: self._change(method=model.method_that(removes)))
        self.compare = button("Run both and compare", self._compare)
        self.again = button("Hide again", self._start)
        self.standing = label(look="muted")
        self.experts = Experts(context)
        self.experts.chosen.connect(lambda choices: self._change(**choices))
        self.disclosure = QToolButton()
        self.disclosure.setText("For experts: the solver and its progress")
        self.disclosure.setCheckable(True)
        self.disclosure.setProperty("look", "link")
        self.disclosure.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.disclosure.toggled.connect(self._disclose)
        self._disclose(False)

        self.body.setSpacing(8)
        self.body.addWidget(self.ways)
        self.body.addWidget(self.remarks)
        self.body.addLayout(row(self.standing, self.again, self.compare, grow=self.standing))
        self.body.addLayout(row(self.disclosure, STRETCH))
        self.body.addWidget(self.experts, 1)
        self.body.addStretch()
        self.task.progressed.connect(self._follow)
        self.task.busy_changed.connect(self._lock)
        self.task.cancelled.connect(self._stop)
        self.task.failed.connect(self._take_failure)

    def enter(self) -> None:
        model = self._model
        model.take_expected_method()
        rules = model.rule_count
        what = subject(len(model.sensitive) - rules, rules)
        self.lead.setText(f"You chose {what}. Hiding makes a new file, and never changes your own.")
        if model.settings.method not in STANDBYS:
            self.disclosure.setChecked(True)
        self._failed.clear()
        self.remarks.clear()
        self._draw()

    def blocker(self) -> str | None:
        model = self._model
        if model.result or not model.method.plan:
            return None
        if model.largest_part is None:
            return "Working out the model's size…" if self._planning.is_busy else TOO_LARGE
        return TOO_LARGE if model.largest_part.outlook is Outlook.TOO_LARGE else None

    def next_text(self) -> str | None:
        return None if self._model.result else "Hide"

    def is_worth_waiting_for(self) -> bool:
        return self.task.is_busy

    def proceed(self) -> None:
        if self._model.result:
            self.finished.emit()
        else:
            self._start()

    def _start(self) -> None:
        model, method = self._model, self._model.settings.method
        added = 0 if model.method.keeps_file else model.least_change(method)
        if may_add(added, model, self.context.prompts, TO_ADD_FEWER):
            self.remarks.clear("failure")
            self._run(method, goes_on=True)

    def _compare(self) -> None:
        """Removal first, since it is the quicker."""
        model = self._model
        self._waiting = [name for name in map(model.method_that, (True, False)) if not model.result_by(name)]
        self.remarks.clear("failure")
        self._run_next()

    def _run_next(self) -> None:
        if self._waiting:
            self._run(self._waiting.pop(0), goes_on=False)

    def _run(self, method: str, goes_on: bool) -> None:
        self._running, self._started_at, self._standing = method, time.monotonic(), "Starting."
        self._failed.discard(METHODS[method].keeps_file)
        self.experts.begin(METHODS[method], "Preparing…")
        asked, request = replace(self._model.settings, method=method), self._model.hide_request()
        take = partial(self._take_result, asked, goes_on)
        self.task.start(hiding.hide, replace(request, method=method), take)

    def _take_result(self, asked: HideSettings, goes_on: bool, result: HideResult) -> None:
        self._model.take_result(result, asked)
        self._draw()
        if goes_on:
            self.finished.emit()
        else:
            self._run_next()

    def _take_failure(self, text: str) -> None:
        self.messages.clear("task")
        if text != self.remarks.text("size"):  # Which a comparison can run into.
            self.remarks.post("failure", "error", text, self._instead_of(self._running))
        self._failed.add(METHODS[self._running].keeps_file)
        self.ways.draw(self._failed)
        self.standing.clear()
        self.experts.mark_stopped()
        self._run_next()

    def _stop(self) -> None:
        self._waiting.clear()
        self.standing.clear()
        self.experts.mark_stopped()

    def _instead_of(self, method: str) -> Remedy | None:
        if self._model.adding_problem:
            return None
        words = {ADDING: "Remove items instead", REMOVING: "Add baskets instead"}.get(method, "Use Automatic")
        return words, partial(self._change, method=REMOVING if method == ADDING else ADDING)

    def _change(self, **choices: object) -> None:
        self._model.change(**choices)
        self.remarks.clear("failure")
        self._draw()

    def _draw(self) -> None:
        model, result = self._model, self._model.result
        self.ways.draw(self._failed)
        self.again.setVisible(result is not None)
        has_both = all(model.result_by(model.method_that(way)) for way in (True, False))
        self.compare.setVisible(not has_both and not model.adding_problem)
        self.experts.draw(model.settings)
        empty = "No programme had to be solved." if result else "The solver's progress will show here."
        self.experts.begin(model.method, empty)
        self.standing.clear()
        if result:
            self.experts.show_parts(result.parts)
            self.standing.setText(f"Took {duration(result.seconds)}. {_bound(result.method, result.minimum)}")
        self._draw_size()
        self.changed.emit()

    def _draw_size(self) -> None:
        model, size = self._model, self._model.largest_part
        self.remarks.clear("size")
        self.experts.model_size.clear()
        if not model.method.plan:
            self._planning.cancel()
        elif size is None:
            if not self._planning.is_busy:
                self._planning.start(hiding.plan, model.hide_request(), self._take_plan)
        elif size.outlook is Outlook.QUICK or model.result:
            self.experts.model_size.setText(model.method.describe(size))
        else:
            text, remedy = model.method.describe(size), self._instead_of(model.settings.method)
            self.remarks.post("size", "warning" if size.outlook is Outlook.SLOW else "error", text, remedy)

    def _take_plan(self, plan: Plan) -> None:
        self._model.plan = plan
        self._draw_size()

    def _disclose(self, is_open: bool) -> None:
        self.disclosure.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self.experts.setVisible(is_open)

    def _lock(self, is_busy: bool) -> None:
        for control in (self.ways, self.compare, self.again, self.remarks):
            control.setEnabled(not is_busy)
        self.experts.lock(is_busy)
        if is_busy:
            self._clock.start()
        else:
            self._clock.stop()

    def _follow(self, progress: Progress) -> None:
        if isinstance(detail := progress.detail, HideProgress):
            way = METHODS[self._running]
            self.experts.show_parts(detail.parts)
            if detail.best is None:
                least = counted(detail.lower_bound, way.unit)
                self._standing = f"An answer with no side effects must {way.verb} at least {least}."
            else:
                best = (
                    f"{way.verb} {counted(detail.best, way.unit)} and lose {counted(detail.lost, 'itemset')}"
                )
                self._standing = f"Best so far: {best}."

    def _tick(self) -> None:
        self.standing.setText(f"{self._standing} {time.monotonic() - self._started_at:.0f} s so far.")
        self.experts.progress.viewport().update()


def _bound(method: str, least: int) -> str:
    return f"No answer can {METHODS[method].verb} fewer than {counted(least, METHODS[method].unit)}."
