"""What each column holds, judged from its heading and a sample of its values."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import permutations

import numpy as np

from ...arrays import Integers, Words
from ...tables.table import Column, Table, Texts
from . import placeholders
from .column_similarity import Sketch, marks_of
from .column_types import check_meaning, date_orders, is_counter, kind_of, share, share_of_names
from .dates import read_date
from .headings import Meaning, is_number_of_something, read_heading, telling_headings, words_of
from .kinds import Kind
from .mapping import DateOrder
from .normalise import normalise
from .spelling import is_rounded, plain_code, plain_number, sex_of

SAMPLE_VALUES, LEAST_SAMPLE_VALUES, SAMPLE_CELLS = 1000, 60, 30_000
SAMPLED_CHARACTERS = 120
COMMON_VALUES = 1000
LEAST_NAMES_TO_OVERRULE_HEADING = 20
NEARLY_UNIQUE = 0.9
LEAST_ROWS_TO_JUDGE = 20
MOST_DISTINCT_SHARE_OF_ATTRIBUTE = 0.3


@dataclass(frozen=True)
class Placeholder:
    """`is_blank` is false for one that may be a real value, such as the surname Null."""

    text: str
    rows: int
    is_blank: bool


@dataclass(frozen=True, eq=False)
class Profile:
    """`filled` and `distinct` leave out blanks and the placeholders taken as blank.

    `heading` is empty if the file has none that says anything. `length` is the median, in characters.
    `date_orders` has more than one entry if the values
    leave the order open. A counter is a run of numbers, as row numbers and most IDs are. Only a column of
    codes that could be an identifier in another file too has `marks`.
    """

    name: str
    heading: str
    meaning: Meaning | None
    kind: Kind
    rows: int
    filled: int
    distinct: int
    words: float
    length: int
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
    headings = telling_headings(table.names) if has_header else [""] * len(table.columns)
    profiles = [_profile(*pair, size) for pair in zip(table.columns, headings, strict=True)]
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
    as_typed = [column.values[code] for code in codes.tolist()]
    sample = [plain_number(value[:SAMPLED_CHARACTERS]) for value in as_typed]
    normalised = list(map(normalise, sample))
    distinct, filled = int(np.count_nonzero(counts)), int(counts.sum())
    words = sum(value.count(" ") + 1 for value in normalised) / max(len(sample), 1)

    meaning = read_heading(heading).meaning
    is_repeating = filled >= LEAST_ROWS_TO_JUDGE and distinct <= MOST_DISTINCT_SHARE_OF_ATTRIBUTE * filled
    if meaning is Meaning.ID and is_repeating and is_number_of_something(heading):
        meaning = None
    orders = date_orders(sample, meaning)
    meaning = check_meaning(meaning, sample, normalised, bool(orders))
    kind = Kind.DATE if orders else kind_of(meaning, normalised, words)
    if orders:
        normalised = [read_date(value, orders[0])[:4] for value in sample]  # Dates are alike if years are.
        found |= _find_default_dates(column, counts, orders[0])
    elif meaning is Meaning.SEX:
        normalised = [sex_of(value) or value for value in normalised]
    elif kind is Kind.CODE:
        normalised = [plain_code(value.replace(" ", "")) for value in normalised]
    is_unique = distinct >= NEARLY_UNIQUE * len(column) > 0
    counts_off = is_unique and not orders and is_counter(sample, len(column))
    is_link = share(sample, lambda value: value.startswith(("http://", "https://"))) > 0.9
    may_be_shared = (kind is Kind.CODE or is_link) and not counts_off and words_of(heading) != ["id"]
    marks = np.zeros(0, np.uint64)
    if (
        may_be_shared
        and meaning in (None, Meaning.ID, Meaning.IDENTIFIER)
        and distinct >= NEARLY_UNIQUE * filled
    ):
        is_plain = is_link or sample == as_typed
        marks = marks_of(column.values if is_plain else Texts.of(map(plain_number, column.values.tolist())))
    return Profile(
        name=column.name,
        heading=heading,
        meaning=meaning,
        kind=kind,
        rows=len(column),
        filled=filled,
        distinct=distinct,
        words=words,
        length=int(np.median([len(value) for value in as_typed] or [0])),
        is_counter=counts_off,
        is_rounded=any(map(is_rounded, as_typed)),
        date_orders=orders,
        placeholders=_tally(column, found),
        sample=tuple(sample),
        sketch=Sketch.of(normalised),
        marks=marks,
    )


def _commonest(counts: Integers, most: int) -> list[int]:
    codes = np.flatnonzero(counts > (np.count_nonzero(counts) > most))
    return [int(code) for code in codes[np.argsort(-counts[codes], kind="stable")[:most]]]


def _find_placeholders(column: Column, counts: Integers) -> dict[int, str]:
    short = counts * (np.diff(column.values.offsets) <= placeholders.LONGEST)
    values = {code: column.values[code] for code in _commonest(short, COMMON_VALUES)}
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


def _settle_placeholders(profiles: list[Profile]) -> list[Profile]:
    """NULL among dates or numbers is a blank. Among names it is one only if no name could be so common."""

    def settle(profile: Profile, placeholder: Placeholder) -> Placeholder:
        if placeholder.is_blank or placeholder.text == "-1":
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
    """A plain "Name" beside a first name is the surname, and the other way round. Otherwise values decide."""
    for meaning, other in permutations((Meaning.FIRST_NAME, Meaning.LAST_NAME)):
        meanings = [profile.meaning for profile in profiles]
        if meaning in meanings:
            continue
        vague = {at: p for at, p in enumerate(profiles) if p.meaning in (None, Meaning.NAME) and p.filled}
        plain = [
            at
            for at, p in enumerate(profiles)
            if read_heading(p.heading) == (Meaning.NAME, ())
            and (at in vague or (p.meaning is Meaning.FULL_NAME and p.words < 2))
        ]
        shares = {
            at: share_of_names(p.sample[:300], meaning) * p.filled / p.rows
            for at, p in vague.items()
            if p.kind is Kind.NAME and (not p.heading or p.distinct >= LEAST_NAMES_TO_OVERRULE_HEADING)
        }
        if plain and other in meanings:
            chosen = plain[0]
        elif max(shares.values(), default=0) > 0.35:
            chosen = max(shares, key=shares.__getitem__)
        else:
            continue
        profiles[chosen] = replace(profiles[chosen], meaning=meaning, kind=Kind.NAME)
    return profiles
