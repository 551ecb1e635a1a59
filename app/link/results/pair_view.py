"""Why one pair got its score: field by field, with the values if they are at hand."""

from html import escape

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from ....core.linkage.explanation import Agreement, Explanation, FieldEvidence, explain
from ....core.linkage.scheme import Kind, Style
from ...shell.theme import Colours, colours
from .differences import as_html, compare
from .outcome import Outcome

SIGNS = {
    Agreement.SAME: ("=", "success"),
    Agreement.CLOSE: ("≈", "success"),
    Agreement.PARTLY: ("~", "warning"),
    Agreement.DIFFERENT: ("≠", "error"),
    Agreement.BLANK: ("–", "muted"),
}


class PairView(QTextBrowser):
    def __init__(self, outcome: Outcome) -> None:
        super().__init__(openLinks=False)
        self._outcome = outcome
        self._link: int | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("The pair, field by field")
        self.setMinimumHeight(100)
        self.document().setDocumentMargin(0)

    def show_link(self, link: int | None) -> None:
        self._link = link
        self.setHtml("" if link is None else pair_html(self._outcome, link, colours()))

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange:
            self.show_link(self._link)


def pair_html(outcome: Outcome, link: int, table: Colours) -> str:
    explanation = explain(outcome.result, outcome.scheme, link)
    has_values, has_points = outcome.values is not None, outcome.result.is_learned
    ids = [escape(outcome.record_id(side, link)[:40]) for side in (0, 1)]
    lines = [["Field", f"A: {ids[0]}", f"B: {ids[1]}", "Agreement", "Points"]]
    values = _marked_values(outcome, link, table) if has_values else []
    if outcome.scheme.style is Style.RECORD:
        lines += [
            [escape(f.name), *pair, "", ""] for f, pair in zip(outcome.scheme.fields, values, strict=False)
        ]
        values = []
    for index, field in enumerate(explanation.fields):
        pair = values[index] if values else ("", "")
        lines.append([escape(field.name), *pair, _agreement(field, table), _points(field.points)])
    shown = [0, *([1, 2] if has_values else []), 3, *([4] if has_points else [])]

    rows = []
    for number, line in enumerate(lines):
        look = f"color:{table.muted}" if number == 0 else ""
        cells = "".join(
            f'<td style="{look}" align="{"right" if at == 4 else "left"}">{line[at]}</td>' for at in shown
        )
        rows.append(f'<tr bgcolor="{table.window if number % 2 else table.surface}">{cells}</tr>')
    rows += _totals(explanation, len(shown), table)
    return f'<table width="100%" cellspacing="0" cellpadding="4">{"".join(rows)}</table>'


def _marked_values(outcome: Outcome, link: int, table: Colours) -> list[tuple[str, str]]:
    assert outcome.values
    links, marked = outcome.result.links, []
    for field, column_a, column_b in zip(outcome.scheme.fields, *outcome.values, strict=True):
        pair = column_a[int(links.rows_a[link])], column_b[int(links.rows_b[link])]
        left, right = (_as_date(value) if field.kind is Kind.DATE else value for value in pair)
        marked_left, marked_right = (as_html(pieces, table.warning_soft) for pieces in compare(left, right))
        marked.append((marked_left, marked_right))
    return marked


def _as_date(value: str) -> str:
    return f"{value[:4]}-{value[4:6]}-{value[6:]}" if len(value) == 8 and value.isdigit() else value


def _agreement(field: FieldEvidence, table: Colours) -> str:
    sign, colour = SIGNS[field.agreement]
    is_graded = field.agreement in (Agreement.CLOSE, Agreement.PARTLY)
    words = (
        f"{field.agreement}{f' ({field.similarity:.0%})' if is_graded else ''}{', swapped' * field.swapped}"
    )
    return f'<span style="color:{getattr(table, colour)}; white-space:pre">{sign} {words}</span>'


def _points(points: float) -> str:
    return f"{points:+.1f}".replace("-", "−") if round(points, 1) else "0"


def _totals(explanation: Explanation, columns: int, table: Colours) -> list[str]:
    def total(words: str, figure: str, look: str) -> str:
        return (
            f'<tr><td colspan="{columns - 1}" style="{look}">{words}</td>'
            f'<td align="right" style="{look}">{figure}</td></tr>'
        )

    if explanation.other_points is None:
        return []
    others = "The odds before looking, and other possible partners"
    return [
        total(others, _points(explanation.other_points), f"color:{table.muted}"),
        total("Score", _points(explanation.score), "font-weight:600"),
    ]
