"""Adding and removing side by side: what each must change, and what it did change once it has run."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from ...core.itemsets.hiding.interface import Answer, added_share, removed_share
from ...core.itemsets.mining.thresholds import percent
from ...core.itemsets.outputs.judgement import Grade, Judgement, Topic
from ...core.itemsets.outputs.summary import side_effects
from ...core.tables.problems import counted, name_columns
from ..widgets.basics import column, holding, label
from ..widgets.choices import Choices
from .grading import Banner
from .model import HideModel

WAYS = {  # By whether they remove.
    False: ("Add invented baskets", "Every real basket stays whole."),
    True: ("Remove items from real baskets", "Nothing is invented, and no basket is emptied."),
}
ASPECTS = "Change", "Columns", "Side effects", "Does it show?"
UNKNOWN = "Known once it has run"
CLEAN = "Hidden cleanly"  # Whether it is good to share also depends on the export, which Verify checks.


class Ways(Choices[bool]):
    """Its value is whether items are removed."""

    def __init__(self, model: HideModel) -> None:
        super().__init__("Way of hiding", WAYS)
        self._model = model
        self.cells = {removes: {aspect: label() for aspect in ASPECTS} for removes in WAYS}
        self.verdicts = {removes: label(look="strong") for removes in WAYS}
        self._banners = {removes: Banner(self.verdicts[removes]) for removes in WAYS}
        self._details: dict[bool, QWidget] = {}
        for removes, cells in self.cells.items():
            form = QGridLayout()
            form.setHorizontalSpacing(14)
            form.setColumnStretch(1, 1)
            for place, (aspect, cell) in enumerate(cells.items()):
                form.addWidget(label(aspect, "muted", wrap=False), place, 0, Qt.AlignmentFlag.AlignTop)
                form.addWidget(cell, place, 1)
            self._details[removes] = holding(column(form, self._banners[removes], margins=(27, 8, 0, 0)))
            self.add_to(removes, self._details[removes])

    def draw(self, failed: Collection[bool]) -> None:
        model, grades = self._model, {False: Grade.BAD} if self._model.adding_problem else {}
        self.set_value(model.method.keeps_file)
        self.buttons[False].setEnabled(not model.adding_problem)
        self.set_meaning(False, model.adding_problem or WAYS[False][1])
        self._details[False].setVisible(not model.adding_problem)
        for removes, cells in self.cells.items():
            result = model.result_by(model.method_that(removes))
            if result:
                answer = result.choose(model.settings.goal)
                judgement = model.judge(answer)
                grades[removes] = judgement.grade
                change, effects, signs = self._outcome(removes, answer, judgement)
                self.verdicts[removes].setText(judgement.words if judgement.grade else CLEAN)
            else:
                change, effects, signs = self._bound(removes), UNKNOWN, UNKNOWN
                if removes in failed:
                    grades[removes] = Grade.BAD
                    self.verdicts[removes].setText("Found no answer")
            for cell, text in zip(
                cells.values(), (change, self._columns(removes), effects, signs), strict=True
            ):
                cell.setText(text)
            self._banners[removes].setVisible(removes in grades)
            self._banners[removes].sign.show_grade(grades.get(removes))
        suggested = self._suggestion(grades)
        for removes, (title, _) in WAYS.items():
            self.buttons[removes].setText(f"{title} (suggested)" if removes is suggested else title)

    def _suggestion(self, grades: dict[bool, Grade]) -> bool | None:
        """What was measured comes before what is expected. A way that has not run is expected to cost."""
        usual = self._model.expects_removal
        best = min(usual, not usual, key=lambda removes: grades.get(removes, Grade.COSTLY))
        return None if grades.get(best) is Grade.BAD else best

    def _bound(self, removes: bool) -> str:
        baskets, least = self._model.baskets, self._model.least_change(self._model.method_that(removes))
        if not least:
            return "Probably nothing: all that you chose is rare already"
        if removes:
            share = percent(least / len(baskets.rows.items), 2)
            return f"Removes at least {counted(least, 'item')} ({share} of all)"
        return f"Adds at least {added_share(least, len(baskets))}"

    def _columns(self, removes: bool) -> str:
        assert self._model.file
        layout = self._model.file.layout
        dropped = *layout.renumbered, *layout.dropped
        return f"Drops {name_columns(dropped, 2)}" if dropped and not removes else "Keeps every column"

    def _outcome(self, removes: bool, answer: Answer, judgement: Judgement) -> tuple[str, str, str]:
        baskets, check = self._model.baskets, answer.verification
        removed, added = removed_share(answer.change, baskets), added_share(check.added, len(baskets))
        signs = [each.reason for each in judgement.concerns if each.topic in (Topic.GAP, Topic.DISGUISE)]
        return (
            f"Removes {removed}" if removes else f"Adds {added}",
            side_effects(check) or ("None on itemsets" if judgement.grade_of(Topic.RULES) else "None"),
            "; ".join(signs).capitalize() or "No sign found in the baskets",
        )
