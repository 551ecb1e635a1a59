"""What the Tune page says about a choice of options. No Qt here."""

from dataclasses import dataclass, replace
from functools import lru_cache

from ....core.linkage.options import MAX_THRESHOLD, PAPER_THRESHOLD, LinkOptions, Rule
from ....core.linkage.tuning.choosing import Suggestion, Tuning, narrowness, suggest_threshold, tune
from ....core.linkage.tuning.survey import Survey
from ...widgets.amounts import duration, share

NUDGE = 0.05
PAPER_SUGGESTION = Suggestion(PAPER_THRESHOLD, "The paper's value. Every pair within ϑ may become a link.")


@dataclass(frozen=True, eq=False)
class Outlook:
    survey: Survey
    options: LinkOptions
    suggestion: Suggestion
    tuning: Tuning

    @classmethod
    def of(cls, survey: Survey, options: LinkOptions) -> "Outlook":
        suggestion = _suggestion(survey, replace(options, threshold=None))
        chosen = suggestion.threshold if options.threshold is None else options.threshold
        return cls(survey, options, suggestion, tune(survey, replace(options, threshold=chosen)))

    def nudged(self, direction: int) -> Tuning:
        """The tuning for a tighter (-1) or a looser (1) ϑ."""
        threshold = min(max(round(self.tuning.threshold + direction * NUDGE, 4), 0), MAX_THRESHOLD)
        return tune(self.survey, replace(self.options, threshold=threshold))

    @property
    def headline(self) -> str:
        if self.tuning.problem:
            return "These settings cannot be run."
        seconds = self.tuning.predicted_seconds
        time = "under a second" if seconds < 1 else f"about {duration(seconds)}"
        options = self.options
        is_suggested = (
            options.threshold is options.k is options.groups is None and options.rule is Rule.LEARNED
        )
        opening = "The settings below were chosen for your files, so you can just press Next. " * is_suggested
        return f"{opening}The search should take {time} on this computer."

    @property
    def guarantee(self) -> str:
        if self.tuning.k == 0:
            return "Comparing all pairs is quickest here, so every pair within ϑ is found."
        return f"Finds at least {share(self.tuning.recall)} of the pairs at ϑ, and more of the closer ones."

    @property
    def warning(self) -> str | None:
        """What is unwise about settings that can be run."""
        return narrowness(self.survey, self.tuning, self.suggestion.threshold)


@lru_cache(maxsize=1)
def _suggestion(survey: Survey, options: LinkOptions) -> Suggestion:
    """It stays the same while ϑ is dragged."""
    return suggest_threshold(survey, options) if options.rule is Rule.LEARNED else PAPER_SUGGESTION
