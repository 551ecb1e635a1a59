"""Values that people and programs write where nothing is known."""

import re

from .normalise import normalise
from .spelling import plain_number

_CERTAIN = """unknown, unk, not known, not given, not stated, not recorded, not available, not applicable,
    not provided, not specified, unspecified, undefined, missing, no data, no name, n/a, n/k, #n/a, #value!,
    #ref!, #name?, #div/0!, \\n, (null), (blank), (empty), (none), <na>, <null>, tbc, tbd, xxx, xxxx,
    unbekannt, keine angabe, k.a., inconnu, inconnue, non renseigné, desconocido, desconocida, sconosciuto,
    desconhecido, onbekend, okänd, ukendt, ukjent, nieznany, неизвестно, 不明, 未知"""
CERTAIN = frozenset(word.strip() for word in _CERTAIN.split(","))
# These are also names, or real codes.
DOUBTFUL = frozenset(["null", "na", "none", "nan", "nat", "nil", "blank", "empty", "n.a.", "nk", "-1"])
DEFAULT_DATES = frozenset(
    ["19000101", "18991230", "18991231", "18000101", "17530101", "19700101", "19010101"]
)
LONGEST = 24
MOST_SOUGHT = 1000  # Only among so many of a column's commonest values.
_FILLER = re.compile(r"[0\W]{4,}|[9\W]{5,}|9999-12-31|0001-01-01")
# Nines that are an amount, as 99.99 and 9,999 are, or 9 September 1999.
_REAL = re.compile(r"\W*\d+[.,]\d+\W*|9[-/.]9[-/.]99")


def fold(value: str) -> str:
    """The form in which a value is compared with the placeholders."""
    return value.strip().casefold()


def is_suspect(value: str) -> bool:
    return is_certain(value) or fold(value) in DOUBTFUL


def is_certain(value: str) -> bool:
    number = plain_number(value)  # 99999.0 is a filler, and 0.00 is zero.
    is_filler = bool(_FILLER.fullmatch(number) and not _REAL.fullmatch(number))
    return fold(value) in CERTAIN or is_filler or not (value.isalnum() or normalise(value))
