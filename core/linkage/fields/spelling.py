"""One spelling for values that different programs write differently.

No rule here may depend on the other file: custodians who never meet must arrive at the same text.
"""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from .mapping import Part
from .normalise import normalise

_SEX_WORDS = {
    "m": "m male man boy männlich mann homme masculin h hombre masculino maschio mannelijk м муж 男",
    "f": """f female woman girl w weiblich frau femme féminin mujer femenino feminino femmina v vrouw k
        kvinna ж жен 女""",
}
_SEXES = {word: sex for sex, words in _SEX_WORDS.items() for word in normalise(words).split()}
# Three digits after the mark may be thousands, so 60,000 is left alone.
_DECIMAL = re.compile(r"(?![1-9]\d{0,2}[.,]\d{3}$)([-+]?\d+)(?:\.0+|,00?|([.,]\d*[1-9])0*)")
_EXPONENT = re.compile(r"-?\d([.,]\d+)?E[-+][01]\d", re.ASCII)
_FLOAT_NOISE = re.compile(r"-?\d{1,6}[.,]\d{1,6}(0{6,}|9{6,})\d{1,2}", re.ASCII)  # 99.09999999999999
_GROUPED = re.compile(r"(-?[1-9]\d{0,2}([,.' \xa0\u202f])\d{3}(?:\2\d{3})*)(?!\2)([.,]\d\d?)")
_PRICE = re.compile(r"[$€£¥]\s?(\d[\d,.'\s]*)|(\d[\d,.'\s]*?)\s?[$€£¥]")
_HOUSE_NUMBER = re.compile(r"^\d+[a-z]?(?:[-/]\d+[a-z]?)?\b|\b\d+ ?[a-z]?(?:[-/]\d+[a-z]?)?$", re.IGNORECASE)
_PARTICLE_WORDS = "van von de der den del della di da dos du la le ter ten al el bin st"
_PARTICLES = frozenset(_PARTICLE_WORDS.split())
NAMES_REMEMBERED = 1 << 16  # Whole names seldom repeat, but their halves do.
_NAME_PARTS = {Part.GIVEN: 0, Part.FAMILY: 1}
_HONORIFICS = frozenset(["mr", "mrs", "ms", "miss", "mx", "dr", "prof", "sir", "jr", "sr", "ii", "iii"])


def plain_number(value: str) -> str:
    """1234.0 as 1234, 12,50 and 1.25E+01 as 12.5, and $1,200.50 as 1200.5."""
    if value.isdecimal() or value[:1].isalpha():
        return value
    if price := _PRICE.fullmatch(value):
        value = price[1] or price[2]
    if grouped := _GROUPED.fullmatch(value):
        value = grouped[1].replace(grouped[2], "") + grouped[3]
    elif _EXPONENT.fullmatch(value):
        return f"{Decimal(value.replace(',', '.')).normalize():f}"
    if _FLOAT_NOISE.fullmatch(value):
        value = f"{float(value.replace(',', '.')):.9f}"
    number = _DECIMAL.fullmatch(value)
    return number[1] + (number[2] or "").replace(",", ".") if number else value


def is_rounded(value: str) -> bool:
    """Whether a spreadsheet has dropped the last digits of a long number, as in 1.23E+11."""
    digits, _, exponent = value.partition("E+")
    return bool(exponent and _EXPONENT.fullmatch(value)) and int(exponent) >= max(10, len(digits) - 1)


def plain_code(value: str) -> str:
    """Without the leading zeros, which a spreadsheet may have dropped from the other file."""
    value = plain_number(value)
    return value.lstrip("0") or value[:1]


def sex_of(value: str) -> str | None:
    return _SEXES.get(normalise(value))


def are_sexes(counted: Iterable[tuple[str, int]]) -> bool:
    """Whether values, each with its count, are mostly words for both sexes."""
    shares = {"m": 0, "f": 0, None: 0}
    for value, count in counted:
        shares[sex_of(value)] += count
    return shares["m"] + shares["f"] > 4 * shares[None]


def take_part(value: str, part: Part) -> str:
    if part in _NAME_PARTS:
        return _split_name(value)[_NAME_PARTS[part]]
    if part in (Part.NUMBER, Part.STREET):
        number = _HOUSE_NUMBER.search(value)
        if part is Part.NUMBER:
            return number[0] if number else ""
        return _HOUSE_NUMBER.sub("", value, count=1).strip(" ,")
    return value


@lru_cache(maxsize=NAMES_REMEMBERED)
def _without_honorifics(names: str) -> str:
    return " ".join([word for word in names.split() if word.rstrip(".").lower() not in _HONORIFICS])


def _split_name(value: str) -> tuple[str, str]:
    """The given names and the family name of "Ada van Dam" or "van Dam, Ada"."""
    family, _, given = value.partition(",")
    if given := _without_honorifics(given):
        return given, _without_honorifics(family)
    before = _without_honorifics(family).split()
    start = len(before) - 1
    while start > 1 and before[start - 1].lower() in _PARTICLES:
        start -= 1
    return " ".join(before[:start]), " ".join(before[start:])
