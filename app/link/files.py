"""The Files step: choose the tables, see how each was read, and correct that."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QSpinBox, QWidget

from ...core.linkage.exchange.source import LETTERS
from ...core.linkage.fields import ROW_NUMBERS
from ...core.tables import ENCODINGS, SEPARATORS
from ...core.tables.formats import FORMAT_NAMES, TABLE_FILES, FileFormat, format_at
from ...core.tables.problems import counted
from ...workers.linkage.reading import FileChoice, InputFile
from ...workers.linkage.remarks import header_doubt, same_table_note
from ..shell.context import Context
from ..widgets.basics import column, holding, label
from ..widgets.messages import Messages
from ..widgets.picker import Picker
from ..widgets.table import BigTable, TableColumn
from .models.base import Role
from .models.tables import TablesModel
from .source_list import Status
from .source_slot import SourceSlot
from .sources import SourcesPage

KINDS = f"Tables ({TABLE_FILES})"
HINT = f"Drop a {FORMAT_NAMES} file here, with one record in each row."
PREVIEW_COLUMNS = 60


class FileSlot(SourceSlot):
    """A table's preview, and how it is read."""

    chosen = Signal(FileChoice)

    def __init__(self, context: Context, is_only: bool) -> None:
        super().__init__(context.prompts, HINT, KINDS, is_only)
        self._choice = FileChoice(Path())
        self._file: InputFile | None = None
        self.messages = Messages()
        self.preview = BigTable(context, "Preview")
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
        self._captions: dict[QWidget, str] = {}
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
            self._captions[control] = caption
            self._captioned[control] = holding(column(label(caption, "small", wrap=False), control, gap=2))
            controls.addWidget(self._captioned[control], *place)
            controls.setColumnStretch(place[1], 1)

        self.card.body.addLayout(column(self.messages, self.preview, controls, grow=self.preview), 1)

    def draw(self, choice: FileChoice, file: InputFile | None) -> None:
        if file and file is self._file:
            return  # The preview keeps its place.
        is_other, self._choice, self._file = choice.path != self._choice.path, choice, file
        self.preview.setAccessibleName(f"Preview: {choice.path.name}")
        for control, caption in self._captions.items():
            control.setAccessibleName(f"{caption}: {choice.path.name}")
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


class FilesPage(SourcesPage[FileSlot]):
    def __init__(self, context: Context, model: TablesModel) -> None:
        is_only = model.role is Role.CUSTODIAN
        super().__init__(
            context,
            "Choose your file" if is_only else "Choose your files",
            "If a preview looks wrong, correct how the file is read. Your files are never changed.",
            "input-files",
        )
        self.model = model
        self.lay_out(model, [FileSlot(context, is_only) for _ in range(1 if is_only else 2)], KINDS)
        for slot in self.slots:
            slot.chosen.connect(lambda choice, slot=slot: self.choose(slot.side, choice))

    def enter(self) -> None:
        self.draw()
        unread = {side: c for side, c in enumerate(self.model.choices) if c and not self.model.files[side]}
        if unread:
            self.task.run(self.model.read(list(unread.values())), partial(self._take_read, list(unread)))

    def choose(self, side: int, choice: FileChoice) -> None:
        self.model.choose(side, choice)
        self.enter()

    def take(self, paths: dict[int, Path], afresh: bool = False) -> None:
        if afresh:
            self.model.remove_all()
        for side, path in paths.items():
            self.model.choose(side, FileChoice(path))
        self.enter()

    def remove(self, side: int) -> None:
        self.leave()  # What is being read would land on the sides as they were.
        super().remove(side)

    def blocker(self) -> str | None:
        files = self.model.files
        if reason := super().blocker():
            return reason
        if not all(files):
            return "The files must be read first."
        if (side := self._first_faulty()) is None:
            return None
        return f"Put right what is marked in red{f' in file {LETTERS[side]}' * (len(files) > 2)}."

    def draw(self) -> None:
        self.messages.post("same", "warning", same_table_note([file for file in self.model.files if file]))
        super().draw()

    def draw_slot(self, slot: FileSlot) -> None:
        for choice in filter(None, self.model.choices[slot.side : slot.side + 1]):
            slot.draw(choice, self.model.files[slot.side])

    def status(self, side: int) -> Status:
        file = self.model.files[side]
        if not file:
            return Status("Not read yet")
        if file.problems:
            return Status(f"{counted(len(file.problems), 'problem')} to put right", "error")
        return (
            Status("Check the first row", "warning")
            if header_doubt(file)
            else Status(counted(len(file), "record"))
        )

    def _first_faulty(self) -> int | None:
        return next((side for side, file in enumerate(self.model.files) if file and file.problems), None)

    def _take_read(self, sides: Sequence[int], files: Sequence[InputFile]) -> None:
        for side, file in zip(sides, files, strict=True):
            self.model.set_file(side, file)
        if faulty := [side for side, file in zip(sides, files, strict=True) if file.problems]:
            self.pick(faulty[0])
        self.draw()
