"""Hide: pick the method, and watch each part being solved."""

import time
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSpinBox

from ...core.itemsets.hiding.interface import HideRequest, HideResult, added_share
from ...core.itemsets.hiding.methods import METHODS
from ...core.itemsets.hiding.progress import MOST_PARTITIONS, HideProgress, Outlook, Part, Plan, State
from ...core.tables.problems import counted
from ...workers.itemsets import hiding
from ...workers.pool.monitor import Progress
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.amounts import duration
from ..widgets.basics import STRETCH, Figure, button, column, evenly, row
from ..widgets.choices import Choices
from ..widgets.messages import Level, Messages
from ..widgets.table import BigTable, TableColumn
from .approval import may_add
from .controls import field, yield_height
from .model import HideModel

LEVELS: dict[Outlook, Level] = {Outlook.QUICK: "info", Outlook.SLOW: "warning", Outlook.TOO_LARGE: "error"}
ABOUT_PARTS = (
    "The added baskets are shared among this many smaller programmes. "
    "More parts are quicker, but add a few more items."
)
ABOUT_LIMIT = "When the time is up you get the best valid answer so far. Set it to 0 for no limit."
STATES = {State.FEASIBLE: "Valid, perhaps not the smallest", State.INFEASIBLE: "No clean answer"}
RUNNING = (State.BUILDING, State.SOLVING)
TICK_MILLISECONDS = 200
NOT_STARTED = "The solver's progress will show here."


class SolvePage(Page):
    def __init__(self, context: Context, model: HideModel) -> None:
        super().__init__(context, "Hide them", "", "hide-itemsets#hide")
        self._model = model
        self._parts: Sequence[Part] = ()
        self._started_at = self._heard_at = 0.0
        self._clock = QTimer(self, interval=TICK_MILLISECONDS)
        self.remarks = Messages()
        self._planning = context.task(self)
        self._planning.failed.connect(lambda text: self.remarks.post("size", "error", text))
        self._planning.busy_changed.connect(self.changed)
        self.methods = Choices("Method", {name: (way.title, way.about) for name, way in METHODS.items()}, 3)
        self.methods.chosen.connect(lambda method: self._change(method=method))
        self.partitions = QSpinBox(minimum=2, maximum=MOST_PARTITIONS)
        self.partitions.valueChanged.connect(lambda parts: self._change(partitions=parts))
        self.time_limit = QSpinBox(maximum=86_400, singleStep=30, suffix=" s")
        self.time_limit.setSpecialValueText("None")
        self.time_limit.valueChanged.connect(lambda seconds: self._change(time_limit=float(seconds) or None))
        self._partitions_field = field("Parts (k)", self.partitions, ABOUT_PARTS)
        self.again = button("Hide again", self._start)
        self.bound = Figure("baskets at least, for no side effects")
        self.best = Figure("baskets in the best answer without side effects")
        self.elapsed = Figure("time taken")
        self.progress = BigTable(context, "Progress of each part", NOT_STARTED)
        self._options = row(
            field("Time limit", self.time_limit, ABOUT_LIMIT), self._partitions_field, STRETCH, gap=16
        )
        self._options.addLayout(column(STRETCH, self.again))
        self.body.addWidget(self.methods)
        self.body.addLayout(self._options)
        self.body.addWidget(self.remarks)
        yield_height(self.progress)
        self._clock.timeout.connect(self._tick)
        self.body.addLayout(evenly(self.bound, self.best, self.elapsed))
        self.body.addWidget(self.progress, 1)
        self.task.progressed.connect(self._follow)
        self.task.busy_changed.connect(self._lock)
        self.task.cancelled.connect(self._mark_stopped)
        self.task.failed.connect(self._mark_stopped)

    def enter(self) -> None:
        model, settings = self._model, self._model.settings
        self.lead.setText(
            f"Hiding {counted(len(model.sensitive), 'itemset')} takes at least "
            f"{added_share(model.rows_to_hide(), len(model.baskets))}."
        )
        self.methods.set_value(settings.method)
        self.partitions.setValue(settings.partitions)
        self.time_limit.setValue(round(settings.time_limit or 0))
        self._draw()

    def blocker(self) -> str | None:
        model = self._model
        if model.result or not model.method.plan:
            return None
        if model.largest_part is None:
            return "Working out the model's size…" if self._planning.is_busy else "Use the automatic method."
        return "Use the automatic method." if model.largest_part.outlook is Outlook.TOO_LARGE else None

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
        advice = "To add fewer, choose rarer itemsets, a smaller safety margin or a higher minimum support."
        if may_add(self._model.rows_to_hide(), self._model, self.context.prompts, advice):
            self.progress.empty_text = "Preparing…"
            self._show_parts(())
            self._show_standing(self._model.rows_to_hide(), None)
            self._started_at = time.monotonic()
            self.task.start(hiding.hide, self._model.hide_request(), self._take_result)

    def _take_result(self, result: HideResult) -> None:
        self._model.take_result(result)
        self._draw()
        self.finished.emit()

    def _change(self, **choices: object) -> None:
        self._model.change(**choices)
        self._draw()

    def _use_auto(self) -> None:
        self.methods.set_value(HideRequest.method)
        self._change(method=HideRequest.method)

    def _draw(self) -> None:
        model, result = self._model, self._model.result
        self._partitions_field.setVisible(model.method.has_parts)
        self.again.setVisible(result is not None)
        self.progress.empty_text = "Nothing had to be solved." if result else NOT_STARTED
        self._show_parts(result.parts if result else ())
        if result:
            self._show_standing(result.lower_bound, result.clean.verification.added if result.clean else None)
        else:
            self._show_standing(model.rows_to_hide(), None)
        self.elapsed.value.setText(duration(result.seconds) if result else "–")
        self.remarks.clear()
        if not model.method.plan:
            self._planning.cancel()
        elif size := model.largest_part:
            remedy = None if size.outlook is Outlook.QUICK else ("Use Automatic", self._use_auto)
            self.remarks.post("size", LEVELS[size.outlook], model.method.describe(size), remedy)
        elif not self._planning.is_busy:
            self._planning.start(hiding.plan, model.hide_request(), self._take_plan)
        self.changed.emit()

    def _take_plan(self, plan: Plan) -> None:
        self._model.plan = plan
        self._draw()

    def _lock(self, is_busy: bool) -> None:
        for control in (self.methods, self.partitions, self.time_limit, self.again, self.remarks):
            control.setEnabled(not is_busy)
        if is_busy:
            self._clock.start()
        else:
            self._clock.stop()

    def _follow(self, progress: Progress) -> None:
        if isinstance(detail := progress.detail, HideProgress):
            self._show_parts(detail.parts)
            self._show_standing(detail.lower_bound, detail.best_rows)

    def _show_standing(self, lower_bound: int, best_rows: int | None) -> None:
        self.bound.value.setText(f"{lower_bound:,}")
        self.best.value.setText("–" if best_rows is None else f"{best_rows:,}")

    def _tick(self) -> None:
        self.elapsed.value.setText(f"{time.monotonic() - self._started_at:.0f} s")
        self.progress.viewport().update()

    def _mark_stopped(self) -> None:
        self.progress.empty_text = NOT_STARTED
        self._show_parts([p if p.state.is_final else replace(p, state=State.STOPPED) for p in self._parts])

    def _show_parts(self, parts: Sequence[Part]) -> None:
        def number(title: str, name: str) -> TableColumn:
            values = [getattr(part, name) for part in parts]
            return TableColumn(
                title, lambda at: "" if values[at] is None else f"{values[at]:,}", numeric=True
            )

        def seconds(at: int) -> str:
            """A solver may be silent for long, so the clock runs on from its last word."""
            since = time.monotonic() - self._heard_at if parts[at].state in RUNNING else 0
            return f"{parts[at].seconds + since:.1f} s"

        self._parts, self._heard_at = parts, time.monotonic()
        self.progress.fill_column = 1
        columns = [
            TableColumn("Part", lambda at: str(at + 1), numeric=True),
            TableColumn("State", lambda at: STATES.get(parts[at].state, parts[at].state.capitalize())),
            number("Added baskets", "rows"),
            *([number("Items in them", "items")] if self._model.method.plan else []),
            number("Variables", "variables"),
            number("Constraints", "constraints"),
            TableColumn("Time taken", seconds, numeric=True),
        ]
        self.progress.show_rows(columns, len(parts))
