"""Finding the people of one source, or of three and more: all are pooled, and merged group by group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Bools, Integers, Rows, Words
from ..encoding.encoded import Records, pooled
from ..encoding.settings import FieldSettings
from ..options import Balance, LinkOptions
from ..scoring.cutoffs import choose_cutoffs
from ..scoring.deciding import LOWEST_SCORE, field_weights, rounded
from ..scoring.fitting import fit_within
from ..scoring.frequencies import count_values
from ..scoring.result import NO_RIVAL, Decided, Links, RowLinks, probability_of
from ..scoring.sides import Side, Sides
from ..search.plan import Metric, distinct, unordered, unpack
from ..tuning.choosing import Tuning
from .candidates import candidate_pairs
from .group_odds import flat_odds, repeat_points
from .judges import ByFields
from .merging import Merger, Merges

BARS = (10.0, 5.0, 2.0, 0.0, -2.0, -4.0)


@dataclass(frozen=True, eq=False)
class Pool:
    """The people of all sources as one side. `sources` has the source of each, and `once` is by source."""

    sides: Sides
    records: Records
    starts: Integers  # Of each source's rows.
    sources: Rows
    once: Bools

    @classmethod
    def of(
        cls,
        filters: Words,
        records: Sequence[Records],
        once: Sequence[bool],
        settings: FieldSettings,
        short_forms: Words,
    ) -> "Pool":
        together = pooled(records)
        side = Side.of(filters[: len(together.owners)], together.owners)
        sources = np.repeat(
            np.arange(len(records), dtype=np.int32), [own.owners.max() + 1 for own in records]
        )
        starts = np.cumsum([0, *(len(own.of_row) for own in records)])
        return cls(Sides(side, side, settings, short_forms), together, starts, sources, np.array(once))


def group_pool(pool: Pool, retrieved: Words, options: LinkOptions, tuning: Tuning) -> Decided:
    """`retrieved` are the pairs of records within ϑ."""
    sides = pool.sides
    frequencies = count_values(sides)
    near = unordered(*(pool.records.owners[ends] for ends in unpack(retrieved)))
    pairs = distinct(np.concatenate([near, candidate_pairs(sides.a, frequencies, equal_only=False)]))
    model = fit_within(sides, frequencies, pairs, options.seed)
    judge = ByFields(
        sides, pool.sources, flat_odds(model.prior.odds, np.zeros(len(pool.once))), model, frequencies
    )
    alone = np.arange(sides.a.size, dtype=np.int32)
    evidence = judge.weigh(alone, pairs)
    ends = tuple(pool.sources[own] for own in unpack(pairs))
    repeats = repeat_points(ends, probability_of(evidence.score), np.bincount(pool.sources), pool.once)
    judge.odds = judge.flat = flat_odds(model.prior.odds, repeats)
    again = np.flatnonzero((ends[0] == ends[1]) & (evidence.score > -14))
    evidence.score[again] = judge.weigh(alone, pairs[again]).score
    merger = Merger(judge, sides.a.size, pairs, evidence)
    for bar in BARS:
        merger.merge_down_to(bar)
        if bar > 0:
            merger.reconsider()
    merger.merge_down_to(LOWEST_SCORE, rounds=1)
    links = _links(pool, pairs, merger.merges)
    expected = float(probability_of(links.score).sum())
    cutoffs = choose_cutoffs(links.score, expected)
    count = int(np.count_nonzero(links.score >= cutoffs[Balance.BALANCED]))
    row_links = RowLinks(np.arange(len(links), dtype=np.int32), links.rows, links.distance)
    return Decided(links, row_links, cutoffs, expected, field_weights(links, count, sides.settings))


def _links(pool: Pool, pairs: Words, merges: Merges) -> Links:
    order = np.argsort(-rounded(merges.evidence.score), kind="stable")
    people, evidence = pairs[merges.origins[order]], merges.evidence.take(order)
    distance, closest = pool.sides.closest(people, Metric(pool.sides.settings.word_bounds, 1))
    of_row, owners = pool.records.of_row, pool.records.owners
    # A variant has no row of its own, so its person's first stands for it.
    row_of, rows = np.empty(pool.sides.a.size, np.int32), np.arange(len(of_row), dtype=np.int32)[::-1]
    row_of[owners[of_row[rows]]] = rows
    row_of = row_of[owners]
    row_of[of_row[rows]] = rows
    sources = [pool.sources[own] for own in unpack(people)]
    ends = zip(unpack(closest), sources, strict=True)
    return Links(
        tuple((row_of[records] - pool.starts[own]).astype(np.int32) for records, own in ends),
        distance.astype(np.float32),
        rounded(evidence.score).astype(np.float32),
        np.zeros(len(order), bool),
        evidence.percent,
        evidence.swapped,
        evidence.points.astype(np.float16),
        np.full((len(order), 2), NO_RIVAL, np.int32),
        np.ones(len(order), bool),
        np.column_stack(sources),
    )
