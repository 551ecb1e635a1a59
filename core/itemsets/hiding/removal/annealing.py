"""Simulated annealing on the cells to remove, in rounds that each start from the best choice so far.

Counting lost itemsets gives a search nothing to follow, as most moves leave the count alone. So an itemset
that is d baskets short costs (1 + τ) d / (d + τ): nearly d while τ is large, and nearly 1 once it is small.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....arrays import Bools, Floats, Integers, Words
from ....compiled import kernel
from ...mining.bits import ONE, ZERO, bit, draw, lowest, new_state
from .greedy import WORK_OF_A_CELL, replay
from .problem import WHOLE, Choice, Problem

MOST_MOVED = 4  # A move puts one cell back, and removes up to three others.
STAGES, SHUNNING_STAGES = 12, 2
COLDEST = 0.03
FEWEST_ROUNDS, MOST_ROUNDS = 3, 60
FIRST_SHARE = 0.15  # Of the work.
WORK_FOR_A_CELL, MOST_WORK = 1_000_000, 200_000_000
ROUND_FOR_A_CELL = 3000


class Round(NamedTuple):
    heat: float  # The first temperature, in lost itemsets.
    softest: float  # The first τ, as a share of the cells removed.
    hardest: float  # The last τ.
    price: float  # Of an item, times the temperature: in the end far less than a lost itemset.
    shunned: int | None = None  # An item that the first stages put back wherever they can.


# No one setting is best on all data, so later rounds draw theirs from between these.
FIRST, LOW, HIGH = Round(0.3, 0.3, 0.3, 2), (0.15, 0.002, 0.05, 1), (1, 0.3, 1, 4)


def anneal(
    problem: Problem, best: Choice, effort: float, random: np.random.Generator
) -> Iterator[tuple[Choice, float]]:
    """The best choice and the share done, after each round. It stops once nothing is lost."""
    work = int(min(effort * MOST_WORK, WORK_FOR_A_CELL * len(problem.places)))
    rounds = int(np.clip(work // (ROUND_FOR_A_CELL * len(problem.places)), FEWEST_ROUNDS, MOST_ROUNDS))
    best = _cool(problem, best, FIRST, int(FIRST_SHARE * work), random)
    for done in range(rounds):
        if not best.lost:
            break
        yield best, FIRST_SHARE + (1 - FIRST_SHARE) * done / rounds
        heat, softest, hardest, price = np.exp(random.uniform(np.log(LOW), np.log(HIGH)))
        # Which of a pair's items goes is seldom changed by single moves.
        shunned = problem.cell_items[random.choice(best.cells)] if random.random() < 0.5 else None
        settings = Round(heat, softest, hardest, price, shunned)
        best = _cool(problem, best, settings, int((1 - FIRST_SHARE) * work / rounds), random)
    yield best, 1.0


def _cool(problem: Problem, start: Choice, settings: Round, work: int, random: np.random.Generator) -> Choice:
    counts, removed, taken = replay(problem, start.cells)
    cells, best_cells = np.zeros((2, len(removed)), np.int64)
    cells[: len(start.cells)] = best_cells[: len(start.cells)] = start.cells
    tally, state = np.array([*start.cost, *start.cost]), new_state(random)
    short = np.arange(len(problem.room) + MOST_MOVED + 1)
    softness = np.geomspace(
        max(settings.hardest, settings.softest * len(start.cells)), settings.hardest, STAGES
    )
    for stage, heat in enumerate(np.geomspace(settings.heat, COLDEST, STAGES)):
        costs = (1 + softness[stage]) * short / (short + softness[stage])
        prices = np.full(len(problem.has), settings.price * heat)
        if settings.shunned is not None and stage < SHUNNING_STAGES:
            prices[settings.shunned] = len(counts) * costs[-1]
        _anneal(
            problem,
            counts,
            removed,
            taken,
            cells,
            best_cells,
            tally,
            costs,
            heat,
            prices,
            work // STAGES,
            state,
        )
    return Choice(best_cells[: tally[3]].copy(), int(tally[2]))


@kernel
def _anneal(
    problem: Problem, counts: Integers, removed: Bools, taken: Integers, cells: Integers,
    best_cells: Integers, tally: Integers, costs: Floats, heat: float, prices: Floats, work: int,
    state: Words,
) -> None:  # fmt: skip
    """One stage. `tally` has the itemsets lost and the number of `cells`, and then the same of the best."""
    holds, has, words, word_starts = problem.holds, problem.has, problem.words, problem.word_starts
    cell_baskets, cell_items, starts, kinds = (
        problem.cell_baskets,
        problem.cell_items,
        problem.starts,
        problem.kinds,
    )
    target_cells, target_starts, room = problem.target_cells, problem.target_starts, problem.room
    is_rule, targets = problem.is_rule, len(problem.is_rule)
    moved, others = np.zeros((2, MOST_MOVED), np.int64)
    neighbours, bits_of = np.empty((MOST_MOVED, len(has)), np.int64), np.zeros(MOST_MOVED, np.uint64)
    changed, steps = np.empty((2, 2 * MOST_MOVED * targets), np.int64)
    visited, near = np.zeros(has.shape[1], np.int64), np.zeros(has.shape[1], np.uint64)
    for itemset in range(64 * problem.first_kept, len(counts)):
        if counts[itemset] < MOST_MOVED:
            near[itemset >> 6] |= bit(itemset)

    def lowered(turn: int, word: int) -> np.uint64:
        cell = moved[turn]
        bits: np.uint64 = holds[kinds[cell_baskets[cell]], word] & has[cell_items[cell], word]
        for other in range(others[turn]):
            bits &= ~has[neighbours[turn, other], word]
        return bits

    def is_exposed(target: int) -> bool:
        if counts[target] <= problem.most:
            return False
        return bool(
            not is_rule[target] or counts[target] * WHOLE >= problem.confidence * counts[targets + target]
        )

    visit = 0
    while work > 0 and tally[1]:
        # Put a cell back, and then remove others at random until every target is hidden again.
        place = draw(state, tally[1])
        cell, length, changes, checked = cells[place], 0, 0, 0
        is_valid = False
        while cell >= 0:
            basket, item, step = cell_baskets[cell], cell_items[cell], -1 if length else 1
            moved[length], others[length] = cell, 0
            other = starts[basket]
            while others[length] < taken[basket] - removed[cell]:
                if removed[other] and other != cell:
                    neighbours[length, others[length]] = cell_items[other]
                    others[length] += 1
                other += 1
            removed[cell] = not removed[cell]
            taken[basket] -= step
            for at in range(word_starts[2 * item], word_starts[2 * item + 1]):
                bits = lowered(length, words[at])
                while bits:
                    changed[changes], steps[changes] = 64 * words[at] + lowest(bits), step
                    counts[changed[changes]] += step
                    changes += 1
                    bits &= bits - ONE
            length += 1
            while checked < changes and not is_exposed(changed[checked] % targets):
                checked += 1
            cell, is_valid = -1, checked == changes
            if not is_valid and length < MOST_MOVED:
                target = changed[checked] % targets
                first, choices = target_starts[target], target_starts[target + 1] - target_starts[target]
                for _ in range(8):
                    option = target_cells[first + draw(state, choices)]
                    if not removed[option] and taken[cell_baskets[option]] < room[cell_baskets[option]]:
                        cell = option
                        break
        work -= WORK_OF_A_CELL + changes

        # The kept itemsets are first only weighed, and then changed if the move is taken.
        rise = -prices[cell_items[moved[0]]]
        for turn in range(1, length):
            rise += prices[cell_items[moved[turn]]]
        for is_taken in (False, True):
            if is_taken and rise > 0:
                is_valid = is_valid and rise < -heat * np.log((draw(state, 1 << 30) + 1) / (1 << 30))
            if not is_valid:
                break
            visit += 1
            for turn in range(length):
                item = cell_items[moved[turn]]
                for at in range(word_starts[2 * item + 1], word_starts[2 * item + 2]):
                    word = words[at]
                    if visited[word] == visit or not (is_taken or near[word]):
                        continue
                    visited[word], bits = visit, ZERO
                    for each in range(length):
                        bits_of[each] = lowered(each, word)
                        bits = bits ^ bits_of[each] if each == 1 else bits | bits_of[each]
                    bits = bits if is_taken else bits & near[word]
                    work -= 1
                    while bits:
                        flag, itemset = bits & ~(bits - ONE), 64 * word + lowest(bits)
                        bits ^= flag
                        work -= 1
                        before = after = counts[itemset]
                        after += (bits_of[0] & flag) != ZERO
                        for each in range(1, length):
                            after -= (bits_of[each] & flag) != ZERO
                        if is_taken:
                            counts[itemset] = after
                            tally[0] += int(after < 0) - int(before < 0)
                            near[word] = near[word] | flag if after < MOST_MOVED else near[word] & ~flag
                        else:
                            rise += costs[max(-after, 0)] - costs[max(-before, 0)]

        if not is_valid:
            for at in range(changes):
                counts[changed[at]] -= steps[at]
            for turn in range(length):
                removed[moved[turn]] = not removed[moved[turn]]
                taken[cell_baskets[moved[turn]]] -= 1 if turn else -1
            continue
        tally[1] -= 1
        cells[place] = cells[tally[1]]
        for turn in range(1, length):
            cells[tally[1]] = moved[turn]
            tally[1] += 1
        if (tally[0], tally[1]) < (tally[2], tally[3]):
            tally[2], tally[3] = tally[0], tally[1]
            for at in range(tally[1]):
                best_cells[at] = cells[at]
