"""The hiding project: settings and answers, with a pointer to the baskets (see docs/basket-files.md)."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
from msgspec import convert, structs

from ...errors import VeilmatchError
from ...stored import Format, read_stored, recast, write_stored
from ...tables.number_formats import bare_number
from ..baskets.itemsets import Baskets, Itemsets
from ..baskets.sensitive import numbered
from ..baskets.source import BasketOptions
from ..checking.findings import Detectability
from ..hiding.interface import DEFAULT_TIME_LIMIT, Answer, Goal, HideRequest, HideResult, Sanitisation
from ..hiding.progress import Part
from ..mining.mined import Kind
from ..mining.thresholds import parse_margin, parse_support
from . import v1
from .summary import PRIVATE

PROJECT = Format("hide-project", 1, "Open a copy of it, or start again from the basket file.")
SUFFIX = ".vmhide"

Named = tuple[str, ...]
Verify = Callable[[HideRequest, dict[Goal, Sanitisation]], dict[Goal, Answer]]


@dataclass(frozen=True)
class HideSettings:
    """The steward's choices. Thresholds stay as typed, and itemsets are named, so both outlive a reading."""

    support: str = ""
    kind: Kind = Kind.ALL
    sensitive: tuple[Named, ...] = ()
    margin: str = "10%"
    method: str = HideRequest.method
    partitions: int = 4
    time_limit: float | None = DEFAULT_TIME_LIMIT
    goal: Goal = Goal.CLEAN
    renumber: bool = False

    def __post_init__(self) -> None:
        parse_margin(self.margin)
        if self.support:
            parse_support(self.support)


@dataclass(frozen=True, eq=False)
class HideProject:
    """`folder` is where it was saved, so that baskets which move with it can be found.

    `result` stays as it is stored, since its answers count only once they are verified again.
    """

    source: Path
    sha256: str
    options: BasketOptions
    settings: HideSettings
    result: v1.Result | None = None
    folder: Path = Path()


def write_project(path: Path, project: HideProject) -> None:
    choices = recast(project.options, v1.Options), recast(project.settings, v1.Settings)
    stored = v1.Project(PRIVATE, project.folder, project.source, project.sha256, *choices, project.result)
    write_stored(path, PROJECT, stored)


def read_project(path: Path) -> HideProject:
    """The one step from any stored version to the live classes."""
    stored = read_stored(path, PROJECT, v1.Project)
    try:
        choices = recast(stored.options, BasketOptions), recast(stored.settings, HideSettings)
    except VeilmatchError:
        raise PROJECT.damaged(path) from None
    return HideProject(stored.source, stored.sha256, *choices, stored.result, stored.folder)


def as_now_named(project: HideProject, names: Named) -> HideProject:
    """The first release read a workbook's item 000010 or P-0010 as 10, and its projects still say so."""
    numbers = list(map(bare_number, names))
    uses, known = Counter(numbers), set(names)
    now = {number: name for number, name in zip(numbers, names, strict=True) if uses[number] == 1}

    def renamed(items: Named) -> Named:
        return tuple(item if item in known else now.get(item, item) for item in items)

    settings = replace(project.settings, sensitive=tuple(map(renamed, project.settings.sensitive)))
    result = project.result and structs.replace(project.result, names=renamed(project.result.names))
    return replace(project, settings=settings, result=result)


def stored_result(result: HideResult, names: Named) -> v1.Result:
    """`names` gives the meaning of the item numbers in the answers."""

    def stored(change: Sanitisation) -> v1.Answer:
        added, margin = recast(change.added, v1.Itemsets), change.margin.as_integer_ratio()
        return v1.Answer(added, change.order, margin, change.detectability.clues)

    clean, fewest = (stored(answer.change) if answer else None for answer in (result.clean, result.fewest))
    return v1.Result(
        names, clean, fewest, result.minimum_rows, result.lower_bound, convert(result.method, v1.Method),
        recast(result.parts, tuple[v1.Part, ...]), result.seconds, result.timed_out, result.notes,
    )  # fmt: skip


def live_result(path: Path, project: HideProject, baskets: Baskets, verify: Verify) -> HideResult:
    """The result of the project that was read from `path`, with its answers verified again."""
    result, settings = project.result, project.settings
    assert result
    sensitive = tuple(numbered(settings.sensitive, baskets.names).values())
    saved = {goal: one for goal, one in ((Goal.CLEAN, result.clean), (Goal.FEWEST, result.fewest)) if one}
    if not (settings.support and sensitive and saved and all(_fits(one, baskets) for one in saved.values())):
        raise PROJECT.damaged(path)

    def live(answer: v1.Answer) -> Sanitisation:
        added = recast(answer.added, Itemsets)
        return Sanitisation(added, answer.order, Fraction(*answer.margin), Detectability(answer.clues))

    request = HideRequest(baskets, parse_support(settings.support), sensitive)
    answers = verify(request, {goal: live(one) for goal, one in saved.items()})
    return HideResult(
        answers.get(Goal.CLEAN), answers.get(Goal.FEWEST), result.minimum_rows, result.lower_bound,
        result.method, recast(result.parts, tuple[Part, ...]), result.seconds, result.timed_out, result.notes,
    )  # fmt: skip


def _fits(answer: v1.Answer, baskets: Baskets) -> bool:
    """Whether it can extend `baskets`. The kernels that verify it check no bounds."""
    added = recast(answer.added, Itemsets)
    items, offsets = added.items, added.offsets
    return (
        items.ndim == offsets.ndim == 1
        and [*offsets[:1], *offsets[-1:]] == [0, len(items)]
        and bool((added.lengths > 0).all() and ((items >= 0) & (items < len(baskets.names))).all())
        and np.array_equal(Itemsets.from_pairs(added.owners, items, len(added)).items, items)
        and np.array_equal(np.sort(answer.order, None), np.arange(len(baskets) + len(added)))
        and 0 <= answer.margin[0] < answer.margin[1]
    )
