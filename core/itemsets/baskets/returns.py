"""Which lines of an order table are returns or cancellations, however the shop marks them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from unicodedata import normalize

import numpy as np

from ...arrays import Bools, Floats, Rows
from ...tables import Column
from ...tables.problems import counted, listed
from .headings import BLANKS, is_amount, is_person, is_quantity, ticked, words_of
from .source import BasketOptions, Offer
from .tally import distinct, where

# A mark on more lines than this may be their normal state: a loan that is over, or a sale in a stock ledger.
MOST_MARKED, MOST_NEGATIVE = 1 / 3, 2 / 3
BY_CHANCE = 0.01
MOST_STATES, VALUES_SAMPLED = 30, 200
_NUMBER = re.compile(r"([^\d]{0,6}?)(\d[\d.,' ]*|[.,]\d+)(e[+-]?\d{1,2})?([^\d]{0,8})")
_MINUS = re.compile(r"[-−–—(]")
_RETURN = (
    r"(return(s|ed)?|refund(s|ed)?|cancel(l?ed|l?ation)?|void(ed)?|credit ?(note|memo)|revers(al|ed)|"
    r"storn(o|iert|ierung)|retour(e|née?|niert)?|rückgabe|gutschrift|annul(ée?|ation|l?at[oa]|eerd)|"
    r"rembours\w+|avoir|devoluci[oó]n|devuelto|(cancel|anul|reembols)ad[oa]|reso|creditnota)"
)
_SAYS_RETURN = re.compile(rf"\b{_RETURN}\b")
_DENIED = re.compile(r"\b(not?|non|nicht|keine?|never|denied|rejected|declined|customer|visit)\b")
_UNFINISHED = re.compile(r"\b(part\w*|teil\w*|request\w*|pending|eligible)\b")
_CREDIT_LETTERS = "c|cn|cr|cm|crn|credit|r|rt|ret|rtn|rma|rf|gs|av"
_LETTERED = re.compile(r"#?([A-Za-z]+)?[-_/ ]?\d[-_/ \d]*([A-Za-z]+)?")
_STATE = re.compile(
    r".*(status|statut|estado|stato)|((order|line|item) )?state|(beleg|vorgangs|buchungs)(art|typ)|vorgang|"
    r"((trans\w*|txn|order|doc\w*|line|invoice|record|sales?|entry|receipt|movement) ?)?(type?|kind|tipo|art)"
    r"|transaction|document|action|operation|event"
)
_FLAG = re.compile(
    rf"((is|was|item|line|order|qty|quantity|units|date) ?)*{_RETURN}"
    r"( ?(flag|ind|indicator|status|y n|yn|qty|quantity|units|at|on|date))?"
)


@dataclass(frozen=True, eq=False)
class Mark:
    """`reason` follows the word "where". Lines that are not sure to be returns are only pointed out.

    `column` bears the mark, if it could speak for a whole order.
    """

    lines: Bools
    reason: str
    is_plain: bool
    column: Column | None = None
    most: float = MOST_MARKED

    @property
    def is_sure(self) -> bool:
        return self.is_plain and bool(self.lines.mean() <= self.most)


def number_in(cell: str) -> float:
    """NaN if there is none. Sure of the sign and of zero; 1,000 is read as 1."""
    if not (match := _NUMBER.fullmatch(normalize("NFKC", cell).casefold())):
        return np.nan
    before, digits, _, after = match.groups()
    whole, *parts = re.split(r"[.,]", re.sub(r"[' ]", "", digits))
    size = float(f"0{whole}.{''.join(parts)}")
    is_round_price = digits.endswith((",", "."))  # As in 5,-
    is_negative = _MINUS.search(before) or (_MINUS.match(after) and "(" not in after and not is_round_price)
    return -size if is_negative else size


def guess_quantity(columns: Sequence[Column]) -> Column | None:
    named = [column for column in columns if is_quantity(column.name) and _holds_numbers(column)]
    # “Quantity” comes before “Quantity shipped”, which is zero while an order waits.
    return min(named, key=lambda column: len(words_of(column.name).split()), default=None)


def find_marks(columns: Sequence[Column], quantity: Column | None, orders: Column) -> list[Mark]:
    """`columns` are those without another purpose."""
    sizes = _numbers(quantity) if quantity else np.full(len(orders), np.nan)
    marks = [replace(mark, column=column) for column in columns for mark in _marks_in(column, sizes)]
    if quantity:
        marks.insert(0, Mark(sizes <= 0, f"“{quantity.name}” is zero or less", True, most=MOST_NEGATIVE))
    return [mark for mark in (*marks, *_credit_series(orders)) if mark.lines.any()]


def for_whole_orders(marks: Sequence[Mark], orders: Rows, columns: Sequence[Column]) -> Iterator[Mark]:
    """A column that is filled in on one line of an order, as web shops do on the first, speaks for all."""
    if not marks:
        return
    sizes, is_first = np.bincount(orders), np.zeros(len(orders), np.bool_)
    is_first[np.unique(orders, return_index=True)[1]] = True

    def is_once_each(column: Column) -> bool:
        counts = np.bincount(orders[column.is_filled()], minlength=len(sizes))[sizes > 1]
        return bool(np.count_nonzero(counts == 1) > 0.95 * len(counts))

    for mark in marks:
        whole = replace(mark, lines=np.isin(orders, orders[mark.lines]))
        if mark.column and is_once_each(mark.column):
            yield whole
        elif mark.column and is_first[filled := mark.column.is_filled()].all():
            # A few lines that were returned alone may happen to come first.
            is_habit = np.prod(1 / sizes[orders[filled]]) < BY_CHANCE or any(map(is_once_each, columns))
            rest = replace(whole, reason=f"{mark.reason} on the order's first line", is_plain=False)
            yield from [whole] if is_habit else [mark, rest]
        else:
            yield mark


def lines_of(marks: Sequence[Mark], size: int) -> Bools:
    return reduce(np.logical_or, (mark.lines for mark in marks), np.zeros(size, np.bool_))


def taken_marks(marks: Sequence[Mark], asked: BasketOptions) -> list[Mark]:
    return [mark for mark in marks if mark.is_sure or asked.suspects_returns]


def settle_returns(marks: Sequence[Mark], size: int, asked: BasketOptions) -> tuple[Bools, list[Offer]]:
    """The lines to leave out, and what to say of them and of the doubtful ones."""
    taken = taken_marks(marks, asked)
    lines = lines_of(taken, size)
    doubts = [mark for mark in marks if (mark.lines & ~lines).any()]
    offers = []
    if taken:
        what = counted(int(lines.sum()), "line")
        if asked.keeps_returns:
            note = f"Counted returns and cancellations as purchases: {what}, where {_reasons(taken)}."
            offers.append(Offer(note, "Leave them out", {"keeps_returns": False}, is_doubt=True))
        else:
            note = f"Left out {what} of returns and cancellations, where {_reasons(taken)}."
            offers.append(Offer(note, "Count them as purchases", {"keeps_returns": True}))
    if doubts and not asked.keeps_returns:
        what = counted(int((lines_of(doubts, size) & ~lines).sum()), "line")
        note = f"Counted as purchases, but perhaps returns: {what}, where {_reasons(doubts)}."
        offers.append(Offer(note, "Leave them out", {"suspects_returns": True}, is_doubt=True))
    return lines & (not asked.keeps_returns), offers


def _reasons(marks: Sequence[Mark]) -> str:
    """Without those that mark no further line."""
    telling = [m for place, m in enumerate(marks) if (m.lines & ~lines_of(marks[:place], len(m.lines))).any()]
    return ", or ".join(mark.reason for mark in telling)


def _marks_in(column: Column, quantities: Floats) -> Iterator[Mark]:
    heading, name = words_of(column.name), f"“{column.name}”"
    if _FLAG.fullmatch(heading):
        if re.search(r"\b(at|on|date)\b", heading):
            yield Mark(
                where(column, lambda cell: cell.casefold() not in BLANKS), f"{name} is filled in", True
            )
        elif re.search("qty|quantity|units", heading):
            returned = np.abs(_numbers(column))
            yield Mark((returned > 0) & ~(returned < quantities), f"{name} is the whole quantity", True)
        else:
            yield Mark(where(column, lambda cell: ticked(cell) or _is_return(cell)), f"{name} says so", True)
            unclear = where(column, lambda cell: ticked(cell) is None and not _DENIED.search(words_of(cell)))
            yield Mark(unclear, f"{name} is filled in", False)
    elif _holds_numbers(column):
        if is_amount(column.name):
            is_negative, reason = _numbers(column) < 0, f"{name} is below zero"
            yield Mark(is_negative & np.isnan(quantities), reason, True, most=MOST_NEGATIVE)
            yield Mark(is_negative & (quantities > 0), reason, False)  # Or a discount.
        elif re.fullmatch(r"column \d+", heading):
            yield Mark(_numbers(column) < 0, f"{name} is below zero", False)
    elif distinct(column.codes) <= MOST_STATES and not is_person(column.name):
        yield from _states(column, bool(_STATE.fullmatch(heading)))


def _states(column: Column, is_state: bool) -> Iterator[Mark]:
    values = {value: words_of(value) for value in column.values.tolist()}
    has_invoices = "invoice" in values.values()  # Beside “cash”, “credit” is a way to pay.
    sure = [v for v, words in values.items() if _is_return(v) or (has_invoices and words == "credit")]
    unsure = [
        value
        for value, words in values.items()
        if is_state and value not in sure and not _DENIED.search(words)
        if _SAYS_RETURN.search(words) or re.fullmatch("r|cn|ret|rtn|rma", words)
    ]
    for found, is_sure in ((sure, is_state), (unsure, False)):
        if found:
            said = listed([f"“{value[:40]}”" for value in found[:3]]).replace("” and “", "” or “")
            yield Mark(where(column, set(found).__contains__), f"“{column.name}” is {said}", is_sure)


def _is_return(cell: str) -> bool:
    words = words_of(cell)
    return bool(_SAYS_RETURN.search(words)) and not _DENIED.search(words) and not _UNFINISHED.search(words)


def _credit_series(orders: Column) -> Iterator[Mark]:
    """A few numbers such as C1042 may be credit notes, or come from a shop whose name starts with C."""
    found = [_LETTERED.fullmatch(id) for id in orders.values.tolist()]
    letters = [(match[1] or match[2] or "").upper() if match else "" for match in found]
    for series in sorted(set(letters)):
        if re.fullmatch(f"{_CREDIT_LETTERS}|{_RETURN}", series.lower()):
            lines = np.array([own == series for own in letters], np.bool_)[orders.codes]
            if lines.mean() < 0.5:
                yield Mark(lines, f"“{orders.name}” is marked {series}, as a credit note might be", False)


def _numbers(column: Column) -> Floats:
    return np.array(list(map(number_in, column.values.tolist())), np.float64)[column.codes]


def _holds_numbers(column: Column) -> bool:
    rows = np.flatnonzero(column.is_filled())
    cells = [column[row] for row in rows[:: len(rows) // VALUES_SAMPLED + 1]]
    cells = [cell for cell in cells if cell.casefold() not in BLANKS - {"0", "0.0"}]
    return sum(not np.isnan(number_in(cell)) for cell in cells) > 0.8 * len(cells)
