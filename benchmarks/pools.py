"""Measure the grouping of one file or many into people, with no option set. Prints Markdown."""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from groupings import Grouping, pair_scores, read_grouping
from harness import SHARED, WORK, Usage, measure, peer, print_table
from people_sets import REGISTRY

VEILMATCH = Path(sys.executable).with_name("veilmatch")
SPLINK = SHARED / "tools" / "peer_splink.py"
OUT = WORK / "people-out"
RUNS = 3


def registry(people: int | None = None) -> Path:
    """Three files as the generator makes them, or four for so many people."""
    folder = WORK / f"registry-of-{people or 'three'}"
    if not (folder / "next" / "truth.csv").exists():
        options = [f"--people={people}", "--clinics=2"] if people else []
        subprocess.run([sys.executable, REGISTRY, folder, *options], check=True, stdout=subprocess.DEVNULL)
    return folder


def tables(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.csv") if path.stem != "truth")


def sets() -> list[Path]:
    """With the first three files of each set that has more."""
    folders = sorted((SHARED / "data" / "people").glob("*/"))
    return [registry(), *folders, *(_first_three(each) for each in folders if len(tables(each)) > 3)]


def _first_three(folder: Path) -> Path:
    fewer, kept = WORK / f"three of {folder.name}", tables(folder)[:3]
    fewer.mkdir(parents=True, exist_ok=True)
    for path in kept:
        shutil.copy(path, fewer)
    names = ("source", *(path.stem for path in kept))
    lines = (folder / "truth.csv").read_text("utf-8").splitlines(keepends=True)
    (fewer / "truth.csv").write_text(
        "".join(line for line in lines if line.partition(",")[0] in names), "utf-8"
    )
    return fewer


def link(folder: Path, *options: object) -> tuple[Usage, Grouping]:
    shutil.rmtree(OUT, ignore_errors=True)
    usage = measure([VEILMATCH, "link", *tables(folder), "--out", OUT, *options])
    return usage, read_grouping(OUT / "people.csv")


def scores(folder: Path, found: Grouping) -> list[float]:
    """Pair F1, people wholly right, and the true and estimated numbers wrongly joined and left split."""
    true, report = read_grouping(folder / "truth.csv"), json.loads((OUT / "report.json").read_text("utf-8"))
    parts = len({(found[row], true[row]) for row in true})
    joined, split = (parts - len(set(each.values())) for each in (found, true))
    return [
        *pair_scores(found, true),
        joined,
        report["estimated_false_people"],
        split,
        report["estimated_missed_people"],
    ]


def _shown(figures: list[float]) -> list[str]:
    return [f"{figures[0]:.4f}", f"{figures[1]:.3f}", *(f"{count:,.0f}" for count in figures[2:])]


_SCORES = ["Pair F1", "People wholly right", "Wrongly joined", "Estimated", "Left split", "Estimated"]


def accuracy() -> None:
    def rows() -> Iterator[list[str]]:
        for folder in sets():
            runs = [scores(folder, link(folder)[1]) for _ in range(RUNS)]
            whole_record = scores(folder, link(folder, "--whole-record")[1])[0]
            medians = [statistics.median(each) for each in zip(*runs, strict=True)]
            yield [folder.name, f"{_splink(folder)['f1']:.4f}", *_shown(medians), f"{whole_record:.4f}"]

    print_table(["Set", "Splink's F1", *_SCORES, "F1 with `--whole-record`"], rows())


def speed() -> None:
    def rows() -> Iterator[list[str]]:
        for folder in (registry(60_000), registry(600_000)):
            runs = [link(folder) for _ in range(RUNS)]
            seconds = statistics.median(usage.seconds for usage, _ in runs)
            peak, found, splink = max(usage.gigabytes for usage, _ in runs), runs[-1][1], _splink(folder)
            ours = [f"{len(found):,}", f"{seconds:.1f}", f"{peak:.2f}", *_shown(scores(folder, found))]
            yield [*ours, f"{splink['seconds']}", f"{splink['f1']}", f"{splink['seconds'] / seconds:.1f}"]

    print_table(
        ["Rows", "Seconds", "Peak GB", *_SCORES, "Splink's seconds", "Its F1", "Times as fast"], rows()
    )


def update() -> None:
    first, index = registry(), WORK / "people.vmindex"
    index.unlink(missing_ok=True)
    before, after, again = (link(each, "--index", index)[1] for each in (first, *[first / "next"] * 2))
    was, now = read_grouping(first / "truth.csv"), read_grouping(first / "next" / "truth.csv")
    kept = statistics.mean(before[row] == after[row] for row in before if row in after)
    owned = {(before[row], was[row]) for row in before}
    still_owned = {after[row] for row in after if (after[row], now[row]) in owned}
    passed = set(before.values()).intersection(after.values()) - still_owned
    f1 = (f"{pair_scores(*each)[0]:.4f}" for each in ((before, was), (after, now)))
    print_table(
        [
            "Rows that kept their ID",
            "IDs that passed to another person",
            "Pair F1 before",
            "After",
            "Rows changed by a rerun",
        ],
        [[f"{kept:.2%}", len(passed), *f1, sum(after[row] != again[row] for row in after)]],
    )


def _splink(folder: Path) -> dict[str, float]:
    return peer(SPLINK, folder)


def main() -> None:
    sections = {each.__name__: each for each in (accuracy, update, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", default=list(sections), help=f"any of {', '.join(sections)}")
    for name in parser.parse_args().sections:
        sections[name]()


if __name__ == "__main__":
    main()
