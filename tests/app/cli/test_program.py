"""The program as a whole: its arguments, its output, its start and its end."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest
from click.testing import CliRunner

from veilmatch.app import fault_log
from veilmatch.app.cli import cli
from veilmatch.app.cli.running import CommandGroup, running
from veilmatch.workers.pool.stopping import when_told_to_stop

MAIN = "from veilmatch.app.cli import main; main()"


def run(folder, *arguments, first="pass", **variables):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONIOENCODING"}
    command = [sys.executable, "-c", f"{first}; {MAIN}", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment | variables, capture_output=True)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize("name", ["key[1]", "$PATH", "%PATH%", "~"])
def test_arguments_are_taken_as_typed(tmp_path, name):
    (tmp_path / "key1").write_text("mine")
    as_on_windows = (
        "import click.core, os, types; click.core.os = types.SimpleNamespace(**vars(os) | {'name': 'nt'})"
    )
    assert run(tmp_path, "secret", "--out", name, first=as_on_windows)[0] == 0
    assert {path.name for path in tmp_path.iterdir()} == {"key1", name}


def test_piped_output_keeps_greek_letters_or_at_least_its_other_words(tmp_path):
    status, said = run(tmp_path, "link", "--help", LC_ALL="C.UTF-8")
    assert status == 0 and "ϑ" in said.decode("utf-8")
    status, said = run(tmp_path, "link", "--help", PYTHONIOENCODING="cp1252")
    assert status == 0 and "--threshold" in said.decode("cp1252")


def test_a_window_that_cannot_load_says_why_and_keeps_a_log(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(fault_log, "default_log", lambda: tmp_path / "log")
    monkeypatch.setitem(sys.modules, "veilmatch.app.window", None)
    with pytest.raises(SystemExit, match="1"):
        cli([])
    said = capsys.readouterr().err
    assert "could not open its window" in said and "veilmatch.app.window" in said and str(tmp_path) in said
    assert "ModuleNotFoundError" in (tmp_path / "log").read_text()


def test_with_no_console_an_error_is_shown_in_a_box(monkeypatch):
    import ctypes
    from types import SimpleNamespace as Fake

    shown = []
    box = Fake(user32=Fake(MessageBoxW=lambda _owner, text, *_: shown.append(text)))
    monkeypatch.setattr(ctypes, "windll", box, raising=False)
    windowed = Fake(platform="win32", stdout=None, stderr=None)
    monkeypatch.setattr("veilmatch.app.cli.running.sys", windowed)
    with pytest.raises(SystemExit):
        cli(["dropped.csv"])
    assert len(shown) == 1 and "dropped.csv" in shown[0]


def test_a_fault_in_building_the_window_is_shown_without_its_text(tmp_path):
    broken = (
        "import pathlib; from veilmatch.app import window; window.default_log = lambda: pathlib.Path('log'); "
        "window.build_window = lambda _: {}['Jane Doe']; window.Prompts.tell = lambda _, *told: print(*told)"
    )
    status, said = run(tmp_path, first=broken)
    assert status == 1 and said.count(b"could not open its window") == 1 and b"KeyError" in said
    assert b"Jane" not in said + (tmp_path / "log").read_bytes()


def test_any_command_clears_what_a_killed_run_left_elsewhere(veilmatch, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    killed = (
        "import os, pathlib; from veilmatch.core.files import staged; "
        "drafts = staged(pathlib.Path('key')); drafts.__enter__()[0].write_text('secret'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", killed], cwd=tmp_path / "elsewhere", check=True)
    veilmatch("secret --out key")
    assert not list((tmp_path / "elsewhere").iterdir())


def test_only_ctrl_c_interrupts_the_tidying():
    stops = []
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    with when_told_to_stop(lambda: stops.append(1)):
        for request, count in ((signal.SIGTERM, 1), (signal.SIGTERM, 1), (signal.SIGINT, 2)):
            signal.raise_signal(request)
            assert len(stops) == count
    assert signal.signal(signal.SIGINT, earlier) is signal.default_int_handler


def test_a_swallowed_interruption_still_stops_the_job(veilmatch):
    group = CommandGroup()

    @group.command()
    def work():
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGTERM)
        with running() as (_, monitor):
            monitor.report("Working")

    result = CliRunner().invoke(group, ["work"])
    assert (result.stderr, result.exit_code) == ("Cancelled.\n", 130)


def test_a_signal_that_was_ignored_stays_so():
    earlier = signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with when_told_to_stop(pytest.fail):
        assert signal.getsignal(signal.SIGTERM) == signal.SIG_IGN
    signal.signal(signal.SIGTERM, earlier)
