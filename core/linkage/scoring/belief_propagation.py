"""From each pair's own evidence to the odds that it is right, given the pairs that compete for its records.

This is belief propagation over the records, with priors that are learned from the result.
"""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Rows
from ...compiled import kernel

MOST_POINTS = 200.0
SWEEPS = 4
LEAST_REPEAT = 1e-7
FIRST_OVERLAP = 0.1
PRIOR_PAIRS, LEAST_FREE = 0.5, 0.005
STRETCH = 1.2
MOST_ROUNDS = 60
SETTLED = 0.0005  # The share of the links that may still change in a round,
SETTLED_PAIRS = 0.02  # and so many besides.


class Graph(NamedTuple):
    """The retrieved pairs, and the number of records in each file."""

    ends: tuple[Rows, Rows]
    sizes: tuple[int, int]


class Prior(NamedTuple):
    """The odds that two free records are one person, and the factor if one of them has another match."""

    odds: float
    repeats: tuple[float, float]


def compete(graph: Graph, points: Floats, prior: Prior) -> Floats:
    """The odds that each pair is one person."""
    odds = prior.odds * np.exp2(np.clip(points, -MOST_POINTS, MOST_POINTS))
    return _propagate(graph, odds, prior, np.empty((max(graph.sizes), 2)))


def probability_from(odds: Floats) -> Floats:
    return odds / (1 + odds)


def has_settled(before: Floats, probability: Floats) -> bool:
    """Whether a round of fitting has left the pairs' probabilities as they were."""
    return bool(np.abs(probability - before).sum() <= SETTLED * probability.sum() + SETTLED_PAIRS)


def sharpened(probability: Floats) -> Floats:
    """How far each pair counts as an example of a true pair.

    Stretching the odds keeps a crowd of unlikely pairs, such as housemates, from outweighing the likely ones.
    """
    return probability**STRETCH / (probability**STRETCH + (1 - probability) ** STRETCH)


def first_prior(sizes: tuple[int, int], least_repeats: tuple[float, float] = (0, 0)) -> Prior:
    first, second = (max(least, LEAST_REPEAT) for least in least_repeats)
    return Prior(FIRST_OVERLAP / max(sizes), (first, second))


def _linked_records(rows: Rows, probability: Floats) -> float:
    """The expected number of records with a match."""
    return float(np.minimum(np.bincount(rows, probability), 1).sum())


def estimate_prior(graph: Graph, probability: Floats, least_repeats: tuple[float, float] = (0, 0)) -> Prior:
    pairs = float(probability.sum()) + PRIOR_PAIRS
    odds, repeats = pairs, []
    for rows, size, least in zip(graph.ends, graph.sizes, least_repeats, strict=True):
        linked = _linked_records(rows, probability) + PRIOR_PAIRS
        free = max(size - linked, 0) + 1 + LEAST_FREE * size
        repeats.append(float(np.clip((pairs - linked) * free / linked**2, max(least, LEAST_REPEAT), 1)))
        odds /= free + repeats[-1] * linked
    return Prior(odds, (repeats[0], repeats[1]))


@kernel
def _propagate(graph: Graph, odds: Floats, prior: Prior, claims: Floats) -> Floats:
    allowed_by_a, allowed_by_b = np.ones(len(odds)), np.ones(len(odds))
    for _ in range(SWEEPS):
        _allow(graph.ends[0], claims, odds, allowed_by_b, prior.repeats[0], allowed_by_a)
        _allow(graph.ends[1], claims, odds, allowed_by_a, prior.repeats[1], allowed_by_b)
    return odds * allowed_by_a * allowed_by_b


@kernel
def _allow(
    rows: Rows, claims: Floats, odds: Floats, by_other_side: Floats, repeat: float, allowed: Floats
) -> None:
    """How far each record is free for each of its pairs, given the claims of the rest."""
    for row in rows:
        claims[row, 0] = claims[row, 1] = 0
    # The best claim is kept apart from the rest, which would vanish if added to it.
    for i in range(len(rows)):
        claim, best = odds[i] * by_other_side[i], claims[rows[i], 0]
        claims[rows[i], 0] = max(claim, best)
        claims[rows[i], 1] += min(claim, best)
    for i in range(len(rows)):
        claim, best, rest = odds[i] * by_other_side[i], claims[rows[i], 0], claims[rows[i], 1]
        others = rest if claim == best else best + max(rest - claim, 0)
        allowed[i] = (1 + repeat * others) / (1 + others)
