"""Odds from a single distance, for whole-record filters."""

import numpy as np

from ...arrays import Floats, Words
from ..sampling import distances
from ..scheme import Scheme
from ..search.plan import Metric, unpack
from .rivals import LEAST_REPEAT, Graph, Prior, compete

BINS = 200
MIDPOINTS = (np.arange(BINS) + 0.5) / BINS
ROUNDS = 25


def learn_whole_record(a: Words, b: Words, scheme: Scheme, pairs: Words, seed: int) -> tuple[Floats, Floats]:
    """Each pair's own points, and its odds once rivals are counted."""
    distance = distances(a, b, pairs, Metric(scheme.word_bounds, 1))
    graph = Graph(*unpack(pairs), len(a), len(b))
    bins = np.minimum((distance * BINS).astype(np.int64), BINS - 1)
    prior = Prior(0.1 / max(len(a), len(b)), LEAST_REPEAT, LEAST_REPEAT)
    points = 100 * (0.3 - distance) - np.log2(prior.odds)
    return points, compete(graph, points, prior)
