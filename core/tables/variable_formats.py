"""What a variable's format says about its numbers. To Stata, SPSS and SAS a date is a number too.

pyreadstat knows only some of the date formats, and gives up the whole file at one date out of range.
"""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from .cells import as_text
from .formats import FileFormat

Show = Callable[[float], str]

DAY = 86_400
_1960, _GREGORIAN = datetime(1960, 1, 1), datetime(1582, 10, 14)


def _moment(start: datetime, unit_seconds: float, number: float) -> str:
    return as_text(start + timedelta(seconds=round(number * unit_seconds)))


def _day(start: datetime, unit_seconds: float, number: float) -> str:
    return as_text(start + timedelta(days=number * unit_seconds // DAY))


def _clock(unit_seconds: float, number: float) -> str:
    minutes, seconds = divmod(round(abs(number) * unit_seconds), 60)
    return f"{'-' * (number < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def _period(each_year: int, form: str, number: float) -> str:
    years, part = divmod(int(number), each_year)
    return form.format(_1960.year + years, part + 1)


_STATA: dict[str, Show] = {
    r"%-?t[cC][Hh][HhMSsAam:._]*": lambda number: _clock(0.001, number % (1000 * DAY)),
    r"%-?t[cC].*": partial(_moment, _1960, 0.001),
    r"%-?t?d.*": partial(_day, _1960, DAY),
    r"%-?tw.*": partial(_period, 52, "{}w{}"),
    r"%-?tm.*": partial(_period, 12, "{}-{:02}"),
    r"%-?tq.*": partial(_period, 4, "{}q{}"),
    r"%-?th.*": partial(_period, 2, "{}h{}"),
}
_WIDTH = r"\d*(\.\d*)?"
_SPSS: dict[str, Show] = {
    rf"(DATETIME|YMDHMS){_WIDTH}": partial(_moment, _GREGORIAN, 1),
    rf"([AEJS]?DATE|MOYR|QYR|WKYR){_WIDTH}": partial(_day, _GREGORIAN, 1),
    rf"[DM]?TIME{_WIDTH}": partial(_clock, 1),
}
_SAS: dict[str, Show] = {
    r"(DATETIME|DATEAMPM|MDYAMPM|DT(DATE|MONYY|WKDATX|YEAR|YYQC)|NLDATM[A-Z]*|[A-Z]{3}DFDT"
    rf"|(E|B|IS)8601(D[TNXZ]|LX)){_WIDTH}": partial(_moment, _1960, 1),
    r"(DATE|(DDMMYY|MMDDYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|MONYY|YYMON|(WEEK|WORD)DAT[EX]|JULIAN|YEAR"
    rf"|NLDATE[A-Z]*|[A-Z]{{3}}DF(DD|DE|MY|WDX|WKX)|(E|B|IS)8601DA){_WIDTH}": partial(_day, _1960, DAY),
    rf"(TIME|TIMEAMPM|TOD|HHMM|MMSS|NLTIME|(E|B|IS)8601T[MZ]){_WIDTH}": partial(_clock, 1),
    rf"SSN{_WIDTH}": lambda number: re.sub(r"^(\d{3})(\d\d)(?=\d{4}$)", r"\1-\2-", as_text(number).zfill(9)),
}
# The dates and times, and the format that fills a whole number with zeros to a width.
_FORMATS = {
    FileFormat.STATA: (_STATA, r"%0(\d\d?)\.0[fg]"),
    FileFormat.SPSS: (_SPSS, r"N(\d\d?)(\.0)?"),
    FileFormat.SPSS_PORTABLE: (_SPSS, r"N(\d\d?)(\.0)?"),
    FileFormat.SAS: (_SAS, r"Z(\d\d?)(\.0?)?"),
    FileFormat.SAS_TRANSPORT: (_SAS, r"Z(\d\d?)(\.0?)?"),
}


def number_shower(file_format: FileFormat, format: str, plain: Show) -> Show:
    """How to write the numbers of a variable with this `format`. `plain` is for those it does not concern."""
    known, padded = _FORMATS[file_format]
    if width := re.fullmatch(padded, format):
        digits = int(width[1])
        return lambda number: text.zfill(digits) if (text := plain(number)).isdigit() else text
    formatted = next((show for pattern, show in known.items() if re.fullmatch(pattern, format)), plain)

    def show(number: float) -> str:
        try:
            return formatted(number)
        except (OverflowError, ValueError):  # Such as 99999999 among dates.
            return plain(number)

    return show
