"""Rows that look like the real ones without copying them."""

import numpy as np

from ....arrays import Bools, Bytes, Integers, Rows, Words
from ....compiled import kernel
from ...baskets.itemsets import Itemsets, offsets_of, restricted
from ...checking.detectability import SAMPLE_ROWS, common_items, pair_counts
from ...mining.bits import draw, new_state
from .problem import Problem

EXPECTED_MEETINGS = 6  # Two items that should have met this often, and never did, exclude each other.
REFUSALS = 12


def imitate(problem: Problem, rows: int, random: np.random.Generator) -> Itemsets:
    """Core items for `rows` rows, with the supports and lengths of the real ones.

    Real rows are cut into pieces that no frequent pair joins, and pieces of equal size are swapped between
    rows. A frequent itemset lies inside one piece, so it survives.
    """
    real = len(problem.baskets)
    picks = np.concatenate([random.permutation(real) for _ in range(rows // real + 1)])[:rows]
    cores = restricted(problem.baskets.rows.take(picks), problem.core)
    joined = np.ones((len(problem.core),) * 2, np.bool_)
    pairs = problem.itemsets.take(~problem.keep & (problem.itemsets.lengths == 2)).items
    joined[pairs[::2], pairs[1::2]] = False
    pieces = _pieces(cores.items, cores.offsets, joined)
    sizes, owners = np.bincount(pieces), cores.owners
    heads = np.flatnonzero(sizes)
    moved = random.permutation(heads)
    homes = np.empty(len(sizes), np.int32)
    homes[moved[np.argsort(sizes[moved], kind="stable")]] = owners[
        heads[np.argsort(sizes[heads], kind="stable")]
    ]
    return Itemsets.from_pairs(homes[pieces], cores.items, rows)


def complete(problem: Problem, cores: Itemsets, disguise: bool, random: np.random.Generator) -> Itemsets:
    """The rows to add, none empty, in the data's item numbers. Spare items bring them to real lengths."""
    rows, allowances = len(cores), problem.spare_allowances(len(cores))
    cores = Itemsets(problem.core[cores.items].astype(np.int32), cores.offsets)
    if not len(problem.core):  # Then each row needs a spare item before any gets a second.
        supply = np.repeat(np.arange(len(allowances)), np.minimum(allowances, rows))
        cores = Itemsets.singles(random.choice(supply, rows, replace=False))
        allowances = allowances - np.bincount(cores.items, minlength=len(allowances))
    if disguise:
        cores = _filled(problem, cores, allowances, random)
    empty = np.flatnonzero(cores.lengths == 0)
    if not len(empty):
        return cores
    # A core item alone can break no rule.
    supports = problem.baskets.item_supports[problem.core]
    padding = Itemsets.singles(random.choice(problem.core, len(empty), p=supports / supports.sum()))
    order = np.arange(rows)
    order[empty] = rows + np.arange(len(empty))
    return Itemsets.joined(cores, padding).take(order)


def _filled(problem: Problem, cores: Itemsets, allowances: Integers, random: np.random.Generator) -> Itemsets:
    real, supports = problem.baskets.rows, problem.baskets.item_supports
    spare = real.keeping((allowances > 0)[real.items])
    if not len(spare.items):
        return cores
    # The row with the n-th longest core aims at the length of the real row with the n-th longest core.
    models = random.integers(len(real), size=len(cores))
    models = models[np.argsort((real.lengths - spare.lengths)[models], kind="stable")]
    lengths = np.empty(len(cores), np.int64)
    lengths[np.argsort(cores.lengths + random.random(len(cores)))] = real.lengths[models]
    lengths = np.maximum(lengths, cores.lengths)

    common = common_items(supports)
    meetings, expected = pair_counts(real.take(random.permutation(len(real))[:SAMPLE_ROWS]), common)
    # Some items are never found together, as two answers to one question are not.
    excluded = ((meetings == 0) & (expected >= EXPECTED_MEETINGS)).astype(np.uint8)
    places = np.full(len(supports), -1, np.int32)
    places[common] = np.arange(len(common))
    items, filled = _fill(
        cores.items, cores.offsets, lengths, spare.items, spare.offsets, spare.owners, allowances.copy(),
        supports, common, places, excluded, new_state(random),
    )  # fmt: skip
    offsets = offsets_of(filled)
    return Itemsets.from_pairs(Itemsets(items, offsets).owners, items[: offsets[-1]], len(cores))


@kernel
def _pieces(items: Rows, offsets: Integers, joined: Bools) -> Integers:
    """For each entry of `items`, the first entry of its row that a chain of joined pairs leads to."""
    pieces = np.arange(len(items))
    for row in range(len(offsets) - 1):
        for at in range(offsets[row], offsets[row + 1]):
            for earlier in range(offsets[row], at):
                if pieces[earlier] != pieces[at] and joined[items[earlier], items[at]]:
                    old, new = max(pieces[earlier], pieces[at]), min(pieces[earlier], pieces[at])
                    for entry in range(old, at + 1):
                        if pieces[entry] == old:
                            pieces[entry] = new
    return pieces


@kernel
def _fill(
    cores: Rows, core_offsets: Integers, lengths: Integers, spare: Rows, spare_offsets: Integers,
    donors: Rows, allowances: Integers, supports: Integers, common: Integers, places: Rows, excluded: Bytes,
    state: Words,
) -> tuple[Rows, Integers]:  # fmt: skip
    """Each row takes a few spare items from each of several real rows, unless they clash with its own."""
    total = 0
    for length in lengths:
        total += length
    items, filled = np.empty(total, np.int32), np.zeros(len(lengths), np.int64)
    last_row = np.zeros(len(allowances), np.int64)
    clashes = np.zeros(len(common), np.uint8)
    end = 0
    for row in range(len(lengths)):
        clashes[:] = 0
        refused = run = at = donor = 0
        while filled[row] < lengths[row]:
            if core_offsets[row] + filled[row] < core_offsets[row + 1]:
                item = cores[core_offsets[row] + filled[row]]
            elif refused < REFUSALS:
                if run == 0:
                    at = draw(state, len(spare))
                    donor = donors[at]
                    run = (spare_offsets[donor + 1] - spare_offsets[donor] + 2) // 3
                at = at + 1 if at + 1 < spare_offsets[donor + 1] else spare_offsets[donor]
                item, run = spare[at], run - 1
                if (
                    allowances[item] <= 0
                    or last_row[item] > row
                    or (places[item] >= 0 and clashes[places[item]])
                ):
                    refused += 1
                    continue
                refused = 0
            else:
                item, fewest, weight = -1, 256, 0
                for place in range(len(common)):
                    other = common[place]
                    if clashes[place] <= fewest and allowances[other] > 0 and last_row[other] <= row:
                        weight = supports[other] + (weight if clashes[place] == fewest else 0)
                        fewest = clashes[place]
                        if draw(state, weight) < supports[other]:
                            item = other
                if item < 0:
                    break
            items[end], last_row[item] = item, row + 1
            allowances[item] -= 1
            end += 1
            filled[row] += 1
            if places[item] >= 0:
                for place in range(len(common)):
                    clashes[place] += excluded[places[item], place]
    return items, filled
