"""Adding rows to the public basket files: the whole command on each case, and the paper's Table 2.

Usage: python benchmarks/hiding.py cases [--margin M] [--no-check] [CASE...]
       python benchmarks/hiding.py partitions [FILE...]
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from basket_cases import CHECKER, cases, hide, path_of, sample
from harness import print_table

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Itemset
from veilmatch.core.itemsets.hiding.interface import HideRequest, HideResult
from veilmatch.core.itemsets.hiding.progress import State
from veilmatch.core.itemsets.mining.mined import MineRequest
from veilmatch.workers.itemsets import hiding, mining
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

SOLVER_SECONDS = 20

# As in the paper's Table 1: file, rows, threshold, how many sensitive itemsets, and their highest count.
SAMPLES = [
    ("T10I4D100K", 300, "0.025", 3, 8),
    ("T10I4D100K", 300, "0.03", 5, 11),
    ("connect", 100, "0.97", 3, 97),
    ("retail", 400, "0.03", 3, 14),
    ("retail", 400, "0.05", 5, 24),
]


def whole_command(names: list[str], margin: str, check: bool) -> Iterator[list[object]]:
    """With `check`, each release goes through a program that shares no code with ours, and takes longer."""
    for case in cases(names):
        original, support = path_of(case["file"]), case["min_support"]
        usage, release, sensitive, facts = hide(case, f"margin{margin}", f"--margin={margin}")
        if check:
            command = [sys.executable, CHECKER, original, release, support, sensitive]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        bound = facts.get("Fewest without side effects", facts["Fewest that can hide (Q)"])
        yield [
            case["name"], facts["Added"].split()[0], bound.split()[-1],
            facts["Safety margin kept"],
            f"{usage.seconds:.1f}", f"{usage.gigabytes:.2f}", facts["Added baskets"].rstrip(")").split()[-1],
        ]  # fmt: skip


def choose(baskets: Baskets, support: Fraction, number: int, highest: int, pool: WorkerPool) -> list[Itemset]:
    """The commonest itemsets up to a count, with as near to `number` items each as the sample has."""
    mined = mining.mine(MineRequest(baskets, support), pool, Monitor())
    order = np.lexsort((-mined.counts, np.abs(mined.itemsets.lengths - number), mined.counts > highest))
    return mined.itemsets.take(order[:number]).tolist()


def figures(result: HideResult) -> tuple[int, float, int, int]:
    """The largest part's constraints, all the parts' seconds, and the extension's rows and items."""
    added = result.choose().change.added
    if result.method == "auto":
        sys.exit(" ".join(result.notes))
    largest = max(part.constraints for part in result.parts)
    return largest, sum(part.seconds for part in result.parts), len(added), len(added.items)


def against_exact(files: list[str]) -> Iterator[list[object]]:
    with WorkerPool(1) as pool:
        for file, rows, support, number, highest in SAMPLES:
            if files and file not in files:
                continue
            baskets = sample(f"{file}.dat.gz", rows)
            sensitive = tuple(choose(baskets, Fraction(support), number, highest, pool))
            results = [
                hiding.hide(
                    HideRequest(
                        baskets, Fraction(support), sensitive, Fraction(0),
                        "exact" if parts == 1 else "partition", parts,
                        time_limit=SOLVER_SECONDS, disguise=False, seed=1,
                    ),
                    pool, Monitor(),
                )
                for parts in (1, 2, 4)
            ]  # fmt: skip
            row: list[object] = [f"{file}, {rows} rows, {support}, {number} sensitive"]
            for exact, *others in zip(*map(figures, results), strict=True):
                changes = ", ".join(f"{other / exact - 1:+.0%}" for other in others)
                row.append(f"{round(exact, 2):,} ({changes})")
            proved = ({part.state for part in result.parts} == {State.OPTIMAL} for result in results)
            yield [*row, ", ".join("yes" if optimal else "no" for optimal in proved)]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("table", choices=["cases", "partitions"])
    parser.add_argument("names", nargs="*")
    parser.add_argument("--margin", default="0")
    parser.add_argument("--check", action=argparse.BooleanOptionalAction, default=CHECKER.exists())
    arguments = parser.parse_intermixed_args()
    with WorkerPool(1) as compiler:
        mining.warm_up(compiler, Monitor())
    if arguments.table == "cases":
        header = ["Case", "Rows added", "Lower bound", "Margin kept", "Seconds", "GB", "Best clue"]
        print_table(header, whole_command(arguments.names, arguments.margin, arguments.check))
    else:
        header = ["Sample", "Constraints", "Solver seconds", "Rows", "Items", "Proved optimal"]
        print_table(header, against_exact(arguments.names))
