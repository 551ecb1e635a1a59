"""Setting the problem: which baskets hold something sensitive, and which kept itemsets are at risk."""

from collections import defaultdict
from itertools import compress
from typing import NamedTuple

import numpy as np

from ....arrays import Floats, Integers, Rows, Words, runs
from ....compiled import kernel
from ...baskets.itemsets import Itemset, Itemsets, Rule, item_codes, items_of, offsets_of, restricted
from ...mining.bits import FULL, ONE, bit, by_block, lowest
from ...mining.borders import non_sensitive, revised_positive_border
from ...mining.frequent import frequent
from ...mining.index import count, holders_of
from ...mining.mined import ITEMSET_LIMIT, Kind, TooManyItemsets
from ...mining.thresholds import least_count
from ..interface import HideRequest
from .problem import Problem, confidence_limit, least_removals, most_holders

LISTING_LIMIT = 1_000_000
MOST_WORDS = 8_000_000  # Of `holds`. Beyond that, only the itemsets with the least slack are watched.


class Cells(NamedTuple):
    """The baskets that hold a target, and their cells. The other fields are as in `Problem`."""

    baskets: Itemsets
    items: Integers  # The real number of each item that can be removed.
    places: Integers
    cell_baskets: Integers
    cell_items: Integers
    starts: Integers
    room: Integers
    target_cells: Integers
    target_starts: Integers


def exposure(request: HideRequest, random: np.random.Generator) -> Problem:
    rows, width = request.baskets.rows, len(request.baskets.names)
    targets, sides = _targets(request)
    is_rule, holders = sides.lengths > 0, holders_of(rows, targets.tolist())
    side_counts = np.zeros(len(sides), np.int64)
    side_counts[is_rule] = count(rows, sides.take(is_rule))
    allowed = np.array([most_holders(request, given) for given in side_counts.tolist()], np.int64)
    needs, cells = np.maximum(holders.lengths - allowed, 0), _cells(rows, targets, holders, width, random)

    # A rule needs more removals if others take its first side away, so its holders are the only bound.
    most_needed = np.where(is_rule, holders.lengths, needs)
    pressure = np.bincount(targets.items, np.repeat(most_needed, targets.lengths), width)
    gone = targets.take(allowed == most_holders(request)).tolist()
    kept, slack = _at_risk(request, gone, cells.baskets, pressure)
    examples, kinds = _kinds(cells, kept, width)
    watched = _watched(kept, slack, cells.items, len(examples), width)

    first_kept = -(-2 * len(targets) // 64)
    padding = Itemsets.of([()] * (64 * first_kept - 2 * len(targets)))
    counted = Itemsets.joined(targets, sides, padding, kept.take(watched))
    counts = np.concatenate([holders.lengths, side_counts, padding.lengths, slack[watched]])
    holds, has = _bitsets(counted, examples, cells.items)
    word_items, words = np.nonzero(has)
    word_runs = np.bincount(2 * word_items + (words >= first_kept), minlength=2 * len(has))
    minimum = least_removals(list(zip(targets.tolist(), needs.tolist(), strict=True)))
    return Problem(
        cells.places, cells.cell_baskets, cells.cell_items, cells.starts, cells.room, kinds, holds, has,
        words.copy(), offsets_of(word_runs), first_kept, counts, cells.target_cells, cells.target_starts,
        is_rule, most_holders(request), confidence_limit(request), minimum,
    )  # fmt: skip


def _targets(request: HideRequest) -> tuple[Itemsets, Itemsets]:
    """What is too common, and not hidden along with a smaller itemset.

    Each comes with its first side if it may be hidden by its confidence, and otherwise with an empty one.
    """
    pairs = [
        (items_of(one), one.given if isinstance(one, Rule) and request.confidence else ())
        for one in request.sensitive
    ]
    counts, most = (
        count(request.baskets.rows, Itemsets.of(whole for whole, _ in pairs)),
        most_holders(request),
    )
    by_first: dict[int, list[set[int]]] = defaultdict(list)
    wholes, sides = [], []
    for whole, side in sorted(set(compress(pairs, counts > most)), key=lambda pair: (len(pair[0]), pair)):
        if not any(smaller.issubset(whole) for item in whole for smaller in by_first[item]):
            wholes.append(whole)
            sides.append(side)
            if not side:
                by_first[whole[0]].append(set(whole))
    return Itemsets.of(wholes), Itemsets.of(sides)


def _cells(
    rows: Itemsets, targets: Itemsets, holders: Itemsets, width: int, random: np.random.Generator
) -> Cells:
    members = targets.take(holders.owners)
    # A cell is known by its row and its item, as one number.
    mentions = np.repeat(holders.items.astype(np.int64), members.lengths) * width + members.items
    keys, target_cells = np.unique(mentions, return_inverse=True)
    shuffled = np.lexsort((random.random(len(mentions)), np.repeat(holders.owners, members.lengths)))
    real, cell_baskets = np.unique(keys // width, return_inverse=True)
    items, cell_items = np.unique(keys % width, return_inverse=True)
    baskets, sizes = rows.take(real), np.bincount(cell_baskets)
    within = np.searchsorted(real[baskets.owners] * width + baskets.items, keys)
    return Cells(
        baskets, items, runs(rows.offsets[real], baskets.lengths)[1][within], cell_baskets, cell_items,
        offsets_of(sizes), np.minimum(baskets.lengths - 1, sizes), target_cells[shuffled],
        members.offsets[holders.offsets],
    )  # fmt: skip


def _at_risk(
    request: HideRequest, gone: list[Itemset], baskets: Itemsets, pressure: Floats | Integers
) -> tuple[Itemsets, Integers]:
    """The kept itemsets that removals from `baskets` could lose, and their slack.

    `pressure` bounds the removals of each item.
    """
    rows = request.baskets.rows
    least = least_count(request.support, len(rows))
    try:
        kept, counts = frequent(rows, least, limit=LISTING_LIMIT)
        wanted = non_sensitive(kept, gone)
        kept, counts = kept.take(wanted), counts[wanted]
    except TooManyItemsets:
        kept = revised_positive_border(frequent(rows, least, Kind.MAXIMAL)[0], gone, ITEMSET_LIMIT)
        counts = count(rows, kept)
    slack = counts - least
    pressed = slack < np.bincount(kept.owners, pressure[kept.items], len(kept))
    kept, slack = kept.take(pressed), slack[pressed]
    exposed = slack < count(baskets, kept)
    return kept.take(exposed), slack[exposed]


def _kinds(cells: Cells, kept: Itemsets, width: int) -> tuple[Itemsets, Integers]:
    """One basket of each kind, and each basket's kind."""
    matters = np.bincount(np.concatenate([kept.items, cells.items]), minlength=width) > 0
    baskets = cells.baskets.keeping(matters[cells.baskets.items])
    _, examples, kinds = np.unique(
        baskets.fingerprints(item_codes(width)), return_index=True, return_inverse=True
    )
    return baskets.take(examples), kinds


def _watched(kept: Itemsets, slack: Integers, items: Integers, kinds: int, width: int) -> Integers:
    """As many as fit. Those that the same items lower lie together, so that an item's bits fill few words."""
    watched = np.argsort(slack, kind="stable")[: 64 * max(1, MOST_WORDS // max(1, kinds))]
    weights = np.zeros(width, np.uint64)
    weights[items] = 1 << np.maximum(62 - np.arange(len(items)), 0)
    return watched[np.argsort(kept.take(watched).fingerprints(weights), kind="stable")]


def _bitsets(counted: Itemsets, baskets: Itemsets, items: Integers) -> tuple[Words, Words]:
    """The `counted` itemsets in each of `baskets`, and those with each of `items`."""
    used = np.unique(counted.items).astype(np.int64)
    counted, blocks = restricted(counted, used), by_block(restricted(baskets, used), len(used))
    has = by_block(counted, len(used)).T[np.searchsorted(used, items)]
    return _holds(blocks, counted.items, counted.offsets, len(baskets)), np.ascontiguousarray(has)


@kernel
def _holds(blocks: Words, items: Rows, offsets: Integers, baskets: int) -> Words:
    """Which of the itemsets each basket holds. No basket holds an empty one."""
    holds = np.zeros((baskets, (len(offsets) + 62) // 64), np.uint64)
    for block in range(len(blocks)):
        for itemset in range(len(offsets) - 1):
            if offsets[itemset] < offsets[itemset + 1]:
                holders = FULL
                for at in range(offsets[itemset], offsets[itemset + 1]):
                    holders &= blocks[block, items[at]]
                while holders:
                    holds[64 * block + lowest(holders), itemset >> 6] |= bit(itemset)
                    holders &= holders - ONE
    return holds
