"""Scoring a grouping of rows against the truth."""

import csv
from collections import Counter
from collections.abc import Hashable, Iterable
from pathlib import Path

Grouping = dict[tuple[str, str], str]


def read_grouping(path: Path) -> Grouping:
    """From a file of source, ID and group."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {(row[0], row[1]): row[2] for row in list(csv.reader(file))[1:]}


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def pair_scores(found: Grouping, true: Grouping) -> tuple[float, float]:
    """F1 over all pairs of rows, and the share of true groups that were found exactly."""
    parts = [(found[row], true[row]) for row in true]
    sizes, true_sizes = Counter(found.values()), Counter(true.values())
    whole = sum(count == sizes[one] == true_sizes[other] for (one, other), count in Counter(parts).items())
    pairs = _pairs(found.values()) + _pairs(true.values())
    return 2 * _pairs(parts) / pairs, whole / len(true_sizes)
