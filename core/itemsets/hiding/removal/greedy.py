"""Counting what a choice of cells lowers, and choosing them greedily."""

import numpy as np

from ....arrays import Bools, Integers, Words
from ....compiled import kernel
from ...mining.bits import ONE, draw, lowest, new_state
from .problem import WHOLE, Choice, Problem

GREEDY_WORK = 300_000_000
WORK_OF_A_CELL = 60  # Beside one for each word or bit that is looked at.


def counts_after(problem: Problem, cells: Integers) -> Integers:
    """`problem.counts` once these cells are removed."""
    return replay(problem, cells)[0]


def judged(problem: Problem, cells: Integers) -> Choice | None:
    """None unless the cells hide every target."""
    counts = counts_after(problem, cells)
    if any(excess(problem, counts, target) > 0 for target in range(problem.targets)):
        return None
    return Choice(cells, int((counts[64 * problem.first_kept :] < 0).sum()))


def greedy(problem: Problem, cells: Integers, random: np.random.Generator) -> Choice | None:
    """These cells, and as many more as it takes. None if it finds no way that leaves no basket empty."""
    work = GREEDY_WORK // max(1, problem.minimum)
    return judged(problem, np.flatnonzero(_greedy(problem, cells, work, new_state(random))))


@kernel
def excess(problem: Problem, counts: Integers, target: int) -> int:
    """How many more baskets hold a target than may."""
    most = problem.most
    if problem.is_rule[target]:
        most = max(most, (problem.confidence * counts[len(problem.is_rule) + target] - 1) // WHOLE)
    return int(counts[target] - most)


@kernel
def _neighbours(problem: Problem, removed: Bools, taken: Integers, cell: int, items: Integers) -> int:
    """Put in `items` the others that are removed from the cell's basket, and count them."""
    basket, found = problem.cell_baskets[cell], 0
    other = problem.starts[basket]
    while found < taken[basket] - removed[cell]:
        if removed[other] and other != cell:
            items[found] = problem.cell_items[other]
            found += 1
        other += 1
    return found


@kernel
def _flip(
    problem: Problem, counts: Integers, removed: Bools, taken: Integers, cell: int, items: Integers
) -> None:
    """Remove a cell or put it back, and count again."""
    basket, item = problem.cell_baskets[cell], problem.cell_items[cell]
    others, step = _neighbours(problem, removed, taken, cell, items), 1 if removed[cell] else -1
    for word in problem.words[problem.word_starts[2 * item] : problem.word_starts[2 * item + 2]]:
        bits = problem.holds[problem.kinds[basket], word] & problem.has[item, word]
        for other in range(others):
            bits &= ~problem.has[items[other], word]
        while bits:
            counts[64 * word + lowest(bits)] += step
            bits &= bits - ONE
    removed[cell] = not removed[cell]
    taken[basket] -= step


@kernel
def replay(problem: Problem, cells: Integers) -> tuple[Integers, Bools, Integers]:
    counts, items = problem.counts.copy(), np.empty(len(problem.has), np.int64)
    removed, taken = np.zeros(len(problem.places), np.bool_), np.zeros(len(problem.room), np.int64)
    for cell in cells:
        _flip(problem, counts, removed, taken, cell, items)
    return counts, removed, taken


@kernel
def _greedy(problem: Problem, start: Integers, work: int, state: Words) -> Bools:
    """For each target in turn, remove the cell that does least harm for each target that it lowers.

    The harm is the sum of 1 / (slack + 0.1)² over the kept itemsets that it lowers. `work` bounds each step.
    """
    counts, removed, taken = replay(problem, start)
    items, targets = np.empty(len(problem.has), np.int64), len(problem.is_rule)
    trades, is_busy = 0, True
    while is_busy and trades < 20 * len(removed):
        is_busy = False
        for target in range(targets):
            if excess(problem, counts, target) <= 0:
                continue
            is_busy = True
            cells = problem.target_cells[problem.target_starts[target] : problem.target_starts[target + 1]]
            best, blocked, least, spent, first = -1, -1, np.inf, 0, draw(state, len(cells))
            for turn in range(len(cells)):
                cell = cells[(first + turn) % len(cells)]
                basket, item = problem.cell_baskets[cell], problem.cell_items[cell]
                if removed[cell]:
                    continue
                others = _neighbours(problem, removed, taken, cell, items)
                harm, lowered, is_useful = 1e-6, 0, False
                for word in problem.words[problem.word_starts[2 * item] : problem.word_starts[2 * item + 2]]:
                    bits = problem.holds[problem.kinds[basket], word] & problem.has[item, word]
                    for other in range(others):
                        bits &= ~problem.has[items[other], word]
                    spent += 1
                    while bits:
                        itemset = 64 * word + lowest(bits)
                        bits &= bits - ONE
                        spent += 1
                        if itemset < targets:
                            lowered += excess(problem, counts, itemset) > 0
                            is_useful |= itemset == target
                        elif word >= problem.first_kept and counts[itemset] >= 0:
                            harm += 1 / (counts[itemset] + 0.1) ** 2
                        elif word < problem.first_kept:
                            harm += 1  # Losing its first side would raise a rule's confidence.
                spent += WORK_OF_A_CELL
                if is_useful and taken[basket] == problem.room[basket]:
                    blocked = cell if taken[basket] and blocked < 0 else blocked
                elif is_useful and harm / lowered < least:
                    best, least = cell, harm / lowered
                if best >= 0 and spent > work:
                    break
            if best < 0 and blocked < 0:
                return removed
            if best < 0:  # The baskets are down to one item each, so one takes back another.
                basket, best, trades = problem.cell_baskets[blocked], blocked, trades + 1
                own = problem.starts[basket] + np.flatnonzero(
                    removed[problem.starts[basket] : problem.starts[basket + 1]]
                )
                _flip(problem, counts, removed, taken, own[draw(state, len(own))], items)
            _flip(problem, counts, removed, taken, best, items)
    return removed
