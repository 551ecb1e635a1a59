"""Expectation-maximisation: guess which pairs are true, estimate the weights from the guess, and repeat."""

from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Words
from ..scheme import Scheme
from ..search.plan import unpack
from .background import RANDOM_PAIRS, sample_strangers
from .frequencies import count_values
from .patterns import Patterns, describe
from .rivals import LEAST_REPEAT, Graph, Prior, compete, estimate_prior
from .tallies import Tally, tally
from .weights import Weights, estimate_weights, weigh

MOST_ROUNDS = 30
ROUNDS_WITHOUT_REPEATS = 3
SETTLED = 0.0005  # The share of the links that may still change in a round.
FIRST_OVERLAP = 0.1
HOPELESS_POINTS = -16.0
FEW_PAIRS = 100_000
PAIRS_PER_STEP = 250_000


class Learned(NamedTuple):
    """The pairs that have any chance, with their own points and their odds once rivals are counted."""

    pairs: Words
    patterns: Patterns
    weights: Weights
    points: Floats
    odds: Floats


def learn(a: Words, b: Words, scheme: Scheme, retrieved: Words, seed: int) -> Learned:
    frequencies = count_values(a, b, scheme)
    least_chance = 0.3 / min(RANDOM_PAIRS, len(a) * len(b) + 100)
    prior = Prior(FIRST_OVERLAP / max(len(a), len(b)), LEAST_REPEAT, LEAST_REPEAT)

    def tally_strangers(left_out: Words) -> Tally:
        sampled, counts = sample_strangers(frequencies, left_out, seed)
        return tally(describe(a, b, scheme, frequencies, sampled), counts, with_pairs_of_fields=True)

    def first_weights(strangers: Tally) -> Weights:
        nothing = Tally._make(np.zeros_like(counts) for counts in strangers)
        return estimate_weights(nothing, strangers, scheme, least_chance)

    pairs, distant = retrieved, tally_strangers(retrieved)
    weights = first_weights(distant)
    patterns = describe(a, b, scheme, frequencies, pairs)
    points = weigh(patterns, weights)
    if len(pairs) > FEW_PAIRS:
        hopeful = points >= min(HOPELESS_POINTS - np.log2(prior.odds), np.sort(points)[-FEW_PAIRS])
        distant = distant.plus(tally(patterns, 1.0 * ~hopeful, with_pairs_of_fields=True))
        pairs, points, patterns = pairs[hopeful], points[hopeful], patterns.take(np.flatnonzero(hopeful))

    graph = Graph(*unpack(pairs), len(a), len(b))
    probability = np.zeros(len(pairs))
    for done in range(MOST_ROUNDS):
        odds = compete(graph, points, prior)
        before, probability = probability, odds / (1 + odds)
        is_settled = np.abs(probability - before).sum() <= SETTLED * probability.sum()
        if done == MOST_ROUNDS - 1 or (is_settled and done > ROUNDS_WITHOUT_REPEATS):
            break
        prior = estimate_prior(graph, probability)
        matches = tally(patterns, probability, with_pairs_of_fields=False)
        near = tally(patterns, 1 - probability, with_pairs_of_fields=True)
        weights = estimate_weights(matches, distant.plus(near), scheme, least_chance)
        points = weigh(patterns, weights)
    return Learned(pairs, patterns, weights, points, odds)
