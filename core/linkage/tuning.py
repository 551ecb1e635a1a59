"""Choosing ϑ, K and Λ from a Survey. Choices use typical rates, so they are the same on every machine."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats
from .cost import search_cost
from .lsh import collision_probability, optimal_groups
from .options import MAX_GROUPS, PAPER_THRESHOLD, LinkOptions, Rule
from .survey import EDGES, K_VALUES, MIDPOINTS, Gap, Rates, Survey

TYPICAL = Rates()
LOOSEST_SUGGESTION = 0.88
LEAST_SWAPPED_SHARE = 0.004


class Suggestion(NamedTuple):
    threshold: float
    reason: str


@dataclass(frozen=True)
class ExtraPass:
    """A further search for records with blanks or, if `gap` is None, for swapped names."""

    gap: Gap | None
    k: int
    groups: int


@dataclass(frozen=True)
class Tuning:
    """`k` = 0 means that all pairs are compared. `recall` is guaranteed for a pair at distance ϑ."""

    threshold: float
    delta: float
    k: int
    groups: int
    recall: float
    hashing_seconds: float
    comparing_seconds: float
    extra_seconds: float
    expected_comparisons: float
    expected_pairs: float
    problem: str | None = None  # Why this cannot be run, and what to change.

    @property
    def predicted_seconds(self) -> float:
        return self.hashing_seconds + self.comparing_seconds + self.extra_seconds


def max_pairs(survey: Survey) -> int:
    """The most pairs within ϑ that a run may hold."""
    return max(12_000_000, 4 * (survey.rows_a + survey.rows_b))


def tune(survey: Survey, options: LinkOptions) -> Tuning:
    threshold = chosen_threshold(survey, options)
    k, groups = _blocking(survey, options, threshold)
    rows = survey.rows_a, survey.rows_b
    cost = search_cost(survey, survey.rates, rows, survey.collision_rates, k, groups)
    extras = [
        _extra_cost(survey, survey.rates, e) for e in extra_passes(survey, options, threshold, k, groups)
    ]
    expected_pairs = survey.pairs_within(threshold, options.rule)
    return Tuning(
        threshold=threshold,
        delta=options.delta,
        k=k,
        groups=groups,
        recall=float(collision_probability(threshold, k, groups)),
        hashing_seconds=float(cost.hashing) / survey.workers,
        comparing_seconds=float(cost.comparing) / survey.workers,
        extra_seconds=sum(extras) / survey.workers,
        expected_comparisons=float(groups * rows[0] * rows[1] * survey.collision_rates[k]),
        expected_pairs=expected_pairs,
        problem=_problem(survey, threshold, k, groups, expected_pairs),
    )


def chosen_threshold(survey: Survey, options: LinkOptions) -> float:
    if options.threshold is not None:
        return options.threshold
    return suggest_threshold(survey, options).threshold if options.rule is Rule.LEARNED else PAPER_THRESHOLD


def best_k(survey: Survey, threshold: float, delta: float, may_compare_all: bool = False) -> int:
    """K_opt."""
    rows = survey.rows_a, survey.rows_b
    return _cheapest(survey, rows, survey.collision_rates, threshold, delta, may_compare_all)[0]


def suggest_threshold(survey: Survey, options: LinkOptions) -> Suggestion:
    """As loose as the likely partners need, within what time and memory allow; looser where that is cheap."""
    records = survey.rows_a + survey.rows_b
    room = max(min(60 * records, 1_200_000), 2 * records)
    rows = survey.rows_a, survey.rows_b

    def loosest(seconds: float) -> float:
        low, high = 5, round(100 * LOOSEST_SUGGESTION)
        while low < high:
            step = (low + high + 1) // 2
            threshold = step / 100
            fits = (
                survey.pairs_within(threshold, Rule.LEARNED) <= room
                and _cheapest(survey, rows, survey.collision_rates, threshold, options.delta, True)[2]
                <= seconds
                and (
                    options.k is None
                    or optimal_groups(threshold, options.delta, options.k) <= MAX_GROUPS / 10
                )
            )
            low, high = (step, high) if fits else (low, step - 1)
        return low / 100

    cheap, affordable = loosest(2 + 1.5e-6 * records), loosest(8 + 25e-6 * records)
    needed = _partners_reach(survey.partners)
    if cheap == affordable or (needed is not None and needed <= cheap):
        return Suggestion(
            cheap, "A wide search is quick for these files, and the weights sort out the extra pairs."
        )
    if needed is None:
        return Suggestion(
            affordable, "The sample showed few clear partners, so the search is as wide as is affordable."
        )
    if needed > affordable:
        return Suggestion(
            affordable, "Partners differ widely in these files; a wider search would take much longer."
        )
    return Suggestion(
        needed, "This covers the likely partners in a sample of these files, with room to spare."
    )


def extra_passes(
    survey: Survey, options: LinkOptions, threshold: float, k: int, groups: int
) -> list[ExtraPass]:
    """The most useful further searches that together cost at most twice the main one, or a few seconds."""
    if options.rule is not Rule.LEARNED:
        return []
    rows = survey.rows_a, survey.rows_b
    main = float(search_cost(survey, TYPICAL, rows, survey.collision_rates, k, groups).total)
    passes = []
    if survey.can_swap_names and (main < 2 or survey.swapped_share >= LEAST_SWAPPED_SHARE):
        passes.append(ExtraPass(None, k, groups))
    budget = max(2 * main, 8)
    for gap in survey.gaps if k else ():
        # Blanks use up part of ϑ, so the other fields of a pair within ϑ are that much closer.
        closer = max(1 - (1 - threshold) * (1 + gap.lost_share / (1 - gap.lost_share) / 4), 0.1)
        *blocking, cost = _cheapest(
            survey, _gap_rows(survey, gap), gap.collision_rates, closer, options.delta, True
        )
        if cost <= budget:
            passes.append(ExtraPass(gap, *map(int, blocking)))
            budget -= cost
    return passes


def _partners_reach(partners: Floats) -> float | None:
    if np.count_nonzero(partners) == 0 or partners.sum() < 8 * partners[partners > 0].min():
        return None
    mean = np.average(MIDPOINTS, weights=partners)
    spread = np.sqrt(np.average((MIDPOINTS - mean) ** 2, weights=partners))
    nearly_all = EDGES[1:][partners.cumsum() >= 0.98 * partners.sum()][0]
    return round(float(max(mean + 3 * spread, nearly_all + 0.04)), 2)


def _blocking(survey: Survey, options: LinkOptions, threshold: float) -> tuple[int, int]:
    if options.k is not None:
        return options.k, options.groups or optimal_groups(threshold, options.delta, options.k)
    if options.groups is not None:
        enough = [k for k in K_VALUES[1:] if optimal_groups(threshold, options.delta, k) <= options.groups]
        return int(max(enough, default=1)), options.groups
    rows = survey.rows_a, survey.rows_b
    return _cheapest(survey, rows, survey.collision_rates, threshold, options.delta, True)[:2]


def _cheapest(
    survey: Survey,
    rows: tuple[int, int],
    rates: Floats,
    threshold: float,
    delta: float,
    may_compare_all: bool,
) -> tuple[int, int, float]:
    groups = np.array([1, *(optimal_groups(threshold, delta, k) for k in K_VALUES[1:].tolist())], float)
    costs = search_cost(survey, TYPICAL, rows, rates, K_VALUES, groups).total
    costs[groups > MAX_GROUPS] = np.inf
    costs[0] = costs[0] if may_compare_all else np.inf
    k = int(costs.argmin())
    return k, int(groups[k]), float(costs[k])


def _gap_rows(survey: Survey, gap: Gap) -> tuple[int, int]:
    return (gap.rows, survey.rows_b) if gap.side == 0 else (survey.rows_a, gap.rows)


def _extra_cost(survey: Survey, rates: Rates, extra: ExtraPass) -> float:
    rows = _gap_rows(survey, extra.gap) if extra.gap else (survey.rows_a, survey.rows_b)
    collision_rates = (extra.gap or survey).collision_rates
    return float(search_cost(survey, rates, rows, collision_rates, extra.k, extra.groups).total)


def _problem(survey: Survey, threshold: float, k: int, groups: int, expected_pairs: float) -> str | None:
    if groups > MAX_GROUPS:
        return (
            f"K = {k} would need {groups:,} blocking groups at ϑ = {threshold:.2f}, and the limit is "
            f"{MAX_GROUPS:,}. Choose a smaller K or ϑ."
        )
    return too_many_pairs(survey, threshold) if expected_pairs > max_pairs(survey) else None


def too_many_pairs(survey: Survey, threshold: float) -> str:
    if survey.pairs[0] > max_pairs(survey) / 2:
        return (
            "Thousands of rows are identical in the chosen fields, and every one would match every other. "
            "Remove repeated or placeholder rows, or add a field that tells them apart."
        )
    return (
        f"More than {max_pairs(survey):,} pairs lie within ϑ = {threshold:.2f}, too many to hold in memory. "
        "Choose a smaller ϑ, or add a field that tells people apart."
    )
