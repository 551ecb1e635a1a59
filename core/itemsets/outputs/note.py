"""The note for the recipient. It must be honest, and yet help nobody to find what was hidden."""

from fractions import Fraction
from pathlib import Path
from textwrap import fill

from ...files import atomic_write
from ..baskets.itemsets import Baskets
from ..hiding.interface import Answer
from ..mining.thresholds import percent

_LEVELS = [Fraction(step * 10**power, 100_000) for power in range(5) for step in (1, 2, 5)]
_BOUNDS = [Fraction(bound, 100) for bound in (5, 10, 25, 50, 75)]
_WIDTH = 76


def write_note(
    path: Path,
    baskets: Baskets,
    answer: Answer,
    mends: bool = False,
    drops_returns: bool = False,
    drops_columns: bool = False,
) -> None:
    check = answer.verification
    applies = {
        "This data was prepared so that confidential patterns do not show.": True,
        "Made-up baskets were mixed in with the real ones, which keep all their items.": check.added > 0,
        "Some items were taken out of some baskets. Nothing was made up.": len(answer.change.removed) > 0,
        "Totals and line numbers were adjusted to match, where they could be.": mends,
        "Returns and cancellations were left out.": drops_returns,
        "Some columns were left out.": drops_columns,
    }
    sections = {
        "About these baskets": [" ".join(text for text in applies if applies[text])],
        "Fit for": ["- Finding which items are commonly bought together, within the limits below."],
        "Not fit for": [
            "- Exact sales, revenue or stock figures.",
            "- Reconciling totals with invoices, payments or other records.",
            f"- Judging one customer or basket, which may be {'made up' if check.added else 'incomplete'}.",
            "- Rare combinations, or concluding that items are not bought together.",
        ],
        "How accurate it is": [f"- {text}" for text in (_shifts(baskets, answer), _effects(answer))],
    }
    wrapped = (
        [
            title.upper(),
            *(fill(text, _WIDTH, subsequent_indent="  " if text.startswith("-") else "") for text in texts),
        ]
        for title, texts in sections.items()
    )
    with atomic_write(path) as file:
        file.write("\n".join("\n".join(lines) + "\n" for lines in wrapped).replace("\n", "\r\n").encode())


def _shifts(baskets: Baskets, answer: Answer) -> str:
    """Measured at a round level above the threshold, so that the note need not give that."""
    from ..checking.verification import verify  # Only workers load numba.

    check = answer.verification
    level = next((level for level in _LEVELS if level > check.support), None)
    concealed = [*check.sensitive.itemsets.tolist(), *check.rules.before.itemsets.tolist()]
    there = level and verify(baskets, answer.change.rows(baskets), level, concealed)
    if not (level and there and there.complete and there.kept):
        return "No bound can be given on how far the shares of baskets that hold a combination moved."
    largest, mean = (
        next((b for b in _BOUNDS if b > shift), None) for shift in (there.largest_shift, there.mean_shift)
    )
    moved = (
        f"moved by less than {percent(largest)} of its true value"
        if largest
        else "may be far from the true one"
    )
    usually = f" On average it moved by less than {percent(mean)}." if mean and mean != largest else ""
    return (
        f"Take the items and combinations that are in at least {percent(level)} of the real baskets, apart "
        f"from any that were concealed. The share of baskets that hold one {moved}.{usually}"
    )


def _effects(answer: Answer) -> str:
    check = answer.verification
    lost = "Some" if check.lost else "No"
    made_up = "Some" if check.ghosts else "No"
    return (
        f"{lost} other fairly common combinations were made to look rare. "
        f"{made_up} rare ones were made to look fairly common."
    )
