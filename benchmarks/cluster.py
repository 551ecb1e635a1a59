"""Link invented people on this computer and through Livy with both strategies. Prints Markdown.

Without --livy it starts packaging/livy/serve.py, which needs Java 17 and Maven.
"""

import argparse
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import ROOT, people, print_table

from veilmatch.core.linkage.options import LinkOptions
from veilmatch.core.linkage.scoring.result import LinkResult
from veilmatch.core.linkage.scoring.rules import Tuned
from veilmatch.core.linkage.search.plan import padded_words
from veilmatch.core.linkage.tuning.survey import Rates, Survey
from veilmatch.workers.cluster.diagnosis import check_cluster
from veilmatch.workers.cluster.prediction import predict
from veilmatch.workers.cluster.profile import Profile, Strategy
from veilmatch.workers.cluster.search import ClusterSearcher
from veilmatch.workers.linkage.encoding import encode_prepared
from veilmatch.workers.linkage.linking import LinkRequest, link, survey
from veilmatch.workers.linkage.pipeline import Tables, prepare_tables
from veilmatch.workers.linkage.reading import FileChoice
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

HEADER = [
    "Where",
    "Search, s",
    "Predicted, s",
    "Of that in Spark, s",
    "Shuffled, MB",
    "Comparisons",
    "Same links",
]
SIZED_ROWS = (10_000_000, 100_000_000)
OPTIONS = LinkOptions(threshold=0.36, k=5)  # Fixed, so that runs can be compared.


@contextmanager
def own_livy() -> Iterator[str]:
    command = [sys.executable, ROOT / "packaging" / "livy" / "serve.py", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()


def prepare(folder: Path, pool: WorkerPool) -> LinkRequest:
    tables = Tables((FileChoice(folder / "a.csv"), FileChoice(folder / "b.csv")))
    inputs = encode_prepared(prepare_tables(tables, pool, Monitor()), bytes(32), pool, Monitor())
    request = LinkRequest(inputs, OPTIONS)
    return replace(request, survey=survey(request, pool, Monitor()))


def measure(request: LinkRequest, here: LinkResult, searcher: ClusterSearcher, pool: WorkerPool) -> list[str]:
    there, figures = link(request, pool, Monitor(), searcher).result, searcher.figures
    columns = "rows", "score"
    is_same = all(np.array_equal(getattr(here.links, each), getattr(there.links, each)) for each in columns)
    predicted = predict(
        Tuned.of(request.survey, request.options), searcher.profile.measured, searcher.strategy
    )
    repeats = here.comparisons - there.comparisons
    return [
        f"{searcher.strategy.capitalize()}, {'numba' if figures.is_compiled else 'numpy'}",
        f"{there.search_seconds:.1f}",
        f"{predicted.total:.1f}",
        f"{figures.seconds:.1f}",
        f"{figures.shuffle_bytes / 1e6:,.0f}",
        f"{there.comparisons:,}" + (f" ({repeats:,} duplicates avoided)" if repeats else ""),
        "yes" if is_same else "NO",
    ]


def calculate(surveyed: Survey, threshold: float, rows: int) -> list[str]:
    """The same people in larger files: matches grow with the rows, and other pairs with their square."""
    scale, matches = rows / surveyed.sizes[0], np.minimum(surveyed.matches, surveyed.pairs)
    pairs = (surveyed.pairs - matches) * scale**2 + matches * scale
    larger = replace(
        surveyed, sizes=(rows, rows), pairs=pairs, matches=matches * scale, rates=Rates(), workers=1
    )
    tuning = Tuned.of(larger, LinkOptions(threshold=threshold)).tuning
    keys, listed = 2 * rows * tuning.groups * 8, tuning.expected_comparisons * 8
    sizes = 2 * rows * (8 * padded_words(surveyed.words) + 4), keys, keys + listed
    return [
        f"{rows:,}",
        f"{tuning.k}, {tuning.groups}",
        f"{tuning.expected_comparisons / 1e9:,.0f}",
        f"{tuning.predicted_seconds / 3600:.1f}",
        *(f"{size / 1e9:,.1f}" for size in sizes),
    ]


def compare(request: LinkRequest, profile: Profile, strategies: list[Strategy], pool: WorkerPool) -> None:
    link(request, pool, Monitor())  # Here, kernels are compiled once per installation.
    here = link(request, pool, Monitor()).result
    tuning = here.tuning

    def rows() -> Iterator[list[str]]:
        seconds = f"{here.search_seconds:.1f}", f"{tuning.predicted_seconds:.1f}"
        yield ["This computer", *seconds, "", "", f"{here.comparisons:,}", ""]
        for strategy in strategies:
            yield measure(request, here, ClusterSearcher(profile, strategy=strategy), pool)

    print(f"ϑ = {tuning.threshold}, K = {tuning.k}, Λ = {tuning.groups}; {len(here.links):,} links.")
    print_table(HEADER, rows())


def tested(profile: Profile) -> Profile:
    last = check_cluster(profile, None, Monitor())[-1]
    if not last.passed:
        raise SystemExit(last.text)
    print(last.measured)
    return replace(profile, measured=last.measured)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[300_000], help="a side (default: 300,000)")
    parser.add_argument("--strategy", type=Strategy, choices=list(Strategy), help="default: both")
    parser.add_argument("--livy", metavar="URL", help="a server that needs no sign-in")
    parser.add_argument("--python", default="", metavar="PATH", help="default: the server's own")
    arguments = parser.parse_args()
    strategies = [arguments.strategy] if arguments.strategy else list(Strategy)
    with WorkerPool() as pool, nullcontext(arguments.livy) if arguments.livy else own_livy() as url:
        profile = tested(Profile(url=url, python=arguments.python))
        for rows in arguments.rows:
            print(f"\n{rows:,} rows a side: ", end="")
            compare(request := prepare(people(rows), pool), profile, strategies, pool)
    print(f"\nCalculated from {rows:,} rows, not measured:")
    print_table(
        ["Rows a side", "K, Λ", "Billion comparisons", "Core hours", "Upload, GB", "St1, GB", "St2, GB"],
        (calculate(request.survey, OPTIONS.threshold, size) for size in SIZED_ROWS),
    )


if __name__ == "__main__":
    main()
