"""The public basket files in ../shared, and the hiding cases set on them."""

import csv
import gzip
import json
import random
import sys
from functools import cache
from typing import Any

from harness import SHARED

from veilmatch.core.itemsets.baskets.itemsets import Baskets

FOLDER = SHARED / "data" / "baskets"


def cases(names: list[str]) -> list[dict[str, Any]]:
    """The cases so named, or all of them."""
    if not FOLDER.is_dir():
        sys.exit(f"This benchmark needs the public basket files in {FOLDER}.")
    known = {case["name"]: case for case in json.loads((FOLDER / "cases.json").read_text())}
    if unknown := set(names) - set(known):
        sys.exit(f"No case is called {min(unknown)}. Choose from {', '.join(known)}.")
    return [known[name] for name in names or known]


@cache
def rows_of(file: str) -> list[list[str]]:
    if file.endswith(".csv"):
        with (FOLDER / file).open(newline="", encoding="utf-8-sig") as lines:
            return [[item.strip() for item in row if item.strip()] for row in csv.reader(lines)]
    with gzip.open(FOLDER / file, "rt") as lines:
        return [line.split() for line in lines]


def sample(file: str, rows: int, seed: int = 1) -> Baskets:
    return Baskets.of(random.Random(seed).sample(rows_of(file), rows))
