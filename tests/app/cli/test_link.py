import hashlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from synthetic import invent_people
from veilmatch.app.cli.running import running
from veilmatch.core.tables import write_csv

PROGRAM = [sys.executable, "-c", "from veilmatch.app.cli import main; main()"]


def report(folder="out"):
    return json.loads(Path(folder, "report.json").read_text())


def test_link_writes_matches_and_reports(veilmatch, people):
    said = veilmatch("link a.csv b.csv --out new/out --truth truth.csv")
    rows, summary = veilmatch.rows("new/out/matches.csv"), report("new/out")
    found, true = veilmatch.pairs("new/out/matches.csv"), veilmatch.pairs("truth.csv")
    assert sorted(os.listdir("new/out")) == ["matches.csv", "people.csv", "report.html", "report.json"]  # noqa: PTH208
    assert list(rows[0])[:3] == ["id_a", "id_b", "distance"]
    assert summary["matches"] == len(rows) == len(found)
    assert summary["evaluation"]["f1"] == 2 * len(found & true) / (len(found) + len(true)) > 0.98
    assert f"{summary['evaluation']['f1']:.4f}" in said.stdout
    assert summary["a"]["sha256"] == hashlib.sha256(Path("a.csv").read_bytes()).hexdigest()
    promised = "threshold delta k groups comparisons predicted_seconds search_seconds estimated_false_links"
    assert all(summary[name] >= 0 for name in promised.split())


def test_the_papers_preset_and_options_set_by_hand(veilmatch, people):
    veilmatch("link a.csv b.csv --out out --preset paper --k 5")
    summary = report()
    assert [summary[name] for name in ("threshold", "delta", "k", "groups")] == [0.4, 0.1, 5, 29]
    assert summary["matching"] == "all" and "estimated_false_links" not in summary
    assert {field["bits"] for field in summary["settings"]["fields"]} == {500}
    assert max(float(row["distance"]) for row in veilmatch.rows("out/matches.csv")) <= 0.4

    chosen = {"threshold": 0.5, "delta": 0.2, "k": 3, "groups": 7, "seed": 9, "matching": "one-to-many"}
    veilmatch("link a.csv b.csv --out out " + " ".join(f"--{name} {value}" for name, value in chosen.items()))
    assert {name: report()[name] for name in chosen} == chosen


def test_the_papers_filters_take_values_as_typed(veilmatch):
    for name, street in (("a", "Road"), ("b", "Rd")):
        rows = [
            (f"{name}{n}", surname, f"{n} Mill {street}") for n, surname in enumerate(("Lee", "Nowak"), 1)
        ]
        write_csv(Path(f"{name}.csv"), ["id", "surname", "address"], rows)
    for options, are_equal in (("--preset paper", False), ("", True)):
        veilmatch(f"link a.csv b.csv --out out {options}")
        assert [float(row["distance"]) == 0 for row in veilmatch.rows("out/matches.csv")] == [are_equal] * 2


def test_a_secret_file_makes_a_run_repeatable(veilmatch, people):
    veilmatch("secret --out key")
    for folder, option in (("one", "--secret key"), ("two", "--secret key"), ("random", "")):
        veilmatch(f"link a.csv b.csv --out {folder} --k 3 {option}")
    one, two, random = (Path(folder, "matches.csv").read_bytes() for folder in ("one", "two", "random"))
    assert one == two != random


def test_reading_options_apply_to_each_table_in_turn(veilmatch):
    people = [("Łukasz Żółć", 1, 2), ("Anna Weiß", 3, 4), ("Jiří Dvořák", 5, 6), ("Ewa Nowak", 7, 8)]
    a = ["mine,name,born,note", *(f"-{d},{name},0{d}/0{m}/1980,x{m}" for name, d, m in people)]
    b = ["theirs:name:born:note", *(f"0{m}:{name}:0{m}/0{d}/1980:x{m}" for name, d, m in people)]
    Path("a.csv").write_text("\n".join(a), "utf-8")
    Path("b.csv").write_text("\n".join(b), "cp1250")
    command = (
        "link a.csv b.csv --out out --preset paper --threshold 0 --id mine --id theirs --ignore note "
        "--encoding utf-8 --encoding cp1250 --delimiter , --delimiter : --date-order dmy --date-order mdy"
    )
    veilmatch(command)
    assert veilmatch.pairs("out/matches.csv") == {(f"-{d}", f"0{m}") for _, d, m in people}
    assert [field["name"] for field in report()["settings"]["fields"]] == ["name", "born"]
    assert "1 placeholder in “name”" in veilmatch(f"{command} --blank 'Ewa Nowak'").stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.csv gone.csv", "'gone.csv' does not exist"),
        ("a.csv b.csv --threshold 2", "between 0 and 0.95"),
        ("a.csv b.csv --delta nan", "chance of missing"),
        ("a.csv b.csv --k many", "not a valid integer"),
        ("a.csv b.csv --workers 0", "--workers"),
        ("a.csv b.csv --id number", "no column named “number”"),
        ("a.csv b.csv --id a --id b --id c", "once for each table"),
        ("a.csv b.csv --ignore shoe", "No column is named “shoe”"),
        ("a.csv b.csv --noise 0.1", "needs --whole-record"),
        ("a.csv b.csv --whole-record --noise nan", "--noise must be between"),
        ("a.csv b.csv --secret truth.csv", "not a secret"),
        ("a.csv b.csv --truth a.csv", "No row of a.csv"),
        ("a.csv b.csv --out a.csv/out", "Could not write"),
        ("a.csv matches.csv --out .", "input files"),
        ("matches.csv twice.csv", "matches.csv is empty"),
        ("matches.csv twice.csv", "duplicate ID: rows 2 and 3"),
    ],
)
def test_an_error_is_one_message_and_leaves_nothing(veilmatch, people, arguments, cause):
    Path("matches.csv").touch()
    write_csv(Path("twice.csv"), ["id", "surname"], [(1, "Ash"), (1, "Birch")])
    assert cause in veilmatch.refuses(f"link --out out {arguments}")


def test_an_unforeseen_error_shows_no_traceback_and_no_value(veilmatch, people, monkeypatch):
    monkeypatch.delenv("VEILMATCH_DEBUG")
    monkeypatch.setattr("veilmatch.workers.linkage.pipeline.link", lambda *_: {}["Smith"])
    message = veilmatch.refuses("link a.csv b.csv --out out")
    assert "KeyError" in message and "Smith" not in message


def test_demo_links_and_hides(veilmatch):
    said = veilmatch("demo --out out")
    assert report()["evaluation"]["f1"] > 0.95
    assert "F1" in said.stdout and "sanitised" in said.stdout


def test_help_loads_nothing_heavy():
    code = "import sys, veilmatch.app.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "click" in loaded.split()
    assert not {"numpy", "pandas", "numba", "PySide6", "requests", "multiprocess"} & set(loaded.split())


def test_only_workers_load_numba(people, tmp_path):
    """Loading it takes half a second, for which the window would stand still."""
    commands = [
        "link a.csv b.csv --out own",
        "secret --out key",
        "fields a.csv --out fields.json",
        *(
            f"encode {s}.csv --fields fields.json --secret key --out {s}.vmenc --ids {s}-ids.csv"
            for s in "ab"
        ),
        "link a.vmenc b.vmenc --out out",
        "resolve out/for_a.csv --ids a-ids.csv --out resolved.csv",
    ]
    code = (
        "import sys; from veilmatch.app.cli import cli\n"
        f"for command in {commands}: cli(command.split(), standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, check=True)
    assert (tmp_path / "resolved.csv").exists() and b"numba" not in done.stdout.split()


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_leaves_no_file_and_no_process(tmp_path, stop):
    invent_people(2000).write(tmp_path)
    command = [*PROGRAM, "link", "a.csv", "b.csv", "--out", "out", "--k", "1", "--groups", "20000"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # Tests started with "&" or nohup ignore some signals, and the program would inherit that.
        preexec_fn=lambda: signal.signal(getattr(signal, stop), signal.SIG_DFL),
    ) as run:
        while len(children := psutil.Process(run.pid).children()) < 2 and run.poll() is None:
            time.sleep(0.01)
        time.sleep(0.1)
        # A terminal sends Ctrl+C to the whole group, also to workers that are still starting.
        (os.kill if stop == "SIGTERM" else os.killpg)(run.pid, getattr(signal, stop))
        assert (run.communicate()[1], run.returncode) == ("Cancelled.\n", 130)
    _, alive = psutil.wait_procs(children, 5)
    assert not [process for process in alive if process.status() != psutil.STATUS_ZOMBIE]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "b.csv", "truth.csv"]


def test_a_terminal_shows_each_phase_and_the_time_left(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with running() as (_, monitor):
        monitor.report("Reading")
        monitor.report("Searching", 0)
        time.sleep(0.11)  # Redrawing is limited to ten times a second.
        monitor.report("Searching", 0.5)
    shown = capsys.readouterr()
    assert not shown.out and "\n" not in shown.err
    assert all(text in shown.err for text in ("Reading…", "Searching:  50%", " left"))


def test_more_pairs_than_memory_holds_are_refused_before_the_search(veilmatch):
    invent_people(5_000).write(Path())
    assert "too many to hold in memory" in veilmatch.refuses("link a.csv b.csv --out out --threshold 0.95")
    for name in ("a.csv", "b.csv"):
        write_csv(Path(name), ["id", "first name", "surname"], [(n, "John", "Doe") for n in range(5_000)])
    assert "Thousands of rows are identical" in veilmatch.refuses("link a.csv b.csv --out out")
