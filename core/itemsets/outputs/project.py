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
from ..baskets.subjects import Search, Subject
from ..checking.findings import Detectability
from ..hiding.interface import DEFAULT_TIME_LIMIT, Answer, Goal, HideRequest, HideResult, Sanitisation
from ..hiding.progress import Part
from ..mining.mined import Kind
from ..mining.thresholds import parse_confidence, parse_margin, parse_support
from . import v1, v2
from .summary import PRIVATE

PROJECT = Format("hide-project", 2, "Open a copy of it, or start again from the basket file.")
SUFFIX = ".vmhide"

Named = tuple[str, ...]
Verify = Callable[[HideRequest, dict[Goal, Sanitisation]], dict[Goal, Answer]]


@dataclass(frozen=True)
class HideSettings:
    """The steward's choices. Thresholds stay as typed, and itemsets are named, so both outlive a reading.

    A rule has an arrow among its names. `confidence` is blank unless rules are listed or hidden.
    """

    support: str = ""
    confidence: str = ""
    kind: Kind = Kind.ALL
    lists_rules: bool = False
    sensitive: tuple[Named, ...] = ()
    subjects: tuple[Subject, ...] = ()  # Their smallest itemsets are among `sensitive`.
    searches: tuple[Search, ...] = ()
    margin: str = "10%"
    method: str = HideRequest.method
    partitions: int | None = None
    time_limit: float | None = DEFAULT_TIME_LIMIT
    goal: Goal = Goal.CLEAN
    renumber: bool = False
    mends: bool = False
    drops_returns: bool = False
    dropped_columns: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        parse_margin(self.margin)
        if self.support:
            parse_support(self.support)
        if self.confidence:
            parse_confidence(self.confidence)
        for search in self.searches:
            parse_support(search.support)
            if search.confidence:
                parse_confidence(search.confidence)


@dataclass(frozen=True, eq=False)
class HideProject:
    """`folder` is where it was saved, so that baskets which move with it can be found.

    `result` stays as it is stored, since its answers count only once they are verified again.
    """

    source: Path
    sha256: str
    options: BasketOptions
    settings: HideSettings
    result: v2.Result | None = None
    folder: Path = Path()


def write_project(path: Path, project: HideProject) -> None:
    choices = recast(project.options, v2.Options), recast(project.settings, v2.Settings)
    stored = v2.Project(PRIVATE, project.folder, project.source, project.sha256, *choices, project.result)
    write_stored(path, PROJECT, stored)


def read_project(path: Path) -> HideProject:
    """The one step from any stored version to the live classes."""
    versions: tuple[type[v1.Project | v2.Project], ...] = v1.Project, v2.Project
    stored = read_stored(path, PROJECT, *versions)
    if isinstance(stored, v1.Project):
        stored = v2.upgrade(stored)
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


def stored_result(result: HideResult, names: Named) -> v2.Result:
    """`names` gives the meaning of the item numbers in the answers."""

    def stored(change: Sanitisation) -> v2.Answer:
        added, margin = recast(change.added, v1.Itemsets), change.margin.as_integer_ratio()
        return v2.Answer(added, change.removed, change.order, margin, change.detectability.clues)

    clean, fewest = (stored(answer.change) if answer else None for answer in (result.clean, result.fewest))
    return v2.Result(
        names, clean, fewest, result.minimum, result.lower_bound, convert(result.method, v2.Method),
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

    def live(answer: v2.Answer) -> Sanitisation:
        added, margin = recast(answer.added, Itemsets), Fraction(*answer.margin)
        return Sanitisation(added, answer.order, margin, Detectability(answer.clues), answer.removed)

    confidence = parse_confidence(settings.confidence) if settings.confidence else None
    support, margin = parse_support(settings.support), parse_margin(settings.margin)
    request = HideRequest(baskets, support, sensitive, margin, confidence=confidence)
    answers = verify(request, {goal: live(one) for goal, one in saved.items()})
    return HideResult(
        answers.get(Goal.CLEAN), answers.get(Goal.FEWEST), result.minimum, result.lower_bound,
        result.method, recast(result.parts, tuple[Part, ...]), result.seconds, result.timed_out, result.notes,
    )  # fmt: skip


def _fits(answer: v2.Answer, baskets: Baskets) -> bool:
    """Whether it can change `baskets`. The kernels that verify it check no bounds."""
    added = recast(answer.added, Itemsets)
    items, offsets, removed, real = added.items, added.offsets, answer.removed, baskets.rows
    return (
        items.ndim == offsets.ndim == removed.ndim == 1
        and bool((np.diff(removed, prepend=-1, append=len(real.items)) > 0).all())
        and bool((np.diff(np.searchsorted(removed, real.offsets)) < real.lengths).all())
        and [*offsets[:1], *offsets[-1:]] == [0, len(items)]
        and bool((added.lengths > 0).all() and ((items >= 0) & (items < len(baskets.names))).all())
        and np.array_equal(Itemsets.from_pairs(added.owners, items, len(added)).items, items)
        and np.array_equal(np.sort(answer.order, None), np.arange(len(baskets) + len(added)))
        and 0 <= answer.margin[0] < answer.margin[1]
    )
