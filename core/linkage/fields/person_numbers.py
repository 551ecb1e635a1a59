"""The column that says which rows of a file are one person's, such as a patient number."""

from collections.abc import Collection, Sequence

import numpy as np

from ...arrays import Rows
from ...tables.table import Column
from . import placeholders
from .cleaning import PHONE_DIGITS
from .headings import read_heading, words_of
from .meanings import Meaning
from .normalise import normalise
from .profile import Profile

NO_NUMBER = -1
_PERSON_WORDS = """patient person client customer member participant subject pupil student employee resident
    hospital mrn pid chart kunde paciente paziente persona personne cliente klant patiënt пациента"""


def guess_person_column(profiles: Sequence[Profile], taken: Collection[str]) -> str:
    """The fullest column whose repeats are one person's, or else one that is headed as such."""
    own = [p for p in profiles if p.name not in taken and p.meaning in (None, Meaning.ID)]
    if shown := [profile for profile in own if profile.follows_people and not _may_be_phone(profile)]:
        return max(shown, key=lambda p: (round(p.filled / p.rows, 1), -p.distinct)).name
    return next((p.name for p in own if p.follows_people is None and _is_headed_so(p)), "")


def _may_be_phone(profile: Profile) -> bool:
    """Twins share one, and would pass for one person."""
    return (
        profile.meaning is None
        and profile.length >= PHONE_DIGITS
        and not any(map(str.isalpha, "".join(profile.sample)))
    )


def _is_headed_so(profile: Profile) -> bool:
    is_number = read_heading(profile.heading).meaning is Meaning.ID
    words = words_of(profile.heading)
    return is_number and profile.is_unique and not set(words).isdisjoint(normalise(_PERSON_WORDS).split())


def person_numbers(column: Column) -> Rows:
    """A number for each row, equal where the column's values are. A blank or a placeholder has NO_NUMBER."""
    counts = np.bincount(column.codes, minlength=len(column.values))
    is_blank = np.diff(column.values.offsets) == 0
    repeated = np.flatnonzero(counts > 1)
    for code in repeated[np.argsort(-counts[repeated], kind="stable")[: placeholders.MOST_SOUGHT]].tolist():
        is_blank[code] |= placeholders.is_suspect(column.values[code])
    return np.where(is_blank[column.codes], np.int32(NO_NUMBER), column.codes)
