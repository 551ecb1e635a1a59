"""Every question the window asks in a dialog. Tests answer them by replacing this one class."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QFileDialog, QInputDialog, QLineEdit, QMessageBox

from .settings import Settings


class Prompts:
    """Each answer is None if the user cancels. `kinds` is a Qt name filter: "Tables (*.csv *.xlsx)".

    A file dialog starts in the folder last used for its `purpose`.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def open_file(self, title: str, kinds: str, purpose: str = "input") -> Path | None:
        kinds = f"{kinds};;All files (*)"
        name, _ = QFileDialog.getOpenFileName(
            QApplication.activeWindow(), title, str(self._folder(purpose)), kinds
        )
        return self._chosen(name, purpose)

    def open_files(self, title: str, kinds: str, purpose: str = "input") -> list[Path] | None:
        kinds = f"{kinds};;All files (*)"
        names, _ = QFileDialog.getOpenFileNames(
            QApplication.activeWindow(), title, str(self._folder(purpose)), kinds
        )
        return [path for name in names if (path := self._chosen(name, purpose))] or None

    def save_file(self, title: str, name: str, kinds: str, purpose: str = "output") -> Path | None:
        """`name` is the suggestion. A name typed with no ending takes that of the chosen kind."""
        dialog = QFileDialog(QApplication.activeWindow(), title, str(self._folder(purpose) / name), kinds)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(name).suffix)
        dialog.filterSelected.connect(
            lambda kind: dialog.setDefaultSuffix(kind.partition("*.")[2].replace(")", " ").partition(" ")[0])
        )
        chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
        dialog.deleteLater()
        return self._chosen(chosen, purpose)

    def choose_folder(self, title: str) -> Path | None:
        name = QFileDialog.getExistingDirectory(
            QApplication.activeWindow(), title, str(self._folder("output"))
        )
        if name:
            self._settings.remember("folders/output", name)
        return Path(name) if name else None

    def ask(self, question: str, detail: str, choices: Sequence[str]) -> str | None:
        """Offer a button for each choice, the first being the default, and Cancel."""
        box = _box(QMessageBox.Icon.Question, question, detail)
        buttons = [box.addButton(choice, QMessageBox.ButtonRole.AcceptRole) for choice in choices]
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(buttons[0])
        box.exec()
        clicked = box.clickedButton()
        return next((text for text, each in zip(choices, buttons, strict=True) if each is clicked), None)

    def ask_text(self, title: str, question: str, hidden: bool = False) -> str | None:
        mode = QLineEdit.EchoMode.Password if hidden else QLineEdit.EchoMode.Normal
        text, accepted = QInputDialog.getText(QApplication.activeWindow(), title, question, mode)
        return text if accepted else None

    def tell(self, headline: str, detail: str, log: Path | None = None) -> None:
        """Show a notice or, with a `log` to point to, a fault."""
        box = _box(QMessageBox.Icon.Warning if log else QMessageBox.Icon.Information, headline, detail)
        box.addButton(QMessageBox.StandardButton.Close)
        reveal = box.addButton("Show the log", QMessageBox.ButtonRole.ActionRole) if log else None
        box.exec()
        if log and box.clickedButton() is reveal:
            self.reveal(log.parent)

    def reveal(self, path: Path) -> None:
        """Open a file or folder in the program that the system uses for it."""
        QDesktopServices.openUrl(QUrl.fromLocalFile(path))

    def _folder(self, purpose: str) -> Path:
        remembered = (self._settings.text(f"folders/{each}") for each in (purpose, "input"))
        return Path(next(filter(None, remembered), Path.home()))

    def _chosen(self, name: str, purpose: str) -> Path | None:
        if not name:
            return None
        self._settings.remember(f"folders/{purpose}", str(Path(name).parent))
        return Path(name)


def _box(icon: QMessageBox.Icon, text: str, detail: str) -> QMessageBox:
    # One plain text: Qt would guess at markup in an informative text.
    box = QMessageBox(icon, "Veilmatch", f"{text}\n\n{detail}", parent=QApplication.activeWindow())
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box
