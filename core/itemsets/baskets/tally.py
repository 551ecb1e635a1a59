"""Counting how the columns of a long table go together. A column is its values' numbers, one a line."""

from collections.abc import Callable, Hashable

import numpy as np

from ...arrays import Bools, Integers, Rows
from ...tables import Column


def where(column: Column, test: Callable[[str], object]) -> Bools:
    """The lines whose cell passes, with each different cell tested once."""
    return np.array([bool(test(value)) for value in column.values.tolist()], np.bool_)[column.codes]


def recoded(column: Column, key: Callable[[str], Hashable]) -> Rows:
    """For each line, the number of the first value with the same key."""
    first: dict[Hashable, int] = {}
    numbers = [first.setdefault(key(value), code) for code, value in enumerate(column.values.tolist())]
    return np.array(numbers, np.int32)[column.codes]


def distinct(values: Rows) -> int:
    return int(np.count_nonzero(np.bincount(values)))


def joined(first: Rows, second: Rows) -> Rows:
    """A number for each different pair, in order of first appearance."""
    _, starts, pairs = np.unique(first.astype(np.int64) << 32 | second, True, True)
    return starts.argsort().argsort().astype(np.int32)[pairs]


def pairs(keys: Rows, values: Rows) -> tuple[Rows, Rows, Integers]:
    """Each different pair of key and value, and its count. The commonest come first."""
    both, counts = np.unique(keys.astype(np.int64) << 32 | values, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return (both[order] >> 32).astype(np.int32), both[order].astype(np.int32), counts[order]


def usual(keys: Rows, values: Rows) -> tuple[Rows, Rows, Integers]:
    """Each key, its commonest value, and how often it has that."""
    keys, values, counts = pairs(keys, values)
    _, firsts = np.unique(keys, return_index=True)
    return keys[firsts], values[firsts], counts[firsts]


def agreement(keys: Rows, values: Rows) -> float:
    """How often a key that comes again has its usual value: 1 if always, and 0 if no key comes again."""
    _, _, counts = usual(keys, values)
    return int(counts.sum() - len(counts)) / max(1, len(keys) - len(counts))


def spread(keys: Rows, values: Rows, size: int) -> Integers:
    """How many different values each of the keys below `size` has."""
    return np.bincount(pairs(keys, values)[0], minlength=size)
