"""Thresholds as exact fractions: floats drop an itemset in 7 of 25 rows at 0.28."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from ...errors import VeilmatchError

if TYPE_CHECKING:
    from ...arrays import Integers

DEFAULT_MARGIN = Fraction(1, 10)

_SHARE = re.compile(
    r"(?P<number>(\d{1,12}[.,]?\d{0,20}|[.,]\d{1,20})(e-?\d{1,2})?|\d{1,12}/0*[1-9]\d{0,12})\s*(?P<percent>%)?",
    re.ASCII | re.IGNORECASE,
)


def parse_support(text: str) -> Fraction:
    """Read a minimum support typed as `0.01`, `0,01`, `1%` or `1/100`."""
    return _parse_minimum(text, "support", 0.01)


def parse_margin(text: str) -> Fraction:
    margin = _parse_share(text)
    if margin is None or margin >= 1:
        raise VeilmatchError(
            "Type the safety margin as a share from 0 to below 1, such as 0.1, "
            "or as a percentage with its sign, such as 10%."
        )
    return margin


def parse_confidence(text: str) -> Fraction:
    return _parse_minimum(text, "confidence", 0.5)


def _parse_minimum(text: str, name: str, example: float) -> Fraction:
    share = _parse_share(text)
    if share is None or not 0 < share <= 1:
        raise VeilmatchError(
            f"Type the minimum {name} as a share above 0 and up to 1, such as {example}, "
            f"or as a percentage with its sign, such as {example:.0%}."
        )
    return share


def _parse_share(text: str) -> Fraction | None:
    match = _SHARE.fullmatch(" ".join(text.split()))
    if match is None:
        return None
    return Fraction(match["number"].replace(",", ".")) / (100 if match["percent"] else 1)


def percent(share: Fraction | float, digits: int = 4) -> str:
    """`share` to a few significant digits, such as `0.25%`."""
    return f"{Decimal(f'{float(share * 100):.{digits}g}'):f}%"


def least_count(support: Fraction, rows: int) -> int:
    """The fewest rows in which an itemset is frequent: T = ⌈s × rows⌉."""
    return math.ceil(support * rows)


def least_counts(share: Fraction, totals: "Integers") -> "Integers":
    """`least_count` for each of `totals`."""
    import numpy as np  # Every command imports this file.

    distinct, places = np.unique(totals, return_inverse=True)
    above, below = share.as_integer_ratio()
    return np.array([-(-above * total // below) for total in distinct.tolist()], np.int64)[places]


def minimum_rows(highest: int, rows: int, support: Fraction, margin: Fraction = Fraction(0)) -> int:
    """The paper's Q (formula 1) for a sensitive itemset in `highest` rows, at the threshold s(1 − margin)."""
    return max(0, math.floor(highest / (support * (1 - margin))) - rows + 1)
