"""Time `veilmatch link`, from CSV files to matches.csv, beside its peers. Prints Markdown. Linux only.

Every ratio is of two figures measured in this run. Memory is the peak over all processes.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from harness import ROOT, WORK, id_pairs, measure, peer, people, print_table

VEILMATCH = Path(sys.executable).with_name("veilmatch")
SECRET = WORK / "benchmark.key"
PLOT = ROOT / "docs" / "images" / "predicted-time.png"
# numba then compiles for a processor with AVX2 and no AVX-512, as most laptops have.
WITHOUT_AVX512 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
ROUNDS = 7

Rows = Iterator[list[object]]


@dataclass(frozen=True)
class Run:
    seconds: float
    f1: float
    report: dict[str, Any]


@cache
def link(folder: Path) -> Run:
    return link_in_turn(folder, [()])[0]


def link_in_turn(folder: Path, settings: Sequence[Sequence[object]]) -> list[Run]:
    """Medians for each list of options. They take turns, so that a slow spell hits them all alike."""
    rounds = [[link_once(folder, *options) for options in settings] for _ in range(ROUNDS)]
    return [_median_run(runs) for runs in zip(*rounds, strict=True)]


def _median_run(runs: Sequence[Run]) -> Run:
    timings = {
        name: median(run.report[name] for run in runs) for name in ("predicted_seconds", "search_seconds")
    }
    return Run(median(run.seconds for run in runs), runs[0].f1, runs[0].report | timings)


def link_once(folder: Path, *options: object) -> Run:
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        subprocess.run(_command(folder, out, *options), check=True, capture_output=True)
        seconds = time.perf_counter() - start
        found, true = id_pairs(Path(out, "matches.csv")), id_pairs(folder / "truth.csv")
        report = json.loads(Path(out, "report.json").read_text(encoding="utf-8"))
    return Run(seconds, 2 * len(found & true) / (len(found) + len(true)), report)


@cache
def gigabytes(size: int) -> float:
    """From a run of its own, since watching memory slows it."""
    with tempfile.TemporaryDirectory() as out:
        return measure(_command(people(size), out)).gigabytes


def _command(folder: Path, out: str, *options: object) -> list[str]:
    files = [folder / "a.csv", folder / "b.csv", "--out", out, "--secret", SECRET]
    return list(map(str, [VEILMATCH, "link", *files, *options]))


@dataclass(frozen=True)
class Benchmark:
    """Each public method is a section. `scale` shrinks every file, for a quick trial."""

    scale: float

    def anonlink(self) -> None:
        """Against clkhash and anonlink comparing all pairs on one core, scaled up from 50,000 rows."""
        base = self._rows(50_000)
        theirs = peer("run_anonlink.py", "all-pairs", people(base))
        print(
            f"\nanonlink at {base:,} rows, F1 {theirs['f1']:.4f}: "
            f"{theirs['comparing']:.1f} s comparing, which grows with the pairs, "
            f"and {theirs['rest']:.1f} s for the rest, which grows with the rows."
        )

        def rows() -> Rows:
            for size in map(self._rows, (200_000, 1_000_000)):
                seconds = theirs["comparing"] * (size / base) ** 2 + theirs["rest"] * size / base
                run = link(people(size))
                yield [*_cells(size, run), f"{seconds:,.0f}", f"{seconds / run.seconds:.1f}"]

        print_table([*RUN_HEADER, "anonlink, seconds", "Times faster"], rows())

    def psig(self) -> None:
        """Against clkhash and anonlink with blocklib's P-Sig blocking."""
        size = self._rows(200_000)
        run, theirs = link(people(size)), peer("run_anonlink.py", "p-sig", people(size))
        ratio = theirs["seconds"] / run.seconds
        row = [*_cells(size, run), f"{theirs['seconds']:.1f}", f"{theirs['f1']:.4f}", f"{ratio:.1f}"]
        print_table([*RUN_HEADER, "P-Sig, seconds", "P-Sig, F1", "Times faster"], [row])

    def growth(self) -> None:
        """What ten times the rows costs."""
        runs = {size: link(people(size)) for size in map(self._rows, (100_000, 1_000_000))}
        small, large = runs.values()
        ratios = [
            "Ratio",
            f"{large.seconds / small.seconds:.1f}",
            f"{gigabytes(max(runs)) / gigabytes(min(runs)):.1f}",
            "",
        ]
        print_table(RUN_HEADER, [*(_cells(*item) for item in runs.items()), ratios])

    def workers(self) -> None:
        """Search time with one worker and with two."""
        size = self._rows(1_000_000)
        runs = link_in_turn(people(size), [("--workers", 1), ("--workers", 2)])
        one, two = (run.report["search_seconds"] for run in runs)
        row = [f"{size:,}", f"{one:.1f}", f"{two:.1f}", f"{one / two:.2f}"]
        print_table(["Rows a side", "One worker, seconds", "Two workers, seconds", "Times faster"], [row])

    def kernel(self) -> None:
        """Comparing half-full 1,024-bit filters on one core, against faiss's binary index."""
        filters = WORK / "filters.npy"
        shape = 2, max(self._rows(20_000), 4000), 16
        np.save(filters, np.random.default_rng(1).integers(0, 2**64, shape, np.uint64))

        def rows() -> Rows:
            for name, level, settings in (("All", "native", {}), ("No AVX-512", "avx2", WITHOUT_AVX512)):
                command = [sys.executable, ROOT / "benchmarks" / "kernel.py", filters]
                ours = float(subprocess.check_output(command, env={**os.environ, **settings}))
                theirs = peer("run_faiss.py", filters, level)
                yield [name, f"{ours / 1e6:,.0f}", f"{theirs / 1e6:,.0f}", f"{ours / theirs:.2f}"]

        print_table(["Instructions", "Million pairs a second", "faiss", "Times faster"], rows())

    def prediction(self) -> None:
        """Predicted against measured search time, from K_opt − 2 to K_opt + 2."""
        sweeps = {}
        for size in map(self._rows, (200_000, 1_000_000)):
            chosen = link(people(size)).report
            best, threshold = chosen["k"], chosen["threshold"]
            ks = range(max(best - 2, min(best, 1)), best + 3)
            runs = link_in_turn(people(size), [("--threshold", threshold, "--k", k) for k in ks])
            sweeps[size] = sweep = [run.report for run in runs]
            seconds = {report["k"]: report["search_seconds"] for report in sweep}
            loss = seconds[best] / min(seconds.values()) - 1
            print(
                f"\n{size:,} rows, ϑ = {threshold}: K_opt = {best} is {loss:.0%} slower than the fastest K."
            )
            print_table(["K", "Λ", "Predicted seconds", "Measured seconds", "Error"], map(_timing, sweep))
        plot_predictions(sweeps, PLOT if self.scale == 1 else WORK / PLOT.name)

    def largest(self) -> None:
        """Five million rows a side."""
        size = self._rows(5_000_000)
        print_table(RUN_HEADER, [_cells(size, link_once(people(size)))])

    def _rows(self, full_size: int) -> int:
        return round(full_size * self.scale)


SECTIONS = [name for name in vars(Benchmark) if not name.startswith("_")]
RUN_HEADER = ["Rows a side", "Seconds", "Peak GB", "F1"]


def _cells(size: int, run: Run) -> list[object]:
    return [f"{size:,}", f"{run.seconds:.1f}", f"{gigabytes(size):.2f}", f"{run.f1:.4f}"]


def _timing(report: dict[str, Any]) -> list[object]:
    predicted, measured = report["predicted_seconds"], report["search_seconds"]
    return [
        report["k"],
        report["groups"],
        f"{predicted:.2f}",
        f"{measured:.2f}",
        f"{predicted / measured - 1:+.0%}",
    ]


def plot_predictions(sweeps: dict[int, list[dict[str, Any]]], path: Path) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    import pyqtgraph as pg

    pg.setConfigOptions(background="w", foreground="k", antialias=True)
    application = pg.mkQApp()
    figure = pg.GraphicsLayoutWidget(size=(900, 360), show=True)
    for size, reports in sweeps.items():
        ks, predicted, measured = (
            [report[name] for report in reports] for name in ("k", "predicted_seconds", "search_seconds")
        )
        plot = figure.addPlot(
            title=f"{size:,} rows a side", labels={"bottom": "K", "left": "Search, seconds"}
        )
        plot.addLegend(offset=(10, -5))
        plot.plot(ks, predicted, pen=pg.mkPen("#0072b2", width=2), name="Predicted")
        plot.plot(ks, measured, pen=None, symbol="o", symbolBrush="#e69f00", name="Measured")
        plot.getAxis("bottom").setTicks([[(k, str(k)) for k in ks]])
        plot.getAxis("left").enableAutoSIPrefix(False)
        plot.setYRange(0, max(*predicted, *measured))
    application.processEvents()
    path.parent.mkdir(exist_ok=True)
    figure.grab().save(str(path))
    print(f"\nSaved {path.relative_to(ROOT)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of: {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--scale", type=float, default=1, help="multiply every number of rows by this")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(unknown)}")
    warm_up = people(20_000 if arguments.scale == 1 else 2000)
    if not SECRET.exists():
        subprocess.run([VEILMATCH, "secret", "--out", SECRET], check=True, stdout=subprocess.DEVNULL)
    link_once(warm_up, "--k", 4)  # Kernels are compiled once per installation, so that is not timed.
    for name in arguments.sections or SECTIONS:
        section = getattr(Benchmark(arguments.scale), name)
        print(f"\n## {section.__doc__.rstrip('.')}", flush=True)
        section()


if __name__ == "__main__":
    main()
