"""The Files step: choose the tables, see how each was read, and correct that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QSpinBox, QStackedWidget, QWidget

from ...core.linkage.fields import ROW_NUMBERS
from ...core.tables import ENCODINGS, SEPARATORS
from ...core.tables.formats import FORMAT_NAMES, TABLE_FILES, FileFormat, format_at
from ...core.tables.problems import counted
from ...workers.linkage.reading import FileChoice, InputFile, header_doubt, read_files, same_table_note
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import Card, button, column, holding, label, row, tooltip
from ..widgets.drop_zone import DropZone
from ..widgets.messages import Messages
from ..widgets.picker import Picker
from ..widgets.table import BigTable, TableColumn
from .models.tables import TablesModel

KINDS = f"Tables ({TABLE_FILES})"
HINT = f"Drop a {FORMAT_NAMES} file here, with one record in each row."
PREVIEW_COLUMNS = 60


class FileSlot(QStackedWidget):
    """One side: a drop zone until a file is chosen, and then its preview."""

    chosen = Signal(FileChoice)

    def __init__(self, context: Context, title: str) -> None:
        super().__init__()
        self._choice = FileChoice(Path())
        self.zone = DropZone(context.prompts, title, HINT, KINDS)
        self.zone.chosen.connect(lambda path: self.chosen.emit(FileChoice(path)))
        self.name = label(look="title", wrap=False)
        self.name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.summary = label(look="muted", wrap=False)
        self.messages = Messages()
        self.preview = BigTable(context, f"Preview: {title}")
        self.preview.setMinimumHeight(150)

        self.sheet, self.encoding, self.delimiter, self.header, self.id_column = (Picker(4) for _ in range(5))
        self.skip_rows = QSpinBox(maximum=9999)
        self.skip_rows.setKeyboardTracking(False)
        self.sheet.picked.connect(lambda sheet: self._set(sheet=sheet))
        self.encoding.picked.connect(lambda encoding: self._set(encoding=encoding))
        self.delimiter.picked.connect(lambda delimiter: self._set(delimiter=delimiter))
        self.header.picked.connect(lambda header: self._set(header=header))
        self.skip_rows.valueChanged.connect(lambda rows: self._set(skip_rows=rows))
        self.id_column.picked.connect(lambda name: self.chosen.emit(replace(self._choice, id_column=name)))
        self._captioned: dict[QWidget, QWidget] = {}
        self._controls = controls = QGridLayout()
        controls.setSpacing(8)
        for caption, control, place in (
            ("ID column", self.id_column, (0, 0)),
            ("First row", self.header, (0, 1)),
            ("Rows above the table", self.skip_rows, (0, 2)),
            ("Separator", self.delimiter, (1, 0)),
            ("Encoding", self.encoding, (1, 1, 1, 2)),
            ("Sheet", self.sheet, (2, 0, 1, 3)),
        ):
            control.setAccessibleName(f"{caption}: {title}")
            self._captioned[control] = holding(column(label(caption, "small", wrap=False), control, gap=2))
            controls.addWidget(self._captioned[control], *place)
            controls.setColumnStretch(place[1], 1)

        self.another = button("Choose another…", self.zone.choose, "link")
        self.another.setAccessibleName(f"Choose another file: {title}")
        top = row(self.name, self.another, grow=self.name)
        self.card = Card("", column(top, self.summary, gap=0), self.messages, self.preview, controls)
        self.card.body.setStretchFactor(self.preview, 1)
        self.addWidget(self.zone)
        self.addWidget(self.card)

    def draw(self, choice: FileChoice | None, file: InputFile | None) -> None:
        self.setCurrentWidget(self.card if choice else self.zone)
        if not choice:
            return
        is_other, self._choice = choice.path != self._choice.path, choice
        self.name.setText(choice.path.name)
        self.name.setToolTip(tooltip(str(choice.path)))
        if file:
            self._draw_file(file)
            self._draw_controls(file)
            return
        self.summary.setText("Not read yet")
        if is_other:
            self.messages.clear()
            self.preview.show_rows([], 0)
            for holder in self._captioned.values():
                holder.hide()

    def _draw_file(self, file: InputFile) -> None:
        columns = file.table.columns
        shown = f" (the first {PREVIEW_COLUMNS} shown)" if len(columns) > PREVIEW_COLUMNS else ""
        self.summary.setText(f"{counted(len(file), 'record')} in {counted(len(columns), 'column')}{shown}")
        bullet = "• " if len(file.problems) > 1 else ""
        problems = (bullet + _without_name(problem, file) for problem in file.problems)
        self.messages.post("problems", "error", "\n".join(problems))
        self.messages.post("notes", "info", " ".join(_without_name(note, file) for note in file.notes))
        doubt, confirm = header_doubt(file), ("It is the header", lambda: self._set(header=True))
        self.messages.post("header", "warning", doubt and doubt.capitalize(), confirm)
        cells = [TableColumn(each.name, each.__getitem__) for each in columns[:PREVIEW_COLUMNS]]
        numbers = TableColumn("Row", lambda index: str(file.row_numbers[index]))
        self.preview.show_rows([numbers, *cells] if cells else [], len(file))

    def _draw_controls(self, file: InputFile) -> None:
        used = file.options
        _fill(self.sheet, {name: name for name in file.sheets}, used.sheet)
        _fill(self.encoding, ENCODINGS, used.encoding)
        _fill(self.delimiter, SEPARATORS, used.delimiter)
        _fill(self.header, {True: "Column names", False: "A record"}, used.header)
        ids = {ROW_NUMBERS: "None: number the rows"} | {name: name for name in file.table.names}
        _fill(self.id_column, ids, file.id_column)
        self.skip_rows.blockSignals(True)
        self.skip_rows.setValue(used.skip_rows or 0)
        self.skip_rows.blockSignals(False)
        format = format_at(file.path)
        for control, applies in (
            (self.id_column, True),
            (self.header, not format.names_columns),
            (self.skip_rows, not format.names_columns),
            (self.delimiter, format is FileFormat.TEXT),
            (self.encoding, format.takes_encoding),
            (self.sheet, bool(file.sheets)),
        ):
            self._captioned[control].setVisible(applies)
        self._controls.addWidget(self._captioned[self.encoding], 0 if format.names_columns else 1, 1, 1, 2)

    def _set(self, **option: Any) -> None:
        """What was chosen for the earlier reading may not fit the new one, so it is guessed again."""
        if "sheet" in option:
            option |= {"header": None, "skip_rows": None}
        self.chosen.emit(FileChoice(self._choice.path, replace(self._choice.options, **option)))


def _without_name(message: str, file: InputFile) -> str:
    rest = message.removeprefix(f"{file.path.name}: ")
    return message if rest == message else rest[0].upper() + rest[1:]


def _fill(picker: Picker, captions: dict[Any, str], current: object) -> None:
    """A value set on the command line or in a project may be one that the list lacks."""
    picker.offer(captions if current in (None, *captions) else {**captions, current: str(current)}, current)


class FilesPage(Page):
    def __init__(self, context: Context, model: TablesModel) -> None:
        is_pair = len(model.choices) == 2
        super().__init__(
            context,
            "Choose the two files" if is_pair else "Choose your file",
            "If a preview looks wrong, correct how the file is read. Your files are never changed.",
            "input-files",
        )
        self.model = model
        self.slots = [
            FileSlot(context, title) for title in (("File A", "File B") if is_pair else ("Your file",))
        ]
        side_by_side = row(gap=12)
        for side, slot in enumerate(self.slots):
            slot.chosen.connect(partial(self.choose, side))
            side_by_side.addWidget(slot, 1)
        self.body.addLayout(side_by_side, 1)

    def enter(self) -> None:
        self._draw()
        unread = {side: c for side, c in enumerate(self.model.choices) if c and not self.model.files[side]}
        if unread:
            self.task.start(read_files, list(unread.values()), partial(self._take, list(unread)))

    def choose(self, side: int, choice: FileChoice) -> None:
        self.model.choose(side, choice)
        self.enter()

    def drop(self, paths: Sequence[Path]) -> None:
        free = [side for side, choice in enumerate(self.model.choices) if not choice]
        if len(paths) > len(self.slots):
            self.messages.post("task", "info", f"This step takes {counted(len(self.slots), 'file')}.")
            return
        if len(paths) == len(self.slots):
            free = list(range(len(paths)))
        elif not free:
            free = self._ask_which()
        for side, path in zip(free, paths, strict=False):
            self.model.choose(side, FileChoice(path))
        self.enter()

    def blocker(self) -> str | None:
        if not all(self.model.choices):
            return "Choose both files." if len(self.slots) == 2 else "Choose a file."
        if any(file is None for file in self.model.files):
            return "The files must be read first."
        return "Put right what is marked in red." if any(f and f.problems for f in self.model.files) else None

    def _ask_which(self) -> list[int]:
        choices = ["Replace file A", "Replace file B"]
        answer = self.context.prompts.ask(
            "Which file should this replace?", "Both are chosen already.", choices
        )
        return [choices.index(answer)] if answer else []

    def _take(self, sides: Sequence[int], files: Sequence[InputFile]) -> None:
        for side, file in zip(sides, files, strict=True):
            self.model.set_file(side, file)
        self._draw()

    def _draw(self) -> None:
        for slot, choice, file in zip(self.slots, self.model.choices, self.model.files, strict=True):
            slot.draw(choice, file)
        self.messages.post("same", "warning", same_table_note([file for file in self.model.files if file]))
        self.changed.emit()
