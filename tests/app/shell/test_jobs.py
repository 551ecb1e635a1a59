import os
import threading
import time

import pytest
from PySide6.QtCore import QEvent, QObject

from veilmatch.app.shell.jobs import NO_MEMORY, UNEXPECTED
from veilmatch.core.errors import VeilmatchError


@pytest.fixture
def view():
    return QObject()


def until_cancelled(pool, monitor):
    pool.call(time.sleep, 600, monitor=monitor)


def raising(error):
    def work(pool, monitor):
        raise error

    return work


def test_work_runs_in_a_worker_and_answers_in_the_windows_thread(context, view, settle):
    answers = []
    context.task(view).run(
        lambda pool, monitor: pool.call(os.getpid, monitor=monitor),
        lambda pid: answers.append((pid != os.getpid(), threading.current_thread())),
    )
    settle()
    assert answers == [(True, threading.main_thread())]


def test_a_stale_answer_never_lands(context, view, settle):
    task, answers, phases, release = context.task(view), [], [], threading.Event()
    task.progressed.connect(lambda progress: phases.append(progress.phase))
    task.run(lambda pool, monitor: release.wait() and "old", answers.append)
    task.run(lambda pool, monitor: monitor.report("Counting") or "new", answers.append)
    release.set()
    settle()
    assert (answers, phases) == (["new"], ["Counting"])


def test_cancel_frees_the_view_at_once_and_ends_the_work(context, view, settle, qtbot):
    task = context.task(view)
    task.run(until_cancelled, pytest.fail)
    with qtbot.waitSignal(task.cancelled):
        task.cancel()
    assert not task.is_busy
    settle()


def test_an_answer_for_a_deleted_view_is_dropped(context, view, settle, qapp):
    answers = []
    context.task(view).run(lambda pool, monitor: 1, answers.append)
    view.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    settle()
    assert answers == []


@pytest.mark.parametrize(
    ("error", "words"), [(VeilmatchError("Choose another."), "Choose another."), (MemoryError(), NO_MEMORY)]
)
def test_an_expected_error_is_shown_in_place_without_a_dialog(context, view, prompts, qtbot, error, words):
    task = context.task(view)
    with qtbot.waitSignal(task.failed) as failure:
        task.run(raising(error), pytest.fail)
    assert failure.args == [words]
    assert prompts.told == []


def test_a_fault_gets_a_dialog_and_a_log_with_no_personal_value(context, view, prompts, qtbot):
    surname, task = "Featherstone" + "haugh", context.task(view)
    with qtbot.waitSignal(task.failed, timeout=60_000) as failure:
        task.run(lambda pool, monitor: pool.call(int, surname, monitor=monitor), pytest.fail)
    log = context.faults.log.read_text()
    context.faults.log.unlink()
    assert failure.args == [UNEXPECTED]
    assert str(context.faults.log) in prompts.told[0]
    assert "ValueError" in log
    assert "pool/worker.py" in log
    assert surname not in log + prompts.told[0]
    assert os.path.dirname(__file__) not in log  # noqa: PTH120


def test_closing_ends_running_jobs(context, view):
    context.task(view).run(until_cancelled, pytest.fail)
    context.jobs.close()
    assert not any(thread.name == "veilmatch job" for thread in threading.enumerate())
