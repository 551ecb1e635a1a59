"""The miner against pyfim and mlxtend, on one core, with the baskets already in memory.

Usage: python benchmarks/mining.py [CASE...]
"""

import json
import sys
import time
from collections.abc import Iterator
from fractions import Fraction

from basket_cases import cases, rows_of, sample
from harness import WORK, peer, print_table

from veilmatch.core.itemsets.baskets.itemsets import Baskets
from veilmatch.core.itemsets.mining.listing import list_itemsets
from veilmatch.core.itemsets.mining.mined import Kind, MineRequest
from veilmatch.core.itemsets.mining.thresholds import least_count


def timed(request: MineRequest) -> tuple[float, int]:
    """The best of three runs, of which the first also loads the kernels."""
    runs = []
    for _ in range(3):
        start = time.perf_counter()
        found = len(list_itemsets(request))
        runs.append(time.perf_counter() - start)
    return min(runs), found


def against_peers(names: list[str]) -> Iterator[list[object]]:
    WORK.mkdir(parents=True, exist_ok=True)
    for case in cases(names):
        baskets, support = Baskets.of(rows_of(case["file"])), Fraction(case["min_support"])
        seconds, found = timed(MineRequest(baskets, support))
        if found != case["frequent"]:
            sys.exit(f"{case['name']}: found {found:,} itemsets, and not {case['frequent']:,}.")
        (WORK / "baskets.json").write_text(json.dumps(baskets.rows.tolist()))
        row: list[object] = [case["name"], f"{found:,}", f"{seconds:.3f}"]
        for name in ("pyfim", "mlxtend"):
            theirs, count = peer(
                "run_miners.py", WORK / "baskets.json", least_count(support, len(baskets)), name
            )
            if count not in (found, None):
                sys.exit(f"{case['name']}: {name} found {count:,} itemsets, and not {found:,}.")
            over = "over " if count is None else ""
            row += [f"{over}{theirs:.3f}", f"{over}{theirs / seconds:.1f}"]
        yield row


def dense_sample() -> Iterator[list[object]]:
    baskets = sample("connect.dat.gz", 100)
    for support in ("0.5", "0.3"):
        seconds, found = timed(MineRequest(baskets, Fraction(support), Kind.MAXIMAL))
        yield [support, f"{found:,}", f"{seconds:.3f}"]


if __name__ == "__main__":
    header = ["Case", "Itemsets", "Veilmatch (s)", "pyfim (s)", "× ours", "mlxtend (s)", "× ours"]
    print_table(header, against_peers(sys.argv[1:]))
    print_table(["100 rows of connect, at", "Maximal itemsets", "Seconds"], dense_sample())
