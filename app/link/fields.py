"""The Fields step: see which columns are compared and as what, and change what is wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox, QGridLayout, QLineEdit, QMenu, QPushButton, QSizePolicy, QWidget

from ...core.linkage.fields import DateOrder, FieldMapping, Mapping, Part, Source
from ...core.linkage.fields.candidates import unused_name
from ...core.linkage.fields.dates import two_way_date
from ...core.linkage.fields.editing import new_field, with_field
from ...core.linkage.fields.kinds import MAX_FIELDS, Kind
from ...core.linkage.fields.values import Summary
from ...core.tables.problems import listed
from ...workers.linkage.reading import (
    GuessRequest,
    InputFile,
    SummaryRequest,
    guess_fields,
    left_out_lines,
    mapping_problems,
    summarise_sources,
)
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import (
    STRETCH,
    Card,
    HelpButton,
    button,
    column,
    empty,
    holding,
    label,
    literal,
    row,
    tooltip,
)
from ..widgets.messages import Messages
from .field_source import ORDERS, PARTS, SourceCell
from .model import LinkModel

ROWS_FOR_EXAMPLE = 1000
KINDS_HELP = (
    "The kind decides which slips are forgiven.\n"
    "Name: misspellings, and words in another order.\n"
    "Text: the same, for longer values such as addresses and titles.\n"
    "Date: a wrong digit, or day and month swapped.\n"
    "Code: a wrong character in a postcode, phone or other number.\n"
    "Category: none; values such as sex either agree or do not."
)


class KindBox(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling the page past it must not change a field."""
        event.ignore()


class FieldRow:
    def __init__(self, page: "FieldsPage", index: int) -> None:
        self.name = QLineEdit(maxLength=80)
        self.name.editingFinished.connect(lambda: page.rename(index, self.name.text()))
        self.kind = KindBox()
        for kind in Kind:
            self.kind.addItem(kind.value.capitalize())
        self.kind.activated.connect(lambda place: page.set_kind(index, list(Kind)[place]))
        self.cells = [SourceCell(page.context.prompts) for _ in page.model.files]
        for side, cell in enumerate(self.cells):
            cell.edited.connect(partial(page.set_source, index, side))
        self.remove = button("Remove", partial(page.set_field, index, None), "link")

    @property
    def widgets(self) -> list[QWidget]:
        return [self.name, self.kind, *self.cells, self.remove]


class FieldsPage(Page):
    def __init__(self, context: Context, model: LinkModel) -> None:
        super().__init__(context, "Check the fields", "", "input-files#fields")
        self.model = model
        self.rows: list[FieldRow] = []
        self._files: list[InputFile] = []
        self._summaries: dict[tuple[int, Kind, Source], Summary] = {}

        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.setVerticalSpacing(10)
        self._grid.addWidget(label("Field", "strong"), 0, 0)
        self._grid.addLayout(
            row(label("Kind", "strong"), HelpButton("Kind", KINDS_HELP), STRETCH, gap=6), 0, 1
        )
        self._grid.setColumnStretch(0, 2)
        self._titles = [label(look="strong", wrap=False) for _ in model.files]
        for side, title in enumerate(self._titles):
            title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            self._grid.addWidget(title, 0, 2 + side)
            self._grid.setColumnStretch(2 + side, 5)

        self.add = QPushButton("Add a field")
        self.add.setProperty("look", "picker")
        self.add_menu = QMenu(self)
        self.add_menu.aboutToShow.connect(self.fill_add_menu)
        self.add.setMenu(self.add_menu)
        self.guess = button("Guess again", self._guess, "link")
        self.questions = column(gap=6)
        self.left_out = label(look="muted")
        self.left_out.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._left_card = Card("Left out", self.left_out)
        self.remarks = Messages()
        card = Card("", self._grid, row(self.add, STRETCH, self.guess))
        self._content = holding(column(self.questions, card, self._left_card, self.remarks, STRETCH, gap=10))
        self.body.addWidget(self._content)

    def enter(self) -> None:
        files = [file for file in self.model.files if file]
        if files != self._files:
            self._files, self._summaries = files, {}
        self.lead.setText(
            "Your partner chose these fields. Check that each is filled from the right columns of your file."
            if self.model.partner_scheme
            else "Records are compared on these fields. The bars show how many records have a value."
        )
        self._content.setVisible(self.model.mapping is not None)
        if self.model.mapping is None:
            self.messages.clear()
            self._guess()
        else:
            self._take(self.model.mapping)

    def blocker(self) -> str | None:
        if self.model.mapping is None:
            return "The fields must be guessed first."
        if self._open_dates():
            return "Say whether the day or the month comes first."
        return "Put right what is marked in red." if mapping_problems(self._files, self._mapping) else None

    def set_field(self, index: int, field: FieldMapping | None) -> None:
        self._take(with_field(self._mapping, index, field))

    def set_source(self, index: int, side: int, source: Source) -> None:
        field = self._mapping.fields[index]
        self.set_field(
            index, replace(field, sources=(*field.sources[:side], source, *field.sources[side + 1 :]))
        )

    def set_kind(self, index: int, kind: Kind) -> None:
        field = self._mapping.fields[index]
        sources = (s if s.part in PARTS[kind] else replace(s, part=Part.WHOLE) for s in field.sources)
        self.set_field(index, replace(field, kind=kind, sources=tuple(sources)))

    def rename(self, index: int, name: str) -> None:
        fields = self.model.mapping.fields if self.model.mapping else ()
        if index < len(fields) and name != fields[index].name:
            others = [field.name for field in fields if field is not fields[index]]
            name = unused_name(name.strip() or fields[index].name, others)
            self.set_field(index, replace(fields[index], name=name))

    def fill_add_menu(self) -> None:
        self.add_menu.clear()
        for side, file in enumerate(self._files):
            unused = {each.column for each in self._mapping.left_out if each.side == side}
            for name in (name for name in file.table.names if name in unused):
                caption = f"{name} ({file.path.name})" if len(self._files) == 2 else name
                self.add_menu.addAction(literal(caption), partial(self._add_field, side, name))

    @property
    def _mapping(self) -> Mapping:
        return self.model.mapping or Mapping(())

    def _add_field(self, side: int, name: str) -> None:
        field = new_field(self._mapping, [file.profiles for file in self._files], side, name)
        self.set_field(len(self._mapping.fields), field)

    def _guess(self) -> None:
        self.task.start(guess_fields, GuessRequest(tuple(self._files), self.model.partner_scheme), self._take)

    def _take(self, mapping: Mapping) -> None:
        self.model.set_mapping(mapping)
        self._draw()
        missing = [
            (side, kind, source)
            for _, side, kind, source in self._sources()
            if (side, kind, source) not in self._summaries
            and set(source.columns) <= set(self._files[side].table.names)
        ]
        if missing:
            request = SummaryRequest(
                tuple((self._files[side], kind, source) for side, kind, source in missing)
            )
            self.task.start(summarise_sources, request, partial(self._take_summaries, missing))

    def _take_summaries(self, keys: Sequence[tuple[int, Kind, Source]], summaries: Sequence[Summary]) -> None:
        self._summaries.update(zip(keys, summaries, strict=True))
        self._draw()

    def _sources(self) -> list[tuple[int, int, Kind, Source]]:
        return [
            (index, side, field.kind, source)
            for index, field in enumerate(self._mapping.fields)
            for side, source in enumerate(field.sources)
        ]

    def _open_dates(self) -> list[tuple[int, int, Source]]:
        return [
            (index, side, source)
            for index, side, kind, source in self._sources()
            if (summary := self._summaries.get((side, kind, source))) and summary.needs_order
        ]

    def _draw(self) -> None:
        mapping, is_own = self._mapping, self.model.partner_scheme is None
        for title, file in zip(self._titles, self._files, strict=True):
            title.setText(f"Columns of {file.path.name}")
            title.setToolTip(tooltip(file.path.name))
        self._resize(len(mapping.fields))
        for line, field in zip(self.rows, mapping.fields, strict=True):
            line.name.setText(field.name)
            line.name.setCursorPosition(0)
            line.name.setAccessibleName(f"Name of the field {field.name}")
            line.name.setEnabled(is_own)
            line.kind.setCurrentIndex(list(Kind).index(field.kind))
            line.kind.setAccessibleName(f"Kind of {field.name}")
            line.kind.setEnabled(is_own)
            line.remove.setAccessibleName(f"Remove {field.name}")
            line.remove.setVisible(is_own)
            for side, (cell, source) in enumerate(zip(line.cells, field.sources, strict=True)):
                summary = self._summaries.get((side, field.kind, source))
                cell.draw(self._files[side], field.name, field.kind, source, summary)
        self.add.setVisible(is_own)
        self.add.setEnabled(bool(mapping.left_out) and len(mapping.fields) < MAX_FIELDS)
        self.left_out.setText("\n".join(left_out_lines(self._files, mapping)))
        self._left_card.setVisible(bool(mapping.left_out))
        self._draw_messages()
        self._draw_questions()
        self._content.show()
        self.changed.emit()

    def _resize(self, count: int) -> None:
        while len(self.rows) > count:
            for widget in self.rows.pop().widgets:
                self._grid.removeWidget(widget)
                widget.hide()
                widget.deleteLater()
        while len(self.rows) < count:
            self.rows.append(FieldRow(self, len(self.rows)))
            for place, widget in enumerate(self.rows[-1].widgets):
                self._grid.addWidget(widget, len(self.rows), place)
        stops = [w.button if isinstance(w, SourceCell) else w for line in self.rows for w in line.widgets]
        for first, second in zip(stops, [*stops[1:], self.add], strict=False):
            QWidget.setTabOrder(first, second)
        QWidget.setTabOrder(self.add, self.guess)

    def _draw_messages(self) -> None:
        # An open date order is asked about in its own place.
        fields = (replace(field, kind=Kind.TEXT) for field in self._mapping.fields)
        problems = mapping_problems(self._files, Mapping(tuple(fields)))
        self.messages.post("problems", "error", "\n".join(problems).replace("on the Fields page", "below"))
        unfilled = [f"“{field.name}”" for field in self._mapping.fields if not field.sources[0].columns]
        warning = f"No column fills {listed(unfilled)}, which will be blank. Choose one if you can."
        self.messages.post("unfilled", "warning", warning if unfilled and not problems else None)
        self.messages.post("guesses", "info", "\n".join(self._mapping.notes))
        counts = [
            f"{self._files[side].path.name}: {note}."
            for _, side, kind, source in self._sources()
            if (summary := self._summaries.get((side, kind, source)))
            for note in summary.notes
        ]
        self.remarks.post("values", "info", "\n".join(counts))

    def _draw_questions(self) -> None:
        empty(self.questions)
        for index, side, source in self._open_dates():
            file = self._files[side]
            values = file.table[source.columns[0]]
            example = two_way_date(values[row] for row in range(min(len(values), ROWS_FOR_EXAMPLE)))[:30]
            question = label(
                f"Dates in “{source.columns[0]}” of {file.path.name}, such as {example}, "
                "can be read either way. Which comes first?"
            )
            answers = row(question)
            answers.setStretchFactor(question, 1)
            for order in (DateOrder.DMY, DateOrder.MDY):
                answer = partial(self.set_source, index, side, replace(source, date_order=order))
                answers.addWidget(button(ORDERS[order], answer))
            card = Card("", answers)
            card.setProperty("look", "focused")
            self.questions.addWidget(card)
