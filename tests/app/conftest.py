import gc
import threading
from collections import deque
from pathlib import Path

import pytest
from PySide6.QtCore import QEvent, QLibraryInfo, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from veilmatch.app.shell.context import Context
from veilmatch.app.shell.prompts import Prompts
from veilmatch.app.shell.settings import Settings
from veilmatch.app.shell.theme import apply_theme


class ScriptedPrompts(Prompts):
    """Gives the answers queued with `answer`, and fails on a question that the test did not expect."""

    def __init__(self):
        self.answers = deque()
        self.asked = []
        self.told = []
        self.revealed = []

    def answer(self, *answers):
        self.answers.extend(answers)

    def _next(self, question, *_, **__):
        self.asked.append(question)
        assert self.answers, f"Unexpected prompt: {question}"
        return self.answers.popleft()

    open_file = open_files = save_file = choose_folder = ask_text = _next

    def ask(self, question, detail, choices):
        answer = self._next(question)
        assert answer is None or answer in choices
        return answer

    def tell(self, headline, detail, log=None):
        self.told.append(f"{headline} {detail}")

    def reveal(self, path):
        self.revealed.append(Path(path))


@pytest.fixture
def prompts():
    return ScriptedPrompts()


@pytest.fixture
def context(qapp, qtbot, pool, prompts, tmp_path_factory):
    """A context on real workers. The test fails if a job met an unexpected error or outlives it."""
    apply_theme("light")
    folder = tmp_path_factory.mktemp("settings")
    made = Context(pool, Settings(folder), prompts, folder / "veilmatch.log")
    gc.disable()  # As in the application: a job's thread must not be the one to free Qt objects.
    yield made
    made.jobs.close()
    gc.enable()
    assert [thread for thread in threading.enumerate() if thread.name == "veilmatch job"] == []
    assert not made.faults.log.exists(), made.faults.log.read_text()


@pytest.fixture
def settle(qtbot, context):
    """Call it to wait until every job, and each job that one starts, has answered."""
    return lambda: qtbot.waitUntil(lambda: context.jobs.is_idle, timeout=300_000)


class Steward:
    """Works the real window as a user would, waiting for each job."""

    def __init__(self, window, settle):
        self.window, self.settle = window, settle

    @property
    def tab(self):
        return self.window.tab

    @property
    def page(self):
        return self.tab.page

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        button.click()
        self.settle()

    def press_next(self, until=None):
        while True:
            step = self.tab.current
            assert self.tab.next.isEnabled(), (step, self.tab.hint.text(), self.page.messages.text("task"))
            self.click(self.tab.next)
            if until in (None, self.tab.current):
                return
            assert self.tab.current != step, self.page.messages.text("task")

    def drop(self, *paths, onto=None):
        files = QMimeData()
        files.setUrls([QUrl.fromLocalFile(path) for path in paths])
        how = Qt.DropAction.CopyAction, files, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
        # PySide 6.8 takes only a QPoint here, which later ones deprecate.
        place = QPoint(5, 5) if QLibraryInfo.version().minorVersion() < 12 else QPointF(5, 5)
        for event in (QDragEnterEvent(place, *how), QDropEvent(QPointF(5, 5), *how)):
            QApplication.sendEvent(onto or self.window, event)
        QApplication.processEvents()
        self.settle()

    def menu(self, text):
        [action] = [
            each for each in self.window.findChildren(QAction) if each.text().replace("&", "") == text
        ]
        assert action.isEnabled()
        action.trigger()
        self.settle()


@pytest.fixture
def steward(context, settle):
    from veilmatch.app.window import build_window

    window = build_window(context)
    window.resize(1280, 720)
    window.show()
    yield Steward(window, settle)
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
