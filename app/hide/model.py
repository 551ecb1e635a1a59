"""The state of the Hide tab, and which results a change makes stale. No Qt."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ...core.itemsets.baskets.itemsets import Baskets, Itemset
from ...core.itemsets.baskets.sensitive import numbered
from ...core.itemsets.baskets.source import BasketFile, BasketOptions, Inspection
from ...core.itemsets.hiding.interface import Answer, HideRequest, HideResult, Method, is_large
from ...core.itemsets.hiding.methods import METHODS
from ...core.itemsets.hiding.progress import Part, Plan
from ...core.itemsets.mining.mined import Mined, MineRequest
from ...core.itemsets.mining.thresholds import parse_margin, parse_support
from ...core.itemsets.outputs.project import HideProject, HideSettings, Named, stored_result
from ...workers.itemsets.baskets import OpenedProject, ReleaseRequest


class HideModel:
    """`options` holds the user's corrections alone; the guesses are in `inspection`.

    The sensitive itemsets are kept by name, so they survive a wrong reading of the file and its correction.
    """

    def __init__(self) -> None:
        self.revision = 0
        self.path: Path | None = None
        self.options = BasketOptions()
        self.inspection: Inspection | None = None
        self.settings = HideSettings()
        self.mined: Mined | None = None
        self.plan: Plan | None = None
        self.result: HideResult | None = None
        self.counts: dict[Itemset, int] = {}
        self.lists: tuple[Path, ...] = ()  # Imported files, which no export may replace.
        self.approved_rows = 0
        self._numbered: dict[Named, Itemset] = {}

    @classmethod
    def reopened(cls, opened: OpenedProject) -> "HideModel":
        model = cls()
        model.settings = opened.project.settings
        model.take_file(opened.path, opened.project.options, opened.inspection)
        model.result = opened.result
        if opened.result:
            sensitive = opened.result.choose().verification.sensitive
            model.counts = dict(zip(sensitive.itemsets.tolist(), sensitive.before.tolist(), strict=True))
        return model

    def project(self) -> HideProject:
        assert self.path and self.inspection
        return HideProject(
            source=self.path.absolute(),
            sha256=self.file.sha256 if self.file else "",
            options=self.inspection.options if self.file else self.options,
            settings=self.settings,
            result=stored_result(self.result, self.baskets.names) if self.result else None,
        )

    @property
    def file(self) -> BasketFile | None:
        return self.inspection.file if self.inspection else None

    @property
    def baskets(self) -> Baskets:
        assert self.file
        return self.file.baskets

    @property
    def support(self) -> Fraction:
        return parse_support(self.settings.support)

    @property
    def margin(self) -> Fraction:
        return parse_margin(self.settings.margin)

    @property
    def method(self) -> type[Method]:
        return METHODS[self.settings.method]

    @property
    def largest_part(self) -> Part | None:
        """Of the method's programme, if it has one and that has been worked out."""
        return self.plan[self.method.parts_for(self.settings.partitions)] if self.plan else None

    @property
    def sensitive(self) -> tuple[Itemset, ...]:
        return tuple(self._numbered.values())

    @property
    def strays(self) -> list[Named]:
        """Sensitive itemsets with an item that this file lacks."""
        return [named for named in self.settings.sensitive if named not in self._numbered]

    @property
    def uncounted(self) -> list[Itemset]:
        return [itemset for itemset in self.sensitive if itemset not in self.counts]

    @property
    def has_chosen(self) -> bool:
        return bool(self.sensitive) and not self.strays and not self.uncounted

    @property
    def highest_count(self) -> int:
        return max((self.counts.get(itemset, 0) for itemset in self.sensitive), default=0)

    def rows_to_hide(self, count: int | None = None) -> int:
        """Q for an itemset in `count` baskets, or for all the sensitive ones."""
        highest = self.highest_count if count is None else count
        return self.method.minimum_rows(highest, len(self.baskets), self.support, self.margin)

    @property
    def answer(self) -> Answer | None:
        return self.result.choose(self.settings.goal) if self.result else None

    def needs_approval(self, added: int) -> bool:
        return added > self.approved_rows and is_large(added, len(self.baskets))

    def take_file(self, path: Path, options: BasketOptions, inspection: Inspection) -> None:
        self.path, self.options, self.inspection = path, options, inspection
        self.mined = self.plan = self.result = None
        self.counts, self.approved_rows = {}, 0
        self._number()
        self.revision += 1

    def change(self, **choices: Any) -> None:
        """Set some of `settings`, and drop what depended on them."""
        before, self.settings = self.settings, replace(self.settings, **choices)
        if self.settings == before:
            return
        self.revision += 1
        if self.settings.sensitive != before.sensitive:
            self._number()
        if _mining_inputs(before) != _mining_inputs(self.settings):
            self.mined = None
        if _problem(before) != _problem(self.settings):
            self.plan = self.result = None
        if _solver(before) != _solver(self.settings):
            self.result = None

    def add_sensitive(self, itemsets: Iterable[Itemset], counts: Mapping[Itemset, int] | None = None) -> None:
        self.counts.update(counts or {})
        named = [*self.settings.sensitive, *map(self.baskets.named, itemsets)]
        self.change(sensitive=tuple(dict.fromkeys(named)))

    def remove_sensitive(self, itemset: Itemset) -> None:
        kept = (named for named in self.settings.sensitive if self._numbered.get(named) != itemset)
        self.change(sensitive=tuple(kept))

    def forget_strays(self) -> None:
        self.change(sensitive=tuple(self._numbered))

    def take_result(self, result: HideResult) -> None:
        self.result = result
        self.revision += 1

    def mine_request(self) -> MineRequest:
        return MineRequest(self.baskets, self.support, self.settings.kind)

    def hide_request(self) -> HideRequest:
        """Always for the clean goal, whose result holds both answers to choose between."""
        settings = self.settings
        problem = self.baskets, self.support, self.sensitive, self.margin
        return HideRequest(*problem, settings.method, settings.partitions, time_limit=settings.time_limit)

    def release_request(self, out: Path | None = None, report: Path | None = None) -> ReleaseRequest:
        assert self.file and self.result
        return ReleaseRequest(
            self.file, self.result, self.settings.goal, self.settings.renumber, out, report, self.lists
        )

    def _number(self) -> None:
        self._numbered = numbered(self.settings.sensitive, self.baskets.names) if self.file else {}


def _mining_inputs(settings: HideSettings) -> object:
    return settings.support and parse_support(settings.support), settings.kind


def _problem(settings: HideSettings) -> object:
    support = settings.support and parse_support(settings.support)
    plan = METHODS[settings.method].plan
    return support, parse_margin(settings.margin), frozenset(settings.sensitive), plan


def _solver(settings: HideSettings) -> object:
    return settings.method, METHODS[settings.method].parts_for(settings.partitions)
