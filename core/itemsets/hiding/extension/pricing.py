"""Finding the row patterns that are worth most, given a price for holding each of some itemsets."""

import time

import numpy as np

from ....arrays import Bools, Floats, Integers, Rows, Words
from ....compiled import kernel
from ...baskets.itemsets import Itemsets, restricted
from ...mining.bits import FULL, ONE, by_block, draw, lowest, new_state
from ...mining.index import transposed
from ..highs import Model, answer

MOST_ITEMS_TO_ENUMERATE = 24
STEPS = 24
STARTS = 800
PROOF_SECONDS = 10  # A proof that is cut short still gives a ceiling, if a higher one.


def holders(patterns: Bools, itemsets: Itemsets) -> Bools:
    """Entry [i, p] says whether pattern p contains itemset i."""
    if not len(itemsets):
        return np.zeros((0, len(patterns)), np.bool_)
    columns = np.packbits(patterns.T, axis=1)
    common = np.bitwise_and.reduceat(columns[itemsets.items], itemsets.offsets[:-1])
    return np.unpackbits(common, axis=1, count=len(patterns)).view(np.bool_)


def weighted_counts(patterns: Bools, copies: Floats, itemsets: Itemsets) -> Floats:
    """The total copies of the patterns that contain each itemset."""
    used = copies > 0
    bits = by_block(Itemsets.from_table(patterns[used]), patterns.shape[1])
    return _weigh(bits, copies[used], itemsets.items, itemsets.offsets)


def new_patterns(candidates: Bools, known: Bools, most: int) -> Bools:
    """The first few distinct candidates that are not known yet."""
    both = np.vstack([known, candidates])
    _, first = np.unique(np.packbits(both, axis=1), axis=0, return_index=True)
    return both[np.sort(first[first >= len(known)])[:most]]


def starting_points(
    patterns: Bools, copies: Floats, itemsets: Itemsets, prices: Floats, random: np.random.Generator
) -> Bools:
    """Patterns in use, itemsets that are in demand, and unions of the two."""
    starts: Bools = patterns[random.choice(np.flatnonzero(copies > 0), STARTS)]
    demand = np.maximum(prices, 0)
    if demand.any():
        wanted = random.choice(len(prices), STARTS // 2, p=demand / demand.sum())
        starts[: STARTS // 8] = False
        starts[: STARTS // 2] |= itemsets.take(wanted).table(starts.shape[1])
    return starts


def tabu_search(
    starts: Bools, itemsets: Itemsets, prices: Floats, random: np.random.Generator
) -> tuple[Bools, Floats]:
    """A good pattern near each start, and its worth, by a tabu search over single items."""
    patterns, by_item = starts.copy(), transposed(itemsets, starts.shape[1])
    worths = _tabu_search(
        patterns, itemsets.items, itemsets.offsets, by_item.items, by_item.offsets, prices, new_state(random)
    )
    return patterns, worths


def best_patterns(itemsets: Itemsets, prices: Floats, items: int, deadline: float) -> tuple[Bools, float]:
    """The best patterns, and a worth that none exceeds."""
    # An item that earns nothing is best left out, and with it the itemsets that it is in.
    useful = np.unique(itemsets.take(prices > 0).items).astype(np.int64)
    local = restricted(itemsets, useful)
    possible = local.lengths == itemsets.lengths
    local, prices = local.take(possible), prices[possible]
    if len(useful) <= MOST_ITEMS_TO_ENUMERATE:
        found, ceiling = _enumerate(local, prices, len(useful))
    else:
        found, ceiling = _programme(local, prices, len(useful), deadline)
    patterns = np.zeros((len(found), items), np.bool_)
    patterns[:, useful] = found
    return patterns, ceiling


def _enumerate(itemsets: Itemsets, prices: Floats, items: int) -> tuple[Bools, float]:
    """The worth of every pattern at once, by the subset-sum transform."""
    worths = np.zeros(1 << items)
    np.add.at(worths, itemsets.table(items) @ (1 << np.arange(items)), prices)
    for item in range(items):
        halves = worths.reshape(-1, 2, 1 << item)
        halves[:, 1] += halves[:, 0]
    groups = worths.reshape(min(64, len(worths)), -1)
    best = groups.argmax(axis=1) + np.arange(len(groups)) * groups.shape[1]
    return (best[:, None] >> np.arange(items) & 1).astype(np.bool_), float(worths[best].max())


def _programme(itemsets: Itemsets, prices: Floats, items: int, deadline: float) -> tuple[Bools, float]:
    model = Model("pricing")
    for _ in range(items):
        model.variable(binary=True)
    for itemset, price in zip(itemsets.tolist(), prices.tolist(), strict=True):
        model.indicator(itemset, price > 0, -price)
    solver = model.solve(min(deadline, time.monotonic() + PROOF_SECONDS), gapRel=0)
    values = answer(solver)
    found = np.zeros((0, items), np.bool_) if values is None else values[None, :items] > 0.5
    return found, -solver.getInfo().mip_dual_bound


@kernel
def _weigh(bits: Words, copies: Floats, members: Rows, offsets: Integers) -> Floats:
    totals = np.zeros(len(offsets) - 1)
    for block in range(len(bits)):
        for itemset in range(len(totals)):
            rest = FULL
            for at in range(offsets[itemset], offsets[itemset + 1]):
                rest &= bits[block, members[at]]
            while rest:
                totals[itemset] += copies[64 * block + lowest(rest)]
                rest &= rest - ONE
    return totals


@kernel
def _tabu_search(
    patterns: Bools, members: Rows, offsets: Integers, sets_of: Rows, starts: Integers, prices: Floats,
    state: Words,
) -> Floats:  # fmt: skip
    """`gains[item]` is what flipping it would earn. `lacking[set]` is the XOR of the set's missing items."""
    items = patterns.shape[1]
    worths, gains = np.empty(len(patterns)), np.empty(items)
    missing, lacking = np.empty(len(prices), np.int64), np.empty(len(prices), np.int64)
    current, barred = np.empty(items, np.bool_), np.empty(items, np.int64)
    for index in range(len(patterns)):
        worth = 0.0
        for item in range(items):
            current[item], gains[item] = patterns[index, item], 0.0
            barred[item] = 0 if starts[item + 1] > starts[item] else 1 << 60
        for itemset in range(len(prices)):
            absent = mixed = 0
            for at in range(offsets[itemset], offsets[itemset + 1]):
                absent += not current[members[at]]
                mixed ^= 0 if current[members[at]] else members[at]
            missing[itemset], lacking[itemset] = absent, mixed
            if absent == 1:
                gains[mixed] += prices[itemset]
            elif absent == 0:
                worth += prices[itemset]
                for at in range(offsets[itemset], offsets[itemset + 1]):
                    gains[members[at]] -= prices[itemset]
        worths[index] = worth
        step, last = 0, STEPS
        while step < last:
            step += 1
            flipped, gain = -1, -np.inf
            for item in range(items):
                if gains[item] > gain and (barred[item] < step or worth + gains[item] > worths[index] + 1e-7):
                    flipped, gain = item, gains[item]
            if flipped < 0:
                break
            barred[flipped] = step + 1 + draw(state, 4)
            change = 1 if current[flipped] else -1
            current[flipped] = not current[flipped]
            for itemset in sets_of[starts[flipped] : starts[flipped + 1]]:
                price, before = prices[itemset], missing[itemset]
                if before == 1:
                    gains[lacking[itemset]] -= price
                missing[itemset] += change
                lacking[itemset] ^= flipped
                if missing[itemset] == 1:
                    gains[lacking[itemset]] += price
                if before == 0 or missing[itemset] == 0:
                    for at in range(offsets[itemset], offsets[itemset + 1]):
                        gains[members[at]] += change * price
            worth += gain
            if worth > worths[index] + 1e-7:
                worths[index], last = worth, step + STEPS
                for item in range(items):
                    patterns[index, item] = current[item]
    return worths
