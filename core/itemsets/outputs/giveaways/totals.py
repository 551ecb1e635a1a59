"""Columns that hold a total or a count for the whole basket."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from ....arrays import Bools, Floats, Integers
from ...baskets.headings import words_of
from .figures import NOISE
from .ledger import FEWEST_CASES, MOST, NEARLY_ALL, Giveaway, Ledger, Measure, commonest_share
from .steps import out_of_step

SAMPLE_BASKETS = 5000
MOST_TRIED, MOST_EXTRAS, EXTRAS_AT_ONCE = 4, 6, 3
MOST_PRICES = 500
CLOSE_FOLLOWING, FEWEST_FOR_FOLLOWING = 0.9, 12  # A rank correlation, which chance does not reach in so many.
_TOTAL_HEADING = re.compile(
    r"total|\b(sum|count|amount|spen[dt]|revenue|tax|vat|mwst|montant|importe|(n|num|number|no|nb)( of)? "
    r"(items|lines|products|articles)|(basket|order|cart) (size|value))\b|"
    r"summe|gesamt|betrag|anzahl|^(items|lines)$"
)
_WHOLE_HEADING = re.compile(r"running|cumul|balance|(order|invoice|basket|receipt|grand|sub) ?total")

Extras = tuple[tuple[int, int], ...]  # Places, each with its sign.
Likely = tuple[float, Floats, Measure]  # How closely a column follows the baskets' sums of a measure.


@dataclass(frozen=True)
class Relation:
    """A total is `factor` times a sum, plus `constant`, plus other columns such as shipping."""

    factor: float
    constant: float
    extras: Extras

    def total(self, sums: Floats, levels: dict[int, Floats]) -> Floats:
        return self.factor * sums + self.constant + _added(self.extras, levels)


def basket_totals(ledger: Ledger) -> Iterator[Giveaway]:
    """The smaller columns come first, as a tax must be mended before the total that includes it."""
    sizes = {place: float(np.nanmean(np.abs(values))) for place, values in ledger.levels.items()}
    before: dict[int, Floats] = {}
    after: dict[int, Floats] = {}
    stepped: dict[int, Giveaway] = {}
    is_touched = ledger.per_order(ledger.touched) > 0
    for place in sorted(sizes, key=sizes.__getitem__):
        totals, figures, name = ledger.levels[place], ledger.figures[place], ledger.name(place)
        sample = np.flatnonzero(ledger.is_telling & np.isfinite(totals))[:SAMPLE_BASKETS]
        likely = _likeliest(ledger, place, sample)
        is_left, sent = is_touched & np.isfinite(totals), totals
        if found := _explain(totals, likely, before, sample, figures.tolerance):
            relation, old, measure = found
            new = ledger.per_order(measure.after)
            holds = np.abs(relation.total(old, before) - totals) <= figures.tolerance
            is_moved = np.abs(relation.total(new, after) - relation.total(old, before)) > 0
            sent = np.where(holds & is_moved, figures.rounded(relation.total(new, after)), totals)
            rows = ledger.lines[(holds & is_moved)[ledger.orders[ledger.lines]]]
            ledger.mend(place, rows, sent[ledger.orders[rows]])
            baskets = int((is_left & (sent != totals)).sum())
            yield Giveaway(f"the total in “{name}”", baskets, (place,), True, ledger.tells_items(measure))
            for extra in (
                stepped.keys() & dict(relation.extras).keys()
            ):  # It can be worked out from this total.
                stepped[extra] = replace(stepped[extra], places=(*stepped[extra].places, place))
            is_left &= ~holds
        follows = len(sample) >= FEWEST_FOR_FOLLOWING and likely and likely[0][0] >= CLOSE_FOLLOWING
        if found or follows or (_TOTAL_HEADING.search(words_of(name)) and np.nanmax(np.abs(totals))):
            yield Giveaway(_unexplained(name), int(is_left.sum()), (place,))
        elif baskets := out_of_step(ledger, place):
            stepped[place] = Giveaway(f"“{name}”, which no longer suits what is left", baskets, (place,))
        before[place], after[place] = np.nan_to_num(totals), np.nan_to_num(sent)
    yield from stepped.values()


def headed_as_totals(ledger: Ledger, explained: set[int]) -> Iterator[Giveaway]:
    """A line's own total leaves with its line, so here the heading must speak of more than a line."""
    for place in ledger.numeric:
        if place not in {*explained, *ledger.levels} and _WHOLE_HEADING.search(words_of(ledger.name(place))):
            yield Giveaway(_unexplained(ledger.name(place)), ledger.count_orders(ledger.lines), (place,))


def _unexplained(name: str) -> str:
    return f"“{name}”, which seems to be a total but fits no exact rule"


def _likeliest(ledger: Ledger, place: int, sample: Integers) -> list[Likely]:
    totals, likely = ledger.levels[place][sample], []
    for measure in (*_priced(ledger, place, sample), *ledger.measures()):
        if place not in measure.places:
            sums = ledger.per_order(measure.before)
            likely.append((_rank_correlation(sums[sample], totals), sums, measure))
    return sorted(likely, key=lambda one: -one[0])[:MOST_TRIED]


def _priced(ledger: Ledger, place: int, sample: Integers) -> Iterator[Measure]:
    """Where a basket is one row, no price is written. If each item has one, the totals give it."""
    original, count = ledger.original, len(ledger.original.file.baskets.names)
    if not ledger.is_long and count <= min(MOST_PRICES, len(sample) / 3):
        weights, items, orders = ledger.weights[-1], original.mentions.items, ledger.orders[original.rows]
        is_sampled = np.isin(orders, sample)
        table = np.zeros((len(sample), count + 1))
        table[:, count] = 1
        np.add.at(
            table, (np.searchsorted(sample, orders[is_sampled]), items[is_sampled]), weights[is_sampled]
        )
        prices = np.linalg.lstsq(table, ledger.levels[place][sample])[0]
        prices = prices.round(ledger.figures[place].decimals)
        measure = ledger.by_mention(weights * prices[items])
        yield replace(measure, is_priced=commonest_share(prices[:count].astype(np.float64)) < MOST)


def _explain(
    totals: Floats,
    likely: list[Likely],
    smaller: dict[int, Floats],
    sample: Integers,
    tolerance: float,
) -> tuple[Relation, Floats, Measure] | None:
    """The relation that holds most often, and of those the simplest, if it holds nearly always."""
    if len(sample) < FEWEST_CASES:
        return None
    totals, levels = (
        totals[sample],
        {place: values[sample] for place, values in smaller.items() if values.any()},
    )
    is_unusual = totals != np.median(totals)
    best, best_share = None, NEARLY_ALL - 1e-9
    for extras, (_, sums, measure) in product(_extras(list(levels)[-MOST_EXTRAS:]), likely):
        for relation in _relations(totals - _added(extras, levels), sums[sample], extras, tolerance):
            holds: Bools = np.abs(relation.total(sums[sample], levels) - totals) <= tolerance
            # A column that hardly varies fits anything else that hardly varies.
            is_plain = relation == Relation(1, 0, ())
            is_shown = commonest_share(totals) < MOST and holds[is_unusual].sum() >= FEWEST_CASES
            if holds.mean() > best_share and (is_plain or is_shown):
                best, best_share = (relation, sums, measure), float(holds.mean())
        if best_share == 1:
            break
    return best


def _extras(places: list[int]) -> Iterator[Extras]:
    for size in range(EXTRAS_AT_ONCE + 1):
        for chosen, signs in product(combinations(places, size), product((1, -1), repeat=size)):
            yield tuple(zip(chosen, signs, strict=True))


def _relations(rest: Floats, sums: Floats, extras: Extras, tolerance: float) -> Iterator[Relation]:
    """To round down or up is to round to the nearest after a shift of just under half a unit."""
    shifts = 0, 3 * NOISE - tolerance, tolerance - 3 * NOISE
    yield from (Relation(1, shift, extras) for shift in shifts)
    yield Relation(1, float(np.median(rest - sums)), extras)
    is_large = (sums >= np.median(sums)) & (sums > 0)  # Rounding blurs the rate in small sums.
    for shift in shifts if is_large.any() else ():
        if (rate := float(np.median((rest[is_large] - shift) / sums[is_large]))) > 0:
            yield from (Relation(round(rate, digits), shift, extras) for digits in (2, 3, 5))


def _added(extras: Extras, levels: dict[int, Floats]) -> Floats | int:
    return sum(sign * levels[place] for place, sign in extras)


def _rank_correlation(one: Floats, other: Floats) -> float:
    def ranks(values: Floats) -> Floats:
        ordered = np.sort(values.round(6))
        both = sum(np.searchsorted(ordered, values.round(6), side) for side in ("left", "right"))
        return np.asarray(both - np.mean(both), np.float64)

    a, b = ranks(one), ranks(other)
    return float(a @ b / (np.sqrt((a @ a) * (b @ b)) or 1))
