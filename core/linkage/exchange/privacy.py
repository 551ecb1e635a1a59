"""What the filters' frequencies give away."""

from itertools import pairwise

import numpy as np

from ...arrays import Integers, Words
from ..encoding.encoded import Encoded

PSEUDONYMISED = (
    "An encoded file is pseudonymised, not anonymous. Published attacks recover values without the "
    "secret, so send it only to a linkage unit that you trust not to try."
)

FEW_VALUES, ROWS_PER_VALUE = 12, 5
COMMONEST, LEAST_COUNT, LEAST_SHARE, STANDS_OUT = 10, 10, 0.08, 3


def find_exposures(encoded: Encoded) -> dict[str, str]:
    """A warning, with no value in it, for each filter that counting its equals would help to guess."""
    settings = encoded.settings
    return {
        name: f"“{name}” {finding}."
        for name, (start, stop) in zip(settings.filter_names, pairwise(settings.word_bounds), strict=True)
        if (finding := _finding(_counts(encoded.filters[:, start:stop])))
    }


def _counts(filters: Words) -> Integers:
    """How often each filter occurs, commonest first and blanks left out."""
    filled = np.ascontiguousarray(filters[filters.any(axis=1)])
    _, counts = np.unique(filled.view(f"V{8 * filters.shape[1]}"), return_counts=True)
    return np.sort(counts)[::-1]


def _finding(counts: Integers) -> str | None:
    rows = counts.sum()
    if not rows:
        return None
    if len(counts) <= FEW_VALUES and rows >= ROWS_PER_VALUE * len(counts):
        values = "one value" if len(counts) == 1 else f"{len(counts)} different values"
        return f"is easy to guess: it has only {values}"
    share = counts[:COMMONEST].sum() / rows
    if counts[0] >= max(LEAST_COUNT, STANDS_OUT * np.median(counts)) and share >= LEAST_SHARE:
        return f"is partly guessable: its {COMMONEST} commonest values cover {share:.0%} of records"
    return None
