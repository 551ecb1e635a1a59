"""The numbers behind the score histogram."""

import math
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Floats, Integers
from ....core.linkage.scoring.result import LinkResult

ABOUT_BINS = 60
WIDTHS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5, 10, 20, 50)


@dataclass(frozen=True, eq=False)
class ScoreHistogram:
    """`counts[i]` possible links score from `edges[i]` up to `edges[i + 1]`. The presets are in range."""

    edges: Floats
    counts: Integers

    @classmethod
    def of(cls, result: LinkResult) -> "ScoreHistogram":
        """The scores are sorted, so this takes no longer for a million links than for ten."""
        score = result.links.score
        marks = [*score[:1].tolist(), *score[-1:].tolist(), *result.cutoffs.values()]
        marks = [mark for mark in marks if math.isfinite(mark)] or [0.0]
        low, high = min(marks), max(*marks, min(marks) + (10 if result.is_learned else 0.1))
        width = next((width for width in WIDTHS if width * ABOUT_BINS >= high - low), WIDTHS[-1])
        edges = np.round(width * np.arange(math.floor(low / width), math.floor(high / width) + 2), 6)
        above = np.array([len(score), *(result.count_above(edge) for edge in edges[1:-1]), 0])
        return cls(edges, -np.diff(above))

    def clamp(self, cutoff: float) -> float:
        return float(np.clip(cutoff, self.edges[0], self.edges[-1]))
