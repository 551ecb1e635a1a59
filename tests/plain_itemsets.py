"""Itemsets and rules by counting every subset of every row."""

import math
import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Rule, items_of


@cache
def subsets(row):
    return [subset for size in range(len(row)) for subset in combinations(row, size + 1)]


def counts_in(rows):
    return Counter(subset for row in rows for subset in subsets(row))


def frequent(rows, support):
    return {itemset for itemset, count in counts_in(rows).items() if count >= math.ceil(support * len(rows))}


def rules(rows, support, confidence):
    counts = counts_in(rows)
    return {
        Rule(given, tuple(item for item in whole if item not in given))
        for whole in frequent(rows, support)
        for given in subsets(whole)[:-1]
        if Fraction(counts[whole], counts[given]) >= confidence
    }


def still_found(request, rows):
    """What a miner finds of the sensitive itemsets and rules, at the thresholds less the margin."""
    support, confidence = (
        share * (1 - request.margin) for share in (request.support, request.confidence or 0)
    )
    return (frequent(rows, support) | rules(rows, support, confidence)) & set(request.sensitive)


def lost(request, rows):
    before, after = (frequent(some, request.support) for some in (request.baskets.rows.tolist(), rows))
    gone = [set(items_of(one)) for one in request.sensitive if items_of(one) not in after]
    return {one for one in before - after if not any(hidden <= set(one) for hidden in gone)}


def random_baskets(seed, rows, items):
    chance = random.Random(seed)
    shares = [chance.uniform(0.3, 0.8) for _ in range(items)]
    drawn = ([str(item) for item in range(items) if chance.random() < shares[item]] for _ in range(rows))
    return Baskets.of(row or ["0"] for row in drawn)
