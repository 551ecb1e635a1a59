"""Reading dates however they are spelled, as YYYYMMDD. A digit that is not known is an x."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from .mapping import DateOrder
from .normalise import normalise

UNKNOWN = "x"
YEARS = range(1200, 2200)
LAST_SHORT_YEAR_OF_2000S = 29  # As in Excel.
# An order is clear if so many times more dates fit only it: this share of those that it changes.
CLEAR_LEAD, LEAST_DECIDING = 4, 0.05
NEGLIGIBLE_SHARE = 0.02
MOST_SLIPS = 0.1  # A mistyped day, as in 07/03/41, still makes a real date with the year last.

_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari январь января",
    "february februar février febrero febbraio fevereiro februari февраль февраля",
    "march märz maerz mrz mars marzo março maart mrt marts март марта",
    "april avril abril aprile апрель апреля",
    "may mai mayo maggio maio mei maj май мая",
    "june juni juin junio giugno junho июнь июня",
    "july juli juillet julio luglio julho июль июля",
    "august août agosto augustus augusti август августа",
    "september septembre septiembre settembre setembro сентябрь сентября",
    "october oktober octobre octubre ottobre outubro октябрь октября",
    "november novembre noviembre novembro ноябрь ноября",
    "december dezember décembre diciembre dicembre dezembro декабрь декабря",
)
_MONTHS = {
    name[:length]: f"{number:02}"
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in normalise(names).split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_ISO = re.compile(r"(?!0000)(\d{4})-(?!00)(\d\d)-(?!00)(\d\d)(?:$|[T ])", re.ASCII)
_TIME = re.compile(r"(?:T|\s|(?<=\d{4}):)\s*\d{1,2}:\d\d.*")
_NUMBER = re.compile(r"(\d+)\.0+|(\d{5})\.\d+")
_PIECE = re.compile(r"\d+|[^\W\d_]+")
_EXCEL_EPOCH = date(1899, 12, 30)


def read_date(value: str, order: DateOrder) -> str:
    """An impossible date keeps its digits, because it is usually one slip away from the right one."""
    if iso := _ISO.match(value):
        return "".join(iso.groups())
    value = _TIME.sub("", value)
    if number := _NUMBER.fullmatch(value):
        value = number[1] or number[2]
    pieces = _PIECE.findall(value if value.isascii() else normalise(value.replace(".", " ")))
    numbers = [piece for piece in pieces if piece.isdecimal()]
    # The last month named, because Tuesday is "mar" in several languages.
    month = next((_MONTHS[word] for word in map(str.lower, reversed(pieces)) if word in _MONTHS), None)
    if month and len(numbers) == 2:
        is_year_first = len(numbers[0]) == 4 or (order is DateOrder.YMD and len(numbers[1]) < 4)
        return join_date(numbers[not is_year_first], month, numbers[is_year_first])
    if month and len(numbers) == 1:
        return join_date(numbers[0], month, "")
    if len(numbers) == 1:
        return _read_compact(numbers[0], order)
    if len(numbers) == 2 and 4 in map(len, numbers):
        month, year = sorted(numbers, key=len)
        return join_date(year, month, "")
    if len(numbers) != 3:
        return "".join(numbers)
    if len(numbers[0]) == 4 or (order is DateOrder.YMD and len(numbers[2]) < 4):
        return join_date(*numbers)
    return join_date(*year_first(numbers, DateOrder.MDY if order is DateOrder.MDY else DateOrder.DMY))


def two_way_date(values: Iterable[str]) -> str:
    """A value to ask about: 03/04/1980 shows the question, and 01/01/1980 does not."""
    return max(
        values,
        key=lambda value: (read_date(value, DateOrder.DMY) != read_date(value, DateOrder.MDY), bool(value)),
    )


def names_month(value: str) -> bool:
    """Whether a value has a month's name and a number."""
    pieces = _PIECE.findall(normalise(value.replace(".", " ")))
    return any(map(str.isdecimal, pieces)) and not _MONTHS.keys().isdisjoint(pieces)


def year_first(parts: Sequence[str], order: DateOrder) -> tuple[str, str, str]:
    first, second, third = parts
    return {DateOrder.DMY: (third, second, first), DateOrder.MDY: (third, first, second)}.get(
        order, (first, second, third)
    )


def join_date(year: str, month: str, day: str) -> str:
    if not month.isdecimal():
        month = _MONTHS.get(normalise(month), "")
    if len(year) == 2 and year.isdecimal():
        year = ("20" if int(year) <= LAST_SHORT_YEAR_OF_2000S else "19") + year
    parts = ((year, 4), (month, 2), (day, 2))
    return "".join(
        part.zfill(width)[-width:] if part.isdecimal() and part.strip("0") else UNKNOWN * width
        for part, width in parts
    ).rstrip(UNKNOWN)


def _read_compact(digits: str, order: DateOrder) -> str:
    if len(digits) == 5 or (order is DateOrder.SERIAL and len(digits) < 5):
        return (_EXCEL_EPOCH + timedelta(int(digits))).isoformat().replace("-", "")
    if len(digits) in (12, 14):
        digits = digits[:8]
    if len(digits) not in (6, 7, 8):
        return digits
    if order in (DateOrder.DMY, DateOrder.MDY):
        digits = digits.zfill(8) if len(digits) == 7 else digits  # A spreadsheet drops the leading zero.
        return join_date(*year_first((digits[:2], digits[2:4], digits[4:]), order))
    return digits if len(digits) == 7 else join_date(digits[:-4], digits[-4:-2], digits[-2:])


def is_possible(digits: str) -> bool:
    """Whether some real date fits what is known of this one."""
    if len(digits) not in (4, 6, 8):
        return False
    try:
        if len(digits) == 8 and digits.isdecimal():
            return date.fromisoformat(digits).year in YEARS
        year, month, day = digits[:4], digits[4:6], digits[6:]
        known = date(int(year.replace("xxxx", "2000")), int(month.strip(UNKNOWN) or 1), int(day or 1))
    except ValueError:
        return False
    return known.year in YEARS


def plausible_orders(values: Sequence[str]) -> tuple[DateOrder, ...]:
    """The orders that these distinct values leave open, likeliest first. More than one needs a choice."""
    if sum(len(value.partition(".")[0]) == 5 and value[:5].isdecimal() for value in values) > len(values) / 2:
        return (DateOrder.SERIAL,)
    orders = (DateOrder.YMD, DateOrder.DMY, DateOrder.MDY)
    readings = {order: [read_date(value, order) for value in values] for order in orders}
    fits = {order: {i for i, text in enumerate(readings[order]) if is_possible(text)} for order in orders}
    best, rival = sorted(orders[1:], key=lambda order: -len(fits[order]))
    differing = sum(one != other for one, other in zip(readings[best], readings[rival], strict=True))
    is_compact = all(len(value) == 8 and value.isdecimal() for value in values)
    if (
        len(fits[DateOrder.YMD]) > len(fits[best]) - is_compact
        or readings[DateOrder.YMD] == readings[rival] == readings[best]
    ):
        return (DateOrder.YMD,)
    # A few typing errors must neither decide the order nor put it in doubt.
    only_best, only_rival = len(fits[best] - fits[rival]), len(fits[rival] - fits[best])
    is_clear = only_best > CLEAR_LEAD * only_rival and only_best >= LEAST_DECIDING * differing
    return (best,) if is_clear or differing <= NEGLIGIBLE_SHARE * len(values) else (best, rival)


def allows(values: Sequence[str], order: DateOrder, likeliest: DateOrder) -> bool:
    """Whether these distinct values make about as many real dates in this order as in the likeliest."""
    if likeliest is DateOrder.SERIAL:
        return False
    own, best = ([read_date(value, each) for value in values] for each in (order, likeliest))
    lost = sum(map(is_possible, best)) - sum(map(is_possible, own))
    if order is DateOrder.YMD is not likeliest:
        # A date that ends in a four-digit year is read day first, for want of anything better.
        day_first = [read_date(value, DateOrder.DMY) for value in values]
        return sum(map(str.__ne__, own, day_first)) > len(values) / 2 and lost <= MOST_SLIPS * len(values)
    return lost <= NEGLIGIBLE_SHARE * len(values)
