import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from veilmatch.core import drafts
from veilmatch.core.drafts import clear_abandoned_drafts
from veilmatch.core.files import atomic_write, staged

WRITER = """
import os, sys
from pathlib import Path
from veilmatch.core import drafts, files

folder, notes, moment = map(Path, sys.argv[1:])
drafts._notes = lambda: notes

def pause(*_):
    print(os.getpid(), flush=True)
    sys.stdin.readline()
    os._exit(1)  # As a kill does, with no tidying.

if moment.name == "renaming":
    Path.replace = pause
with files.staged(folder / "key", folder / "table", precious=[folder / "key"]) as paths:
    for path in paths:
        path.write_text("the secret")
    if moment.name == "writing":
        pause()
"""


@pytest.fixture
def notes(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("notes")
    monkeypatch.setattr(drafts, "_notes", lambda: folder)
    return folder


@pytest.fixture
def start_writer(tmp_path, notes):
    def start(moment):
        command = [sys.executable, "-c", WRITER, tmp_path, notes, moment]
        writer = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert writer.stdout.readline()
        return writer

    return start


def texts(folder):
    return {path.name: path.read_text() for path in folder.rglob("*") if path.is_file()}


def test_a_draft_stays_while_its_maker_lives_and_goes_on_the_next_run(tmp_path, notes, start_writer):
    with start_writer("writing") as writer:
        clear_abandoned_drafts()
        with atomic_write(tmp_path / "other"):
            pass
        writer.communicate()
    assert len(list(tmp_path.rglob("key"))) == 1
    clear_abandoned_drafts()
    assert [path.name for path in tmp_path.iterdir()] == ["other"] and not list(notes.iterdir())


def test_writing_clears_drafts_of_which_there_is_no_note(tmp_path, notes, start_writer):
    start_writer("writing").communicate()
    for note in notes.iterdir():
        note.unlink()
    (tmp_path / ".veilmatch-k3_x9q1z.part").mkdir()  # As the first release made them.
    (tmp_path / ".veilmatch-k3_x9q1z.part" / "secret.key").touch()
    (tmp_path / ".veilmatch-0a1b2c3d.part").touch()
    with atomic_write(tmp_path / "other"):
        pass
    assert [path.name for path in tmp_path.iterdir()] == ["other"]


def test_a_file_that_was_set_aside_at_the_kill_comes_back(tmp_path, start_writer):
    (tmp_path / "table").write_text("earlier")
    start_writer("renaming").communicate()
    assert not (tmp_path / "table").exists()
    clear_abandoned_drafts()
    assert texts(tmp_path) == {"table": "earlier"}


def test_a_note_waits_a_month_for_its_drive(tmp_path, notes):
    for name in ("recent", "old"):
        (notes / f".veilmatch-{name}.part").write_bytes(os.fsencode(tmp_path / "unplugged"))
    os.utime(notes / ".veilmatch-old.part", (0, 0))
    clear_abandoned_drafts()
    assert [note.name for note in notes.iterdir()] == [".veilmatch-recent.part"]
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_clearing_follows_no_link(tmp_path, notes):
    (tmp_path / "precious" / "old").mkdir(parents=True)
    (tmp_path / "precious" / "old" / "file").write_text("mine")
    (tmp_path / ".veilmatch-1.part").symlink_to(tmp_path / "precious")
    (tmp_path / ".veilmatch-2.part").mkdir()
    (tmp_path / ".veilmatch-2.part" / "old").symlink_to(tmp_path / "precious" / "old")
    with atomic_write(tmp_path / "other"):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == ["other", "precious"]
    assert (tmp_path / "precious" / "old" / "file").read_text() == "mine"


def test_writing_needs_neither_a_home_folder_nor_locks(tmp_path, monkeypatch):
    def no_locks(*_, **__):
        raise NotImplementedError

    (tmp_path / "home").write_text("a file")
    monkeypatch.setattr(drafts, "_notes", lambda: tmp_path / "home" / "drafts")
    monkeypatch.setattr("filelock.FileLock", no_locks)
    with atomic_write(tmp_path / "out") as file:
        file.write(b"whole")
    clear_abandoned_drafts()
    assert texts(tmp_path) == {"home": "a file", "out": "whole"}


def test_on_windows_only_private_files_are_made_in_an_owner_only_folder(tmp_path, monkeypatch):
    """There, mode 0o700 sets an access list, which a file takes along to its place."""
    modes, mkdir = {}, Path.mkdir

    def noting(path, mode=0o777, **options):
        modes[path] = mode
        mkdir(path, mode, **options)

    monkeypatch.setattr(Path, "mkdir", noting)
    monkeypatch.setattr(drafts, "sys", type("Windows", (), {"platform": "win32"}))
    paths = [tmp_path / name for name in ("export", "report", "key")]
    with staged(*paths, private=[paths[1]], precious=[paths[2]]) as made:
        assert [modes[path.parent] & modes[path.parents[1]] for path in made] == [0o777, 0o700, 0o700]
        for path in made:
            path.touch()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
def test_drafts_are_private_and_exports_are_as_any_new_file(tmp_path):
    (tmp_path / "plain").touch()
    with staged(tmp_path / "export", tmp_path / "report", private=[tmp_path / "report"]) as made:
        assert {stat.S_IMODE(path.parents[1].stat().st_mode) for path in made} == {0o700}
        for path in made:
            path.touch()
    assert (tmp_path / "export").stat().st_mode == (tmp_path / "plain").stat().st_mode
    assert stat.S_IMODE((tmp_path / "report").stat().st_mode) == 0o600
