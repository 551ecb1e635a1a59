"""Showing how good a result is, by a sign and words as well as a colour."""

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from ...core.itemsets.outputs.judgement import Grade
from ..widgets.basics import STRETCH, Figure, column, row
from ..widgets.messages import Level, Sign

LEVELS: dict[Grade, Level] = {Grade.GOOD: "success", Grade.COSTLY: "warning", Grade.BAD: "error"}


class GradeSign(QWidget):
    """Also tints `frame`."""

    def __init__(self, frame: QFrame) -> None:
        super().__init__()
        self.grade: Grade | None = None
        self._frame = frame
        self._signs = {grade: Sign(level) for grade, level in LEVELS.items()}
        self.setLayout(row(*self._signs.values()))
        self.show_grade(None)

    def show_grade(self, grade: Grade | None) -> None:
        self.grade, frame = grade, self._frame
        for each, sign in self._signs.items():
            sign.setVisible(each is grade)
        frame.setAccessibleDescription("" if grade is None else grade.words)
        frame.setProperty("level", None if grade is None else LEVELS[grade])
        frame.style().unpolish(frame)
        frame.style().polish(frame)


class Banner(QFrame):
    def __init__(self, *lines: QLabel) -> None:
        super().__init__()
        self.sign = GradeSign(self)
        words = column(*lines, gap=0)
        self.setLayout(row(self.sign, words, gap=10, grow=words, margins=(12, 6, 12, 8)))


class GradedFigure(Figure):
    """Only a worrying figure is marked."""

    def __init__(self) -> None:
        super().__init__("")
        self.sign = GradeSign(self)
        self.body.insertLayout(0, row(self.value, STRETCH, self.sign))

    def draw(self, value: str, caption: str, grade: Grade = Grade.GOOD) -> None:
        self.value.setText(value)
        self.caption.setText(caption)
        self.sign.show_grade(grade or None)
