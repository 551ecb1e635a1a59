"""The fewest rows, where they cannot be clean: everything is hidden, no ghost appears, and little is lost."""

import numpy as np

from ...baskets.itemsets import Itemsets, restricted
from ...mining.borders import non_sensitive
from ...mining.frequent import frequent
from ...mining.mined import TooManyItemsets
from .problem import Problem, Rules
from .repair import repair, slack_of

LISTING_LIMIT = 300_000
SAMPLED_ITEMSETS = 2_000
ROUNDS = 12
PATIENCE = 1e7


def lose_least(problem: Problem, rows: Itemsets, random: np.random.Generator) -> Itemsets:
    """Try to keep every itemset at risk, and each round give up on those that are furthest from safety."""
    items, rules = len(problem.core), problem.rules(len(rows))
    bans, risks = rules.take(~rules.keep), _at_risk(problem, rules, len(rows), random)
    both = Rules(
        Itemsets.joined(bans.itemsets, risks.itemsets),
        np.r_[bans.keep, risks.keep],
        np.r_[bans.limits, risks.limits],
    )
    hoped = np.ones(len(both), np.bool_)
    best, fewest = rows, len(both) + 1
    for _ in range(ROUNDS):
        aims = both.take(hoped)
        rows, done = repair(rows, aims, items, random, PATIENCE)
        while not done:  # Taking items out always mends a ban in the end.
            weights = np.where(aims.keep, 1.0, 1e9)
            rows, done = repair(rows, aims, items, random, 100 * PATIENCE, weights, soft=aims.keep)
        slack = slack_of(both, rows)
        if (slack < 0).sum() < fewest:
            best, fewest = rows, int((slack < 0).sum())
        short = hoped & (slack < 0)
        if not short.any():
            break
        hoped &= slack > np.quantile(slack[short], 0.3)
    return best


def _at_risk(problem: Problem, rules: Rules, added: int, random: np.random.Generator) -> Rules:
    """A sample of the kept itemsets that the added rows can save, and need to."""
    try:
        kept, counts = frequent(problem.baskets.rows, problem.least(0), limit=LISTING_LIMIT)
        wanted = non_sensitive(kept, problem.sensitive)
        kept, needs = restricted(kept.take(wanted), problem.core), problem.least(added) - counts[wanted]
    except TooManyItemsets:
        kept, needs = rules.itemsets.take(rules.keep), rules.limits[rules.keep]
    chosen = random.permutation(np.flatnonzero((needs > 0) & (needs <= added)))
    chosen = chosen[: max(SAMPLED_ITEMSETS, 10 * len(problem.core) ** 2 // 100)]
    return Rules(kept.take(chosen), np.ones(len(chosen), np.bool_), needs[chosen])
