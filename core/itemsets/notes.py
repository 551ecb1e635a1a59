"""What the user must be told about a hiding, in sentences."""

from .hiding import Extension, Goal, HideRequest, Method, ModelSize
from .solving.answers import Search
from .thresholds import percent


def too_large(size: ModelSize, method: Method) -> str:
    what = "The exact programme" if method is Method.EXACT else "Each partition"
    return (
        f"{what} would have {size.variables:,} variables and {size.constraints:,} constraints for "
        f"{size.rows:,} rows, which cannot finish. Use the automatic method, whose size does not depend on the rows."
    )


def search_notes(request: HideRequest, search: Search, minimum: int, fewest: Extension | None) -> list[str]:
    notes = []
    if minimum == 0:
        notes.append("No rows are needed: every sensitive itemset is already rare enough.")
    if search.clean is not None and search.margin < request.margin:
        notes.append(
            f"A safety margin of {percent(request.margin)} cannot be kept without side effects, even with "
            f"{search.most_rows:,} added rows: the other itemsets must stay frequent, and they overlap so much "
            f"that they hold the sensitive ones up. The clean answer keeps {percent(search.margin)}, the largest that works."
        )
    if fewest is not None:
        lost = len(fewest.verification.lost)
        loss = (
            f"{'' if fewest.verification.complete else 'at least '}{lost:,} other itemset{'s' * (lost != 1)}"
        )
        proved = search.lower_bound > minimum or search.margin < request.margin
        cause = "cannot be free of side effects" if proved else "was not made free of side effects"
        notes.append(
            f"The minimum of {minimum:,} added row{'s' * (minimum != 1)} {cause}: the best found loses {loss}."
        )
        if search.clean is not None:
            notes[-1] += f" With {len(search.clean):,} rows, none is lost."
        elif request.goal is Goal.CLEAN and not search.timed_out:
            notes.append(
                f"No answer without side effects was found with up to {search.most_rows:,} added rows. "
                "Try another minimum support, or fewer sensitive itemsets."
            )
    if search.timed_out:
        notes.append(
            "The time limit ended the search. This is the best valid answer so far; more time may improve it."
        )
    return notes
