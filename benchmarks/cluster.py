"""Link invented people through Livy with both strategies, and on this computer. Prints Markdown.

Without --livy it starts packaging/livy/serve.py, which needs Java 17 and Maven.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from harness import ROOT, people, print_table

from veilmatch.app.cli.linking import LinkRun, run_link
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.core.linkage.options import LinkOptions
from veilmatch.workers.cluster.profile import Profile, Strategy
from veilmatch.workers.cluster.search import ClusterSearcher
from veilmatch.workers.linking import warm_up
from veilmatch.workers.monitor import Monitor
from veilmatch.workers.pool import WorkerPool

HEADER = ["Where", "Whole run, s", "Search, s", "In Spark, s", "Shuffled, MB", "Comparisons", "Same links"]


@contextmanager
def own_livy() -> Iterator[str]:
    command = [sys.executable, ROOT / "packaging" / "livy" / "serve.py", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def compare(data: Path, options: LinkOptions, searchers: list[ClusterSearcher], out: Path) -> None:
    create_secret(out / "key", bytes(range(32)))
    run = LinkRun(data / "a.csv", data / "b.csv", out, options, secret=out / "key")
    reports, links = {}, []

    def measure(searcher: ClusterSearcher | None) -> list[object]:
        start = time.perf_counter()
        run_link(run, pool, Monitor(), searcher)
        seconds = time.perf_counter() - start
        place = searcher.strategy.capitalize() if searcher else "This computer"
        reports[place] = report = json.loads((out / "report.json").read_bytes())
        links.append((out / "matches.csv").read_bytes())
        spark = searcher and searcher.figures
        return [
            place,
            f"{seconds:.1f}",
            f"{report['search_seconds']:.1f}",
            *((f"{spark.seconds:.1f}", f"{spark.shuffle_bytes / 1e6:,.0f}") if spark else ("", "")),
            f"{report['comparisons']:,}",
            "yes" if links[-1] == links[0] else "NO",
        ]

    with WorkerPool() as pool:
        warm_up(pool, Monitor())
        print_table(HEADER, map(measure, [None, *searchers]))
    local = reports["This computer"]
    print("\nϑ = {threshold}, K = {k}, Λ = {groups}; {matches:,} links.".format(**local))
    if "St2" in reports:
        repeats = local["comparisons"] - reports["St2"]["comparisons"]
        print(f"Duplicate comparisons: {repeats:,}, or {repeats / local['comparisons']:.1%} of St1's.")
    print("Kernels:", "numba" if searchers[-1].figures.is_compiled else "numpy")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300_000, help="a side (default: 300,000)")
    parser.add_argument("--strategy", type=Strategy, choices=list(Strategy), help="default: both")
    parser.add_argument("--k", type=int, help="hashes per key (default: chosen from the data)")
    parser.add_argument("--livy", metavar="URL", help="a server that needs no sign-in")
    parser.add_argument("--no-numba", action="store_true", help="use the server's own Python, not this one")
    arguments = parser.parse_args()
    data, python = people(arguments.rows), "" if arguments.livy or arguments.no_numba else sys.executable
    with (
        nullcontext(arguments.livy) if arguments.livy else own_livy() as url,
        tempfile.TemporaryDirectory() as out,
    ):
        strategies = [arguments.strategy] if arguments.strategy else list(Strategy)
        searchers = [ClusterSearcher(Profile(url=url, python=python), strategy=each) for each in strategies]
        compare(data, LinkOptions(k=arguments.k), searchers, Path(out))


if __name__ == "__main__":
    main()
