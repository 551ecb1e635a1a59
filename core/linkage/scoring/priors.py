"""What a field's meaning says about true pairs, before any is seen. The data then moves it."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Bools, Floats
from ..fields.meanings import BIRTHS, HOME, ORDINALS, PERSON_NAMES, PERSON_NUMBERS, Meaning
from .pattern_counts import STATES
from .patterns import CLOSE, DIFFERENT_LEVELS, EXACT, SHORT

Meanings = Sequence[Meaning | None]

# The share of true pairs at each level of a field of no known meaning.
USUAL_LEVELS = np.array([0.03, 0.015, 0.015, 0.02, 0.03, 0.05, 0.06, 0.02, 0.0, 0.76])
USUAL_SHORT_FORMS = 0.01
# The share of true pairs whose values are wholly different: some things change in a life, and some do not.
USUALLY_DIFFERENT = {
    Meaning.FIRST_NAME: 0.008,
    Meaning.LAST_NAME: 0.05,
    Meaning.FULL_NAME: 0.01,
    **dict.fromkeys((Meaning.SEX, Meaning.BIRTH_YEAR), 0.01),
    **dict.fromkeys((*PERSON_NUMBERS, Meaning.BIRTH_DATE, *ORDINALS), 0.002),
    **dict.fromkeys((*HOME, Meaning.PHONE, Meaning.EMAIL), 0.15),
}
# However dirty the files are, a crowd of pairs that differ in a firm field is not a crowd of true pairs.
MOST_DIFFERENT = 0.3
FIRM = (Meaning.FIRST_NAME, Meaning.FULL_NAME, *ORDINALS, Meaning.BIRTH_DATE, Meaning.NATIONAL_NUMBER)
MOST_SLIPS_IF_CAREFUL = 0.25
NAMES_PER_ERROR, DATES_PER_GARBLED = 2.5, 1.5
# Most strangers' values lie at so many of the first levels. All dates share a century.
_STRANGERS_LEVELS: dict[Meaning | None, int] = {Meaning.FIRST_NAME: 1, Meaning.BIRTH_DATE: 2}
_SELDOM_WRONG = (Meaning.SEX, Meaning.BIRTH_DATE, Meaning.NATIONAL_NUMBER)


def usual_levels(meanings: Meanings) -> Floats:
    """By field and level."""
    levels = np.tile(USUAL_LEVELS, (len(meanings), 1))
    for own, meaning in zip(levels, meanings, strict=True):
        if meaning in USUALLY_DIFFERENT:
            own[:DIFFERENT_LEVELS] *= USUALLY_DIFFERENT[meaning] / own[:DIFFERENT_LEVELS].sum()
        own[SHORT] = USUAL_SHORT_FORMS
        own[EXACT] += 1 - own.sum()
    return levels


def with_least_differences(matching: Floats, chance: Floats, meanings: Meanings) -> Floats:
    """The shares of true pairs by field and level, with no name or birth firmer than errors allow."""
    for field, meaning in enumerate(meanings):
        if lowest := _STRANGERS_LEVELS.get(meaning):
            own, strangers = matching[field], chance[field, :lowest]
            lacking = max(_put_down_to_errors(matching, meanings, field) - own[:lowest].sum(), 0)
            own[:lowest] += lacking * strangers / strangers.sum()
            own /= own.sum()
    return matching


def beyond_errors(matching: Floats, chance: Floats, meanings: Meanings, meaning: Meaning) -> float:
    """The share of true pairs that seem to have a stranger's value, beyond what errors account for."""
    if meaning not in meanings or not set(meanings).isdisjoint(PERSON_NUMBERS):  # A number counts the kin.
        return 0.0
    field, lowest = meanings.index(meaning), _STRANGERS_LEVELS[meaning]
    if matching[field, DIFFERENT_LEVELS - 1 : SHORT].sum() > MOST_SLIPS_IF_CAREFUL:
        return 0.0
    excess = matching[field, :lowest].sum() - _put_down_to_errors(matching, meanings, field)
    return float(max(excess, 0) / chance[field, :lowest].sum())


def _put_down_to_errors(matching: Floats, meanings: Meanings, field: int) -> float:
    """The share of true pairs that errors may give a stranger's first name or birth date.

    Nothing in one pair tells a twin from a person under another first name. Files that garble the field
    nearly beyond knowing, or get even sexes, births and numbers wrong, hold many of the second.
    """
    own, different = matching[field], matching[:, :DIFFERENT_LEVELS].sum(axis=1)
    if meanings[field] is Meaning.BIRTH_DATE:
        return float(DATES_PER_GARBLED * min(own[DIFFERENT_LEVELS - 1], own[DIFFERENT_LEVELS:CLOSE].sum()))
    others = [share for share, meaning in zip(different, meanings, strict=True) if meaning in _SELDOM_WRONG]
    by_others = min(NAMES_PER_ERROR * float(np.mean(others or [0])), MOST_DIFFERENT)
    return float(
        max(by_others - own[1:DIFFERENT_LEVELS].sum(), NAMES_PER_ERROR * own[1:DIFFERENT_LEVELS].min())
    )


def may_depend(meanings: Meanings) -> Bools:
    """By condition (see `pattern_counts`) and field: whether meeting it can make strangers agree there.

    Left free, the fit can explain true pairs away as strangers whose fields go together. But a birthday has
    nothing to do with a name or a home, unless it is a default that many share.
    Nor do strangers share a national number.
    """
    fields = len(meanings)
    is_birth, is_number, is_unrelated = (
        np.array([meaning in among for meaning in meanings])
        for among in (
            BIRTHS,
            (Meaning.NATIONAL_NUMBER,),
            (*PERSON_NAMES, *HOME, Meaning.PHONE, Meaning.EMAIL),
        )
    )
    related = ~(np.outer(is_birth, is_unrelated) | np.outer(is_unrelated, is_birth))
    by_one = np.repeat(related[:, None], STATES, axis=1)
    by_one[is_birth, -1] = True
    by_one[is_number, EXACT:] = False
    related[is_number] = False
    by_two = related[:, None] & related[None]
    return np.concatenate([by_one.reshape(-1, fields), by_two.reshape(-1, fields)])
