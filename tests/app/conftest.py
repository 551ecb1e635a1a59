import gc
import threading
from collections import deque
from pathlib import Path

import pytest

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

    open_file = save_file = choose_folder = ask_text = _next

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
