"""The edits that make the export, and what the steward should know about it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from ....tables.problems import counted, name_columns, named_few
from ...baskets.source import BasketFile, Shape
from ...hiding.interface import Answer
from ..giveaways.blanks import telling_blanks
from ..giveaways.ledger import Giveaway, Ledger
from ..giveaways.lists import parallel_lists
from ..giveaways.returns import found_with_returns, orphaned_returns
from ..giveaways.sequences import details_said_once, running_columns
from ..giveaways.total_lines import total_lines
from ..giveaways.totals import basket_totals, headed_as_totals
from ..giveaways.words import counts_in_text, named_items
from ..release_notes import ReleaseNotes
from .cuts import cut
from .original import Edits, Original, spare_columns

MOST_NAMED = 4


@dataclass(frozen=True, eq=False)
class OwnFile:
    """`mended` has the row and the place of each cell that was."""

    original: Original
    edits: Edits
    notes: ReleaseNotes
    mended: frozenset[tuple[int, int]]


def edit_own_file(
    file: BasketFile,
    answer: Answer,
    mends: bool = False,
    drops_returns: bool = False,
    dropped_columns: Sequence[str] = (),
) -> OwnFile:
    original = Original.of(file, answer.change, dropped_columns)
    edits, found = cut(original), list(telling_blanks(original))
    cells: dict[tuple[int, int], str] = {}
    naming: list[Giveaway] = []
    returns, drops_returns = "", drops_returns or original.unmarks_returns
    if drops_returns:
        edits |= dict.fromkeys(original.returns.tolist())
    if edits and original.shape is not Shape.FIMI:
        ledger = Ledger(original, drops_returns)
        found = _showing(original, [*_in_figures(ledger), *counts_in_text(ledger), *found])
        naming = _showing(original, named_items(ledger, mends))
        for one in _showing(original, parallel_lists(ledger)):
            if all(one.places != other.places for other in naming):
                found = [other for other in found if other.places != one.places]
                (naming if one.reveals else found).append(one)
        cells = {
            (row, place): cell
            for (row, place), cell in ledger.mends.items()
            if mends and not ledger.gone[row] and place not in original.left_out
        }
        if len(original.returns) and not drops_returns:
            returns = _about_returns(
                orphaned_returns(ledger), found_with_returns(ledger, answer.verification)
            )
    _apply(cells, original, edits)
    noun = "order" if original.shape is Shape.ORDERS else "basket"
    unmended = [one for one in found if one.is_mendable and not mends]
    others = [one for one in found if not one.is_mendable]
    telling = {place for one in (*naming, *others) for place in one.places} - original.left_out
    notes = ReleaseNotes(
        columns=_about_columns(original, {place for _, place in cells}),
        unmended=_about_unmended(unmended, noun),
        unmendable=_about_unmendable(naming, others, noun),
        returns=returns,
        telling_columns=tuple(
            name for name in spare_columns(file) if telling.intersection(original.places(name))
        ),
        totals_reveal=any(one.reveals for one in unmended),
        names_remain=bool(naming),
    )
    return OwnFile(original, edits, notes, frozenset(cells))


def _showing(original: Original, found: Iterable[Giveaway]) -> list[Giveaway]:
    return [one for one in found if one.baskets and not (one.places and original.left_out >= set(one.places))]


def _in_figures(ledger: Ledger) -> list[Giveaway]:
    """In this order, since each may build on what the earlier ones have mended."""
    totals, running = list(basket_totals(ledger)), running_columns(ledger)
    return [
        *(one for one in totals if one.is_mendable or one.places[0] not in running),
        *running.values(),
        *headed_as_totals(ledger, set(running)),
        *details_said_once(ledger),
        *total_lines(ledger),
    ]


def _apply(cells: dict[tuple[int, int], str], original: Original, edits: Edits) -> None:
    wanted = {row for row, _ in cells} - edits.keys()
    rows = enumerate(islice(original.all_rows(), max(wanted, default=-1) + 1))
    edits |= {row: list(old) for row, old in rows if row in wanted}
    for (row, place), cell in cells.items():
        if (new := edits[row]) is not None:
            new += [""] * (place + 1 - len(new))
            new[place] = cell


def _named(found: list[Giveaway], noun: str) -> str:
    return named_few([f"{one.what} ({counted(one.baskets, noun)})" for one in found], MOST_NAMED)


def _about_returns(orphaned: int, found: int) -> str:
    return _sentences(
        orphaned and f"Returns point at purchases that were removed from {counted(orphaned, 'order')}.",
        found and f"Whoever counts returns as purchases finds {counted(found, 'sensitive itemset')} again.",
    )


def _about_unmended(found: list[Giveaway], noun: str) -> str:
    revealing, rest = (_named([one for one in found if one.reveals == kind], noun) for kind in (True, False))
    return _sentences(
        revealing and f"The removed items can be worked out from {revealing}.",
        rest and f"Removals {'also ' if revealing else ''}show by {rest}.",
    )


def _about_unmendable(naming: list[Giveaway], others: list[Giveaway], noun: str) -> str:
    return _sentences(
        naming and f"The removed items are still named in {_named(naming, noun)}.",
        others and f"Removals may show by {_named(others, noun)}.",
        (naming or others) and "That cannot be mended.",
    )


def _about_columns(original: Original, mended: set[int]) -> str:
    def names(places: set[int]) -> list[str]:
        return [original.names[place] for place in sorted(places)]

    others = names({*original.other_places, *original.id_places} - original.left_out - mended)
    hidden, dropped = names(original.hidden), names(original.left_out - original.hidden)
    return _sentences(
        others
        and f"The export is not anonymous: the other columns go out as they are ({name_columns(others, 6)}).",
        others and "They were checked only for totals, numbering and the names of items.",
        mended and f"Mending changes {name_columns(names(mended), 6)}.",
        dropped and f"You leave out {name_columns(dropped, 6)}.",
        original.unmarks_returns
        and "The returns are left out too, since without their mark they would pass for purchases.",
        len(original.sheets) > 1
        and f"Of the workbook's sheets, only “{original.file.options.read.sheet}” is exported.",
        hidden and f"It leaves out {name_columns(hidden)}, which the sheet hides.",
    )


def _sentences(*said: object) -> str:
    """Each is a sentence, or the false condition that stood before it."""
    return " ".join(str(sentence) for sentence in said if sentence)
