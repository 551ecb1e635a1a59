"""What each kind of filter reveals, and what the filters' frequencies give away."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...arrays import Integers, Words
from ..encoding.encoded import Encoded
from ..encoding.settings import Style
from ..scoring.explanation import filter_names

PSEUDONYMISED = (
    "An encoded file is pseudonymised, not anonymous. Published attacks recover values without the "
    "secret, so send it only to a linkage unit that you trust not to try."
)
SUGGESTED_NOISE = 0.05

SAMPLE_ROWS = 100_000
FEW_VALUES, ROWS_PER_VALUE = 12, 5
COMMONEST, LEAST_COUNT, LEAST_SHARE, STANDS_OUT = 10, 10, 0.08, 3


@dataclass(frozen=True)
class Choice:
    """A way to encode, in the words shown to the user."""

    title: str
    style: Style
    noise: float
    protects: str
    costs: str


CHOICES = (
    Choice(
        "One filter per field",
        Style.FIELDS,
        0,
        "No value can be read as it stands. Gives the best links, with a reason for each.",
        "Shows which records share a value and which fields are blank, so common values can be guessed.",
    ),
    Choice(
        "One filter per record (CLK)",
        Style.RECORD,
        0,
        "Mixes all fields, so that equal values no longer show as equal filters.",
        "Finds somewhat fewer links on dirty data, and cannot say which fields agree.",
    ),
    Choice(
        "One filter per record, with noise",
        Style.RECORD,
        SUGGESTED_NOISE,
        "Also flips bits at random, which blurs the patterns that attacks look for.",
        "Loses a few more links, and searching takes longer.",
    ),
)


@dataclass(frozen=True)
class Exposure:
    """A field whose frequencies make it easy to guess. The message holds no value."""

    field: str
    message: str


def find_exposures(encoded: Encoded) -> tuple[Exposure, ...]:
    """Count equal filters, as an attacker without the secret would."""
    settings = encoded.settings
    sample = encoded.filters[: len(encoded) : -(-len(encoded) // SAMPLE_ROWS) or 1]
    return tuple(
        Exposure(name, f"“{name}” {finding}.")
        for name, (start, stop) in zip(filter_names(settings), pairwise(settings.word_bounds), strict=True)
        if (finding := _finding(_counts(sample[:, start:stop])))
    )


def exposure_remedy(style: Style) -> str:
    """What to do about any exposures, to be said once below them."""
    if style is Style.RECORD:
        return "To reveal less, add a field that tells people apart."
    return "To reveal less, use whole-record filters or leave such fields out."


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
