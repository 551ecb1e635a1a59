"""The state of the Hide tab, and which results a change makes stale. No Qt."""

from collections.abc import Sequence, Set
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any

from ...core.itemsets.baskets.itemsets import Baskets, Itemset, Rule, Sensitive, items_of
from ...core.itemsets.baskets.sensitive import numbered, renamed, shared_names
from ...core.itemsets.baskets.source import BasketFile, BasketOptions, Inspection, Shape
from ...core.itemsets.baskets.subjects import Subject
from ...core.itemsets.hiding.interface import Answer, HideRequest, HideResult, Method, is_large
from ...core.itemsets.hiding.methods import ADDING, METHODS, REMOVING, STANDBYS
from ...core.itemsets.hiding.progress import Part, Plan
from ...core.itemsets.mining.mined import Mined, MineRequest, Rules
from ...core.itemsets.mining.thresholds import least_count, parse_confidence, parse_margin, parse_support
from ...core.itemsets.outputs.judgement import Concern, Judgement, judge
from ...core.itemsets.outputs.own_file.original import spare_columns
from ...core.itemsets.outputs.project import HideProject, HideSettings, Named, stored_result
from ...core.itemsets.outputs.release import adding_problem
from ...workers.itemsets.baskets import OpenedProject
from ...workers.itemsets.releasing import ReleaseRequest
from .results import KeptResults, problem_of

USUAL_CONFIDENCE = "50%"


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
        self.rules: Rules | None = None
        self.plan: Plan | None = None
        self.counts: dict[Itemset, int] = {}
        self.covers: dict[tuple[Subject, int], Set[Itemset]] = {}  # What hides a subject down to a count.
        self.lists: tuple[Path, ...] = ()  # Imported files, which no export may replace.
        self.last_confidence = USUAL_CONFIDENCE  # For when rules are next listed or chosen.
        self.approved_rows = 0
        self._numbered: dict[Named, Sensitive] = {}
        self._results = KeptResults()
        self._is_method_chosen = False

    @classmethod
    def reopened(cls, opened: OpenedProject) -> "HideModel":
        model = cls()
        model.settings, model._is_method_chosen = opened.project.settings, True
        model.take_file(opened.path, opened.project.options, opened.inspection)
        if opened.result:
            model.take_result(opened.result)
            model.covers = {(subject, model.least_hidden): set() for subject in model.settings.subjects}
            check = opened.result.choose().verification
            rules = check.rules.before
            for itemsets, counts in (
                (check.sensitive.itemsets, check.sensitive.before),
                (rules.itemsets, rules.counts),
                (rules.given, rules.given_counts),
            ):
                model.counts.update(zip(itemsets.tolist(), counts.tolist(), strict=True))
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
    def confidence(self) -> Fraction | None:
        return parse_confidence(self.settings.confidence) if self.settings.confidence else None

    @property
    def method(self) -> type[Method]:
        return METHODS[self.settings.method]

    @property
    def largest_part(self) -> Part | None:
        """Of the method's programme, if it has one and that has been worked out."""
        parts = self.method.parts_for(self.settings.partitions)
        return self.plan[parts] if self.plan and self.method.plan else None

    @property
    def sensitive(self) -> tuple[Sensitive, ...]:
        return tuple(self._numbered.values())

    @property
    def rule_count(self) -> int:
        return sum(isinstance(one, Rule) for one in self.sensitive)

    @property
    def strays(self) -> list[Named]:
        """Sensitive itemsets with an item that this file lacks."""
        return [named for named in self.settings.sensitive if named not in self._numbered]

    @property
    def shared_names(self) -> tuple[str, ...]:
        """Those that sensitive items share with other product codes."""
        return shared_names(self.baskets, self.sensitive)

    @property
    def merging_options(self) -> BasketOptions:
        """A reading in which the codes that bear those names are one item."""
        return replace(self.options, merged_names=(*self.options.merged_names, *self.shared_names))

    @property
    def uncounted(self) -> list[Itemset]:
        """Of the sensitive itemsets, and of the rules whole and by their first sides."""
        sides = [one.given for one in self.sensitive if isinstance(one, Rule)]
        return [one for one in (*map(items_of, self.sensitive), *sides) if one not in self.counts]

    @property
    def least_hidden(self) -> int:
        """What is in fewer baskets is under the minimum support already, margin included."""
        return least_count(self.support * (1 - self.margin), len(self.baskets))

    @property
    def uncovered(self) -> list[Subject]:
        """Those that may have combinations, at these thresholds, which are not among the sensitive ones."""
        covers = {one: self.covers.get((one, self.least_hidden)) for one in self.settings.subjects}
        chosen = set(self._numbered.values()) if covers else set()
        return [subject for subject, cover in covers.items() if cover is None or not cover <= chosen]

    @property
    def has_chosen(self) -> bool:
        return bool(self.sensitive) and not (self.strays or self.uncounted or self.uncovered)

    def least_change(self, method: str) -> int:
        """No answer adds or removes fewer."""
        way = METHODS[method]
        cost = cache(partial(way.least_change, self.hide_request()))  # Thousands may share a few counts.

        def need(one: Sensitive) -> int:
            given = self.counts.get(one.given) if isinstance(one, Rule) else None
            return cost(self.counts.get(items_of(one), 0), given)

        return way.least_for_all([(items_of(one), need(one)) for one in self.sensitive])

    @property
    def adding_problem(self) -> str:
        return adding_problem(self.file.layout) if self.file else ""

    @property
    def suits_removal(self) -> bool:
        return bool(self.file and (self.file.layout.shape is Shape.ORDERS or self.adding_problem))

    @property
    def expects_removal(self) -> bool:
        """Whether it looks the better way, before either has run."""
        return self.suits_removal or is_large(self.least_change(ADDING), len(self.baskets))

    def take_expected_method(self) -> None:
        """Unless the user has chosen one, or has a result by the one in use."""
        if not self._is_method_chosen and not self.result:
            self.change(method=REMOVING if self.expects_removal else ADDING)
            self._is_method_chosen = False

    def judge(self, answer: Answer, of_export: Sequence[Concern] = ()) -> Judgement:
        assert self.file
        return judge(self.file, answer, of_export)

    def method_that(self, removes: bool) -> str:
        """Of that kind: the one in use, or else the one that last ran."""
        names = [self.settings.method, *self._results.methods, *STANDBYS]
        return next(name for name in names if METHODS[name].keeps_file == removes)

    def result_by(self, method: str) -> HideResult | None:
        """Only ever one that answers the problem as it now stands."""
        return self._results.find(self.settings, method)

    @property
    def result(self) -> HideResult | None:
        return self.result_by(self.settings.method)

    @property
    def has_results(self) -> bool:
        return bool(self._results)

    @property
    def is_set_aside(self) -> bool:
        """Whether a change to the problem left no result, and `undo` would bring one back."""
        answered = self._results.answered
        return answered is not None and not self.result and problem_of(answered) != problem_of(self.settings)

    def undo(self) -> None:
        assert self._results.answered
        self.change(**vars(self._results.answered))

    @property
    def answer(self) -> Answer | None:
        return self.result.choose(self.settings.goal) if self.result else None

    def needs_approval(self, added: int) -> bool:
        return added > self.approved_rows and is_large(added, len(self.baskets))

    def take_file(self, path: Path, options: BasketOptions, inspection: Inspection) -> None:
        self.path, self.options, self.inspection = path, options, inspection
        self.mined = self.rules = self.plan = None
        self.counts, self.covers, self._results, self.approved_rows = {}, {}, KeptResults(), 0
        if self.adding_problem or not self._is_method_chosen:
            self.settings = replace(self.settings, method=REMOVING if self.suits_removal else ADDING)
        if self.file:
            named = (renamed(one, self.baskets) for one in self.settings.sensitive)
            subjects = (one.renamed(self.baskets) for one in self.settings.subjects)
            self.settings = replace(
                self.settings, sensitive=tuple(dict.fromkeys(named)), subjects=tuple(dict.fromkeys(subjects))
            )
        self._number()
        self.revision += 1

    def change(self, **choices: Any) -> None:
        """Set some of `settings`, and drop what depended on them. Results are only set aside."""
        before, self.settings = self.settings, replace(self.settings, **choices)
        if self.settings == before:
            return
        self.revision += 1
        self._is_method_chosen |= self.settings.method != before.method
        if self.settings.sensitive != before.sensitive:
            self._number()
        if _mining_inputs(before) != _mining_inputs(self.settings):
            self.mined = None
        if (before.support, before.confidence) != (self.settings.support, self.settings.confidence):
            self.rules = None
        if problem_of(before) != problem_of(self.settings):
            self.plan = None
        if self.result:
            self._results.answered = self.settings

    def forget_strays(self) -> None:
        self.change(sensitive=tuple(self._numbered))

    def take_result(self, result: HideResult, asked: HideSettings | None = None) -> None:
        """`asked` are the settings that it answers, if not the present ones."""
        self._results.keep(result, asked or self.settings)
        self.revision += 1

    def mine_request(self) -> MineRequest:
        return MineRequest(self.baskets, self.support, self.settings.kind)

    def hide_request(self) -> HideRequest:
        """Always for the clean goal, whose result holds both answers to choose between."""
        settings = self.settings
        problem = self.baskets, self.support, self.sensitive, self.margin
        return HideRequest(
            *problem,
            settings.method,
            settings.partitions,
            time_limit=settings.time_limit,
            confidence=self.confidence,
        )

    @property
    def dropped_columns(self) -> tuple[str, ...]:
        """Of those chosen, the ones that the file can spare as it is now read."""
        spare = spare_columns(self.file) if self.file and self.method.keeps_file else []
        return tuple(name for name in spare if name in self.settings.dropped_columns)

    def release_request(
        self, out: Path | None = None, report: Path | None = None, note: Path | None = None
    ) -> ReleaseRequest:
        assert self.file and self.result
        settings = self.settings
        choices = self.file, self.result, settings.goal, settings.renumber
        edits = settings.mends, settings.drops_returns, self.dropped_columns
        return ReleaseRequest(*choices, out, report, self.lists, note, *edits)

    def _number(self) -> None:
        self._numbered = numbered(self.settings.sensitive, self.baskets.names) if self.file else {}


def _mining_inputs(settings: HideSettings) -> object:
    return settings.support and parse_support(settings.support), settings.kind
