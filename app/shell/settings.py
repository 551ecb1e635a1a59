"""What the window remembers between runs. None of it is secret or personal."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from .theme import APPEARANCES

MOST_RECENT = 8


class Settings:
    def __init__(self, folder: Path) -> None:
        self._stored = QSettings(str(folder / "window.ini"), QSettings.Format.IniFormat)

    def text(self, key: str) -> str:
        return str(self._stored.value(key, ""))

    def remember(self, key: str, value: str | list[str] | QByteArray) -> None:
        self._stored.setValue(key, value)
        self._stored.sync()

    @property
    def appearance(self) -> str:
        return chosen if (chosen := self.text("appearance")) in APPEARANCES else "system"

    @property
    def geometry(self) -> QByteArray:
        stored = self._stored.value("geometry")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    @property
    def recent_projects(self) -> list[Path]:
        stored = self._stored.value("recent", [], list)
        return [Path(path) for path in stored] if isinstance(stored, list) else []

    def add_recent_project(self, path: Path) -> None:
        paths = dict.fromkeys([path.resolve(), *self.recent_projects])
        self.remember("recent", [str(each) for each in paths][:MOST_RECENT])

    def forget_recent_project(self, path: Path) -> None:
        self.remember("recent", [str(each) for each in self.recent_projects if each != path])
