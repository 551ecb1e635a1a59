"""Measure `veilmatch link`, with no option set, on invented files of things. Prints Markdown."""

import argparse
import tempfile
from pathlib import Path

from groupings import pair_scores, read_grouping
from harness import print_table

from synthetic_things import SORTS, write_things
from veilmatch.app.cli.linking import LinkRun, run_link
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

FILES, KIN = (1, 2, 5), (0.2, 1.0)


def pair_f1(sort: str, count: int, files: int, kin: float, seed: int, pool: WorkerPool) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        paths = write_things(folder, sort, count, files, kin=kin, seed=seed)
        create_secret(folder / "secret.key", bytes(32))
        run_link(LinkRun(tuple(paths), folder / "out", secret=folder / "secret.key"), pool, Monitor())
        return pair_scores(read_grouping(folder / "out" / "people.csv"), read_grouping(folder / "truth.csv"))[
            0
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sorts", nargs="*", default=list(SORTS), help=f"any of {', '.join(SORTS)}")
    parser.add_argument("--things", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    cases = [(files, kin) for kin in KIN for files in FILES]
    with WorkerPool() as pool:
        print_table(
            ["Pair F1", *(f"Files: {files}, families whole: {kin:.0%}" for files, kin in cases)],
            (
                [sort, *(f"{pair_f1(sort, asked.things, *case, asked.seed, pool):.3f}" for case in cases)]
                for sort in asked.sorts
            ),
        )


if __name__ == "__main__":
    main()
