"""The ways in which a retrieved pair becomes a link, and the search that each needs.

The window asks them too, so they import the kernels only to decide.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Self

import numpy as np

from ..encoding.encoded import Encoded, Records
from ..options import PAPER_THRESHOLD, LinkOptions, RuleName
from ..tuning.choosing import Suggestion, Tuning, narrowness, suggest_threshold, tune
from ..tuning.survey import Survey

if TYPE_CHECKING:
    from .deciding import Decider


class Rule(ABC):
    title: str
    effect: str

    @abstractmethod
    def records(self, encoded: Encoded) -> Records:
        """What is searched."""

    @abstractmethod
    def view(self, survey: Survey) -> Survey:
        """The survey by the distance that this rule searches with."""

    @abstractmethod
    def suggest(self, survey: Survey, options: LinkOptions) -> Suggestion: ...

    @abstractmethod
    def decider(self) -> "Decider": ...


class LearnedWeights(Rule):
    title, effect = "Learned weights", "Learned weights then choose the links."

    def records(self, encoded: Encoded) -> Records:
        return encoded.records

    def view(self, survey: Survey) -> Survey:
        return survey

    def suggest(self, survey: Survey, options: LinkOptions) -> Suggestion:
        return suggest_threshold(survey, options)

    def decider(self) -> "Decider":
        from .deciding import decide_by_weights

        return decide_by_weights


class PaperRule(Rule):
    """Every pair of rows within ϑ, by the plain Jaccard distance."""

    title, effect = "ϑ alone (the paper's rule)", "The closest become links."

    def records(self, encoded: Encoded) -> Records:
        rows = np.arange(len(encoded), dtype=np.int32)
        return Records(rows, encoded.person_of_row, rows)

    def view(self, survey: Survey) -> Survey:
        return survey.plain

    def suggest(self, survey: Survey, options: LinkOptions) -> Suggestion:
        return Suggestion(PAPER_THRESHOLD, "The paper's value. Every pair within ϑ may become a link.")

    def decider(self) -> "Decider":
        from .deciding import decide_by_distance

        return decide_by_distance


RULES: dict[RuleName, Rule] = {RuleName.LEARNED: LearnedWeights(), RuleName.JACCARD: PaperRule()}


@dataclass(frozen=True, eq=False)
class Tuned:
    """What some options come to on these files. `survey` is as their rule views it."""

    survey: Survey
    options: LinkOptions
    suggestion: Suggestion
    tuning: Tuning

    @classmethod
    def of(cls, survey: Survey, options: LinkOptions) -> Self:
        survey = RULES[options.rule].view(survey)
        suggestion = _suggestion(survey, replace(options, threshold=None))
        threshold = suggestion.threshold if options.threshold is None else options.threshold
        return cls(survey, options, suggestion, tune(survey, options, threshold))

    @property
    def warning(self) -> str | None:
        """What is unwise about settings that can be run."""
        return narrowness(self.survey, self.tuning, self.suggestion.threshold)


@lru_cache(maxsize=1)
def _suggestion(survey: Survey, options: LinkOptions) -> Suggestion:
    """It stays the same while ϑ is dragged."""
    return RULES[options.rule].suggest(survey, options)
