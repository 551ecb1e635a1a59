"""Keeping records with blank fields within the search's reach."""

import numpy as np

from ...arrays import Floats, Integers, Words
from ..encoding.settings import FieldSettings
from ..search.plan import FULL_WEIGHT, Metric

BLANK_WEIGHT = FULL_WEIGHT // 4  # A bit that faces a blank counts a quarter of one that disagrees.
LEAST_UNION_SHARE = 0.3  # Of a usual record's bits; or records holding only a sex would all be near.
LEAST_LOST_SHARE = 0.12
MAX_GAPS = 24
SAMPLE_ROWS = 20_000
ROWS_PER_STEP = 50_000


def lenient_metric(a: Words, b: Words, settings: FieldSettings) -> Metric:
    """The distance that forgives blanks, with no limit set."""
    counts = [np.bitwise_count(side[:: max(1, len(side) // SAMPLE_ROWS)]).sum(axis=1) for side in (a, b)]
    least_union = max(1, int(LEAST_UNION_SHARE * np.median(np.concatenate(counts))))
    return Metric(settings.word_bounds, 1, BLANK_WEIGHT, least_union)


def blank_patterns(filters: Words, settings: FieldSettings) -> Integers:
    """For each record, a bit mask of its blank fields."""
    patterns, bounds = np.zeros(len(filters), np.int64), settings.word_bounds
    for start in range(0, len(filters), ROWS_PER_STEP):
        is_set = np.ascontiguousarray((filters[start : start + ROWS_PER_STEP] != 0).T)
        for field in range(len(bounds) - 1):
            is_blank = ~is_set[bounds[field] : bounds[field + 1]].any(axis=0)
            patterns[start : start + ROWS_PER_STEP] |= is_blank.astype(np.int64) << field
    return patterns


def words_kept(settings: FieldSettings, blank_fields: int) -> Integers:
    """The words of the fields that are not in the mask."""
    is_kept = [not blank_fields >> field & 1 for field in range(len(settings.filters))]
    return np.flatnonzero(np.repeat(is_kept, np.diff(settings.word_bounds)))


def common_gaps(
    patterns: tuple[Integers, Integers], mean_bits: tuple[Floats, Floats]
) -> list[tuple[int, int, int, float]]:
    """Side, mask, rows and share of bits lost for the blank patterns that cost the search most."""
    gaps = []
    for side in (0, 1):
        other = mean_bits[1 - side] / max(mean_bits[1 - side].sum(), 1)
        masks, counts = np.unique(patterns[side], return_counts=True)
        lost = (masks[:, None] >> np.arange(len(other)) & 1) @ other
        for index in np.flatnonzero((lost >= LEAST_LOST_SHARE) & (lost <= 1 - LEAST_UNION_SHARE)):
            gaps.append((side, int(masks[index]), int(counts[index]), round(float(lost[index]), 4)))
    return sorted(gaps, key=lambda gap: -gap[2] * gap[3])[:MAX_GAPS]
