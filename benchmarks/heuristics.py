"""Switch each heuristic off in turn, on every set, and print what it earns. Prints Markdown.

One that earns nothing anywhere is to be deleted. Each set is linked inside one process, with one secret.
"""

import argparse
import hashlib
import math
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import people_sets
import pools
from groupings import pair_scores, read_grouping
from harness import SHARED, people, print_table

from veilmatch.app.cli import linking
from veilmatch.core.linkage.exchange.secret import create_secret
from veilmatch.core.linkage.fields import cleaning
from veilmatch.core.linkage.fields.meanings import Meaning
from veilmatch.core.linkage.grouping import crowds, judges, pooling, within
from veilmatch.core.linkage.grouping.group_odds import GroupOdds
from veilmatch.core.linkage.options import LinkOptions, Matching
from veilmatch.core.linkage.scoring import belief_propagation, fitting, kin, priors, similarity, weights
from veilmatch.workers.linkage import linking as jobs
from veilmatch.workers.linkage import pipeline
from veilmatch.workers.pool.monitor import Monitor

Switch = Callable[[], AbstractContextManager[Any]]


def _set(module: object, name: str, value: object) -> Switch:
    return partial(patch.object, module, name, value)


def _without(table: dict[Any, Any], key: object) -> Switch:
    return partial(patch.dict, table, {k: v for k, v in table.items() if k != key}, clear=True)


HEURISTICS: dict[str, Switch] = {
    "Linking a file with itself": _set(within, "are_beyond_chance", lambda *_: False),
    "No merge of possible kin within a file": _set(within, "MOST_ODDS_OF_KIN", math.inf),
    "A file's kin in proportion to its people": _set(kin, "PAIRS_PER_PERSON", 0),
    **{f"Kin: {name}": _without(kin.SORTS, name) for name in kin.SORTS},
    "Vetoes": _set(kin, "VETOES", {}),
    "Doubt where no name is compared": _set(kin, "NAMELESS_ODDS", 0),
    "Priors by meaning": _set(priors, "USUALLY_DIFFERENT", {}),
    "Wrong values are likelier in dirty files": _set(priors, "_put_down_to_errors", lambda *_: 0),
    "The doubt goes to kin in careful files": _set(kin, "KIN_PER_UNEXPLAINED", 0),
    "A limit on those kin": _set(kin, "MOST_KIN", math.inf),
    "Firm fields bound the fit": _set(fitting, "FIRM", ()),
    "Births independent of names and homes": _set(weights, "may_depend", lambda _: np.ones((1, 1))),
    "Fields that agree together": _set(weights, "STANDARD_ERRORS", 1e9),
    "Commonness of unequal values": _set(weights, "COMMONNESS_PRIOR_PAIRS", 1e12),
    "Errors that strike together": _set(weights, "MOST_INEXACT_POINTS", 0),
    "Weights rise with similarity": _set(weights, "_rising", lambda matching, _: matching),
    "Stretched odds": _set(belief_propagation, "STRETCH", 1),
    "Nicknames and initials": _set(similarity, "HAVE_SHORT_FORMS", ()),
    "One value part of the other": _set(similarity, "HAVE_PARTS", ()),
    "1 January as a year": _without(cleaning._REWRITES, Meaning.BIRTH_DATE),
    "Placeholder names": _set(cleaning, "_NO_NAMES", {}),
}

POOL_HEURISTICS: dict[str, Switch] = {
    "Only pairs that differ elsewhere show what goes together": _set(fitting, "TRUSTED_DIFFERENCES", 0),
    "Pairs that share two rare values": _set(
        pooling, "candidate_pairs", lambda *_, **__: np.empty(0, np.uint64)
    ),
    "Agreement needs the support of other values": _set(judges, "_by_chance", lambda points, _: 0 * points),
    "Differing costs more between larger groups": _set(judges, "PER_DOUBLING", 0),
    "How often a source repeats people": _set(GroupOdds, "with_repeats", lambda odds, *_: odds),
    "How common each size of group is": _set(GroupOdds, "with_sizes", lambda odds, *_: odds),
    "Only a few of a crowd are counted": _set(crowds, "MOST_ALIKE", 10**6),
    "Numbers differ as in pairs alike in all else": _set(fitting, "TIMES_PLAIN", 1e6),
    "Rival groups": _set(pooling, "LEAST_CLAIM", math.inf),
}


class InlinePool:
    """Workers would not see what is switched off."""

    size = 1

    def call(self, function: Callable[..., Any], *arguments: Any, **_: Any) -> Any:
        return function(*arguments)

    def map(self, function: Callable[..., Any], tasks: list[tuple[Any, ...]], *_: Any) -> list[Any]:
        return [function(*task) for task in tasks]

    def completed(self, function: Callable[..., Any], tasks: list[tuple[Any, ...]], *_: Any) -> list[Any]:
        return list(enumerate(self.map(function, tasks)))


def remembering(module: object, name: str, key_of: Callable[..., object]) -> AbstractContextManager[Any]:
    """Few switches touch the steps before the scoring, so each is done once for each input."""
    step, done = getattr(module, name), {}

    def once(*arguments: Any) -> Any:
        key = key_of(*arguments)
        return done[key] if key in done else done.setdefault(key, step(*arguments))

    return patch.object(module, name, once)


def _filters(shared: Any, plan: Any, *_: Any) -> object:
    with shared.opened() as (a, b):
        return hashlib.sha256(a.tobytes() + b.tobytes()).digest(), plan.metric


def _records(request: Any, *_: Any) -> object:
    return hashlib.sha256(
        b"".join(array.tobytes() for array in (*request.filters(), *(r.owners for r in request.records)))
    ).digest()


def measure(folder: Path, names: list[str]) -> list[float]:
    """F1 with everything on, and then without each."""
    options = LinkOptions(
        matching=Matching.ALL if folder.name in people_sets.REPEATING else Matching.ONE_TO_ONE
    )
    with ExitStack() as stack:
        stack.enter_context(
            remembering(pipeline, "_prepare", lambda *_: (*cleaning._REWRITES, *cleaning._NO_NAMES))
        )
        stack.enter_context(remembering(pipeline, "warm_up", lambda *_: None))
        stack.enter_context(remembering(jobs, "survey", _records))
        stack.enter_context(remembering(jobs, "search_locally", _filters))
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        create_secret(scratch / "key", hashlib.sha256(bytes(1)).digest())
        run = linking.LinkRun(tuple(pools.tables(folder)), scratch, options, secret=scratch / "key")
        scores = []
        for switch in (nullcontext, *((HEURISTICS | POOL_HEURISTICS)[name] for name in names)):
            with switch():
                linking.run_link(run, InlinePool(), Monitor())
            scores.append(_f1(folder, scratch))
    return scores


def _f1(folder: Path, out: Path) -> float:
    if len(pools.tables(folder)) == 2:
        return people_sets.score(folder, out).f1
    return pair_scores(read_grouping(out / "people.csv"), read_grouping(folder / "truth.csv"))[0]


def rows(names: list[str], by_set: dict[str, list[float]]) -> Iterator[list[str]]:
    for place, name in enumerate(names, 1):
        earned = {label: scores[0] - scores[place] for label, scores in by_set.items()}
        best, worst = (pick(earned, key=earned.__getitem__) for pick in (max, min))
        yield [
            name,
            *(f"{earned[at]:+.4f} ({at})" if abs(earned[at]) >= 0.00005 else "0" for at in (best, worst)),
            f"{sum(earned.values()):+.4f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="only the heuristics whose names hold one of these")
    words = parser.parse_args().words
    folders = [*sorted((SHARED / "data" / "linkage").glob("*/")), *people_sets.registries(1)]
    folders += [
        people(10_000, "voters"),
        *people_sets.invented(),
        *people_sets.hard_ones(),
        *people_sets.namesakes(),
        *people_sets.cases(),
    ]
    for heuristics, sets in ((HEURISTICS, folders), (POOL_HEURISTICS, pools.sets())):
        if names := [name for name in heuristics if not words or any(word in name for word in words)]:
            compare(names, sets)


def compare(names: list[str], folders: list[Path]) -> None:
    with ProcessPoolExecutor() as processes:
        scores = processes.map(partial(measure, names=names), folders)
        by_set = {folder.name.partition("-")[0]: each for folder, each in zip(folders, scores, strict=True)}
    print_table(
        ["Heuristic", "Most F1 earned", "Most lost", f"Sum over {len(folders)} sets"], rows(names, by_set)
    )


if __name__ == "__main__":
    main()
