"""The solver's own settings and progress, which the Hide page keeps out of sight until they are asked for."""

import time
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSpinBox, QWidget

from ...core.itemsets.hiding.interface import USUAL_PARTITIONS, Method
from ...core.itemsets.hiding.methods import METHODS
from ...core.itemsets.hiding.progress import MOST_PARTITIONS, Part, State
from ...core.itemsets.outputs.project import HideSettings
from ..shell.context import Context
from ..widgets.basics import column, label, row
from ..widgets.picker import Picker
from ..widgets.table import BigTable, TableColumn
from .controls import field, yield_height

SOLVERS = {name: way for name, way in METHODS.items() if not way.keeps_file}
ABOUT_SOLVERS = "\n".join(f"{way.title}: {way.about}" for way in SOLVERS.values())
ABOUT_PARTS = (
    "The work is shared among this many smaller programmes. More parts are quicker, but may change a few "
    f"more items. Left to choose, Partition takes {USUAL_PARTITIONS}."
)
ABOUT_LIMIT = "When the time is up you get the best valid answer so far. Set it to 0 for no limit."
STATES = {State.FEASIBLE: "Valid, perhaps not the smallest", State.INFEASIBLE: "No clean answer"}
RUNNING = (State.BUILDING, State.SOLVING)


class Experts(QWidget):
    chosen = Signal(object)  # Some of the settings, by name.

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._parts: Sequence[Part] = ()
        self._method: type[Method] = next(iter(SOLVERS.values()))
        self._heard_at = 0.0
        self.solver = Picker(22)
        self.solver.picked.connect(lambda name: self.chosen.emit({"method": name}))
        self.partitions = QSpinBox(minimum=1, maximum=MOST_PARTITIONS)
        self.partitions.setSpecialValueText("Let it choose")
        self.partitions.valueChanged.connect(lambda k: self.chosen.emit({"partitions": k if k > 1 else None}))
        self.time_limit = QSpinBox(maximum=86_400, singleStep=30, suffix=" s")
        self.time_limit.setSpecialValueText("None")
        self.time_limit.valueChanged.connect(lambda s: self.chosen.emit({"time_limit": float(s) or None}))
        self._solver_field = field("Method", self.solver, ABOUT_SOLVERS)
        self._partitions_field = field("Parts (k)", self.partitions, ABOUT_PARTS)
        self.model_size = label(look="muted")
        self.progress = BigTable(context, "Progress of each part")
        self.progress.fill_column = 1
        yield_height(self.progress)
        self.progress.setMinimumHeight(self.progress.minimumHeight() // 2)
        fields = self._solver_field, self._partitions_field, field("Time limit", self.time_limit, ABOUT_LIMIT)
        self.setLayout(column(row(*fields, self.model_size, gap=16, grow=self.model_size), self.progress))

    def draw(self, settings: HideSettings) -> None:
        self._solver_field.setVisible(settings.method in SOLVERS)
        self.solver.offer({name: way.title for name, way in SOLVERS.items()}, settings.method)
        self._partitions_field.setVisible(METHODS[settings.method].has_parts)
        self.blockSignals(True)
        self.partitions.setValue(settings.partitions or 1)
        self.time_limit.setValue(round(settings.time_limit or 0))
        self.blockSignals(False)

    def lock(self, is_busy: bool) -> None:
        for control in (self.solver, self.partitions, self.time_limit):
            control.setEnabled(not is_busy)

    def begin(self, method: type[Method], empty_text: str) -> None:
        self._method, self.progress.empty_text = method, empty_text
        self.show_parts(())

    def mark_stopped(self) -> None:
        self.progress.empty_text = "Stopped."
        self.show_parts([p if p.state.is_final else replace(p, state=State.STOPPED) for p in self._parts])

    def show_parts(self, parts: Sequence[Part]) -> None:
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
        if self._method.keeps_file:
            sizes = [number("Baskets", "rows"), number("Items removed", "items")]
        else:
            sizes = [number("Added baskets", "rows")]
            sizes += [number("Items in them", "items")] if self._method.plan else []
        columns = [
            TableColumn("Part", lambda at: str(at + 1), numeric=True),
            TableColumn("State", lambda at: STATES.get(parts[at].state, parts[at].state.capitalize())),
            *sizes,
            number("Variables", "variables"),
            number("Constraints", "constraints"),
            TableColumn("Time taken", seconds, numeric=True),
        ]
        self.progress.show_rows(columns, len(parts))
