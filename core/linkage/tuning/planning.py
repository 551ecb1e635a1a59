"""Turning a tuning into the passes that a searcher runs."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Integers, Rows, Words
from ..encoding.settings import WORD_BITS, FieldSettings
from ..encoding.swaps import with_names_swapped
from ..options import LinkOptions
from ..search.plan import FULL_WEIGHT, Metric, Pass, SearchPlan, distinct, pack, unordered, unpack
from .blanks import BLANK_WEIGHT, blank_patterns, words_kept
from .choosing import Tuning, extra_passes, max_pairs
from .survey import Survey


def plan_search(
    filters: Sequence[Words], settings: FieldSettings, survey: Survey, options: LinkOptions, tuning: Tuning
) -> tuple[SearchPlan, list[Words]]:
    """The plan, and the filters that it refers to. A copy with names swapped may follow B's, or the pool."""
    blank_weight = BLANK_WEIGHT if survey.has_blanks else FULL_WEIGHT
    metric = Metric(settings.word_bounds, tuning.threshold, blank_weight, survey.least_union)
    patterns = [blank_patterns(own, settings) for own in filters]
    patterns = [np.concatenate(patterns)] * 2 if survey.is_pooled else patterns
    # Wholly blank records match nothing, but would all share a block.
    rows_a, rows_b = (_rows(side != (1 << len(settings.filters)) - 1) for side in patterns)
    every_bit, searched = _bits(words_kept(settings, 0)), list(filters)

    passes = [Pass(rows_a, rows_b, every_bit, tuning.k, tuning.groups, options.seed, survey.is_pooled)]
    for extra in extra_passes(survey, options, tuning.threshold, tuning.k, tuning.groups):
        rows, bits = [rows_a, rows_b], every_bit
        if extra.gap:
            rows[extra.gap.side] = _rows(patterns[extra.gap.side] == extra.gap.blank_fields)
            bits = _bits(words_kept(settings, extra.gap.blank_fields))
        else:
            if survey.is_pooled:
                searched += [with_names_swapped(own, settings) for own in filters]
            else:
                searched[1] = np.concatenate([filters[1], with_names_swapped(filters[1], settings)])
            rows[1] = rows_b + np.int32(len(patterns[1]))
        passes.append(Pass(rows[0], rows[1], bits, extra.k, extra.groups, options.seed + len(passes)))
    # A searcher may find a pooled pair both ways round, and each record with itself.
    room = 2 * max_pairs(survey) + len(rows_a) if survey.is_pooled else max_pairs(survey)
    return SearchPlan(metric, tuple(passes), room), searched


def original_pairs(pairs: Words, sizes: Sequence[int], is_pooled: bool) -> Words:
    """The distinct pairs of records, whether they were found as they stand or with names swapped."""
    found_a, found_b = unpack(pairs)
    if is_pooled:
        return unordered(found_a, found_b % sum(sizes))
    return distinct(pack(found_a, found_b % sizes[1]))


def _rows(is_chosen: Bools) -> Rows:
    return np.flatnonzero(is_chosen).astype(np.int32)


def _bits(words: Integers) -> Rows:
    return (WORD_BITS * words[:, None] + np.arange(WORD_BITS)).astype(np.int32).ravel()
