"""Odds from a single distance, for whole-record filters.

The strangers' distances come from pairs within each file and from the pairs that lose to a rival.
The true pairs' distances are learned from what is left.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats, Integers, Words
from ..search import fast
from ..search.plan import Blocks, Metric, TooManyPairs, unpack
from ..tuning.sampling import distances, shuffled_rows
from .belief_propagation import (
    MOST_ROUNDS,
    Graph,
    Prior,
    compete,
    estimate_prior,
    first_prior,
    has_settled,
    probability_from,
)
from .sides import Sides

BINS = 100
MIDPOINTS = (np.arange(BINS) + 0.5) / BINS
PRIOR_PAIRS = 10.0
CLEAN_DISTANCE = 0.15
USUAL_FILL, USUAL_DISTANCE, USUAL_SPREAD = 0.35, 0.2, 0.18  # The last two are those of true pairs.
STRANGERS_BLUR, MATCHES_BLUR, TREND_BLUR = 0.005, 0.02, 0.03
SLOPE_BINS, FLATTEST_SLOPE = 5, 0.99
WITHIN_COMPARISONS = 400_000_000
MOST_WITHIN_PAIRS = 4_000_000
PAIRS_PER_RECORD = 8  # Beyond the closest so many, a pair has no chance.
# Each closer interval holds at least the first of these shares of the next one's strangers.
# What it holds beyond the second may be duplicates, up to so many times as dense as the clean ones.
FASTEST_THINNING, SLOWEST_THINNING, DUPLICATE_DENSITY = 0.6, 0.75, 4
CLEAR_MAJORITY = 1.5  # True pairs can be counted where they outnumber strangers so many times.
PRIOR_NEIGHBOURS, CROWDING_POWER = 3, 0.9


@dataclass(frozen=True, eq=False)
class DistanceModel:
    points_by_distance: Floats
    prior: Prior
    converged: bool = False

    def score(self, graph: Graph, distance: Floats) -> tuple[Floats, Floats]:
        """Each pair's own points, and its odds once rivals are counted."""
        points = np.interp(distance, MIDPOINTS, self.points_by_distance) - _crowding(graph)
        return points, compete(graph, points, self.prior)


def fit_distances(sides: Sides, retrieved: Words, seed: int) -> tuple[DistanceModel, Words, Floats]:
    """The model, and the pairs of people that have any chance with their distances."""
    settings = sides.settings
    a, b = (s.filters if s.size == len(s.filters) else s.filters[s.firsts] for s in sides)
    distance, _ = sides.closest(retrieved, Metric(settings.word_bounds, 1))
    so_far = np.bincount(_bins(distance), minlength=BINS).cumsum()
    last = int(
        min(np.searchsorted(so_far, PAIRS_PER_RECORD * (len(a) + len(b))), _bins(distance).max(initial=0))
    )
    pairs, distance = retrieved[_bins(distance) <= last], distance[_bins(distance) <= last]
    graph = Graph(unpack(pairs), sides.sizes)

    # Two records that are all but equal differ by their noise, which is about this far at the usual fill.
    noise = 2 * settings.encoding.noise / (USUAL_FILL + settings.encoding.noise)
    # Equal ones share their noise. They are counted with those, since a peak at 0 would distort the bell.
    bins = _bins(np.where(distance == 0, noise, distance))
    is_clean, usual = MIDPOINTS - noise < CLEAN_DISTANCE, _bell(USUAL_DISTANCE + noise, USUAL_SPREAD)
    in_a, in_b = (_within(side, Metric(settings.word_bounds, (last + 1) / BINS), seed) for side in (a, b))
    within = (in_a + in_b) * len(a) * len(b) / 2
    # A record has several matches at least as often as the other file plainly repeats a person.
    repeats = min(in_b[is_clean].sum() * len(b), 1), min(in_a[is_clean].sum() * len(a), 1)

    prior, probability = first_prior(sides.sizes, repeats), np.zeros(len(pairs))
    matches: Floats = np.zeros(BINS)
    losers: Floats = np.bincount(bins[bins == last], minlength=BINS).astype(float)
    for _ in range(MOST_ROUNDS):
        strangers = _strangers(np.maximum(within, losers), last, within[is_clean].mean())
        by_distance = _points(matches + PRIOR_PAIRS * usual, strangers) + np.log2(len(a) * len(b))
        model = DistanceModel(by_distance, prior)
        before, probability = probability, probability_from(model.score(graph, distance)[1])
        if has_settled(before, probability):
            return replace(model, converged=True), pairs, distance
        prior = estimate_prior(graph, probability, repeats)
        matches, losers = (np.bincount(bins, p, BINS).astype(float) for p in (probability, 1 - probability))
    return model, pairs, distance


def _crowding(graph: Graph) -> Floats:
    """Points off for each pair: a record of common values has many neighbours, so being near says less."""
    points = np.zeros(len(graph.ends[0]))
    for rows, size in zip(graph.ends, graph.sizes, strict=True):
        neighbours = np.bincount(rows, minlength=size) + PRIOR_NEIGHBOURS
        points += np.log2((neighbours - 1) ** CROWDING_POWER / (neighbours**CROWDING_POWER).mean())[rows]
    return points


def _bins(distance: Floats) -> Integers:
    return np.minimum((distance * BINS).astype(np.int64), BINS - 1)


def _within(filters: Words, metric: Metric, seed: int) -> Floats:
    """The share of one file's own pairs in each interval of distance."""
    rows = np.arange(len(filters), dtype=np.int32)
    probes = shuffled_rows(len(filters), seed)[: max(WITHIN_COMPARISONS // len(filters), 1)]
    with suppress(TooManyPairs):  # A crowd of duplicates says nothing about strangers.
        pairs = fast.compare_blocks(filters, filters, Blocks.single(probes, rows), metric, MOST_WITHIN_PAIRS)
        pairs = pairs[np.not_equal(*unpack(pairs))]
        counts = np.bincount(_bins(distances(filters, filters, pairs, metric)), minlength=BINS)
        return counts / (len(probes) * len(rows))
    return np.zeros(BINS)


def _bell(middle: float, spread: float) -> Floats:
    heights = np.exp(-0.5 * ((MIDPOINTS - middle) / spread) ** 2)
    return np.asarray(heights / heights.sum())


def _smoothed(counts: Floats, spread: float) -> Floats:
    return np.asarray(
        (counts[:, None] * np.array([_bell(middle, spread) for middle in MIDPOINTS])).sum(axis=0)
    )


def _strangers(counts: Floats, last: int, clean_duplicates: float) -> Floats:
    """The strangers in each interval, from counts that end at `last` and may include duplicates."""
    steps = np.arange(BINS)
    counts = _smoothed(
        np.where(steps <= last, counts, counts[max(last - 1, 0) : last + 1].max()), STRANGERS_BLUR
    )
    slowest, fastest = SLOWEST_THINNING ** steps[: last + 1], FASTEST_THINNING**steps
    most = np.minimum.accumulate((counts[: last + 1] * slowest)[::-1])[::-1] / slowest
    counts[: last + 1] = np.maximum(most, counts[: last + 1] - DUPLICATE_DENSITY * clean_duplicates)
    return np.asarray(np.maximum.accumulate(((counts + 1e-9) * fastest)[::-1])[::-1] / fastest)


def _points(matches: Floats, strangers: Floats) -> Floats:
    """log2 of each interval's share of the true pairs over its strangers, made to fall with distance."""
    middle = np.average(MIDPOINTS, weights=matches)
    spread = np.sqrt(np.average((MIDPOINTS - middle) ** 2, weights=matches))
    # The true pairs' tail cannot be seen among the strangers. A fitted bell carries it in, or else
    # the slope at the last place where they could be counted.
    matching = (_smoothed(matches, MATCHES_BLUR) + matches.sum() * _bell(middle, spread)) / 2
    trend = _smoothed(matches, TREND_BLUR) + 1e-12
    for edge in np.flatnonzero(trend >= CLEAR_MAJORITY * strangers)[-1:]:
        slope = min((trend[edge] / trend[max(edge - SLOPE_BINS, 0)]) ** (1 / SLOPE_BINS), FLATTEST_SLOPE)
        matching[edge:] = np.maximum(matching[edge:], trend[edge] * slope ** np.arange(BINS - edge))
    points, start = np.log2((matching / matches.sum() + 1e-12) / strangers), int(middle * BINS)
    points[start:] = np.minimum.accumulate(points[start:])
    points[:start] = points[start] + np.arange(start, 0, -1) / 2
    return np.asarray(points)
