"""A reviewer's decisions on single links, and taking them back."""

from dataclasses import replace
from enum import StrEnum

from ....core.linkage.scoring.result import Selection


class Verdict(StrEnum):
    OPEN = "open"
    ACCEPTED = "accepted"
    REJECTED = "rejected"


def verdict_on(selection: Selection, link: int) -> Verdict:
    if link in selection.accepted:
        return Verdict.ACCEPTED
    return Verdict.REJECTED if link in selection.rejected else Verdict.OPEN


def with_verdict(selection: Selection, link: int, verdict: Verdict) -> Selection:
    accepted, rejected = selection.accepted - {link}, selection.rejected - {link}
    return replace(
        selection,
        accepted=accepted | {link} if verdict is Verdict.ACCEPTED else accepted,
        rejected=rejected | {link} if verdict is Verdict.REJECTED else rejected,
    )


class History:
    """Remembers what each decision replaced. Undoing one leaves the cut-off where it is now."""

    def __init__(self) -> None:
        self._replaced: list[tuple[int, Verdict]] = []

    def __bool__(self) -> bool:
        return bool(self._replaced)

    def decide(self, selection: Selection, link: int, verdict: Verdict) -> Selection:
        if verdict is not verdict_on(selection, link):
            self._replaced.append((link, verdict_on(selection, link)))
        return with_verdict(selection, link, verdict)

    def undo(self, selection: Selection) -> tuple[Selection, int]:
        """The selection without the latest decision, and the link it was about."""
        link, verdict = self._replaced.pop()
        return with_verdict(selection, link, verdict), link
