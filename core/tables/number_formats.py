"""Excel's number formats that make a number into a code: 000000, 000-00-0000, "P"0000 or (###) ###-####.

Those for amounts, with thousands, a currency, a unit or rounding, leave the number as it is stored.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache

from .cells import as_text

_TOKEN = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]|General|.', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<|>|=)(\d+)\]")
_PLACES = ("0", "#", "?")
_HOLDS: dict[str, Callable[[float, float], bool]] = {
    "<": float.__lt__,
    "<=": float.__le__,
    ">": float.__gt__,
    ">=": float.__ge__,
    "=": float.__eq__,
}


def is_code_format(format: str) -> bool:
    return any(tokens for _, tokens in _sections(format))


def shown(number: float, format: str) -> str:
    """As Excel shows it, if the format is a code's and drops no digit."""
    plain = as_text(number)
    holding = (
        tokens
        for condition, tokens in _sections(format)
        if not condition or _HOLDS[condition[1]](float(number), float(condition[2]))
    )
    tokens = next(holding, None)
    whole, _, fraction = plain.partition(".")
    if not tokens or not (whole + fraction).isdigit():
        return plain
    if "." not in tokens:
        return plain if fraction else _fill(tokens, whole)
    # One point may be the decimal point, as in the diagnosis 008.45.
    before, after = tokens[: tokens.index(".")], tokens[tokens.index(".") + 1 :]
    return f"{_fill(before, whole)}.{fraction.ljust(after.count('0'), '0')}".removesuffix(".")


def bare_number(code: str) -> str:
    """The number that is shown as this code, unless its format adds digits other than zeros."""
    whole, point, fraction = re.sub(r"[^\d.]", "", code).rpartition(".")
    if not point or "." in whole:
        return (whole + fraction).replace(".", "").lstrip("0") or "0"
    return f"{whole.lstrip('0') or 0}.{fraction}".rstrip("0").rstrip(".")


def _fill(tokens: list[str], digits: str) -> str:
    """From the right. The first place takes all the digits that are left."""
    left, first = list(digits), next(index for index, token in enumerate(tokens) if token in _PLACES)
    parts = []
    for index, token in reversed(list(enumerate(tokens))):
        if token not in _PLACES:
            parts.append(token[1:])
        elif left:
            parts.append("".join(left) if index == first else left.pop())
        elif token == "0":
            parts.append("0")
    return "".join(reversed(parts)).strip()


@cache
def _sections(format: str) -> list[tuple[re.Match[str] | None, list[str] | None]]:
    """The parts between semicolons, each with its condition."""
    parts: list[list[str]] = [[]]
    for token in _TOKEN.findall(format):
        if token == ";":
            parts.append([])
        else:
            parts[-1].append("0" if token == "General" else token)
    sections = [(_CONDITION.search("".join(part)), _code_tokens(part)) for part in parts]
    # Without conditions, the later ones are for negatives and zero.
    return sections if sections[0][0] else sections[:1]


def _code_tokens(tokens: list[str]) -> list[str] | None:
    """Digits' places, a decimal point, and literal texts, each after a backslash. None if it is no code's."""
    kept = []
    for token in tokens:
        if token in (*_PLACES, "."):
            kept.append(token)
        elif token[0] in '"\\':
            kept.append("\\" + (token[1:-1] if token[0] == '"' else token[1:]))
        elif token in "-+(): ":
            kept.append("\\" + token)
        elif token == "/" and "?" not in tokens:
            kept.append("\\/")
        elif token[0] not in "[_*" or re.match(r"\[\$[^-]", token):
            return None
    whole = kept[: kept.index(".")] if "." in kept else kept
    literal = "".join(token[1:] for token in kept)
    if not set(whole) & set(_PLACES) or any(unicodedata.category(sign) == "Sc" for sign in literal):
        return None
    if "." in kept:
        return kept if whole.count("0") > 1 and kept.count(".") == 1 else None
    last = max(index for index, token in enumerate(kept) if token in _PLACES)  # What follows may be a unit.
    return kept if whole.count("0") > 1 or any(token[1:].strip() for token in kept[:last]) else None
