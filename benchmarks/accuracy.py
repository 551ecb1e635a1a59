"""Measure the links of `veilmatch link` against known true pairs, beside its peers. Prints Markdown.

Each figure is the median over three secrets. Veilmatch never sees the truth; anonlink is tuned with it.
"""

import argparse
import hashlib
import itertools
import json
import statistics
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import people_sets
from harness import PEERS, SHARED, WORK, id_pairs, peer, people, print_table

from veilmatch.app.cli import linking
from veilmatch.app.cli.tables import Design
from veilmatch.core.linkage.encoding.encodings import PaperFilters, RecordFilters
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.core.linkage.options import PAPER_OPTIONS, LinkOptions, Matching
from veilmatch.core.linkage.outputs.linkage import Linkage
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

PUBLIC = SHARED / "data" / "linkage"
ONE_TO_ONE_SETS = ("febrl4", "febrl4_half", "ons_census_cis", "rldata10000", "splink_historical")
SET_WITH_DUPLICATES = "splink_fake1000"
INVENTED_ROWS = 10_000
PAPER_ROWS = 50_000
DEFAULTS, DEFAULT_DESIGN = LinkOptions(), Design()

Rows = Iterator[list[object]]


class Outcome(NamedTuple):
    links: float
    false_links: float
    estimated_false_links: float
    missed_links: float
    estimated_missed_links: float
    recall: float
    f1: float
    best_f1: float  # With the cut-off that the truth favours.
    threshold: float
    groups: float
    comparisons: float


def link(folder: Path, options: LinkOptions, design: Design, secret: bytes, pool: WorkerPool) -> Outcome:
    """Run the command's own steps, and score the files that they write."""
    # The files stop at the cut-off, so the links below it are taken from what is handed to the export.
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.object(linking, "export", wraps=linking.export) as export,
    ):
        out, key = Path(scratch, "out"), Path(scratch, "secret.key")
        create_secret(key, secret)
        run = linking.LinkRun((folder / "a.csv", folder / "b.csv"), out, options, design=design, secret=key)
        linking.run_link(run, pool, Monitor())
        found, true = id_pairs(out / "matches.csv"), id_pairs(folder / "truth.csv")
        report = json.loads((out / "report.json").read_text(encoding="utf-8"))
    right = len(found & true)
    return Outcome(
        links=len(found),
        false_links=len(found) - right,
        estimated_false_links=report.get("estimated_false_links", np.nan),
        missed_links=len(true) - right,
        estimated_missed_links=report.get("estimated_missed_links", np.nan),
        recall=right / max(len(true), 1),
        f1=2 * right / max(len(found) + len(true), 1),
        best_f1=best_f1(export.call_args.args[0].linkage, true),
        threshold=report["threshold"],
        groups=report["groups"],
        comparisons=report["comparisons"],
    )


def untidy(folder: Path, options: LinkOptions, secret: bytes, pool: WorkerPool) -> people_sets.Scores:
    with tempfile.TemporaryDirectory() as scratch:
        out, key = Path(scratch, "out"), Path(scratch, "secret.key")
        create_secret(key, secret)
        linking.run_link(
            linking.LinkRun((folder / "a.csv", folder / "b.csv"), out, options, secret=key), pool, Monitor()
        )
        return people_sets.score(folder, out)


def best_f1(linkage: Linkage, true: set[tuple[str, str]]) -> float:
    links = linkage.result.row_links
    ids = [source.ids.take(rows).tolist() for source, rows in zip(linkage.sources, links.rows, strict=True)]
    right = np.cumsum([pair in true for pair in zip(*ids, strict=True)])
    f1 = 2 * right / (np.arange(1, len(right) + 1) + len(true))
    ends_a_tie = (
        np.diff(linkage.result.links.score[links.link], append=-np.inf) < 0
    )  # No cut-off parts equal scores.
    return float(f1[ends_a_tie].max(initial=0))


def anonlink(folder: Path, secret: bytes, matching: Matching) -> dict[str, float]:
    """Its answer depends on these inputs alone and takes minutes, so it is kept for the next run."""
    inputs = [PEERS / "run_anonlink.py", PEERS / "requirements.txt", *sorted(folder.glob("*.csv"))]
    digest = hashlib.sha256(b"".join([secret, matching.encode(), *map(Path.read_bytes, inputs)]))
    kept = WORK / f"anonlink-{digest.hexdigest()[:16]}.json"
    if not kept.exists():
        kept.write_text(json.dumps(peer("run_anonlink.py", "accuracy", folder, secret.hex(), matching)))
    return dict(json.loads(kept.read_text()))


@dataclass(frozen=True)
class Benchmark:
    """Each public method is a part. `folders`, if any, take the place of the usual sets."""

    pool: WorkerPool
    secrets: list[bytes]
    folders: list[Path]

    def sets(self) -> None:
        """F1 with no option set, and one link a record."""
        self._beside_peers(self._sets(), Matching.ONE_TO_ONE)

    def duplicates(self) -> None:
        """F1 with duplicates inside each file, and `--matching all`."""
        folders = self.folders or _public(SET_WITH_DUPLICATES)
        self._beside_peers({folder.name: folder for folder in folders}, Matching.ALL)

    def untidy(self) -> None:
        """Untidy files: a registry, and inputs that each stand for a kind of fault."""

        def rows() -> Rows:
            for folder in [
                *people_sets.registries(1),
                *people_sets.invented(),
                *people_sets.hard_ones(),
                *people_sets.namesakes(),
                *people_sets.cases(),
            ]:
                matching = Matching.ALL if folder.name in people_sets.REPEATING else Matching.ONE_TO_ONE
                runs = [
                    untidy(folder, replace(DEFAULTS, matching=matching), each, self.pool)
                    for each in self.secrets
                ]
                f1, *counts = map(statistics.median, zip(*runs, strict=True))
                yield [folder.name, *_f1(f1), *(f"{count:,.0f}" for count in counts)]

        print_table(["Set", "F1", *ERRORS], rows())

    def whole_record(self) -> None:
        """F1 with `--whole-record`."""

        def rows() -> Rows:
            for name, folder in self._sets().items():
                ours = self._link(folder, design=Design(RecordFilters()))
                noisy = self._link(folder, design=Design(RecordFilters(0.05)))
                yield [name, *_f1(ours.f1, ours.best_f1, noisy.f1), *_errors(ours)]

        print_table(["Set", "Veilmatch", "Best cut-off", "With `--noise 0.05`", *ERRORS], rows())

    def overlap(self) -> None:
        """The automatic cut-off against the best one: invented people with five fields."""
        self._grid("register")

    def overlap_voters(self) -> None:
        """The automatic cut-off against the best one: invented voters, with a name and a town only."""
        self._grid("voters")

    def paper(self) -> None:
        """Pairs completeness and reduction ratio with `--preset paper --k 5`."""

        def rows() -> Rows:
            for edits, threshold in ((1, 0.40), (2, 0.45)):
                options = replace(PAPER_OPTIONS, k=5, threshold=threshold)
                ours = self._link(people(PAPER_ROWS, "paper", edits=edits), options, Design(PaperFilters()))
                figures = _f1(ours.recall, 1 - ours.comparisons / PAPER_ROWS**2)
                yield [f"Pt{edits}", f"{PAPER_ROWS:,}", f"{threshold:.2f}", f"{ours.groups:.0f}", *figures]

        print_table(["Errors", "Rows a side", "ϑ", "Λ", "PC", "RR"], rows())

    def _beside_peers(self, sets: dict[str, Path], matching: Matching) -> None:
        def rows() -> Rows:
            for name, folder in sets.items():
                ours = self._link(folder, replace(DEFAULTS, matching=matching))
                paper = self._link(folder, replace(PAPER_OPTIONS, matching=matching), Design(PaperFilters()))
                answers = [anonlink(folder, secret, matching) for secret in self.secrets]
                theirs = (statistics.median(answer[key] for answer in answers) for key in ("usual", "best"))
                figures = _f1(ours.f1, ours.best_f1, paper.f1, *theirs)
                yield [name, *figures, f"{ours.threshold:.2f}", *_errors(ours)]

        peers = ["Paper's rule", "anonlink, Dice 0.8", "anonlink, best threshold"]
        print_table(["Set", "Veilmatch", "Best cut-off", *peers, "ϑ chosen", *ERRORS], rows())

    def _grid(self, profile: str) -> None:
        def rows() -> Rows:
            # Only shared people are edited, so one row covers files that share nobody.
            for overlap, edits in [(0, 1), *itertools.product((0.05, 0.1, 0.95), (1, 2, 3))]:
                ours = self._link(people(INVENTED_ROWS, profile, overlap, edits))
                cells = [edits, *_f1(ours.f1, ours.best_f1)] if overlap else ["–"] * 3
                yield [overlap, *cells, f"{ours.links:,.0f}", *_errors(ours)]

        links = f"Links, of {INVENTED_ROWS:,} rows"
        print_table(["Overlap", "Edits", "F1", "Best cut-off", links, *ERRORS], rows())

    def _sets(self) -> dict[str, Path]:
        named = {folder.name: folder for folder in self.folders or _public(*ONE_TO_ONE_SETS)}
        return named if self.folders else {**named, "invented voters": people(INVENTED_ROWS, "voters")}

    def _link(
        self, folder: Path, options: LinkOptions = DEFAULTS, design: Design = DEFAULT_DESIGN
    ) -> Outcome:
        outcomes = [link(folder, options, design, secret, self.pool) for secret in self.secrets]
        return Outcome(*map(statistics.median, zip(*outcomes, strict=True)))


PARTS = {name.replace("_", "-"): part for name, part in vars(Benchmark).items() if not name.startswith("_")}
ERRORS = ["False links", "Estimated", "Missed links", "Estimated"]


def _public(*names: str) -> list[Path]:
    if not PUBLIC.exists():
        print(f"No {PUBLIC}: the public sets are left out.", file=sys.stderr)
        return []
    return [PUBLIC / name for name in names]


def _f1(*shares: float) -> list[str]:
    return [f"{share:.4f}" for share in shares]


def _errors(outcome: Outcome) -> list[str]:
    false = outcome.false_links, outcome.estimated_false_links
    return [f"{count:,.0f}" for count in (*false, outcome.missed_links, outcome.estimated_missed_links)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)} (default: all)")
    parser.add_argument("--secrets", type=int, default=3, metavar="N", help="how many to try (default: 3)")
    parser.add_argument(
        "--data",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="use this folder's a.csv, b.csv and truth.csv in place of the usual sets; repeatable",
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    secrets = [hashlib.sha256(bytes([number])).digest() for number in range(arguments.secrets)]
    with WorkerPool() as pool:
        for name in arguments.parts or PARTS:
            print(f"\n## {PARTS[name].__doc__.rstrip('.')}", flush=True)
            PARTS[name](Benchmark(pool, secrets, arguments.data))


if __name__ == "__main__":
    main()
