"""Fellegi-Sunter weights: log2 of m/u, the chance of a pattern among true pairs over that among strangers."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Bytes, Floats, Singles
from ...compiled import kernel
from ..encoding.settings import FieldSettings
from ..encoding.swaps import crosswise_fields
from .pattern_counts import LEAST_ALIKE, STATES, Tally
from .patterns import BAND_OF_LEVEL, CLOSE, COMMONNESS_STEPS, EXACT, LEVELS, NO_LEVEL, SHORT, Patterns
from .priors import Meanings, may_depend, usual_levels, with_least_differences

USUAL_SWAPS = 0.01
PRIOR_PAIRS = 20.0  # What is believed of true pairs before any is seen is worth so many of them.
COMMONNESS_PRIOR_PAIRS = 30.0
UNSEEN_PAIRS, LEAST_PAIRS_SEEN = 0.3, 100  # A level that no stranger showed is rare, not absent.
LEAST_CLASS_SHARE = 0.002
MOST_INEXACT_POINTS = 4.0
STANDARD_ERRORS = 1.5  # Fields count as dependent only as far as the sample shows beyond this much noise.


class Weights(NamedTuple):
    matching: Floats  # m, by field and level.
    chance: Floats  # u, by field and level. Equal values use their own share instead.
    commonness: Floats  # Divides u, by field, band and class.
    dependence: Floats  # Adds to u, by a condition on rarer fields (see `pattern_counts`), field and level.
    swap: Floats  # Multiplies m, by field.
    inexact: Floats  # Points by the number of inexact fields, since errors do not strike independently.


def estimate_weights(
    matches: Tally, strangers: Tally, meanings: Meanings, settings: FieldSettings, pairs_seen: int
) -> Weights:
    chance = _level_shares(strangers) + UNSEEN_PAIRS / (pairs_seen + LEAST_PAIRS_SEEN)
    matching = _shares(matches.levels[:, :LEVELS] + PRIOR_PAIRS * usual_levels(meanings))
    matching = with_least_differences(matching, chance, meanings)
    for field in range(len(matching)):
        matching[field, :SHORT] = _rising(matching[field, :SHORT], chance[field, :SHORT])

    by_chance = _shares(_shares(strangers.commonness + 1e-9) + LEAST_CLASS_SHARE)
    commonness = _shares(matches.commonness + COMMONNESS_PRIOR_PAIRS * by_chance) / by_chance

    swap = (matches.swaps + PRIOR_PAIRS * USUAL_SWAPS) / (matches.inexact.sum() + PRIOR_PAIRS)
    swap = np.minimum(swap / (1 - swap), 1)
    for pair in crosswise_fields(settings):
        swap[list(pair)] **= 0.5  # The two fields share one swap.
    dependence = _dependence(strangers) * may_depend(meanings)[:, :, None]
    return Weights(matching, chance, commonness, dependence, swap, _inexact_points(matches))


def weigh(patterns: Patterns, weights: Weights) -> Floats:
    """Each pair's points."""
    return _in_halves(patterns, weights, np.empty((0, 0), np.float32))


def weigh_fields(patterns: Patterns, weights: Weights) -> tuple[Floats, Singles]:
    """Each pair's points, and those of each of its fields."""
    by_field = np.zeros(patterns.level.shape, np.float32)
    return _in_halves(patterns, weights, by_field), by_field


def _in_halves(patterns: Patterns, weights: Weights, by_field: Singles) -> Floats:
    """The other workers are as a rule idle during a fit."""
    _, swapped, level, commonness, share = patterns

    def weigh_half(half: slice) -> Floats:
        return _weigh(swapped[half], level[half], commonness[half], share[half], weights, by_field[half])

    with ThreadPoolExecutor(2) as threads:
        return np.concatenate(
            list(threads.map(weigh_half, (slice(len(level) // 2), slice(len(level) // 2, None))))
        )


def _shares(counts: Floats) -> Floats:
    return np.asarray(counts / counts.sum(axis=-1, keepdims=True))


def _rising(matching: Floats, chance: Floats) -> Floats:
    """Pool neighbouring levels until being more alike never counts for less."""
    pools: list[tuple[float, float, int]] = []
    for m, u in zip(matching.tolist(), chance.tolist(), strict=True):
        size = 1
        while pools and pools[-1][0] * u > m * pools[-1][1]:
            pooled = pools.pop()
            m, u, size = m + pooled[0], u + pooled[1], size + pooled[2]
        pools.append((m, u, size))
    return np.asarray(chance * np.repeat([m / u for m, u, _ in pools], [size for _, _, size in pools]))


def _level_shares(counted: Tally) -> Floats:
    return _shares(counted.levels[:, :LEVELS] + 1e-9)


def _dependence(strangers: Tally) -> Floats:
    given = strangers.given[..., :LEVELS]
    filled = given.sum(axis=-1, keepdims=True)
    excess = (
        given
        - filled * _level_shares(strangers)
        - STANDARD_ERRORS * np.sqrt(strangers.variance[..., :LEVELS])
    )
    return np.asarray(np.maximum(excess, 0) / (filled + PRIOR_PAIRS))


def _inexact_points(matches: Tally) -> Floats:
    total = matches.inexact.sum()
    if_independent = np.ones(1)
    for share in matches.levels[:, :EXACT].sum(axis=1) / max(total, 1e-9):
        if_independent = np.convolve(if_independent, [1 - share, share])
    ratio = (matches.inexact + PRIOR_PAIRS) / (total * if_independent + PRIOR_PAIRS)
    return np.asarray(np.clip(np.log2(ratio), -MOST_INEXACT_POINTS, MOST_INEXACT_POINTS))


@kernel
def _weigh(
    swapped: Bools, level: Bytes, commonness: Bytes, share: Singles, weights: Weights, by_field: Singles
) -> Floats:
    fields = level.shape[1]
    points, chance = np.empty(len(level)), np.empty(fields)
    alike, close = np.empty(fields, np.int64), np.empty(fields, np.int64)
    for i in range(len(level)):
        alike_count = inexact = 0
        for field in range(fields):
            own = level[i, field]
            if own == EXACT:
                chance[field] = share[i, field]
            elif own != NO_LEVEL:
                rarity = weights.commonness[field, BAND_OF_LEVEL[own], commonness[i, field]]
                chance[field] = weights.chance[field, own] / rarity
                inexact += 1
            if LEAST_ALIKE <= own < NO_LEVEL:
                alike[alike_count] = field
                alike_count += 1
        odds = 1.0
        for field in range(fields):
            own = level[i, field]
            if own == NO_LEVEL:
                continue
            explained, close_count = 0.0, 0
            for place in range(alike_count):
                other = alike[place]
                # Equal values explain similar ones, and rare values common ones.
                if (level[i, other] != EXACT, chance[other], other) >= (own != EXACT, chance[field], field):
                    continue
                state = level[i, other] + (level[i, other] == EXACT) * (
                    commonness[i, other] % COMMONNESS_STEPS
                )
                explained = max(explained, weights.dependence[other * STATES + state, field, own])
                if level[i, other] >= CLOSE:
                    for earlier in range(close_count):
                        condition = fields * (STATES + close[earlier]) + other
                        explained = max(explained, weights.dependence[condition, field, own])
                    close[close_count] = other
                    close_count += 1
            ratio = weights.matching[field, own] / (chance[field] + explained * max(1 - chance[field], 0))
            if swapped[i, field]:
                ratio *= weights.swap[field]
            odds *= ratio
            if len(by_field):
                by_field[i, field] = math.log2(ratio)
        points[i] = math.log2(odds) + weights.inexact[inexact]
    return points
