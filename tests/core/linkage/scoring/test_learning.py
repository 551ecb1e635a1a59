"""The learner's compiled kernels against plain versions."""

from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.encoding.encodings import FieldFilters
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.linkage.scoring import pattern_counts, patterns
from veilmatch.core.linkage.scoring.belief_propagation import Graph, Prior, compete
from veilmatch.core.linkage.scoring.frequencies import count_values
from veilmatch.core.linkage.scoring.patterns import CLOSE, EXACT, LEVELS, NO_LEVEL, Patterns
from veilmatch.core.linkage.scoring.result import BLANK
from veilmatch.core.linkage.scoring.sides import Side, Sides
from veilmatch.core.linkage.scoring.similarity import compare_fields
from veilmatch.core.linkage.scoring.weights import Weights, weigh, weigh_fields
from veilmatch.core.linkage.search.plan import pack, padded

SETTINGS = FieldSettings(
    (Field("one", Kind.NAME, "one", 128, 2), Field("two", Kind.TEXT, "two", 192, 2)), FieldFilters()
)
FIELDS = 4
seeds = st.integers(0, 999).map(np.random.default_rng)


def few_values(rng, rows):
    """Filters whose fields each take one of a few values, or are blank."""
    values = np.packbits(np.random.default_rng(0).random((5, 320)) < 0.2, axis=1).view(np.uint64)
    values[0], values[2] = 0, values[1] | values[2] & values[3]
    return padded(np.hstack([values[rng.integers(0, 5, rows), :2], values[rng.integers(0, 5, rows), 2:]]))


def sides_of(a, b):
    one, other = (Side.of(filters, np.arange(len(filters), dtype=np.int32)) for filters in (a, b))
    return Sides(one, other, SETTINGS, np.empty(0, np.uint64))


def random_patterns(rng, pairs=30):
    level = rng.integers(0, NO_LEVEL + 1, (pairs, FIELDS)).astype(np.uint8)
    commonness = rng.integers(0, patterns.COMMONNESS_CLASSES, level.shape).astype(np.uint8)
    return Patterns(
        level, rng.random(level.shape) < 0.2, level, commonness, rng.random(level.shape, np.float32)
    )


def conditions_met(level, commonness, fields):
    for field in fields:
        if pattern_counts.LEAST_ALIKE <= level[field] < NO_LEVEL:
            rarity = commonness[field] % patterns.COMMONNESS_STEPS if level[field] == EXACT else 0
            yield field * pattern_counts.STATES + int(level[field] + rarity)
    for first, second in combinations([field for field in fields if CLOSE <= level[field] < NO_LEVEL], 2):
        yield FIELDS * (pattern_counts.STATES + first) + second


@given(seeds)
def test_similarity_is_the_dice_coefficient_of_the_estimated_qgrams(rng):
    def qgrams(words):
        return -np.log1p(-int(np.bitwise_count(words).sum()) / (64 * len(words)))

    a, b = few_values(rng, 20), few_values(rng, 20)
    percent = compare_fields(sides_of(a, b), pack(np.arange(20), np.arange(20))).percent
    for row, (field, words) in product(range(20), enumerate([slice(0, 2), slice(2, 5)])):
        left, right = a[row, words], b[row, words]
        if not left.any() or not right.any():
            assert percent[row, field] == BLANK
        else:
            dice = 2 - 2 * qgrams(left | right) / (qgrams(left) + qgrams(right))
            assert percent[row, field] == pytest.approx(max(100 * dice, 0), abs=2)
            assert (percent[row, field] == 100) == np.array_equal(left, right)


@given(seeds)
def test_values_are_counted_in_their_own_file(rng):
    a, b = few_values(rng, 30), few_values(rng, 9)
    frequencies = count_values(sides_of(a, b))
    for filters, counts in ((a, frequencies.counts[0]), (b, frequencies.counts[1])):
        holders = Counter(tuple(row[:2]) for row in filters if row[:2].any())
        assert counts[0].tolist() == [holders[tuple(row[:2])] for row in filters]
    described = patterns.describe(sides_of(a, b), frequencies, pack(np.arange(9), np.arange(9)))
    others = np.maximum(frequencies.counts[0][0, :9] + frequencies.counts[1][0] - 2, 0)
    assert described.share[:, 0] == pytest.approx((others + frequencies.unseen[0]) / frequencies.filled[0])


@given(seeds)
def test_compiled_tallies_equal_plain(rng):
    described, counts = random_patterns(rng), rng.integers(0, 5, 30).astype(float)
    tally = pattern_counts.tally(described, counts)
    levels, given_ = np.zeros_like(tally.levels), np.zeros_like(tally.given)
    for level, commonness, count in zip(described.level, described.commonness, counts, strict=True):
        levels[range(FIELDS), level] += count
        for condition in conditions_met(level, commonness, range(FIELDS)):
            given_[condition, range(FIELDS), level] += count
    assert np.array_equal(tally.levels, levels)
    assert np.array_equal(tally.given, given_)
    assert np.array_equal(tally.swaps, counts @ described.swapped)
    assert np.array_equal(
        tally.inexact, np.bincount((described.level < EXACT).sum(axis=1), counts, FIELDS + 1)
    )


@given(seeds)
def test_compiled_weights_equal_plain(rng):
    shapes = (
        (FIELDS, LEVELS),
        (FIELDS, LEVELS),
        (FIELDS, patterns.BANDS, patterns.COMMONNESS_CLASSES),
        (FIELDS * (pattern_counts.STATES + FIELDS), FIELDS, LEVELS),
        FIELDS,
        FIELDS + 1,
    )
    weights, described = Weights(*map(rng.random, shapes)), random_patterns(rng)
    plain = np.zeros(described.level.shape)
    for pair, (_, swapped, level, commonness, share) in enumerate(zip(*described, strict=True)):
        chance = {
            field: float(share[field])
            if own == EXACT
            else weights.chance[field, own]
            / weights.commonness[field, patterns.BAND_OF_LEVEL[own], commonness[field]]
            for field, own in enumerate(level)
            if own != NO_LEVEL
        }
        rarest_first = [field for *_, field in sorted((level[f] != EXACT, u, f) for f, u in chance.items())]
        for place, field in enumerate(rarest_first):
            met = list(conditions_met(level, commonness, sorted(rarest_first[:place])))
            u = chance[field] + weights.dependence[met, field, level[field]].max(initial=0) * max(
                1 - chance[field], 0
            )
            plain[pair, field] = np.log2(
                weights.matching[field, level[field]] * weights.swap[field] ** swapped[field] / u
            )
    assert weigh_fields(described, weights)[1] == pytest.approx(plain, abs=1e-4)
    inexact = weights.inexact[(described.level < EXACT).sum(axis=1)]
    assert weigh(described, weights) == pytest.approx(plain.sum(axis=1) + inexact)


@given(seeds)
def test_competition_is_exact_on_a_chain_of_rivals(rng):
    chain, points = [(0, 0), (0, 1), (1, 1), (2, 1), (2, 2)], rng.uniform(-5, 25, 5)
    graph = Graph(tuple(np.array(chain, np.int32).T.copy()), (3, 3))
    weight = np.zeros((5, 2))
    for choice in product((0, 1), repeat=5):
        links = [pair for pair, is_linked in zip(chain, choice, strict=True) if is_linked]
        if all(len({pair[side] for pair in links}) == len(links) for side in (0, 1)):
            weight[range(5), choice] += 0.01 ** len(links) * 2 ** (points @ choice)
    assert compete(graph, points, Prior(0.01, (0.0, 0.0))) == pytest.approx(weight[:, 1] / weight[:, 0])


def test_people_who_hold_two_values_share_one_by_chance_twice_as_often():
    people, values = 4000, 40
    rng = np.random.default_rng(1)
    filters = padded(rng.integers(1, 2**63, (values, 5), np.uint64))
    own, first = rng.integers(0, values, (2, people))
    owners = np.arange(people, dtype=np.int32)
    single = Side.of(filters[own], owners)
    double = Side.of(filters[np.append(first, (first + 1) % values)], np.tile(owners, 2))
    sides = Sides(single, double, SETTINGS, np.empty(0, np.uint64))
    described = patterns.describe(sides, count_values(sides), pack(owners, owners))
    shares = described.share[described.level[:, 0] == EXACT, 0]
    assert shares.mean() == pytest.approx(2 / values, rel=0.05)
