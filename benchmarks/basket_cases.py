"""The public basket files (see docs/hiding-method.md), and the hiding cases set on them."""

import csv
import gzip
import json
import os
import random
import re
import sys
import sysconfig
from functools import cache
from pathlib import Path
from typing import Any

from harness import SHARED, WORK, Usage, measure

from veilmatch.core.itemsets.baskets.itemsets import Baskets

FOLDER = Path(os.environ.get("VEILMATCH_BASKETS", SHARED / "data" / "baskets"))
VEILMATCH = Path(sysconfig.get_path("scripts")) / "veilmatch"
CHECKER = SHARED / "tools" / "check_hiding.py"


def cases(names: list[str]) -> list[dict[str, Any]]:
    """The cases so named, or all of them."""
    known = {case["name"]: case for case in json.loads(Path(__file__).with_suffix(".json").read_text())}
    if unknown := set(names) - set(known):
        sys.exit(f"No case is called {min(unknown)}. Choose from {', '.join(known)}.")
    return [known[name] for name in names or known]


def path_of(file: str) -> Path:
    if not (FOLDER / file).is_file():
        sys.exit(f"There is no {file} in {FOLDER}. Set VEILMATCH_BASKETS to the folder that holds it.")
    return FOLDER / file


@cache
def rows_of(file: str) -> list[list[str]]:
    if file.endswith(".csv"):
        with path_of(file).open(newline="", encoding="utf-8-sig") as lines:
            return [[item.strip() for item in row if item.strip()] for row in csv.reader(lines)]
    with gzip.open(path_of(file), "rt") as lines:
        return [line.split() for line in lines]


def sample(file: str, rows: int, seed: int = 1) -> Baskets:
    return Baskets.of(random.Random(seed).sample(rows_of(file), rows))


def hide(case: dict[str, Any], name: str, *options: str) -> tuple[Usage, Path, Path, dict[str, str]]:
    """Run the whole command. Returns what it took, the release, the sensitive list and the report's facts."""
    original, folder = path_of(case["file"]), WORK / f"{case['name']}-{name}"
    folder.mkdir(parents=True, exist_ok=True)
    release, sensitive = folder / original.name.removesuffix(".gz"), folder / "sensitive.csv"
    report = folder / "report.html"
    with sensitive.open("w", newline="") as file:
        csv.writer(file).writerows(case["sensitive"])
    problem = f"--min-support={case['min_support']}", f"--sensitive={sensitive}", "--seed=1"
    usage = measure([VEILMATCH, "hide", original, *problem, *options, "--out", release, "--report", report])
    facts = re.findall(r"<th[^>]*>([^<]*)</th>\s*<td>([^<]*)</td>", report.read_text("utf-8"))
    return usage, release, sensitive, dict(facts)
