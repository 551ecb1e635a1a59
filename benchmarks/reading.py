"""Time and memory from two CSV files to the values that are encoded, in a new process as a user has it.

python benchmarks/reading.py [ROWS ...]
"""

import argparse
import sys
import time
from pathlib import Path

WORKERS = 2
ROUNDS = 2
MILLION = 1_000_000


def prepare(folder: Path, rounds: int) -> float:
    """The seconds that the last round took."""
    from veilmatch.app.cli.options import Reading
    from veilmatch.app.cli.running import running
    from veilmatch.app.cli.tables import Design
    from veilmatch.workers.linkage.pipeline import prepare_tables

    with running(WORKERS) as (pool, monitor):
        for _ in range(rounds):
            start = time.perf_counter()
            prepare_tables([folder / "a.csv", folder / "b.csv"], Reading(), Design(), pool, monitor)
    return time.perf_counter() - start


def register(rows: int) -> Path:
    """Past a million, the million is repeated with new IDs and house numbers: more is slow to invent."""
    from harness import WORK, people

    if rows <= MILLION:
        return people(rows)
    folder = WORK / f"repeated-{rows}"
    if (folder / "done").exists():
        return folder
    folder.mkdir(exist_ok=True)
    for name in ("a.csv", "b.csv"):
        with (folder / name).open("w") as file:
            header, *lines = (people(MILLION) / name).read_text().splitlines(keepends=True)
            file.write(header)
            for copy, start in enumerate(range(0, rows, MILLION), 1):
                for line in lines[: rows - start]:
                    before, address, postcode = line.rsplit(",", 2)
                    file.write(f"{copy}{before},{copy}{address},{postcode}")
    (folder / "done").touch()
    return folder


def figures(rows: int) -> list[str]:
    from harness import measure

    folder = register(rows)
    running = prepare(folder, 2)
    cold = min(measure([sys.executable, __file__, "--once", folder]) for _ in range(ROUNDS))
    return [f"{rows:,}", f"{running:.1f} s", f"{cold.seconds:.1f} s", f"{cold.gigabytes:.2f} GB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="*", default=[200_000, MILLION, 5 * MILLION])
    parser.add_argument("--once", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.once:
        prepare(arguments.once, 1)
        return
    from harness import print_table

    header = ["Rows a side", "Workers already running", "New process", "Peak memory"]
    print_table(header, map(figures, arguments.rows))


if __name__ == "__main__":
    main()
