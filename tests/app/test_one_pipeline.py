"""The window, the command line and the API give the same links and the same notes."""

import csv
import gzip
from contextlib import nullcontext
from pathlib import Path

import pytest
from click.testing import CliRunner
from PySide6.QtWidgets import QLabel

from synthetic import invent_people
from veilmatch.app.cli import cli
from veilmatch.core import VeilmatchError
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.core.linkage.outputs.linkage import MORE_ROWS
from veilmatch.workers import link_tables

CASES = Path(__file__).parents[1] / "fixtures" / "cases"


@pytest.fixture(autouse=True)
def secret(pool, tmp_path, monkeypatch):
    monkeypatch.setattr("veilmatch.workers.pool.processes.WorkerPool", lambda _: nullcontext(pool))
    create_secret(tmp_path / "secret.key", bytes(32))
    return tmp_path / "secret.key"


def repeated_rows(folder):
    for file in (CASES / "episodes_and_deaths").iterdir():
        (folder / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    return "a.csv", "b.csv"


def doubtful_links(folder):
    invent_people(1500, profile="voters", overlap=0.05, edits=3).write(folder)
    return "a.csv", "b.csv"


def one_file_twice(folder):
    invent_people(200).write(folder)
    return "a.csv", "a.csv"


def by_command(paths, secret, out):
    done = CliRunner().invoke(cli, ["link", *map(str, paths), "--secret", str(secret), "--out", str(out)])
    return [line.removeprefix("Note: ") for line in done.stderr.splitlines()]


@pytest.mark.parametrize(
    ("write", "note"),
    [(repeated_rows, MORE_ROWS), (doubtful_links, "likely missed"), (one_file_twice, "the same table")],
    ids=["repeats", "doubts", "twice"],
)
def test_all_three_give_the_same_links_and_notes(steward, prompts, secret, tmp_path, write, note):
    paths = [tmp_path / name for name in write(tmp_path)]
    command, window = tmp_path / "command", tmp_path / "window"
    notes, links = by_command(paths, secret, command), link_tables(*paths, secret=secret)
    steward.drop(*paths)
    steward.press_next(until="Encode")
    steward.drop(secret)
    steward.press_next(until="Results")
    prompts.answer(window)
    while prompts.answers:
        steward.press_next()

    for name in ("people.csv", "matches.csv"):
        assert (window / name).read_bytes() == (command / name).read_bytes()
    with (command / "matches.csv").open(encoding="utf-8") as file:
        written = [(r["id_a"], r["id_b"], r["probability"], r["person_id"]) for r in csv.DictReader(file)]
    assert written == [(r.id_a, r.id_b, f"{r.probability:.4f}", r.person_id) for r in links.itertuples()]
    assert notes == links.attrs["notes"] == list(steward.tab.model.linkage.notes)
    assert written and any(note in each for each in notes)
    assert any(
        note in each.text() for page in steward.tab.pages.values() for each in page.findChildren(QLabel)
    )


def test_a_check_against_true_pairs_says_that_it_counts_rows(steward, tmp_path):
    steward.drop(*(tmp_path / name for name in repeated_rows(tmp_path)))
    steward.press_next(until="Results")
    steward.drop(tmp_path / "truth.csv")
    assert "These count pairs of rows" in steward.page.view.truth.content.about.text()


def test_all_three_refuse_a_secret_as_a_table(steward, secret, tmp_path):
    invent_people(10).write(tmp_path)
    paths, refusal = [tmp_path / "a.csv", secret], "secret.key is a secret, not a table"
    assert refusal in by_command(paths, secret, tmp_path / "out")[0]
    with pytest.raises(VeilmatchError, match=refusal):
        link_tables(*paths)
    steward.drop(*paths)
    assert refusal in steward.page.slots[1].messages.text("problems")
    assert not steward.page.slots[1].preview.model().rowCount()
