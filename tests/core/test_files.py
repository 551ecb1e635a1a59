import errno
import os
import stat
from pathlib import Path

import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.files import atomic_write, check_writable, file_sha256, protect_inputs, staged

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_text() for path in folder.rglob("*")}


def test_a_full_disk_keeps_the_earlier_file(tmp_path):
    (tmp_path / "out.csv").write_text("earlier")
    with (
        pytest.raises(VeilmatchError, match=r"out\.csv: No space left"),
        atomic_write(tmp_path / "out.csv") as file,
    ):
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert contents(tmp_path) == {"out.csv": "earlier"}


def test_the_longest_name_can_be_written(tmp_path):
    path = tmp_path / ("x" * (255 if os.name == "posix" else 60))
    with staged(path) as [draft], atomic_write(draft) as file:
        file.write(b"whole")
    assert path.read_text() == "whole"


def test_staged_files_appear_together_in_new_folders(tmp_path):
    with staged(tmp_path / "one", tmp_path / "new" / "two") as drafts:
        for draft in drafts:
            draft.write_text(draft.name)
        assert not (tmp_path / "one").exists()
    assert contents(tmp_path) == {"one": "one", "new": False, os.path.join("new", "two"): "two"}  # noqa: PTH118


def test_an_interruption_leaves_no_staged_file_or_folder(tmp_path):
    (tmp_path / "one").write_text("earlier")
    with pytest.raises(KeyboardInterrupt), staged(tmp_path / "one", tmp_path / "new" / "two") as drafts:
        drafts[0].write_text("later")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"one": "earlier"}


@pytest.mark.parametrize("step", ["rename", "replace"])
@pytest.mark.parametrize("name", ["one", "two", "three"])
def test_one_file_that_cannot_be_moved_leaves_all_as_they_were(tmp_path, monkeypatch, step, name):
    earlier = {each: f"earlier {each}" for each in ("one", "two", "three", "stale")}
    for each, text in earlier.items():
        (tmp_path / each).write_text(text)
    move = getattr(Path, step)

    def refusing(path, target):
        if path.name == name and path.parent.name != "old":
            raise PermissionError(errno.EACCES, "It is being used by another process")
        return move(path, target)

    monkeypatch.setattr(Path, step, refusing)
    paths = [tmp_path / each for each in ("fresh", "one", "two", "three")]
    with (
        pytest.raises(VeilmatchError, match=f"write {name}.*Excel"),
        staged(*paths, obsolete=[tmp_path / "stale"]) as drafts,
    ):
        for draft in drafts:
            draft.write_text("later")
    assert contents(tmp_path) == earlier


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_is_really_open_leaves_all_as_they_were(tmp_path):
    import _winapi

    paths = [tmp_path / "one", tmp_path / "two"]
    for path in paths:
        path.write_text("earlier")
    with (
        paths[1].open("rb"),
        pytest.raises(VeilmatchError, match=r"write two.*Excel"),
        staged(*paths) as made,
    ):
        for draft in made:
            draft.write_text("later")
    assert contents(tmp_path) == {"one": "earlier", "two": "earlier"}

    others_may_read = 1  # As Excel opens a file.
    held = _winapi.CreateFile(str(paths[1]), _winapi.GENERIC_WRITE, others_may_read, 0, 3, 0, 0)
    with pytest.raises(VeilmatchError, match=r"write two.*Excel"):
        check_writable(*paths)
    _winapi.CloseHandle(held)


def test_obsolete_files_go_as_the_new_ones_come(tmp_path):
    (tmp_path / "stale").write_text("earlier")
    with staged(tmp_path / "one", obsolete=[tmp_path / "stale"]) as [draft]:
        draft.write_text("later")
        assert (tmp_path / "stale").exists()
    assert contents(tmp_path) == {"one": "later"}


@pytest.mark.parametrize("names", [("Out.csv", "out.csv"), ("New/out.csv", "new/out.csv")])
def test_names_that_differ_by_case_are_both_written_or_refused(tmp_path, names):
    def write():
        with staged(*(tmp_path / name for name in names)) as drafts:
            for draft, name in zip(drafts, names, strict=True):
                draft.write_text(name)

    if tmp_path.with_name(tmp_path.name.upper()).exists():
        with pytest.raises(VeilmatchError, match="same name"):
            write()
        assert not any(contents(tmp_path).values())
    else:
        write()
        assert tuple((tmp_path / name).read_text() for name in names) == names


def test_a_folder_that_cannot_be_written_is_tried_once(tmp_path, monkeypatch):
    tries, mkdir = [], os.mkdir

    def refusing(path, *arguments):
        if Path(path).parent != tmp_path:
            return mkdir(path, *arguments)
        tries.append(path)
        raise PermissionError(errno.EACCES, "Access is denied")

    monkeypatch.setattr(os, "mkdir", refusing)
    with pytest.raises(VeilmatchError, match=r"Access is denied.*another folder"):
        check_writable(tmp_path / "out.csv")
    assert len(tries) == 1 and not contents(tmp_path)


def test_a_precious_file_that_appears_meanwhile_is_kept(tmp_path):
    key = tmp_path / "key"
    with (
        pytest.raises(VeilmatchError, match="never overwritten"),
        staged(tmp_path / "other", key, precious=[key]) as drafts,
    ):
        for draft in drafts:
            draft.write_text("ours")
        key.write_text("theirs")
    assert contents(tmp_path) == {"key": "theirs"}


@pytest.mark.parametrize(
    ("names", "message"),
    [(["a", "folder/../a"], "same name"), (["folder"], "is a folder"), (["file/a"], "Could not write a")],
)
def test_impossible_places_are_refused_before_any_work(tmp_path, names, message):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(VeilmatchError, match=message):
        check_writable(*(tmp_path / name for name in names))


@posix_only
def test_a_private_file_stays_private_when_replaced(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(0o600)
    with atomic_write(path) as file:
        file.write(b"later")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@posix_only
def test_an_input_is_protected_under_another_name(tmp_path):
    (tmp_path / "input").touch()
    (tmp_path / "alias").symlink_to(tmp_path / "input")
    protect_inputs([tmp_path / "new"], [tmp_path / "input", tmp_path / "gone", None])
    with pytest.raises(VeilmatchError, match="one of the input files"):
        protect_inputs([tmp_path / "input"], [tmp_path / "alias"])


def test_hashing_a_missing_file_names_it(tmp_path):
    with pytest.raises(VeilmatchError, match=r"Could not read gone\.csv"):
        file_sha256(tmp_path / "gone.csv")
