"""Expectation-maximisation: guess which pairs are true, estimate the weights from the guess, and repeat."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import repeat
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Words
from ..encoding.scheme import Scheme
from ..search.plan import unpack
from .background import RANDOM_PAIRS, sample_strangers
from .belief_propagation import Graph, compete, estimate_prior, first_prior, probability_from, sharpened
from .frequencies import count_values
from .neighbours import LEAST_CLEAN_SHARE, is_clean, rank_neighbours, sample_neighbours, share_of_clean
from .pattern_counts import Tally, tally
from .patterns import Patterns, describe
from .relatives import share_of_true
from .weights import Weights, estimate_weights, weigh

MOST_ROUNDS = 25
SETTLED = 0.0005  # The share of the links that may still change in a round.
HOPELESS_ODDS = 2.0**-16
FEW_PAIRS = 60_000


class Learned(NamedTuple):
    """The pairs that have any chance, with their own points and their odds once rivals are counted."""

    pairs: Words
    patterns: Patterns
    weights: Weights
    points: Floats
    odds: Floats


def learn(a: Words, b: Words, scheme: Scheme, retrieved: Words, seed: int) -> Learned:
    frequencies = count_values(a, b, scheme)
    with ThreadPoolExecutor(1) as beside:  # The other workers are idle by now.
        sampling = beside.map(
            sample_neighbours, (a, b), repeat(scheme), map(frequencies.within, (0, 1)), repeat(seed)
        )
        pairs, patterns = retrieved, describe(a, b, scheme, frequencies, retrieved)
        sampled, counts = sample_strangers(frequencies, retrieved, seed)
        distant = tally(describe(a, b, scheme, frequencies, sampled), counts)
        samples = list(sampling)
    estimate = partial(estimate_weights, scheme=scheme, pairs_seen=min(RANDOM_PAIRS, len(a) * len(b)))

    # The first weights take every pair for strangers whose fields are independent.
    nothing = Tally._make(map(np.zeros_like, distant))
    everyone = distant.plus(tally(patterns, np.ones(len(pairs)), with_given=False))._replace(
        given=nothing.given
    )
    weights = estimate(nothing, everyone, nothing)
    prior = first_prior(len(a), len(b))
    if len(pairs) > FEW_PAIRS:
        points = weigh(patterns, weights)
        hopeful = points >= min(np.log2(HOPELESS_ODDS / prior.odds), np.sort(points)[-FEW_PAIRS])
        distant = distant.plus(tally(patterns, 1.0 * ~hopeful))
        pairs, patterns = pairs[hopeful], patterns.take(np.flatnonzero(hopeful))

    neighbours = rank_neighbours(samples, weights, max(len(a), len(b)))
    within = neighbours.without_duplicates(LEAST_CLEAN_SHARE)
    weights = estimate(nothing, everyone, within)
    graph, probability = Graph(*unpack(pairs), len(a), len(b)), np.zeros(len(pairs))
    for done in range(1, MOST_ROUNDS + 1):
        points = weigh(patterns, weights)
        odds = compete(graph, points, prior)
        before, probability = probability, probability_from(odds)
        if done == MOST_ROUNDS or np.abs(probability - before).sum() <= SETTLED * probability.sum():
            break
        if done == 1:
            clean_share = share_of_clean(probability[is_clean(patterns)].sum(), probability.sum())
            within = neighbours.without_duplicates(clean_share)
        prior = estimate_prior(graph, probability)
        matches = tally(patterns, sharpened(probability), with_given=False)
        weights = estimate(matches, distant.plus(tally(patterns, 1 - probability)), within)
    share = share_of_true(patterns, probability, scheme)
    return Learned(pairs, patterns, weights, points, odds * share / (1 + odds * (1 - share)))
