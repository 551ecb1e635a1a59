"""The steps that run in workers. What they return needs neither numba nor a solver to be read."""

import pickle
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from ...baskets.itemsets import Baskets, Itemsets
from ..interface import HideRequest, Sanitisation
from ..progress import MOST_PARTITIONS, Part, Plan
from .problem import Problem, Search

Tell = Callable[[object], None]


def problem_of(request: HideRequest) -> Problem:
    from .revised_borders import revised_borders

    return revised_borders(request.baskets, request.support, request.itemsets, request.margin)


def sizes(problem: Problem) -> Plan:
    from .programme import Programme

    programme = Programme.of(problem, problem.minimum_rows)
    return {parts: programme.size(parts) for parts in range(1, MOST_PARTITIONS + 1)}


def plan(request: HideRequest) -> Plan:
    return sizes(problem_of(request))


def at_minimum(problem: Problem, random: np.random.Generator) -> Search:
    from .search import at_minimum

    return at_minimum(problem, random)


def seek_clean(
    problem: Problem, start: Search, seconds: float, random: np.random.Generator, tell: Tell
) -> Search:
    from .search import CleanSearch

    return CleanSearch(problem, start, seconds, random, tell).run()


def divide(problem: Problem, search: Search, parts: int, like_answer: bool) -> list[tuple[bytes, Part]]:
    """The parts of the programme for as many rows as the clean answer has."""
    from .programme import Programme

    assert search.clean is not None
    whole = Programme.of(problem.with_margin(search.margin), len(search.clean))
    pieces = whole.split_like(search.clean, parts) if like_answer else whole.split(parts)
    return [(pickle.dumps(piece), piece.size()) for piece in pieces]


def solve_part(programme: bytes, seconds: float, tell: Tell) -> None:
    pickle.loads(programme).solve(seconds, lambda part, rows: tell((part, rows)))


def finish(problem: Problem, cores: Itemsets, disguise: bool, random: np.random.Generator) -> Sanitisation:
    """Fill the rows, and shuffle them in."""
    from ...checking.detectability import detectability
    from .imitation import complete

    baskets, added = problem.baskets, complete(problem, cores, disguise, random)
    is_added = random.permutation(len(baskets) + len(added)) < len(added)
    order = np.empty(len(is_added), np.int64)
    order[~is_added] = np.arange(len(baskets))
    order[is_added] = len(baskets) + random.permutation(len(added))
    return Sanitisation(added, order, problem.margin, detectability(baskets, added, random))


def warm_up() -> None:
    """Hide in data too dense for the minimum Q, which uses every kernel."""
    baskets = Baskets.of(["abc"] * 8 + ["abx", "acy", "bcz"])
    random = np.random.default_rng(0)
    problem = problem_of(HideRequest(baskets, Fraction(7, 10), ((0, 1, 2),)))
    search = seek_clean(problem, at_minimum(problem, random), 60, random, lambda _: None)
    assert search.clean is not None
    finish(problem.with_margin(search.margin), search.clean, True, random)
