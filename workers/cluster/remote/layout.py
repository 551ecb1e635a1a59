"""Dealing the blocks out to Spark's tasks so that none straggles.

A cell is what the first shuffle brings together: the keys of one blocking group that fall in one
shard, or one tile of an oversized block. Each pair of a block meets in exactly one cell.
"""

from __future__ import annotations

import heapq
import math
from typing import TYPE_CHECKING, Iterator, NamedTuple

import numpy as np

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Keys = NDArray[np.uint32]
    Rows = NDArray[np.int32]

TASKS_PER_SLOT = 4
ENTRIES_PER_TASK = 8_000_000  # An entry is a key and a row number: 8 bytes.
LEAST_TASK_PAIRS = 8_000_000  # Below this, starting a task and preparing its tiles cost more than its work.
PAIRS_PER_ENTRY = 20  # Sorting an entry takes about as long as comparing this many pairs.


class Census(NamedTuple):
    """The sizes of one group's blocks, estimated from a sample. Keys that are left out have small blocks."""

    group: tuple[int, int]  # The pass, and the group within it.
    entries: int
    pairs: float
    large: list[tuple[int, float, float]]  # A key, and its rows on each side.


class Tiling(NamedTuple):
    """An oversized block, cut into `down` strips of A by `across` strips of B."""

    key: int
    first_cell: int
    down: int
    across: int


class GroupCells(NamedTuple):
    first_cell: int
    shards: int
    tilings: list[Tiling]


class Layout(NamedTuple):
    groups: dict[tuple[int, int], GroupCells]
    task_of_cell: list[int]
    tasks: int

    @property
    def split_blocks(self) -> int:
        return sum(len(cells.tilings) for cells in self.groups.values())


def take_census(group: tuple[int, int], keys_a: Keys, keys_b: Keys, rows_a: int, rows_b: int) -> Census:
    """From the keys of a sample of each side, which stand for `rows_a` and `rows_b` rows."""
    keys, index = np.unique(np.concatenate([keys_a, keys_b]), return_inverse=True)
    step_a, step_b = rows_a / len(keys_a), rows_b / len(keys_b)
    in_a = np.bincount(index[: len(keys_a)], minlength=len(keys)) * step_a
    in_b = np.bincount(index[len(keys_a) :], minlength=len(keys)) * step_b
    pairs = float((in_a * in_b).sum())
    # A key that one side's sample missed may still have a few rows there.
    in_a, in_b = np.maximum(in_a, step_a / 2), np.maximum(in_b, step_b / 2)
    is_large = in_a * in_b > max(LEAST_TASK_PAIRS / 2, 4 * step_a * step_b)
    large = list(zip(keys[is_large].tolist(), in_a[is_large].tolist(), in_b[is_large].tolist()))
    return Census(group, rows_a + rows_b, pairs, large)


def lay_out(censuses: list[Census], slots: int, most_task_pairs: int) -> Layout:
    pairs = sum(census.pairs for census in censuses)
    entries = sum(census.entries for census in censuses)
    task_pairs = min(max(pairs / (slots * TASKS_PER_SLOT), LEAST_TASK_PAIRS), most_task_pairs)
    cell_pairs = task_pairs / 2
    groups = {}
    weights: list[float] = []
    for census in censuses:
        tilings, rest = [], census.pairs
        for key, in_a, in_b in census.large:
            if in_a * in_b > cell_pairs:
                tiles = math.ceil(in_a * in_b / cell_pairs)
                down = min(math.ceil(in_a / math.sqrt(cell_pairs)), tiles)
                tilings.append(Tiling(key, len(weights), down, math.ceil(tiles / down)))
                tiles = down * tilings[-1].across
                weights += [in_a * in_b / tiles] * tiles
                rest = max(rest - in_a * in_b, 0)
        shards = math.ceil(max(rest / cell_pairs, 2 * census.entries / ENTRIES_PER_TASK))
        groups[census.group] = GroupCells(len(weights), shards, tilings)
        weights += [(rest + PAIRS_PER_ENTRY * census.entries) / shards] * shards
    tasks = min(math.ceil(max(slots, pairs / task_pairs, entries / ENTRIES_PER_TASK)), len(weights))
    return Layout(groups, _deal(weights, tasks), tasks)


def _deal(weights: list[float], tasks: int) -> list[int]:
    """Give each cell, heaviest first, to the task that has least so far."""
    loads = [(0.0, task) for task in range(tasks)]
    task_of_cell = [0] * len(weights)
    for cell in sorted(range(len(weights)), key=weights.__getitem__, reverse=True):
        load, task = loads[0]
        task_of_cell[cell] = task
        heapq.heapreplace(loads, (load + weights[cell], task))
    return task_of_cell


def route(cells: GroupCells, side: int, keys: Keys, rows: Rows) -> Iterator[tuple[int, Keys, Rows]]:
    """The cells that these entries of one group go to. A strip goes to every tile along it."""
    if cells.tilings:
        tilings = {tiling.key: tiling for tiling in cells.tilings}
        is_tiled = np.isin(keys, list(tilings))
        tiled_rows = rows[is_tiled]
        for key, chosen in gather(keys[is_tiled]):
            _, first_cell, down, across = tilings[key]
            tiles = first_cell + np.arange(down * across).reshape(down, across)
            for strip, along in enumerate(tiles.T if side else tiles):
                in_strip = tiled_rows[chosen[strip :: across if side else down]]
                for cell in along.tolist():
                    yield cell, np.full(len(in_strip), key, np.uint32), in_strip
        keys, rows = keys[~is_tiled], rows[~is_tiled]
    if cells.shards == 1:
        yield cells.first_cell, keys, rows
        return
    for shard, chosen in gather(remainders(keys, cells.shards)):
        yield cells.first_cell + shard, keys[chosen], rows[chosen]


def remainders(numbers: Keys | Rows, divisor: int) -> NDArray[np.unsignedinteger]:
    """In the narrowest type, since numpy sorts 16 bits or fewer in linear time."""
    return (numbers % numbers.dtype.type(divisor)).astype(np.min_scalar_type(divisor))


def gather(labels: NDArray[np.unsignedinteger]) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each label, with the places that hold it."""
    if len(labels):
        order = np.argsort(labels, kind="stable")
        for chosen in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1):
            yield int(labels[chosen[0]]), chosen
