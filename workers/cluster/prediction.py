"""How long a search will take on a cluster, from what a test of it measured."""

from typing import NamedTuple

from ...core.linkage.scoring.rules import Tuned
from ...core.linkage.search.plan import padded_words
from ...core.linkage.tuning.choosing import TYPICAL, extra_passes
from ...core.linkage.tuning.cost import gap_load, main_load, search_cost, swapped_load
from .profile import Capacity, Strategy

# Seconds on one typical core, beyond the compiled kernels' own. docs/cluster.md says how they were timed.
SHUFFLE = 220e-9  # Taking one record's key in one group through Spark.
LISTING = 350e-9  # St2 listing one pair, shuffling it and comparing it by itself.
PLAIN_HASH = 95e-9  # Without numba: one min-hash,
PLAIN_WORD = 4.5e-9  # and comparing one word of a pair.


class Prediction(NamedTuple):
    """In seconds."""

    starting: float
    sending: float
    searching: float

    @property
    def total(self) -> float:
        return sum(self)


def predict(tuned: Tuned, capacity: Capacity, strategy: Strategy) -> Prediction:
    survey, tuning = tuned.survey, tuned.tuning
    # Spark searches pooled records as two equal sides.
    passes = [(main_load(survey, tuning.threshold)._replace(is_within=False), tuning.k, tuning.groups)]
    filters = sum(survey.sizes)
    for extra in extra_passes(survey, tuned.options, tuning.threshold, tuning.k, tuning.groups):
        load = gap_load(survey, extra.gap) if extra.gap else swapped_load(survey, tuning.threshold)
        passes.append((load, extra.k, extra.groups))
        filters += 0 if extra.gap else survey.sides[1]  # B's go again, with names swapped.

    work, size = 0.0, 8 * (filters * padded_words(survey.words) + tuning.expected_pairs)
    for load, k, groups in passes:
        keys, pairs = groups * sum(load.rows), groups * float(load.strangers[k] + load.matches[k])
        size += 4 * sum(load.rows)
        work += float(search_cost(survey, TYPICAL, load, k, groups).total) + keys * SHUFFLE
        if strategy is Strategy.ST2:
            work += pairs * LISTING
        if not capacity.has_numba:
            work += keys * k * PLAIN_HASH + pairs * survey.words * PLAIN_WORD
    return Prediction(capacity.start_seconds, size / capacity.bytes_per_second, work / capacity.slots)
