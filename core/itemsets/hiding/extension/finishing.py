"""From a search's rows to a verified extension."""

import numpy as np

from ....errors import VeilmatchError
from ...baskets.itemsets import Itemsets
from ...checking.detectability import detectability
from ...checking.verification import verify
from ..interface import Extension
from .imitation import complete
from .problem import Problem


def finish(problem: Problem, cores: Itemsets, disguise: bool, random: np.random.Generator) -> Extension:
    """Fill the rows, shuffle them in and mine the result again. Only an answer that hides is returned."""
    baskets = problem.baskets
    added = complete(problem, cores, disguise, random)
    verification = verify(baskets, added, problem.support, problem.sensitive)
    if verification.sensitive.after.max() >= problem.least_secret(len(added)):
        raise VeilmatchError(
            "Mining the result again found a sensitive itemset that is not hidden, so it was discarded. "
            "Try again, or use another method."
        )
    is_added = random.permutation(len(baskets) + len(added)) < len(added)
    order = np.empty(len(is_added), np.int64)
    order[~is_added] = np.arange(len(baskets))
    order[is_added] = len(baskets) + random.permutation(len(added))
    return Extension(added, order, problem.margin, verification, detectability(baskets, added, random))
