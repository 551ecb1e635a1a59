"""The Fields step: see which columns are compared and as what, and change what is wrong."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import ceil

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLineEdit, QMenu, QPushButton, QTabBar, QWidget

from ...core.linkage.exchange.source import LETTERS
from ...core.linkage.fields import DateOrder, FieldMapping, FieldSource, Mapping, Part
from ...core.linkage.fields.candidates import unused_name
from ...core.linkage.fields.dates import two_way_date
from ...core.linkage.fields.editing import (
    new_field,
    traces_of,
    with_field,
    with_meaning_of,
    with_person_column,
)
from ...core.linkage.fields.kinds import MAX_FIELDS, Kind
from ...core.linkage.fields.meanings import Meaning
from ...core.linkage.fields.values import Summary
from ...core.tables.problems import listed
from ...workers.linkage.preparing import mapping_problems
from ...workers.linkage.previews import Recoding, offer_recoding, summarise_sources
from ...workers.linkage.reading import InputFile
from ...workers.linkage.remarks import nameless_notes, spare_columns_hint
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import (
    STRETCH,
    Card,
    HelpButton,
    button,
    column,
    empty,
    evenly,
    holding,
    label,
    literal,
    row,
    tooltip,
)
from ..widgets.elided import Elided
from ..widgets.messages import Messages
from ..widgets.picker import Picker
from .column_roles import ColumnRoles
from .field_meaning import MEANINGS_HELP, meanings_on_offer
from .field_source import ORDERS, PARTS, SourceCell
from .models.base import Role
from .models.tables import TablesModel
from .recode import RecodeDialog

ROWS_FOR_EXAMPLE = 1000
ABREAST = 3  # The files that fit side by side. More are shown on tabs.


class FieldRow:
    def __init__(self, page: "FieldsPage", index: int) -> None:
        self.name = QLineEdit(maxLength=80)
        self.name.editingFinished.connect(lambda: page.rename(index, self.name.text()))
        self.meaning = Picker(12)
        self.meaning.picked.connect(lambda chosen: page.set_meaning(index, *chosen))
        self.cells = [SourceCell(page.context.prompts, len(page.shown) == ABREAST) for _ in page.shown]
        for side, cell in zip(page.shown, self.cells, strict=True):
            cell.edited.connect(partial(page.set_source, index, side))
            cell.recoding_wanted.connect(partial(page.recode, index, side))
        self.remove = button("Remove", partial(page.remove_field, index), "link")

    @property
    def widgets(self) -> list[QWidget]:
        return [self.name, self.meaning, *self.cells, self.remove]


class FieldsPage(Page):
    def __init__(self, context: Context, model: TablesModel) -> None:
        super().__init__(context, "Check the fields", "", "input-files#fields")
        self.model = model
        self.rows: list[FieldRow] = []
        self.shown = range(0)  # The sides that the rows have cells for.
        self._files: list[InputFile] = []
        self._summaries: dict[tuple[int, FieldMapping], Summary] = {}
        self.dialog: RecodeDialog | None = None
        self._recoding = context.task(self)
        self._recoding.failed.connect(lambda text: self.messages.post("task", "error", text))

        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(14)
        self._grid.addWidget(label("Field", "strong"), 0, 0)
        self._grid.addLayout(
            row(label("Meaning", "strong"), HelpButton("Meaning", MEANINGS_HELP), STRETCH, gap=6), 0, 1
        )
        self._titles = [Elided(look="strong") for _ in range(ABREAST)]
        for place, title in enumerate(self._titles):
            self._grid.addWidget(title, 0, 2 + place)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setAccessibleName("Files shown")
        self.tabs.currentChanged.connect(self._draw)

        self.add = QPushButton("Add a field")
        self.add.setProperty("look", "picker")
        self.add_menu = QMenu(self)
        self.add_menu.aboutToShow.connect(self.fill_add_menu)
        self.add.setMenu(self.add_menu)
        self.guess = button("Guess again", self._guess_afresh, "link")
        self.questions = column(gap=6)
        self.roles = [ColumnRoles() for _ in range(ABREAST)]
        for place, roles in enumerate(self.roles):
            roles.person.picked.connect(partial(self._set_person_column, place))
        self.remarks = Messages()
        card = Card("", self.tabs, self._grid, row(self.add, STRETCH, self.guess))
        self._content = holding(
            column(self.questions, card, evenly(*self.roles), self.remarks, STRETCH, gap=10)
        )
        self.body.addWidget(self._content)

    def enter(self) -> None:
        files = [file for file in self.model.files if file]
        if files != self._files:
            self._files, self._summaries = files, {}
            self._make_tabs()
        self.lead.setText(
            "These fields are agreed already. Check that each is filled from the right columns of your file."
            if self.model.partner_settings
            else "Only these fields are compared. The bars show how many rows have a value."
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
        return None if self.model.has_fields else "Put right what is marked in red."

    def set_field(self, index: int, field: FieldMapping | None) -> None:
        self._take(with_field(self._mapping, index, field))

    def remove_field(self, index: int) -> None:
        self.model.removed |= traces_of(self._mapping.fields[index])
        self.set_field(index, None)

    def set_source(self, index: int, side: int, source: FieldSource) -> None:
        self.set_field(index, self._mapping.fields[index].with_source(side, source))

    def set_meaning(self, index: int, meaning: Meaning | None, kind: Kind) -> None:
        field = self._mapping.fields[index]
        keys = [other.key for other in self._mapping.fields if other is not field]
        sources = (s if s.part in PARTS[kind] else replace(s, part=Part.WHOLE) for s in field.sources)
        self.set_field(index, replace(with_meaning_of(field, meaning, kind, keys), sources=tuple(sources)))

    def recode(self, index: int, side: int) -> None:
        field = self._mapping.fields[index]

        def ask(recoding: Recoding) -> None:
            source = field.sources[side]
            title = f"{' + '.join(source.columns)} in {self.model.names[side]}"
            has_partner = self.model.role is Role.CUSTODIAN
            dialog = self.dialog = RecodeDialog(self, title, recoding, source.recodes, has_partner)
            dialog.accepted.connect(
                lambda: self.set_source(index, side, replace(source, recodes=dialog.recodes))
            )
            dialog.open()

        tables = [file.table for file in self._files]
        self._recoding.run(partial(offer_recoding, self._mapping, field, side, tables), ask)

    def rename(self, index: int, name: str) -> None:
        fields = self._mapping.fields
        if index < len(fields) and name != fields[index].name:
            others = [field.name for field in fields if field is not fields[index]]
            name = unused_name(name.strip() or fields[index].name, others)
            self.set_field(index, replace(fields[index], name=name))

    def fill_add_menu(self) -> None:
        self.add_menu.clear()
        for submenu in self.add_menu.findChildren(QMenu):
            submenu.deleteLater()
        for side, (file, title) in enumerate(zip(self._files, self.model.names, strict=True)):
            unused = {each.column for each in self._mapping.left_out if each.side == side}
            menu = self.add_menu.addMenu(literal(title)) if len(self._files) > 2 and unused else self.add_menu
            for name in (name for name in file.table.names if name in unused):
                caption = f"{name} ({title})" if len(self._files) == 2 else name
                menu.addAction(literal(caption), partial(self._add_field, side, name))

    @property
    def _mapping(self) -> Mapping:
        return self.model.mapping or Mapping(())

    def _add_field(self, side: int, name: str) -> None:
        field = new_field(self._mapping, [file.profiles for file in self._files], side, name)
        self.model.removed -= traces_of(field)
        self.set_field(len(self._mapping.fields), field)

    def _set_person_column(self, place: int, name: str) -> None:
        self._take(with_person_column(self._mapping, len(self._files), self.shown[place], name))

    def _guess_afresh(self) -> None:
        self.model.removed = frozenset()
        self._guess()

    def _guess(self) -> None:
        self.task.run(self.model.guess, self._take)

    def _take(self, mapping: Mapping) -> None:
        self._recoding.cancel()
        self.model.set_mapping(mapping)
        self._draw()
        missing = [
            (side, alone)
            for _, side, alone in self._sources()
            if (side, alone) not in self._summaries
            and set(alone.sources[0].all_columns) <= set(self._files[side].table.names)
        ]
        if missing:
            sources = [(self._files[side], alone) for side, alone in missing]
            self.task.run(partial(summarise_sources, sources), partial(self._take_summaries, missing))

    def _take_summaries(self, keys: Sequence[tuple[int, FieldMapping]], summaries: Sequence[Summary]) -> None:
        self._summaries.update(zip(keys, summaries, strict=True))
        self._draw()

    def _sources(self) -> list[tuple[int, int, FieldMapping]]:
        return [
            (index, side, _alone(field, side))
            for index, field in enumerate(self._mapping.fields)
            for side in range(len(field.sources))
        ]

    def _open_dates(self) -> list[tuple[int, int, FieldSource]]:
        return [
            (index, side, alone.sources[0])
            for index, side, alone in self._sources()
            if (summary := self._summaries.get((side, alone))) and summary.needs_order
        ]

    def _sides_on(self, tab: int) -> range:
        """The tabs share the files evenly, so that none is left with one."""
        total = len(self._files)
        tabs = ceil(total / ABREAST)
        return range(ceil(tab * total / tabs), ceil((tab + 1) * total / tabs))

    def _make_tabs(self) -> None:
        with QSignalBlocker(self.tabs):
            while self.tabs.count():
                self.tabs.removeTab(0)
            for tab in range(ceil(len(self._files) / ABREAST)):
                sides = self._sides_on(tab)
                self.tabs.addTab(f"Files {listed([LETTERS[side] for side in sides])}")
                self.tabs.setTabToolTip(tab, tooltip("\n".join(self.model.names[side] for side in sides)))
        self.tabs.setVisible(self.tabs.count() > 1)

    def _show(self, sides: range) -> None:
        if sides != self.shown:
            self._resize(0)
            self.shown = sides
            self._grid.setVerticalSpacing(6 if len(sides) == ABREAST else 10)
            self._grid.setColumnStretch(0, max(len(sides), 2))
        for place, (title, roles) in enumerate(zip(self._titles, self.roles, strict=True)):
            is_used = place < len(sides)
            title.setVisible(is_used)
            roles.setVisible(is_used)
            self._grid.setColumnStretch(2 + place, 5 * is_used)

    def _draw(self) -> None:
        mapping, is_own = self._mapping, self.model.partner_settings is None
        self._show(self._sides_on(self.tabs.currentIndex()))
        names = self.model.names
        for side, title, roles in zip(self.shown, self._titles, self.roles, strict=False):
            title.setText(
                f"{LETTERS[side]}: {names[side]}" if len(names) > 2 else f"Columns of {names[side]}"
            )
            roles.draw(self._files[side], names[side], mapping, side)
        self._resize(len(mapping.fields))
        for line, field in zip(self.rows, mapping.fields, strict=True):
            line.name.setText(field.name)
            line.name.setCursorPosition(0)
            line.name.setAccessibleName(f"Name of the field {field.name}")
            line.name.setEnabled(is_own)
            line.meaning.offer(meanings_on_offer(field), (field.meaning, field.kind))
            line.meaning.setAccessibleName(f"Meaning of {field.name}")
            line.meaning.setEnabled(is_own)
            line.remove.setAccessibleName(f"Remove {field.name}")
            line.remove.setVisible(is_own)
            for side, cell in zip(self.shown, line.cells, strict=True):
                cell.draw(self._files[side], field, side, self._summaries.get((side, _alone(field, side))))
        self.add.setVisible(is_own)
        self.add.setEnabled(bool(mapping.left_out) and len(mapping.fields) < MAX_FIELDS)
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
        alignment = Qt.AlignmentFlag.AlignTop if len(self.shown) == ABREAST else Qt.AlignmentFlag(0)
        while len(self.rows) < count:
            self.rows.append(FieldRow(self, len(self.rows)))
            for place, widget in enumerate(self.rows[-1].widgets):
                self._grid.addWidget(widget, len(self.rows), place, alignment)
        stops = [w.button if isinstance(w, SourceCell) else w for line in self.rows for w in line.widgets]
        for first, second in zip(stops, [*stops[1:], self.add], strict=False):
            QWidget.setTabOrder(first, second)
        QWidget.setTabOrder(self.add, self.guess)

    def _draw_messages(self) -> None:
        # An open date order is asked about in its own place.
        fields = (replace(field, kind=Kind.TEXT) for field in self._mapping.fields)
        problems = mapping_problems(
            self._files, Mapping(tuple(fields)), self.model.partner_settings, bool(self.model.index)
        )
        self.messages.post("problems", "error", "\n".join(problems).replace("on the Fields page", "below"))
        unfilled = [field for field in self._mapping.fields if not any(s.columns for s in field.sources)]
        names = listed([f"“{field.name}”" for field in unfilled])
        warning = f"No column fills {names}, which will be blank. Choose one if you can."
        warning += spare_columns_hint(self._files[0], self._mapping, unfilled)
        self.messages.post("unfilled", "warning", warning if unfilled and not problems else None)
        is_proposing = self.model.role is Role.CUSTODIAN and self.model.partner_settings is None
        nameless = " ".join(nameless_notes(self._mapping)).replace("on the Fields page", "below")
        self.messages.post("nameless", "warning", nameless if is_proposing else None)
        self.messages.post("guesses", "info", " ".join(self._mapping.notes))
        counts = [
            f"{self.model.names[side]}: {note}."
            for _, side, alone in self._sources()
            if (summary := self._summaries.get((side, alone)))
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
                f"Dates in “{source.columns[0]}” of {self.model.names[side]}, such as {example}, "
                "can be read either way. Which comes first?"
            )
            answers = row(question, grow=question)
            has_third = any(p.may_be_year_first for p in file.profiles if p.name == source.columns[0])
            for order in (DateOrder.DMY, DateOrder.MDY, *[DateOrder.YMD] * has_third):
                answer = partial(self.set_source, index, side, replace(source, date_order=order))
                answers.addWidget(button(ORDERS[order], answer))
            card = Card("", answers)
            card.setProperty("look", "focused")
            self.questions.addWidget(card)


def _alone(field: FieldMapping, side: int) -> FieldMapping:
    """All that one file's values of a field depend on."""
    return replace(field, name="", key="", sources=(field.sources[side],))
