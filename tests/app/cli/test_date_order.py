import random
from datetime import date, timedelta
from pathlib import Path

import pytest

from veilmatch.core.linkage.exchange.encoded_file import read_encoded
from veilmatch.core.tables import write_csv

DAYS = [date(2001, 1, 1) + timedelta(day) for day in random.Random(1).sample(range(7000), 60)]


@pytest.fixture
def encode(veilmatch):
    """Call it with dates as they are typed, for their filters and what the command said."""

    def encode(dates, options="", heading="dob"):
        write_csv(Path("a.csv"), ["surname", heading], [("Lee", text) for text in dates])
        if not Path("key").exists():
            veilmatch("secret --out key")
            veilmatch("fields a.csv --out fields.json")
        Path("ids.csv").unlink(missing_ok=True)
        run = veilmatch(
            f"encode a.csv --fields fields.json --secret key --out a.vmenc --ids ids.csv {options}"
        )
        return sorted(read_encoded(Path("a.vmenc")).encoded.filters.tolist()), run.stderr

    return encode


@pytest.mark.parametrize("spelling", ["%y/%m/%d", "%y.%m.%d", "%y%m%d", "%y-%b-%d", "%y/%m/%d 08:30"])
@pytest.mark.parametrize("days", [DAYS, [day for day in DAYS if day.day <= 12]], ids=["any", "early"])
def test_year_first_is_honoured(encode, spelling, days):
    right, _ = encode(map(date.isoformat, days))
    typed = [day.strftime(spelling) for day in days]
    assert encode(typed, "--date-order ymd")[0] == right
    assert encode(typed, "--date-order ymd --field dob=when", heading="when")[0] == right


def test_year_first_is_honoured_despite_typing_errors(encode):
    right, _ = encode([*map(date.isoformat, DAYS), "2007-03-41", "2008-04-52", "2009-05-63"])
    typed = [*(f"{day:%y/%m/%d}" for day in DAYS), "07/03/41", "08/04/52", "09/05/63"]
    assert encode(typed, "--date-order ymd")[0] == right


def test_a_guess_that_the_year_is_last_is_said(encode):
    encode(map(date.isoformat, DAYS))
    assert "could be year first" in encode([f"{day:%y/%m/%d}" for day in DAYS])[1]
    assert "year first" not in encode([f"{day:%d/%m/%Y}" for day in DAYS])[1]


def test_an_order_that_the_dates_rule_out_is_not_followed_in_silence(encode):
    days = [day - timedelta(15_000) for day in DAYS]
    right, _ = encode(map(date.isoformat, days))
    filters, told = encode([f"{day:%d/%m/%y}" for day in days], "--date-order ymd")
    assert filters == right and "cannot be ymd" in told
