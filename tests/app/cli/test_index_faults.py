"""An update is all or nothing: when its process is killed, when the disk fills, and when two run at once."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

from ...registry import check_update, ids_in, write_quarter

INDEX, PEOPLE, CHANGES = Path("index"), Path("out/people.csv"), Path("out/changes.csv")
UPDATE = "link q2/hospital.csv q2/deaths.csv q2/clinic.csv --index index --out out --workers 1"
# The real program, which does something at the first event that names the file.
PROGRAM = """
import os, sys
from pathlib import Path
from veilmatch.app.cli import main

def hook(event, details):
    if event == {event!r} and Path(str(details[event == "os.rename"])).match({pattern!r}) and waiting:
        exec(waiting.pop())

waiting = [{action!r}]
sys.addaudithook(hook)
main()
"""
WAIT = "print(flush=True); input()"
DRAFT = "sqlite3.connect", "new/index"


@pytest.fixture
def before(veilmatch, tmp_path):
    for quarter in (1, 2):
        write_quarter(tmp_path, quarter)
    veilmatch(UPDATE.replace("q2", "q1"))
    return ids_in(PEOPLE)


def start(event, pattern, action):
    program = PROGRAM.format(event=event, pattern=pattern, action=action)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", program, *UPDATE.split()], encoding="utf-8", **pipes)


@pytest.mark.parametrize(
    ("event", "pattern", "is_written"),
    [(*DRAFT, False), ("os.rename", "index", False), ("os.rename", "out/people.csv", True)],
)
def test_a_killed_update_is_whole_or_absent_and_the_next_run_lists_its_changes(
    veilmatch, before, event, pattern, is_written
):
    earlier = INDEX.read_bytes()
    with start(event, pattern, WAIT) as run:
        assert run.stdout.readline() == "\n", run.stderr.read()
        run.kill()
    assert (INDEX.read_bytes() != earlier) is is_written
    assert not PEOPLE.exists() or ids_in(PEOPLE) == before
    assert f"index, {'unchanged' if is_written else 'updated'}" in veilmatch(UPDATE).stdout
    check_update(before, ids_in(PEOPLE), CHANGES)
    assert not list(Path().rglob(".*"))


def test_a_second_update_is_refused_while_the_first_runs(veilmatch, before):
    with start("os.rename", "index", WAIT) as first:
        assert first.stdout.readline() == "\n", first.stderr.read()
        assert "being updated by another run" in veilmatch.refuses(
            "link q2/deaths.csv --index index --out other"
        )
        first.communicate("\n")
    assert first.returncode == 0
    check_update(before, ids_in(PEOPLE), CHANGES)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_an_index_that_does_not_fit_on_the_disk_changes_nothing(veilmatch, before):
    files = veilmatch.files()
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({INDEX.stat().st_size // 2},) * 2)"
    with start(*DRAFT, limit) as run:
        _, said = run.communicate()
    assert run.returncode == 1 and "Could not write index" in said and "Free some space" in said
    assert veilmatch.files() == files


def test_the_index_goes_back_if_an_output_cannot_take_its_place(veilmatch, before, monkeypatch):
    def move(draft, path):
        if path.name == "report.html" and draft.parent.name == "new":
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(draft, path)

    replace = Path.replace
    monkeypatch.setattr(Path, "replace", move)
    assert "Free some space" in veilmatch.refuses(UPDATE)
