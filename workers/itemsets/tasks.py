"""The steps of hiding that run in workers. What they return needs neither numba nor a solver to be read."""

import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np

from ...core.itemsets.baskets.itemsets import Baskets, Itemset, Itemsets
from ...core.itemsets.checking.findings import Verification
from ...core.itemsets.hiding.extension.answers import Search
from ...core.itemsets.hiding.extension.problem import Problem
from ...core.itemsets.hiding.interface import MOST_PARTITIONS, Extension, HideRequest, ModelSize, Plan
from ..pool.worker import tell


def _problem(request: HideRequest) -> Problem:
    from ...core.itemsets.hiding.extension.revised_borders import pose

    return pose(request.baskets, request.support, request.sensitive, request.margin)


def _plan(problem: Problem) -> Plan:
    from ...core.itemsets.hiding.extension.programme import Programme

    programme = Programme.of(problem, problem.minimum_rows)
    return Plan(
        minimum_rows=problem.minimum_rows,
        sensitive_counts=tuple(problem.sensitive_counts.tolist()),
        positive_border=int(problem.keep.sum()),
        negative_border=int((~problem.keep & ~problem.secret).sum())
        + int(np.count_nonzero(problem.baskets.item_supports))
        - len(problem.core),
        sizes=tuple(programme.size(parts + 1) for parts in range(MOST_PARTITIONS)),
    )


def plan(request: HideRequest) -> Plan:
    return _plan(_problem(request))


def prepare(request: HideRequest) -> tuple[Problem, Plan]:
    problem = _problem(request)
    return problem, _plan(problem)


def at_minimum(problem: Problem, random: np.random.Generator) -> Search:
    from ...core.itemsets.hiding.extension.search import at_minimum

    return at_minimum(problem, random)


def seek_clean(problem: Problem, start: Search, seconds: float, random: np.random.Generator) -> Search:
    """Tells each new state, with rows only when they have changed."""
    from ...core.itemsets.hiding.extension.search import seek_clean

    told: Itemsets | None = None

    def report(state: Search) -> None:
        nonlocal told
        tell(replace(state, fewest=None, clean=None if state.clean is told else state.clean))
        told = state.clean

    return seek_clean(problem, start, seconds, random, report)


def divide(problem: Problem, search: Search, parts: int, like_answer: bool) -> list[tuple[bytes, ModelSize]]:
    """The parts of the programme for as many rows as the clean answer has."""
    from ...core.itemsets.hiding.extension.programme import Programme

    assert search.clean is not None
    whole = Programme.of(problem.with_margin(search.margin), len(search.clean))
    pieces = whole.split_like(search.clean, parts) if like_answer else whole.split(parts)
    return [(pickle.dumps(piece), piece.size()) for piece in pieces]


def solve_part(programme: bytes, seconds: float) -> None:
    pickle.loads(programme).solve(seconds, lambda part, rows: tell((part, rows)))


def finish(
    problem: Problem, cores: Itemsets, margin: Fraction, disguise: bool, random: np.random.Generator
) -> Extension:
    from ...core.itemsets.hiding.extension.finishing import finish

    return finish(problem.with_margin(margin), cores, disguise, random)


def verify(
    baskets: Baskets, added: Itemsets, support: Fraction, sensitive: tuple[Itemset, ...]
) -> Verification:
    from ...core.itemsets.checking.verification import verify

    return verify(baskets, added, support, sensitive)


def warm_up() -> None:
    """Hide in data too dense for the minimum Q, which uses every kernel."""
    from ...core.itemsets.hiding.extension.search import seek_clean

    baskets = Baskets.of(["abc"] * 8 + ["abx", "acy", "bcz"])
    random = np.random.default_rng(0)
    problem = _problem(HideRequest(baskets, Fraction(7, 10), ((0, 1, 2),)))
    search = seek_clean(problem, at_minimum(problem, random), 60, random, lambda _: None)
    assert search.clean is not None
    finish(problem, search.clean, search.margin, True, random)
