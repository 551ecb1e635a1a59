"""What the user must be told about a hiding, in sentences."""

from ....tables.problems import counted
from ...mining.thresholds import percent
from ..interface import Answer, Goal, HideRequest
from .problem import Search


def search_notes(request: HideRequest, search: Search, minimum: int, fewest: Answer | None) -> list[str]:
    notes = []
    if minimum == 0:
        notes.append("No baskets are needed: every sensitive itemset is already rare enough.")
    if search.clean is not None and search.margin < request.margin:
        notes.append(_margin_note(request, search))
    if fewest is not None:
        notes += _loss_notes(request, search, minimum, fewest)
    if search.timed_out:
        notes.append("The time limit ended the search. This is the best valid answer so far.")
    return notes


def _margin_note(request: HideRequest, search: Search) -> str:
    asked, kept = percent(request.margin), percent(search.margin)
    if search.timed_out:
        return f"A safety margin of {asked} was not reached in time. This answer keeps {kept}."
    advice = " A smaller one needs fewer baskets." if search.margin else ""
    return (
        f"A safety margin of {asked} cannot be kept even with {search.most_rows:,} added baskets, because "
        f"the itemsets that must stay frequent hold the sensitive ones up. {kept} is the largest that works."
        f"{advice}"
    )


def _loss_notes(request: HideRequest, search: Search, minimum: int, fewest: Answer) -> list[str]:
    check = fewest.verification
    loss = f"{'' if check.complete else 'at least '}{counted(len(check.lost), 'other itemset')}"
    proved = search.lower_bound > minimum or (search.margin < request.margin and not search.timed_out)
    cause = "cannot be free of side effects" if proved else "was not made free of side effects"
    note = f"The minimum of {counted(minimum, 'added basket')} {cause}: the best found loses {loss}."
    if search.clean is not None:
        return [f"{note} With {len(search.clean):,}, none is lost."]
    if request.goal is Goal.FEWEST or search.timed_out:
        return [note]
    return [
        note,
        f"No answer without side effects was found with up to {search.most_rows:,} added baskets. "
        "Try another minimum support, or fewer sensitive itemsets.",
    ]
