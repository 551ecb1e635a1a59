"""The steps that run in workers. What they return needs neither numba nor a solver to be read."""

import math
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from ....arrays import Bools, Integers
from ....errors import VeilmatchError
from ...baskets.itemsets import Baskets
from ..interface import HideRequest
from .problem import Choice, Problem, Share

KINDS_IN_A_RELAXATION = 2000  # Of baskets. Its time grows with their square, so more are solved in parts.
RELAXING_SECONDS = 0.8  # For each part, and once more.

Tell = Callable[[object], None]


def start(request: HideRequest, random: np.random.Generator) -> tuple[Problem, Choice]:
    from .exposure import exposure
    from .greedy import greedy

    problem = exposure(request, random)
    choice = greedy(problem, np.zeros(0, np.int64), random)
    if choice is None:
        raise VeilmatchError(
            "Removal never empties a basket, and too many baskets hold nothing but a sensitive item. "
            "Add baskets instead, or hide the combinations of that item."
        )
    return problem, choice


def improve(
    problem: Problem, choice: Choice, effort: float, seconds: float, random: np.random.Generator, tell: Tell
) -> Choice:
    from .annealing import anneal

    deadline = time.monotonic() + seconds
    for best, share in anneal(problem, choice, effort, random):
        tell((best, share))
        if time.monotonic() > deadline:
            break
    return best


def relax_and_improve(
    problem: Problem, choice: Choice, effort: float, seconds: float, random: np.random.Generator, tell: Tell
) -> Choice:
    """Single moves cannot rearrange thousands of removals, which the linear programme does at once."""
    from .greedy import greedy
    from .programme import Programme

    began = time.monotonic()
    shares = Share.deal(problem, math.ceil(len(problem.holds) / KINDS_IN_A_RELAXATION), random)
    deadline = began + min(seconds, effort * RELAXING_SECONDS * (1 + len(shares)))
    cells = np.concatenate([Programme(problem, choice, share, random).relax(deadline) for share in shares])
    start = greedy(problem, cells, random) or choice
    return improve(problem, start, effort / 3, seconds - (time.monotonic() - began), random, tell)


def solve_part(
    problem: Problem, choice: Choice, share: Share, seconds: float, random: np.random.Generator, tell: Tell
) -> None:
    """Tells each change of state, with the part's best cells: a solver that overruns is ended."""
    from .programme import Programme

    Programme(problem, choice, share, random).solve(seconds, lambda part, cells: tell((part, cells)))


def search(is_relaxed: bool, *arguments: Any) -> Choice:
    return (relax_and_improve if is_relaxed else improve)(*arguments)


def combine(problem: Problem, choice: Choice, answers: list[tuple[Bools, Integers]]) -> Choice:
    """Take each part's cells where the whole is then better. Parts may have given up different itemsets."""
    from .greedy import judged

    for baskets, cells in answers:
        rest = choice.cells[~baskets[problem.cell_baskets[choice.cells]]]
        trial = judged(problem, np.concatenate([rest, cells]))
        if trial and trial.cost < choice.cost:
            choice = trial
    return choice


def warm_up() -> None:
    random = np.random.default_rng(0)
    problem, choice = start(HideRequest(Baskets.of(["abc", "ab", "ac"]), Fraction(2, 3), ((0, 1),)), random)
    improve(problem, choice, 1, 0, random, lambda _: None)
