"""Odds from a single distance, for whole-record filters.

The strangers' distances come from pairs within each file and from the pairs that lose to a rival.
The true pairs' distances are learned from what is left.
"""

from contextlib import suppress

import numpy as np

from ...arrays import Floats, Integers, Words
from ..sampling import distances, shuffled_rows
from ..scheme import Scheme
from ..search import fast
from ..search.plan import Blocks, Metric, TooManyPairs, unpack
from .neighbours import LEAST_CLEAN_SHARE, share_of_clean, without_first
from .rivals import Graph, compete, estimate_prior, first_prior, probability_from, sharpened

BINS = 100
MIDPOINTS = (np.arange(BINS) + 0.5) / BINS
ROUNDS = 20
PRIOR_PAIRS = 10.0
CLEAN_DISTANCE = 0.15
WITHIN_COMPARISONS = 150_000_000
MOST_WITHIN_PAIRS = 4_000_000
PAIRS_PER_RECORD = 8  # Beyond the closest so many, a pair has no chance.
THINNING = 0.6  # Where no stranger was seen, each closer interval is taken to hold this share of the next.


def learn_whole_record(
    a: Words, b: Words, scheme: Scheme, retrieved: Words, seed: int
) -> tuple[Words, Floats, Floats]:
    """The pairs that have any chance, their own points, and their odds once rivals are counted."""
    distance = distances(a, b, retrieved, Metric(scheme.word_bounds, 1))
    so_far = np.bincount(_bins(distance), minlength=BINS).cumsum()
    last = min(np.searchsorted(so_far, PAIRS_PER_RECORD * (len(a) + len(b))), _bins(distance).max(initial=0))
    pairs, distance = retrieved[_bins(distance) <= last], distance[_bins(distance) <= last]
    bins, graph = _bins(distance), Graph(*unpack(pairs), len(a), len(b))

    metric = Metric(scheme.word_bounds, (last + 1) / BINS)
    within = (_within(a, metric, seed) + _within(b, metric, seed)) * len(a) * len(b) / 2
    # Two copies of one record differ by their noise, which is about this far at the usual fill.
    noise = 2 * scheme.noise / (0.35 + scheme.noise)
    is_clean = MIDPOINTS < CLEAN_DISTANCE + noise
    usual = _bell(0.15 + noise, 0.12)

    prior, clean_share = first_prior(len(a), len(b)), LEAST_CLEAN_SHARE
    matches, losers = np.zeros(BINS), np.where(np.arange(BINS) == last, np.bincount(bins, minlength=BINS), 0)
    for _ in range(ROUNDS):
        neighbours = without_first(within, within[is_clean].sum(), clean_share)
        strangers = _thinning(_smoothed(np.maximum(neighbours, losers), 0.01)) / (len(a) * len(b))
        points = np.interp(distance, MIDPOINTS, _points(matches + PRIOR_PAIRS * usual, strangers))
        odds = compete(graph, points, prior)
        probability = probability_from(odds)
        prior = estimate_prior(graph, probability)
        matches, losers = (np.bincount(bins, p, BINS) for p in (sharpened(probability), 1 - probability))
        clean_share = share_of_clean(matches[is_clean].sum(), matches.sum())
    return pairs, points, odds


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


def _thinning(counts: Floats) -> Floats:
    decay = THINNING ** np.arange(BINS)
    return np.asarray(np.maximum.accumulate(((counts + 1e-9) * decay)[::-1])[::-1] / decay)


def _points(matches: Floats, strangers: Floats) -> Floats:
    """log2(m/u) for each interval, made to fall with distance."""
    middle = np.average(MIDPOINTS, weights=matches)
    spread = np.sqrt(np.average((MIDPOINTS - middle) ** 2, weights=matches))
    # The fitted bell carries the true pairs' tail in among the strangers, where it cannot be seen.
    matching = (_smoothed(matches, 0.02) / matches.sum() + _bell(middle, spread)) / 2 + 1e-12
    points, start = np.log2(matching / strangers), int(middle * BINS)
    points[start:] = np.minimum.accumulate(points[start:])
    points[:start] = points[start] + np.arange(start, 0, -1) / 2
    return np.asarray(points)
