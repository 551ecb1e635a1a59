"""A local search that changes added rows, an item at a time, until they obey the rules.

Each step takes a broken rule and weighs every way to mend it by one, 64 rows at once. If none helps, the
rule gains weight, so that the hardest rules come to prevail (Morris's breakout method).
"""

import time

import numpy as np

from ....arrays import Bools, Floats, Integers, Rows, Words
from ....compiled import kernel
from ...baskets.itemsets import Itemsets
from ...mining.bits import FULL, ONE, ZERO, bit, by_block, draw, from_blocks, lowest, new_state, ones
from ...mining.index import count, transposed
from .problem import Rules

WINDOW_WORDS = 1 << 22  # Rows are worked on a window at a time, so memory is not rows × items.
WINDOW_ROWS = 1 << 17
WATCHED_SLACK = 12
WATCH_ALL = 6_000
CANDIDATES = 48
WORK_PER_CALL = 50_000_000


def slack_of(rules: Rules, rows: Itemsets) -> Integers:
    """How many rows each rule has to spare. A broken rule's slack is negative."""
    slack: Integers = np.where(rules.keep, 1, -1) * (count(rows, rules.itemsets) - rules.limits)
    return slack


def repair(
    rows: Itemsets,
    rules: Rules,
    items: int,
    random: np.random.Generator,
    patience: float,
    weights: Floats | None = None,
    soft: Bools | None = None,
    deadline: float = float("inf"),
) -> tuple[Itemsets, bool]:
    """The changed rows, and whether they obey every rule that is not `soft`.

    The search gives up after `patience` units of work (about 10⁸ a second) without progress. Soft rules are
    not mended, but a step that harms them pays their weight.
    """
    weights = np.ones(len(rules)) if weights is None else weights.copy()
    hard = np.ones(len(rules), np.bool_) if soft is None else ~soft
    size = min(WINDOW_ROWS, 64 * max(1, WINDOW_WORDS // max(items, 1)))
    windows = [rows.take(np.arange(at, min(at + size, len(rows)))) for at in range(0, len(rows), size)]
    slack = slack_of(rules, rows)
    watched = np.full(len(rules), len(rules) <= WATCH_ALL)
    turn = idle = 0
    while (broken := _shortfall(slack, hard)) and idle < len(windows) + 1 and time.monotonic() < deadline:
        watched |= slack < WATCHED_SLACK
        chosen, turn = np.flatnonzero(watched), (turn + 1) % len(windows)
        before, chosen_weights = windows[turn], weights[chosen]
        windows[turn] = _repair_window(
            before, rules.take(chosen), slack[chosen], chosen_weights, hard[chosen], items, random,
            patience / (len(windows) + 1), deadline,
        )  # fmt: skip
        weights[chosen] = chosen_weights
        slack += slack_of(rules, windows[turn]) - slack_of(rules, before)
        idle = idle + 1 if _shortfall(slack, hard) > 0.9 * broken else 0
    return Itemsets.joined(*windows) if windows else rows, not broken


def _shortfall(slack: Integers, hard: Bools) -> int:
    return -int(np.minimum(slack[hard], 0).sum())


def _repair_window(
    rows: Itemsets, rules: Rules, slack: Integers, weights: Floats, hard: Bools, items: int,
    random: np.random.Generator, patience: float, deadline: float,
) -> Itemsets:  # fmt: skip
    bits, sets, by_item = by_block(rows, items), rules.itemsets, transposed(rules.itemsets, items)
    state, work = new_state(random), int(min(patience, WORK_PER_CALL))
    best, wasted = _shortfall(slack, hard), 0
    while best and wasted < patience and time.monotonic() < deadline:
        lowest_seen = _walk(
            bits, len(rows), sets.items, sets.offsets, by_item.items, by_item.offsets, rules.keep, hard,
            slack, weights, state, work,
        )  # fmt: skip
        wasted = 0 if lowest_seen < 0.99 * best else wasted + work
        best = min(best, lowest_seen)
    return from_blocks(bits, len(rows))


@kernel
def _walk(
    bits: Words, rows: int, members: Rows, offsets: Integers, rules_of: Rows, rule_starts: Integers,
    keep: Bools, hard: Bools, slack: Integers, weights: Floats, state: Words, work: int,
) -> int:  # fmt: skip
    """Step until nothing is broken or `work` is used up. Returns the smallest total shortfall seen."""
    blocks = len(bits)
    broken, listed = np.empty(len(keep), np.int64), np.zeros(len(keep), np.bool_)
    total = shortfall = 0
    for rule in range(len(keep)):
        if hard[rule] and slack[rule] < 0:
            broken[total], listed[rule] = rule, True
            total += 1
            shortfall -= slack[rule]
    smallest = shortfall
    found_block, found_rows = np.empty(CANDIDATES, np.int64), np.empty(CANDIDATES, np.uint64)
    costs = np.empty((CANDIDATES, 64))
    stuck, moving = np.zeros(len(keep), np.bool_), np.zeros(bits.shape[1], np.bool_)
    priced, turn = np.zeros(len(keep), np.int64), 0

    while total and work > 0:
        at = draw(state, total)
        rule = broken[at]
        if slack[rule] >= 0:
            total -= 1
            broken[at], listed[rule] = broken[total], False
            continue
        adding, own = keep[rule], members[offsets[rule] : offsets[rule + 1]]
        # A step moves one item. Where that has just failed, it puts the whole itemset into a row.
        whole = adding and stuck[rule]
        span = len(own) if whole else 1

        found = candidates = 0
        block = draw(state, blocks)
        for _ in range(blocks):
            block = block + 1 if block + 1 < blocks else 0
            lacking = lacking_two = ZERO
            for item in own:
                lacking_two |= lacking & ~bits[block, item]
                lacking |= ~bits[block, item]
            fitting = lacking if whole else lacking & ~lacking_two if adding else ~lacking
            if block == rows >> 6:
                fitting &= bit(rows) - ONE
            work -= len(own) + 1
            if fitting:
                found_block[found], found_rows[found] = block, fitting
                found += 1
                candidates += ones(fitting)
                if candidates >= CANDIDATES:
                    break

        best_row, best_move, best_cost, ties = 0, 0, np.inf, 0
        for move in range(0, len(own), span):
            turn += 1
            for index in range(found):
                for place in range(64):
                    costs[index, place] = 0.0
            for item in own[move : move + span]:
                moving[item] = True
            for item in own[move : move + span]:
                for other in rules_of[rule_starts[item] : rule_starts[item + 1]]:
                    helped = keep[other] == adding
                    if slack[other] > 0 or (helped and slack[other] == 0) or priced[other] == turn:
                        continue
                    priced[other], price = turn, -weights[other] if helped else weights[other]
                    for index in range(found):
                        block, touched, holding = found_block[index], found_rows[index], FULL
                        member = offsets[other]
                        while touched and member < offsets[other + 1]:
                            holding &= bits[block, members[member]]
                            if not moving[members[member]]:
                                touched &= bits[block, members[member]]
                            member += 1
                        touched &= ~holding if adding else holding
                        work -= 2 + member - offsets[other] + ones(touched)
                        while touched:
                            costs[index, lowest(touched)] += price
                            touched &= touched - ONE
                work -= 8 * found + rule_starts[item + 1] - rule_starts[item]
            for item in own[move : move + span]:
                moving[item] = False
            for index in range(found):
                rest = found_rows[index]
                if adding and not whole:
                    rest &= ~bits[found_block[index], own[move]]
                while rest:
                    cost = costs[index, lowest(rest)]
                    if cost <= best_cost:
                        ties = ties + 1 if cost == best_cost else 1
                        if draw(state, ties) == 0:
                            best_row, best_move, best_cost = (
                                64 * found_block[index] + lowest(rest),
                                move,
                                cost,
                            )
                    rest &= rest - ONE

        stuck[rule] = best_cost >= 0 and not whole
        if best_cost >= 0 and found:
            weights[rule] += 1 + 0.1 * min(best_cost, weights[rule])
        if best_cost > 0:
            continue

        block, flag = best_row >> 6, bit(best_row)
        for item in own[best_move : best_move + span]:
            if adding and bits[block, item] & flag:
                continue
            bits[block, item] |= flag
            for other in rules_of[rule_starts[item] : rule_starts[item + 1]]:
                member = offsets[other]
                while member < offsets[other + 1] and bits[block, members[member]] & flag:
                    member += 1
                work -= 2 + member - offsets[other]
                if member == offsets[other + 1]:
                    before = min(slack[other], 0)
                    slack[other] += 1 if keep[other] == adding else -1
                    if hard[other]:
                        shortfall += before - min(slack[other], 0)
                        if slack[other] < 0 and not listed[other]:
                            broken[total], listed[other] = other, True
                            total += 1
            if not adding:
                bits[block, item] ^= flag
        smallest = min(smallest, shortfall)
    return smallest
