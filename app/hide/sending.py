"""The choices about the file that is sent, and saving it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from ...core.itemsets.baskets.source import BasketFile, Shape
from ...core.itemsets.outputs import summary
from ...core.itemsets.outputs.judgement import of_export
from ...core.itemsets.outputs.preview import Preview
from ...core.itemsets.outputs.release_notes import ReleaseNotes
from ...core.tables.formats import ENDINGS, FileFormat, format_at
from ...core.tables.problems import counted, name_columns
from ...core.tables.write import TYPED_FILES
from ...workers.itemsets.releasing import export_release, preview_release
from ..shell.page import Page
from ..widgets.basics import STRETCH, HelpButton, button, column, holding, label, row
from ..widgets.messages import Level
from .model import HideModel
from .preview import PreviewView

ABOUT_RENUMBERING = (
    "Real baskets keep their IDs, and added ones get IDs from the gaps between. If there are too few gaps, "
    "number all baskets 1, 2, 3 and so on. The export can then no longer be joined to your other tables."
)
ABOUT_MENDING = (
    "Lowers totals and counts by what was removed, and closes the gaps in line numbers, wherever the file "
    "follows an exact rule. The preview marks each mended value. They no longer match your own records."
)
ABOUT_RETURNS = (
    "Returns and cancellations were left out of mining, but stay in the export unless you tick this. One can "
    "point at a purchase that was removed, and a recipient may count them as purchases."
)
MEND, DROP_COLUMNS = "Mend totals and line numbers", "Leave out these columns"

_NEAREST_ENDINGS = {  # Of the formats that can be written.
    FileFormat.WORKBOOK: ".xlsx",
    FileFormat.STATA: ".dta",
    FileFormat.SPSS: ".sav",
    FileFormat.SPSS_PORTABLE: ".sav",
}


class Sending(QWidget):
    """Goes at the foot of `page`, in whose messages it speaks. The page finds a place for `preview`."""

    chosen = Signal()
    checked = Signal(tuple)  # With the concerns that only the export shows.

    def __init__(self, page: Page, model: HideModel) -> None:
        super().__init__()
        self._page, self._model = page, model
        self._preparing = page.context.task(self)
        self.preview = PreviewView()
        self.renumber, self._renumber_row = self._choice(
            "renumber", "Give every basket a new ID", "New IDs", ABOUT_RENUMBERING
        )
        self.mend, self._mend_row = self._choice("mends", MEND, "Mending", ABOUT_MENDING)
        self.drop_returns, self._returns_row = self._choice("drops_returns", "", "Returns", ABOUT_RETURNS)
        self.keep_columns = button("Put the columns back", partial(self._change, dropped_columns=()), "link")
        self.remedies: dict[str, Callable[[], object]] = {}  # For what makes the export unfit to share.
        self.warnings: list[str] = []
        self.note = button("Save a note for the recipient…", self._save_note)
        self.report = button("Save the private report…", self._save_report)
        self.columns = label(look="small")
        controls = row(self._renumber_row, self._mend_row, self._returns_row, STRETCH, self.note, self.report)
        self.setLayout(column(row(self.columns, self.keep_columns, grow=self.columns), controls, gap=4))
        # A choice made while a file is written would not be the one in it.
        page.task.busy_changed.connect(self.setDisabled)
        self._preparing.failed.connect(self._show_failure)
        self._preparing.busy_changed.connect(page.changed)

    @property
    def is_checking(self) -> bool:
        return self._preparing.is_busy

    def enter(self) -> None:
        model, settings = self._model, self._model.settings
        assert model.file and model.answer
        removes, returns = model.method.keeps_file, len(model.file.returns)
        self._show_notes(ReleaseNotes(""))
        self._renumber_row.setVisible(not removes and model.file.ids is not None)
        self._returns_row.setVisible(removes and returns > 0)
        self.drop_returns.setText(f"Leave out the {counted(returns, 'return line')}")
        self.renumber.setChecked(settings.renumber)
        self.mend.setChecked(settings.mends)
        self.drop_returns.setChecked(settings.drops_returns)
        self.note.setEnabled(model.answer.verification.hidden)
        self.preview.clear("Preparing the preview…")
        self._preparing.start(preview_release, model.release_request(), self._show_preview)

    def export(self) -> None:
        model, page = self._model, self._page
        assert model.file
        if path := page.context.prompts.save_file("Export the baskets", *_export_name(model.file)):
            text = f"Saved {path.name}. This is the file to share. Send a note for the recipient with it."
            page.save(
                export_release, model.release_request(out=path), partial(self._saved, path, text, "success")
            )

    def _choice(self, setting: str, text: str, title: str, about: str) -> tuple[QCheckBox, QWidget]:
        box = QCheckBox(text)
        box.clicked.connect(lambda: self._change(**{setting: box.isChecked()}))
        return box, holding(row(box, HelpButton(title, about)))

    def _save_note(self) -> None:
        name = "note-for-the-recipient.txt"
        if path := self._page.context.prompts.save_file(
            "Save a note for the recipient", name, "Text (*.txt)"
        ):
            text = f"Saved {path.name}. It says what the export is fit for, and names nothing that you hid."
            saved = partial(self._saved, path, text, "success")
            self._page.save(export_release, self._model.release_request(note=path), saved)

    def _save_report(self) -> None:
        name = "hiding-report-private.html"
        if path := self._page.context.prompts.save_file("Save the private report", name, "Web page (*.html)"):
            saved = partial(self._saved, path, f"Saved {path.name}. {summary.PRIVATE}", "info")
            self._page.save(export_release, self._model.release_request(report=path), saved)

    def _saved(self, path: Path, text: str, level: Level, _notes: ReleaseNotes) -> None:
        self._page.messages.post("task", level, text, self._page.opening(path.parent))

    def _show_preview(self, prepared: tuple[ReleaseNotes, Preview]) -> None:
        notes, preview = prepared
        self.preview.draw(preview)
        self._show_notes(notes)
        self.checked.emit(of_export(notes))

    def _show_notes(self, notes: ReleaseNotes) -> None:
        post, model = self._page.messages.post, self._model
        self.columns.setText(notes.columns)
        self.columns.setVisible(bool(notes.columns))
        self._mend_row.setVisible(model.method.keeps_file and bool(notes.unmended or model.settings.mends))
        post("ids", "warning", notes.ids, ("Give all new IDs", self.renumber.click))
        post(
            "unmended",
            "error" if notes.totals_reveal else "warning",
            notes.unmended,
            ("Mend them", self.mend.click),
        )
        post("returns", "warning", notes.returns, ("Leave out the returns", self.drop_returns.click))
        drop = partial(self._change, dropped_columns=(*model.dropped_columns, *notes.telling_columns))
        text, names = notes.unmendable, notes.telling_columns
        if not all(f"“{name}”" in text for name in names):
            text += f" The columns that show it are {name_columns(names)}."
        remedy = (DROP_COLUMNS, drop) if names else None
        post("unmendable", "error" if notes.names_remain else "warning", text, remedy)
        self.keep_columns.setVisible(bool(model.dropped_columns))
        self.remedies, self.warnings = {}, []
        for is_grave, warning, words, action in (
            (notes.totals_reveal, notes.unmended, MEND, self.mend.click),
            (notes.names_remain, text, DROP_COLUMNS, drop),
        ):
            if is_grave:
                self.remedies[words] = action
                self.warnings.append(warning)

    def _show_failure(self, text: str) -> None:
        self.preview.clear("")
        self._page.messages.post("ids", "error", text)

    def _change(self, **choices: object) -> None:
        self._model.change(**choices)
        self.chosen.emit()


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
