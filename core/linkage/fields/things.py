"""Tables of things, such as products or premises, whose words may stand in any column."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from .column_types import HALF, SOME, common_names, is_full_name, kind_of, share
from .headings import is_number_of_something, read_heading, words_of
from .kinds import Kind
from .meanings import BIRTHS, PERSON_NAMES, PERSON_NUMBERS, Meaning
from .normalise import normalise
from .profile import LEAST_ROWS_TO_JUDGE, MOST_DISTINCT_SHARE_OF_ATTRIBUTE, Profile

_THING_WORDS = """product item article model brand company business firm organisation organization agency
    establishment premises site store shop restaurant hotel venue artist band album song track film movie book
    produkt artikel firma unternehmen betrieb produit entreprise société établissement producto empresa
    prodotto azienda bedrijf"""
_THINGS = frozenset(normalise(_THING_WORDS).split())
_ROLE_WORDS = """owner director manager proprietor principal licensee operator founder ceo composer producer
    editor inhaber geschäftsführer propriétaire gérant directeur propietario gerente titolare eigenaar"""
_ROLES = frozenset(normalise(_ROLE_WORDS).split())
LEAST_SHARE_OF_STOCK_WORD, LEAST_LETTERS_OF_STOCK_WORD = 0.02, 4


def is_about_things(profiles: Sequence[Profile]) -> bool:
    """Whether a column names things, and no person in the table is the one whom its rows are about."""
    meanings = {profile.meaning for profile in profiles}
    if not meanings.isdisjoint((*BIRTHS, *PERSON_NUMBERS)):
        return False
    named = [p for p in profiles if p.meaning in PERSON_NAMES and p.filled >= HALF * p.rows]
    subjects = [p for p in named if _ROLES.isdisjoint(words_of(p.heading))]
    # Whatever has an owner or a director is a thing.
    has_roles = len(subjects) < len(named) and Meaning.NAME in meanings and Meaning.SEX not in meanings
    return (has_roles or any(map(labels_things, profiles))) and not _shows_people(subjects, profiles)


def labels_things(profile: Profile) -> bool:
    if profile.kind not in (Kind.NAME, Kind.TEXT):
        return False
    if profile.meaning in (Meaning.TITLE, Meaning.BRAND) or not _THINGS.isdisjoint(words_of(profile.heading)):
        return True
    return read_heading(profile.heading).meaning is Meaning.NAME and _has_stock_words(profile)


def _has_stock_words(profile: Profile) -> bool:
    """Whether the names often have a word such as School or Limited, which is common but nobody's name."""
    names = [set(normalise(value).split()) for value in profile.sample]
    least = max(LEAST_SHARE_OF_STOCK_WORD * len(names), 3)
    counts = Counter(word for name in names for word in name if len(word) >= LEAST_LETTERS_OF_STOCK_WORD)
    stock = {word for word, count in counts.items() if count >= least}
    stock = stock.difference(*map(common_names, ("female", "male", "surnames")))
    return sum(not stock.isdisjoint(name) for name in names) > SOME * len(names)


def _shows_people(named: Sequence[Profile], profiles: Sequence[Profile]) -> bool:
    if {profile.meaning for profile in named} >= {Meaning.FIRST_NAME, Meaning.LAST_NAME}:
        return True
    has_sex = any(profile.meaning is Meaning.SEX for profile in profiles)
    has_title = any(p.meaning is Meaning.TITLE and p.kind is not Kind.CATEGORY for p in profiles)
    has_name = any(p.meaning is Meaning.NAME and not read_heading(p.heading).rest for p in profiles)
    for profile in named:
        headed = read_heading(profile.heading)
        if profile.meaning is headed.meaning:
            return True
        is_subject = headed == (Meaning.NAME, ()) or has_sex or not (has_title or has_name)
        if profile.meaning is Meaning.FULL_NAME and is_subject and not labels_things(profile):
            return has_sex or share(list(map(normalise, profile.sample)), is_full_name) > HALF
    return False


def of_a_thing(profile: Profile) -> Profile:
    """An artist or a shop called Ann Lee is not the person whom the row is about."""
    if profile.meaning in PERSON_NAMES:
        kind = kind_of(None, list(map(normalise, profile.sample)), profile.words)
        is_named = read_heading(profile.heading).meaning is Meaning.NAME
        is_own = is_named and _ROLES.isdisjoint(words_of(profile.heading))
        return replace(profile, meaning=Meaning.NAME if is_own else None, kind=kind)
    # A bare "No" that many rows share is that of a track or an issue.
    is_shared = profile.distinct <= MOST_DISTINCT_SHARE_OF_ATTRIBUTE * profile.filled
    is_number = profile.meaning is Meaning.ID and is_number_of_something(f"of {profile.heading}")
    return (
        replace(profile, meaning=None)
        if is_number and is_shared and profile.filled >= LEAST_ROWS_TO_JUDGE
        else profile
    )
