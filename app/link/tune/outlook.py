"""What the Tune page says about a choice of options. No Qt here."""

from ....core.linkage.options import MAX_THRESHOLD, LinkOptions
from ....core.linkage.scoring.rules import Tuned
from ....core.linkage.tuning.choosing import Tuning, tune
from ...widgets.amounts import duration, share

NUDGE = 0.05


class Outlook(Tuned):
    def nudged(self, direction: int) -> Tuning:
        """The tuning for a tighter (-1) or a looser (1) ϑ."""
        threshold = min(max(round(self.tuning.threshold + direction * NUDGE, 4), 0), MAX_THRESHOLD)
        return tune(self.survey, self.options, threshold)

    @property
    def headline(self) -> str:
        if self.tuning.problem:
            return "These settings cannot be run."
        seconds = self.tuning.predicted_seconds
        time = "under a second" if seconds < 1 else f"about {duration(seconds)}"
        options = self.options
        is_suggested = (
            options.threshold is options.k is options.groups is None and options.rule is LinkOptions.rule
        )
        opening = "The settings below were chosen for your files, so you can just press Next. " * is_suggested
        return f"{opening}The search should take {time} on this computer."

    @property
    def guarantee(self) -> str:
        if self.tuning.k == 0:
            return "Comparing all pairs is quickest here, so every pair within ϑ is found."
        return f"Finds at least {share(self.tuning.recall)} of the pairs at ϑ, and more of the closer ones."
