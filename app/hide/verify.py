"""Verify: see before and after, and export."""

from functools import partial
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QVBoxLayout

from ...core.itemsets.hiding.interface import Answer, Goal
from ...core.itemsets.mining.thresholds import percent
from ...core.itemsets.outputs import summary
from ...core.itemsets.outputs.judgement import TELLING_IDS, Concern, Grade, Judgement, Topic
from ...core.tables.problems import counted
from ..shell.context import Context
from ..shell.page import MARGIN, Page
from ..widgets.basics import STRETCH, HelpButton, evenly, holding, label, row, set_look
from ..widgets.messages import Remedy
from .approval import may_add, may_export
from .findings import Findings
from .grading import LEVELS, Banner, GradedFigure
from .model import HideModel
from .sending import Sending

ABOUT_GOALS = (
    "The fewest baskets that can hide make other itemsets infrequent too. More baskets can avoid that."
)


class VerifyPage(Page):
    revised = Signal(str)  # Asks for an earlier step.

    def __init__(self, context: Context, model: HideModel) -> None:
        super().__init__(context, "Verify", "", "hide-itemsets#verify")
        self._model = model
        self.judgement, self._is_checked = Judgement(()), False
        self.banner = Banner(self.heading, self.lead)
        self.titles.addWidget(self.banner)
        set_look(self.heading, "title")
        set_look(self.lead, "")
        self.goals = {goal: QRadioButton() for goal in Goal}
        for goal, radio in self.goals.items():
            radio.clicked.connect(lambda _, goal=goal: self._change(goal=goal))
        about_goals = HelpButton("Two answers", ABOUT_GOALS)
        choice = row(label("Two answers:", "strong", wrap=False), *self.goals.values(), about_goals, gap=16)
        self._goal_row = holding(row(choice, STRETCH))
        figures = [GradedFigure() for _ in range(6)]
        self.change, self.reappears, self.effects, self.rules, self.moved, self.disguise = figures
        self.tabs = Findings(context)
        self.sending = Sending(self, model)
        self.sending.checked.connect(self._draw_judgement)
        self.tabs.addTab(self.sending.preview, "Preview")
        self.sending.chosen.connect(self.enter)

        self.body.setSpacing(8)
        self.body.addWidget(self._goal_row)
        self.body.addLayout(evenly(*figures))
        self.body.addWidget(self.tabs, 1)
        # Below what scrolls, so that no number of warnings can push it out of sight.
        self.sending.setContentsMargins(MARGIN, 0, MARGIN, 8)
        cast(QVBoxLayout, self.layout()).addWidget(self.sending)
        self.task.failed.connect(self._withhold_grade)
        self.task.started.connect(self._draw_banner)
        # A choice made while a file is written would not be the one in it.
        self.task.busy_changed.connect(self._goal_row.setDisabled)

    @property
    def _answer(self) -> Answer:
        assert self._model.answer
        return self._model.answer

    def enter(self) -> None:
        model, result, answer = self._model, self._model.result, self._answer
        assert result and model.file
        self.messages.clear()
        self._draw_judgement(None)
        self._draw_warnings()
        self.messages.post("cautions", "info", " ".join(summary.cautions(result, answer)))
        self._goal_row.setVisible(bool(result.clean and result.fewest))
        if result.clean and result.fewest:
            lost = counted(len(result.fewest.verification.lost), "itemset")
            self.goals[Goal.CLEAN].setText(f"No side effects: add {result.clean.verification.added:,}")
            self.goals[Goal.FEWEST].setText(
                f"Fewest baskets: add {result.fewest.verification.added:,}, and lose {lost}"
            )
            self.goals[model.settings.goal].setChecked(True)
        self.tabs.draw(model.baskets, answer)
        self.sending.enter()
        self.changed.emit()

    def blocker(self) -> str | None:
        if not self._answer.verification.hidden:
            return "Not hidden, so there is nothing to export."
        return "Checking the export…" if self.sending.is_checking else None

    def next_text(self) -> str:
        return "Export the baskets…"

    def proceed(self) -> None:
        model = self._model
        assert model.file and model.result
        is_dearer = model.result.fewest not in (None, self._answer)
        advice = (
            "The answer with the fewest baskets adds less, but loses other itemsets." if is_dearer else ""
        )
        prompts, added = self.context.prompts, self._answer.verification.added
        if self.judgement.grade is Grade.BAD:
            is_allowed = may_export(self.judgement, prompts, self.sending.warnings, self.sending.remedies)
        else:
            is_allowed = may_add(added, model, prompts, advice)
        if is_allowed:
            self.sending.export()

    def _change(self, **choices: object) -> None:
        self._model.change(**choices)
        self.enter()

    def _draw_judgement(self, of_export: tuple[Concern, ...] | None) -> None:
        """Nothing is called good before the export has been checked too."""
        self.judgement, self._is_checked = (
            self._model.judge(self._answer, of_export or ()),
            of_export is not None,
        )
        self._draw_banner()
        self._draw_figures(of_export or ())

    def _withhold_grade(self) -> None:
        if self.judgement.grade is not Grade.BAD:
            self.lead.setText("Nothing was saved. The message below says why.")
            self.banner.sign.show_grade(None)

    def _draw_banner(self) -> None:
        judgement = self.judgement
        lines = [summary.verdict(self._answer.verification), judgement.headline]
        if judgement.grade is Grade.BAD:
            lines.reverse()
        is_open = not self._is_checked and judgement.grade is Grade.GOOD
        self.heading.setText(lines[0])
        self.lead.setText("The export is not checked yet." if is_open else lines[1])
        self.banner.sign.show_grade(None if is_open else judgement.grade)

    def _draw_warnings(self) -> None:
        """Those with one remedy share a message."""
        doubts = [each.warning for each in self.judgement.concerns if each.topic is Topic.READING]
        step = "Choose" if self._answer.verification.found_by_name else "Data"
        level, remedy = LEVELS[self.judgement.grade_of(Topic.READING)], partial(self.revised.emit, step)
        self.messages.post("reading", level, " ".join(doubts), (f"Go back to {step}", remedy))
        for name, topics in (("gap", [Topic.GAP]), ("change", [Topic.DISGUISE, Topic.SIZE])):
            concerns = [each for each in self.judgement.concerns if each.topic in topics and each.warning]
            text = " ".join(each.warning for each in concerns)
            self.messages.post(name, LEVELS[self.judgement.grade_of(*topics)], text, self._remedy(topics))

    def _remedy(self, topics: list[Topic]) -> Remedy:
        """The other way of hiding, unless that is known to have the same fault."""
        model, removes = self._model, self._model.method.keeps_file
        other = model.result_by(model.method_that(not removes))
        is_no_better = other and model.judge(other.choose(model.settings.goal)).grade_of(*topics)
        if is_no_better or model.adding_problem:
            return "Change what is hidden", partial(self.revised.emit, "Choose")

        def switch() -> None:
            if self.task.is_busy:  # A file is being written from this result.
                return
            model.change(method=model.method_that(not removes))
            self.revised.emit("Hide")

        return "Add baskets instead" if removes else "Remove items instead", switch

    def _draw_figures(self, of_export: tuple[Concern, ...]) -> None:
        baskets, answer, grade_of = self._model.baskets, self._answer, self.judgement.grade_of
        check, change = answer.verification, answer.change
        if self._model.method.keeps_file:
            items = len(change.removed)
            share, touched = percent(items / len(baskets.rows.items), 2), change.baskets_touched(baskets)
            size = f"{items:,}", f"items removed ({share} of all), from {counted(touched, 'basket')}"
        else:
            size = f"{check.added:,}", f"baskets added to {check.rows_before:,}"
        self.change.draw(*size, grade_of(Topic.SIZE))

        reappears = "Gone", "from every basket, at any support"
        if levels := summary.reappearances(check):
            first, *others = levels.items()
            also = "".join(f", or {level} {kind}" for kind, level in others)
            reappears = first[1], f"reappears below this {first[0]}{also}"
        self.reappears.draw(*reappears, grade_of(Topic.HIDING))

        effects = f"{len(check.lost):,} / {len(check.ghosts):,}", "lost / ghost itemsets"
        if not check.added and not check.ghosts:
            effects = f"{len(check.lost):,}", f"of {check.kept:,} other itemsets lost"
        self.effects.draw(*effects, grade_of(Topic.EFFECTS))
        self.rules.setVisible(check.confidence is not None)
        rules = check.rule_effects
        counts = f"{len(rules.lost):,} / {len(rules.ghosts):,}" if rules else "Unknown"
        self.rules.draw(counts, "lost / ghost rules", grade_of(Topic.RULES))
        caption = f"mean shift in other supports; {check.largest_shift:.0%} at most"
        self.moved.draw(f"{check.mean_shift:.1%}", caption)

        if check.added and grade_of(Topic.DISGUISE) >= grade_of(Topic.GAP):
            caption = f"spotted (50% is chance): {change.detectability.verdict}"
            if TELLING_IDS in of_export:
                caption = "spotted by their items, but their IDs give them away"
            self.disguise.draw(f"{change.detectability.strongest[1]:.0%}", caption, grade_of(Topic.DISGUISE))
        else:
            shown = f"{sum(gap.shows for gap in check.gaps):,}" if check.gaps else "–"
            self.disguise.draw(shown, "gaps that point at what you hid", grade_of(Topic.GAP))
