"""Verify: see before and after, and export."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QRadioButton, QTabWidget

from ...core.itemsets.baskets.source import BasketFile, Shape
from ...core.itemsets.checking.findings import Changes, Verification
from ...core.itemsets.hiding.interface import Answer, Goal, added_share
from ...core.itemsets.outputs import summary
from ...core.itemsets.outputs.release import ReleaseNotes
from ...core.itemsets.outputs.report import MEANING_OF_CLUES
from ...core.tables.formats import ENDINGS, FileFormat, format_at
from ...core.tables.problems import counted
from ...core.tables.write import TYPED_FILES
from ...workers.itemsets.baskets import export_release
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import STRETCH, Figure, HelpButton, button, column, evenly, holding, label, row
from ..widgets.messages import Level
from ..widgets.table import BigTable, TableColumn
from .approval import may_add
from .controls import yield_height
from .model import HideModel
from .plots import BeforeAfterPlot

ABOUT_RENUMBERING = (
    "Real baskets keep their IDs, and added ones get IDs from the gaps between. If there are too few gaps, "
    "number all baskets 1, 2, 3 and so on. The export can then no longer be joined to your other tables."
)
ABOUT_GOALS = (
    "The fewest baskets that can hide make other itemsets infrequent too. More baskets can avoid that."
)

_NEAREST_ENDINGS = {  # Of the formats that can be written.
    FileFormat.WORKBOOK: ".xlsx",
    FileFormat.STATA: ".dta",
    FileFormat.SPSS: ".sav",
    FileFormat.SPSS_PORTABLE: ".sav",
}


class VerifyPage(Page):
    def __init__(self, context: Context, model: HideModel) -> None:
        lead = "Checked by mining the new data again. Supports in the export are no longer the true ones."
        super().__init__(context, "Verify", lead, "hide-itemsets#verify")
        self._model = model
        self._preparing = context.task(self)
        self.goals = {goal: QRadioButton() for goal in Goal}
        for goal, radio in self.goals.items():
            radio.clicked.connect(lambda _, goal=goal: self._change(goal=goal))
        about_goals = HelpButton("Two answers", ABOUT_GOALS)
        choice = row(label("Two answers:", "strong", wrap=False), *self.goals.values(), about_goals, gap=16)
        self._goal_row = holding(row(choice, STRETCH))
        self.added, self.reappears = Figure(""), Figure("reappears below this support")
        self.effects, self.moved, self.disguise = Figure("lost / ghost itemsets"), Figure(""), Figure("")
        self.sensitive = BigTable(context, "Sensitive itemsets")
        self.lost = BigTable(context, "Lost itemsets", "Every other frequent itemset is still frequent.")
        self.ghosts = BigTable(
            context, "Ghost itemsets", "No itemset has become frequent that was not before."
        )
        self.clues = BigTable(context, "Clues to the added baskets", "No baskets were added.")
        self.tabs = QTabWidget()
        yield_height(self.tabs)
        self.tabs.setAccessibleName("What changed")
        for table in (self.sensitive, self.lost, self.ghosts):
            table.fill_column = 1
            self.tabs.addTab(table, "")
        self.clues.fill_column = 0
        self.tabs.addTab(holding(column(self.clues, label(MEANING_OF_CLUES, "small"))), "Clues")
        self.plot = BeforeAfterPlot(context)
        self.renumber = QCheckBox("Give every basket a new ID")
        self.renumber.clicked.connect(lambda: self._change(renumber=self.renumber.isChecked()))
        self._renumber_row = holding(row(self.renumber, HelpButton("New IDs", ABOUT_RENUMBERING)))
        self.report = button("Save the private report…", self._save_report)

        middle = row(gap=12)
        middle.addWidget(self.tabs, 5)
        middle.addWidget(self.plot, 4)
        self.body.setSpacing(10)
        self.body.addWidget(self._goal_row)
        self.body.addLayout(evenly(self.added, self.reappears, self.effects, self.moved, self.disguise))
        self.body.addLayout(middle, 1)
        self.body.addLayout(row(self._renumber_row, STRETCH, self.report))
        # A choice made while a file is written would not be the one in it.
        for control in (self.report, self._goal_row, self.renumber):
            self.task.busy_changed.connect(control.setDisabled)
        self._preparing.failed.connect(lambda text: self.messages.post("ids", "error", text))

    @property
    def _answer(self) -> Answer:
        assert self._model.answer
        return self._model.answer

    def enter(self) -> None:
        model, result, answer = self._model, self._model.result, self._answer
        assert result and model.file
        check, added = answer.verification, answer.verification.added
        self.heading.setText(summary.verdict(check))
        self.messages.clear("task", "ids")
        cautions = summary.cautions(result, answer)
        if model.needs_approval(added):
            cautions.append(f"This adds {added_share(added, check.rows_before)}. {summary.LARGE_ADDITION}")
        self.messages.post("cautions", "warning", "\n".join(cautions))
        self._goal_row.setVisible(bool(result.clean and result.fewest))
        if result.clean and result.fewest:
            lost = counted(len(result.fewest.verification.lost), "itemset")
            self.goals[Goal.CLEAN].setText(f"No side effects: add {result.clean.verification.added:,}")
            self.goals[Goal.FEWEST].setText(
                f"Fewest baskets: add {result.fewest.verification.added:,}, and lose {lost}"
            )
            self.goals[model.settings.goal].setChecked(True)
        self._draw_figures(answer)
        self._draw_tables(answer)
        self.plot.draw(check)
        self._renumber_row.setVisible(model.file.ids is not None)
        self.renumber.setChecked(model.settings.renumber)
        if model.file.ids is not None or model.file.layout.dropped:
            self._preparing.start(export_release, model.release_request(), self._show_export_notes)
        self.changed.emit()

    def blocker(self) -> str | None:
        return None if self._answer.verification.hidden else "Not hidden, so there is nothing to export."

    def next_text(self) -> str:
        return "Export the baskets…"

    def proceed(self) -> None:
        model = self._model
        assert model.file and model.result
        is_dearer = model.result.fewest not in (None, self._answer)
        advice = (
            "The answer with the fewest baskets adds less, but loses other itemsets." if is_dearer else ""
        )
        if not may_add(self._answer.verification.added, model, self.context.prompts, advice):
            return
        if path := self.context.prompts.save_file("Export the baskets", *_export_name(model.file)):
            saved = partial(self._saved, path, f"Saved {path.name}. This is the file to share.", "success")
            self.save(export_release, model.release_request(out=path), saved)

    def _save_report(self) -> None:
        name = "hiding-report-private.html"
        if path := self.context.prompts.save_file("Save the private report", name, "Web page (*.html)"):
            saved = partial(self._saved, path, f"Saved {path.name}. {summary.PRIVATE}", "info")
            self.save(export_release, self._model.release_request(report=path), saved)

    def _saved(self, path: Path, text: str, level: Level, _notes: ReleaseNotes) -> None:
        self.messages.post("task", level, text, self.opening(path.parent))

    def _show_export_notes(self, notes: ReleaseNotes) -> None:
        self.messages.post("columns", "info", notes.columns)
        self.messages.post("ids", "warning", notes.ids, ("Give all new IDs", self.renumber.click))
        if notes.ids:
            self.disguise.caption.setText("spotted by their items, but their IDs give them away")

    def _change(self, **choices: object) -> None:
        self._model.change(**choices)
        self.enter()

    def _draw_figures(self, answer: Answer) -> None:
        check, detectability = answer.verification, answer.change.detectability
        self.added.value.setText(f"{check.added:,}")
        self.added.caption.setText(f"baskets added to {check.rows_before:,}")
        self.reappears.value.setText(summary.reappearance(check) if check.reappears_at else "Never")
        self.effects.value.setText(f"{len(check.lost):,} / {len(check.ghosts):,}")
        self.moved.value.setText(f"{check.mean_shift:.1%}")
        self.moved.caption.setText(f"mean shift in other supports; {check.largest_shift:.0%} at most")
        self.disguise.value.setText(f"{detectability.strongest[1]:.0%}" if check.added else "–")
        self.disguise.caption.setText(
            f"spotted (50% is chance): {detectability.verdict}" if check.added else ""
        )

    def _draw_tables(self, answer: Answer) -> None:
        check, clues = answer.verification, answer.change.detectability.clues
        listed = (
            ("Sensitive", self.sensitive, check.sensitive),
            ("Lost", self.lost, check.lost),
            ("Ghosts", self.ghosts, check.ghosts),
        )
        for place, (title, table, changes) in enumerate(listed):
            self.tabs.setTabText(place, f"{title} ({len(changes):,})")
            table.show_rows(self._change_columns(changes, check), len(changes))
        columns = [
            TableColumn("Clue", lambda number: clues[number][0].capitalize()),
            TableColumn("Picks the added basket", lambda number: f"{clues[number][1]:.0%}", numeric=True),
        ]
        self.clues.show_rows(columns, len(clues))

    def _change_columns(self, changes: Changes, check: Verification) -> list[TableColumn]:
        cells = partial(summary.change_row, self._model.baskets, changes, check)
        return [
            TableColumn("No.", lambda number: str(number + 1), numeric=True),
            TableColumn("Itemset", lambda number: cells(number)[0]),
            TableColumn("Before", lambda number: cells(number)[1], lambda: changes.before, True),
            TableColumn("After", lambda number: cells(number)[2], lambda: changes.after, True),
        ]


def _export_name(file: BasketFile) -> tuple[str, str]:
    """The name to suggest, and the kinds of file on offer."""
    plain = Path(file.path.name.removesuffix(".gz"))
    suffix = plain.suffix.lower()
    format = format_at(file.path)
    if format is not FileFormat.TEXT:
        suffix = _NEAREST_ENDINGS.get(format, ".csv")
        kinds = sorted(f"CSV (*.csv);;{TYPED_FILES}".split(";;"), key=lambda kind: suffix not in kind)
        return f"{plain.stem}-sanitised{suffix}", ";;".join(kinds)
    if not suffix or any(suffix in ENDINGS[other] for other in FileFormat if other is not format):
        suffix = ".dat" if file.layout.shape is Shape.FIMI else ".csv"
    typed = "" if file.layout.shape is Shape.FIMI else f";;{TYPED_FILES}"
    return f"{plain.stem}-sanitised{suffix}", f"Text (*{suffix});;Gzipped text (*.gz){typed}"
