"""What each column holds, judged from its heading and a sample of its values."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from ....resources import NAMES
from ...arrays import Integers, Words
from ...tables.table import Column, Table
from ..normalise import normalise
from ..scheme import Kind
from . import placeholders
from .dates import is_possible, plausible_orders, read_date
from .headings import Meaning, read_heading
from .likeness import Sketch, marks_of
from .mapping import DateOrder
from .spelling import are_sexes, plain_code, plain_number, sex_of

SAMPLE_VALUES, LEAST_SAMPLE_VALUES, SAMPLE_CELLS = 1000, 60, 30_000
SAMPLED_CHARACTERS = 120
COMMON_VALUES = 100
NEARLY_UNIQUE = 0.9
PERSON_NAMES = (
    Meaning.FIRST_NAME,
    Meaning.MIDDLE_NAME,
    Meaning.LAST_NAME,
    Meaning.BIRTH_NAME,
    Meaning.FULL_NAME,
)

KINDS = {
    **dict.fromkeys((*PERSON_NAMES, Meaning.TOWN, Meaning.BIRTH_PLACE), Kind.NAME),
    **dict.fromkeys((Meaning.ADDRESS, Meaning.EMAIL, Meaning.AUTHORS, Meaning.DESCRIPTION), Kind.TEXT),
    **dict.fromkeys((Meaning.POSTCODE, Meaning.PHONE, Meaning.IDENTIFIER, Meaning.HOUSE_NUMBER), Kind.CODE),
    **dict.fromkeys((Meaning.SEX, Meaning.MONTH, Meaning.DAY), Kind.CATEGORY),
}
_ADDRESS = re.compile(r"\d+[a-z]? [^\W\d]{2,}( [^\W\d]+)+|([^\W\d]+ )*[^\W\d]{6,} \d{1,3}[a-z]?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+\.\w+")
_SERIAL_NUMBER = re.compile(r"\D{0,12}(\d{1,18})\D{0,12}")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d")


@dataclass(frozen=True)
class Placeholder:
    """`is_blank` is false for one that may be a real value, such as the surname Null."""

    text: str
    rows: int
    is_blank: bool


@dataclass(frozen=True, eq=False)
class Profile:
    """`filled` and `distinct` leave out blanks and the placeholders taken as blank.

    `heading` is empty if the file has none. `date_orders` has more than one entry if the values
    leave the order open. A counter is a run of numbers, as row numbers and most IDs are.
    """

    name: str
    heading: str
    meaning: Meaning | None
    kind: Kind
    rows: int
    filled: int
    distinct: int
    words: float
    is_counter: bool
    is_rounded: bool
    date_orders: tuple[DateOrder, ...]
    placeholders: tuple[Placeholder, ...]
    sample: tuple[str, ...] = field(repr=False)
    sketch: Sketch = field(repr=False)
    marks: Words = field(repr=False)

    @property
    def blanks(self) -> tuple[str, ...]:
        return tuple(placeholder.text for placeholder in self.placeholders if placeholder.is_blank)

    @property
    def is_unique(self) -> bool:
        """Whether nearly every row has a value of its own."""
        return self.distinct >= NEARLY_UNIQUE * self.rows


def profile_table(table: Table, has_header: bool = True) -> tuple[Profile, ...]:
    size = min(max(SAMPLE_CELLS // max(len(table.columns), 1), LEAST_SAMPLE_VALUES), SAMPLE_VALUES)
    profiles = [_profile(column, column.name if has_header else "", size) for column in table.columns]
    return tuple(_settle_names(_settle_date_parts(_settle_placeholders(profiles))))


def _profile(column: Column, heading: str, size: int) -> Profile:
    counts = np.bincount(column.codes, minlength=len(column.values))
    counts[np.diff(column.values.offsets) == 0] = 0
    found = _find_placeholders(column, counts)
    for code, value in found.items():
        counts[code] *= not placeholders.is_certain(value)
    # Doubtful placeholders stay out of the sample, so that a column of dates and NULLs is one of dates.
    sampled = counts > 0
    sampled[list(found)] = False
    codes = column.codes[(sampled if sampled.any() else counts > 0)[column.codes]]
    if len(codes) > size:
        codes = np.random.default_rng(0).choice(codes, size, replace=False)
    sample = [plain_number(column.values[code][:SAMPLED_CHARACTERS]) for code in codes.tolist()]
    normalised = list(map(normalise, sample))
    distinct, words = int(np.count_nonzero(counts)), _mean(normalised, lambda value: value.count(" ") + 1)

    meaning = read_heading(heading).meaning
    orders = _date_orders(sample, meaning)
    meaning = _check_meaning(meaning, sample, normalised, bool(orders))
    kind = Kind.DATE if orders else _kind(meaning, normalised, words)
    if orders:
        normalised = [read_date(value, orders[0]) for value in sample]
        found |= _find_default_dates(column, counts, orders[0])
    elif meaning is Meaning.SEX:
        normalised = [sex_of(value) or value for value in normalised]
    elif kind is Kind.CODE:
        normalised = [plain_code(value.replace(" ", "")) for value in normalised]
    is_unique = distinct >= NEARLY_UNIQUE * len(column) > 0
    return Profile(
        name=column.name,
        heading=heading,
        meaning=meaning,
        kind=kind,
        rows=len(column),
        filled=int(counts.sum()),
        distinct=distinct,
        words=words,
        is_counter=is_unique and not orders and _is_counter(sample, len(column)),
        is_rounded=any(map(_ROUNDED.fullmatch, sample)),
        date_orders=orders,
        placeholders=_tally(column, found),
        sample=tuple(sample),
        sketch=Sketch.of(normalised),
        marks=marks_of(column.values) if is_unique and kind is Kind.CODE else np.zeros(0, np.uint64),
    )


def _mean(values: Sequence[str], measure: Callable[[str], object]) -> float:
    """The mean of a number, or the share of values for which a test holds."""
    results = map(measure, values)
    return sum(result if isinstance(result, int) else bool(result) for result in results) / max(
        len(values), 1
    )


def _commonest(counts: Integers, most: int) -> list[int]:
    codes = np.argpartition(counts, -most)[-most:] if len(counts) > most else np.arange(len(counts))
    return [code for code in codes.tolist() if counts[code]]


def _find_placeholders(column: Column, counts: Integers) -> dict[int, str]:
    short = counts * (np.diff(column.values.offsets) <= placeholders.LONGEST)
    values = {code: column.values[code] for code in _commonest(short, 10 * COMMON_VALUES)}
    return {
        code: value
        for code, value in values.items()
        if placeholders.is_certain(value) or placeholders.fold(value) in placeholders.DOUBTFUL
    }


def _find_default_dates(column: Column, counts: Integers, order: DateOrder) -> dict[int, str]:
    """A date such as 1900-01-01 is a placeholder only if far more rows have it than have other dates."""
    least = max(5, 20 * float(np.median(counts[counts > 0])))
    values = {code: column.values[code] for code in _commonest(counts, 5) if counts[code] >= least}
    return {
        code: text for code, text in values.items() if read_date(text, order) in placeholders.DEFAULT_DATES
    }


def _tally(column: Column, found: dict[int, str]) -> tuple[Placeholder, ...]:
    counts = np.bincount(column.codes, minlength=len(column.values)) if found else np.zeros(0)
    rows: Counter[str] = Counter()
    for code, value in found.items():
        rows[placeholders.fold(value)] += int(counts[code])
    return tuple(
        Placeholder(text, count, placeholders.is_certain(text)) for text, count in sorted(rows.items())
    )


def _date_orders(sample: Sequence[str], meaning: Meaning | None) -> tuple[DateOrder, ...]:
    """The orders left open if these are dates, and otherwise none."""
    is_expected = meaning in (Meaning.BIRTH_DATE, Meaning.DATE)
    if not is_expected:
        # Only a heading can tell a year, a day number or six digits from any other number.
        may_be_date = meaning in (None, Meaning.BOOKKEEPING, Meaning.DAY, Meaning.YEAR)
        if not may_be_date or _mean(sample, lambda v: len(v) >= 6 + v.isdecimal() and v[-1].isalnum()) < 0.6:
            return ()
    values = sorted(set(sample))

    def share_of_dates(some: Sequence[str], order: DateOrder) -> float:
        least = 4 if is_expected else 8
        return _mean(some, lambda v: len(text := read_date(v, order)) >= least and is_possible(text))

    few = values[:: max(1, len(values) // 30)]
    if max(share_of_dates(few, order) for order in DateOrder) < 0.3:
        return ()
    if (
        not is_expected
        and _mean(few, lambda value: sum(map(str.isdecimal, value)) >= 3 + 3 * value.isalnum()) < 0.6
    ):
        return ()
    if (
        not is_expected
        and _mean(few, lambda value: len(re.findall(r"\d+", value)) == 1 and not value.isdecimal()) > 0.5
    ):
        return ()
    orders = plausible_orders(values)
    return orders if share_of_dates(values, orders[0]) >= (0.4 if is_expected else 0.6) else ()


def _check_meaning(
    meaning: Meaning | None, sample: Sequence[str], normalised: Sequence[str], is_date: bool
) -> Meaning | None:
    """The heading's meaning if the values bear it out, or else one that the values show."""
    if meaning is Meaning.BOOKKEEPING or not sample:
        return meaning
    if is_date:
        if _mean(sample, lambda value: len(value) == 4) > 0.9:
            return Meaning.YEAR
        return meaning if meaning is Meaning.BIRTH_DATE else Meaning.DATE
    has_digits = _mean(normalised, lambda value: any(map(str.isdecimal, value)))
    if meaning in (Meaning.BIRTH_DATE, Meaning.DATE) or (meaning in PERSON_NAMES and has_digits > 0.5):
        meaning = None
    if (
        meaning in (Meaning.DAY, Meaning.YEAR)
        and _mean(sample, lambda v: v.isdecimal() and len(v) <= 4) < 0.6
    ):
        meaning = None
    if meaning is Meaning.ID and _mean(sample, _EMAIL.fullmatch) > 0.6:
        return Meaning.EMAIL
    if meaning not in (None, Meaning.NAME):
        return meaning
    first_names, _ = _known_names()
    if (
        _mean(
            normalised,
            lambda value: 2 <= len(words := value.split()) <= 4 and not first_names.isdisjoint(words),
        )
        > 0.3
        > has_digits
    ):
        return Meaning.FULL_NAME
    if meaning is Meaning.NAME:
        return meaning
    if are_sexes(Counter(sample).items()):
        return Meaning.SEX
    if _mean(sample, _EMAIL.fullmatch) > 0.6:
        return Meaning.EMAIL
    if _mean(normalised, _ADDRESS.fullmatch) > 0.6:
        return Meaning.ADDRESS
    if _mean(sample, lambda value: len(value) == 4 and "1800" <= value < "2100") > 0.9:
        return Meaning.YEAR
    return None


@cache
def _known_names() -> tuple[frozenset[str], frozenset[str]]:
    def names(*lists: str) -> frozenset[str]:
        lines = (
            line for name in lists for line in (NAMES / f"{name}.csv").read_text("utf-8").splitlines()[1:]
        )
        return frozenset(line.partition(",")[0].lower() for line in lines)

    return names("female", "male"), names("surnames")


def _kind(meaning: Meaning | None, normalised: Sequence[str], words: float) -> Kind:
    if meaning in KINDS:
        return KINDS[meaning]
    characters = "".join(normalised).replace(" ", "")
    if sum(map(str.isdecimal, characters)) >= 0.3 * len(characters) and len(characters) <= 40 * len(
        normalised
    ):
        is_few = len(set(normalised)) <= min(12, len(normalised) / 10)
        return Kind.CATEGORY if is_few else Kind.CODE if words < 2.5 or characters.isdecimal() else Kind.TEXT
    common = sum(count for _, count in Counter(normalised).most_common(12))
    if len(characters) <= 3 * len(normalised) or (common >= 0.9 * len(normalised) >= 36 and words < 2):
        return Kind.CATEGORY
    return Kind.NAME if words <= 2.5 else Kind.TEXT


def _is_counter(sample: Sequence[str], rows: int) -> bool:
    numbers = sorted(int(match[1]) for value in sample if (match := _SERIAL_NUMBER.fullmatch(value)))
    return len(numbers) >= 0.9 * len(sample) > 0 and numbers[-1] - numbers[0] <= 10 * rows


def _settle_placeholders(profiles: list[Profile]) -> list[Profile]:
    """NULL among dates or numbers is a blank. Among names it is one only if no name could be so common."""

    def settle(profile: Profile, placeholder: Placeholder) -> Placeholder:
        if placeholder.is_blank:
            return placeholder
        if placeholder.text == "-1":
            return placeholder
        if profile.kind in (Kind.DATE, Kind.CODE) or profile.meaning in (
            Meaning.SEX,
            Meaning.DAY,
            Meaning.MONTH,
        ):
            return replace(placeholder, is_blank=True)
        is_common = placeholder.rows >= max(20, 0.02 * profile.rows)
        is_real_category = profile.kind is Kind.CATEGORY and placeholder.text not in ("null", "nan")
        return replace(placeholder, is_blank=is_common and not is_real_category)

    settled = []
    for profile in profiles:
        found = tuple(settle(profile, placeholder) for placeholder in profile.placeholders)
        newly = [new for old, new in zip(profile.placeholders, found, strict=True) if new != old]
        filled, distinct = profile.filled - sum(p.rows for p in newly), profile.distinct - len(newly)
        settled.append(replace(profile, placeholders=found, filled=filled, distinct=distinct))
    return settled


def _settle_date_parts(profiles: list[Profile]) -> list[Profile]:
    """Beside a column of years, unnamed columns of 1 to 12 and of 1 to 31 are months and days."""
    for at in [at for at, profile in enumerate(profiles) if profile.meaning is Meaning.YEAR]:
        for near in range(max(at - 2, 0), min(at + 3, len(profiles))):
            numbers = sorted(int(value) for value in profiles[near].sample if value.isdecimal())
            if profiles[near].meaning is None and len(numbers) >= max(20, 0.9 * len(profiles[near].sample)):
                low, high = numbers[len(numbers) // 10], numbers[len(numbers) * 9 // 10]
                if 1 <= low <= 6 and (10 <= high <= 12 or 24 <= high <= 31):
                    meaning = Meaning.MONTH if high <= 12 else Meaning.DAY
                    profiles[near] = replace(profiles[near], meaning=meaning, kind=Kind.CATEGORY)
    return profiles


def _settle_names(profiles: list[Profile]) -> list[Profile]:
    """ "Name" beside a first name is the surname, and the other way round. Otherwise the values decide."""
    first_names, surnames = _known_names()
    for meaning, other in ((Meaning.FIRST_NAME, Meaning.LAST_NAME), (Meaning.LAST_NAME, Meaning.FIRST_NAME)):
        meanings = [profile.meaning for profile in profiles]
        if meaning in meanings:
            continue
        plain = [
            at
            for at, p in enumerate(profiles)
            if p.meaning is Meaning.NAME and not read_heading(p.heading).rest
        ]
        known = first_names if meaning is Meaning.FIRST_NAME else surnames
        shares = {
            at: _mean(profile.sample, lambda value: normalise(value) in known) * profile.filled / profile.rows  # noqa: B023
            for at, profile in enumerate(profiles)
            if profile.meaning in (None, Meaning.NAME) and profile.kind is Kind.NAME and profile.filled
        }
        if plain and other in meanings:
            chosen = plain[0]
        elif shares and max(shares.values()) > 0.35:
            chosen = max(shares, key=shares.__getitem__)
        else:
            continue
        profiles[chosen] = replace(profiles[chosen], meaning=meaning, kind=Kind.NAME)
    return profiles
