"""A column's numbers, however they are written, and writing another in the same way."""

import re
from dataclasses import dataclass

import numpy as np

from ....arrays import Bools, Floats
from ....tables import Column

MOST_DECIMALS = 6
NOISE = 1e-7  # Of floating point, as in 15.299999999999999.
# Around the digits may stand a currency, a label or, as in 1001-3, an order's number.
_FIGURE = re.compile(r"((?:\D*\d+[-/_])?\D*?)((?:(?<!\w)\.)?\d(?:[\d.,'’ \xa0\u202f]{0,24}\d)?)(\D*)")
_MINUS = re.compile(r"(?<!\w)[-−]")
_DECIMAL = {mark: re.compile(rf"(^0|\D\d{{3}})\{mark}\d+$|\{mark}(\d\d?|\d{{4,}})$") for mark in ".,"}


@dataclass(frozen=True, eq=False)
class Figures:
    """`values` is NaN where a cell is no number. Numbers have from `least` to `decimals` decimals."""

    values: Floats
    point: str
    thousands: str
    least: int
    decimals: int
    is_zero_filled: bool

    @classmethod
    def of(cls, column: Column, is_record: Bools) -> "Figures":
        """The manner is learnt from the records, unless only other rows have numbers."""
        found = list(map(_FIGURE.fullmatch, column.values.tolist()))
        used = (found[code] for code in np.unique(column.codes[is_record]).tolist())
        digits = [one[2] for one in used if one] or [one[2] for one in found if one]
        point = max(_DECIMAL, key=lambda mark: sum(bool(_DECIMAL[mark].search(text)) for text in digits))
        values = np.array([_value(one, point) if one else np.nan for one in found])
        known = values[np.isfinite(values)]
        exact = (n for n in range(MOST_DECIMALS) if (np.abs(known.round(n) - known) < NOISE).all())
        least = min((len(text.partition(point)[2]) for text in digits), default=0)
        thousands = next((sign for text in digits for sign in text if sign not in f"0123456789{point}"), "")
        is_zero_filled = any(text[0] == "0" and text[1:2].isdigit() for text in digits)
        decimals = max(least, next(exact, MOST_DECIMALS))
        return cls(values[column.codes], point, thousands, least, decimals, is_zero_filled)

    @property
    def tolerance(self) -> float:
        return 0.5 / 10.0**self.decimals + NOISE

    def rounded(self, values: Floats) -> Floats:
        """Halves go up, as on a till."""
        return np.round(values + np.sign(values) * NOISE, self.decimals)

    def written(self, value: float, like: str) -> str:
        found = _FIGURE.fullmatch(like)
        assert found
        before, old, after = found.groups()
        whole, _, fraction = f"{abs(value):,.{self.decimals}f}".partition(".")
        whole, fraction = whole.replace(",", self.thousands), fraction.rstrip("0").ljust(self.least, "0")
        if self.is_zero_filled:
            whole = whole.zfill(len(old.partition(self.point)[0]))
        if (value < 0) != bool(_MINUS.search(before)):
            before = f"-{before}" if value < 0 else _MINUS.sub("", before)
        return f"{before}{whole}{self.point if fraction else ''}{fraction}{after}"


def _value(found: re.Match[str], point: str) -> float:
    whole, _, fraction = found[2].partition(point)
    if fraction and not fraction.isdigit():
        return np.nan
    number = float(f"{''.join(filter(str.isdigit, whole))}.{fraction}")
    return -number if _MINUS.search(found[1]) else number
