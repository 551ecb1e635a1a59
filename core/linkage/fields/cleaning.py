"""The cleaning that a field's meaning calls for.

No rewrite may depend on the other file: custodians who never meet must arrive at the same text.
Stored filters depend on every rewrite here.
"""

import re
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from ...arrays import Bools
from ...tables.table import Column, Texts
from .meanings import PERSON_NAMES, Meaning

Rewrite = Callable[[str], str]  # Takes and gives all of a column's values, each between two line ends.

PHONE_DIGITS = 8  # No country's or trunk prefix reaches into the last eight.
LEAST_SHARE_UNNAMED = 1 / 5000  # Where it is rarer, "Boy" or "Baby" is a real name or a slip.
MOST_SHARE_APART = 0.1
_LETTER_BITS = 31  # Those of a byte that are the same in either case.
_LINE_END = ord("\n")
_SUFFIXES = {"jr": "jr jnr junior", "sr": "sr snr senior", "ii": "ii 2nd", "iii": "iii 3rd", "iv": "iv 4th"}
_SUFFIX_OF = {word: suffix for suffix, words in _SUFFIXES.items() for word in words.split()}
_SUFFIX = rf"({'|'.join(_SUFFIX_OF)})\b\.?"
_NEWBORN = (
    r"(?:baby ?boy|baby ?girl|baby|infant|newborn|neonate|unnamed|boy|girl|male|female|twin|triplet|bb|bg"
    r"|säugling|neugeborenes|bébé|nouveau[- ]née?|reci[eé]n[- ]na[s]?cid[oa]|neonat[oa])"
)
# "Baby Girl", "Twin 2", "Baby A" and "Baby of Ann Lee".
_NO_NAME = rf"{_NEWBORN}(?:[ ./-]+(?:{_NEWBORN}|[a-d1-4]|i+|one|two|of .*)){{0,4}}\.?"
_NO_HOME = ("no fixed abode", "no fixed address", "nfa", "homeless")
_STREET_WORDS = """street st, road rd, avenue ave, drive dr, lane ln, court ct, place pl, boulevard blvd,
    close cl, crescent cres, terrace ter, square sq, circle cir, highway hwy, apartment apt"""
_ABBREVIATIONS = dict(pair.split() for pair in _STREET_WORDS.split(","))


def _rewrite(pattern: str, replacement: str | Callable[[re.Match[str]], str] = "") -> Rewrite:
    return lambda lines: re.sub(pattern, replacement, lines, flags=re.IGNORECASE | re.MULTILINE)


def _last_digits(count: int) -> Rewrite:
    def rewrite(lines: str) -> str:
        numbers = re.sub(r"[^\d\n]+", "", lines).split("\n")
        return "\n".join([number[-count:].zfill(count) if number else "" for number in numbers])

    return rewrite


_WITHOUT_SUFFIX = _rewrite(rf"[ ,] *{_SUFFIX}(?=,| *$)")
_NAME = (_rewrite(r"\n(?:mr|mrs|ms|miss|mx|dr|prof)\.? +(?=\S)", "\n"), _WITHOUT_SUFFIX)
_NO_NAMES = dict.fromkeys(PERSON_NAMES, _rewrite(rf"\n{_NO_NAME}$", "\n"))
# Some hospitals write "BG" and the mother's name.
_NO_NAMES[Meaning.FIRST_NAME] = _rewrite(rf"\n(?:{_NO_NAME}|(?:b[bg]|baby ?boy|baby ?girl)[ -].*)$", "\n")
_NO_NAMES[Meaning.FULL_NAME] = _rewrite(rf"^{_NO_NAME}(?:,? |$)|,? {_NO_NAME}$")
_REWRITES: dict[Meaning, tuple[Rewrite, ...]] = {
    **dict.fromkeys(PERSON_NAMES, _NAME),
    Meaning.SUFFIX: (
        _rewrite(
            rf"^(?:(?:.*[ ,])?{_SUFFIX}(?:,.*)?|.*)$", lambda m: _SUFFIX_OF.get((m[1] or "").lower(), "")
        ),
    ),
    Meaning.SEX: (_rewrite(r"^(?:u|un|nk|ns|9|99)$"),),
    # Registers write 1 January where only the year is known.
    Meaning.BIRTH_DATE: (_rewrite(r"^(\d{4})0101$", r"\1"),),
    Meaning.NATIONAL_NUMBER: (_rewrite(r"^[x*#•]{3}.*$"),),
    Meaning.LAST_FOUR: (_last_digits(4),),
    Meaning.PHONE: (_rewrite(r"(?<=\d)[ ,]*(?:x|ext\w*\.?|#) ?\d{1,5}$"), _last_digits(PHONE_DIGITS)),
    Meaning.EMAIL: (_rewrite(r"^mailto:|^(?:no|none|no-?e?-?mail|unknown|na|declined|refused)@.*$"),),
    Meaning.ADDRESS: (
        _rewrite(rf"^(?:{'|'.join(_NO_HOME)})$"),
        _rewrite(rf" ({'|'.join(_ABBREVIATIONS)})\b", lambda m: f" {_ABBREVIATIONS.get(m[1].lower(), m[1])}"),
    ),
    Meaning.POSTCODE: (_rewrite(r"-(?<=\d{4}-)\d{4}$"),),
}


def cleaned(column: Column, meaning: Meaning | None) -> Column:
    if meaning not in _REWRITES:
        return column
    if meaning is Meaning.ADDRESS:
        # Nearly every row has its own, so only those that may change are looked at.
        may_change = _have_words(column.values, [*_ABBREVIATIONS, *_NO_HOME])
        column = _apply_among(_REWRITES[meaning], column, may_change)
    else:
        column = _apply(_REWRITES[meaning], column)
    if meaning in _NO_NAMES:
        named = _apply([_NO_NAMES[meaning]], column)
        is_changed = np.diff(named.values.offsets) != np.diff(column.values.offsets)
        if is_changed[column.codes].mean() >= LEAST_SHARE_UNNAMED:
            return named
    return column


def _have_words(texts: Texts, words: Sequence[str]) -> Bools:
    """Whether each value has a word that starts with the same four letters as one of these."""
    letters = np.append(texts.data & _LETTER_BITS, np.zeros(4, np.uint8))
    is_wanted = np.zeros((_LETTER_BITS + 1,) * 4, np.bool_)
    for word in words:
        is_wanted[tuple(byte & _LETTER_BITS for byte in word[:4].encode())] = True
    starts = np.concatenate([texts.offsets[:-1], np.flatnonzero(texts.data == ord(" ")) + 1])
    found = starts[is_wanted[tuple(letters[place:][starts] for place in range(4))]]
    has_word = np.zeros(len(texts) + 1, np.bool_)
    has_word[np.searchsorted(texts.offsets, found, "right") - 1] = True
    return has_word[:-1]


def _apply_among(rewrites: Sequence[Rewrite], column: Column, among: Bools) -> Column:
    if among.mean() > MOST_SHARE_APART:
        return _apply(rewrites, column)
    chosen, places = np.flatnonzero(among), np.arange(len(among), dtype=np.int32)
    apart = _apply(
        rewrites, Column("", places[: len(chosen)], Texts.of(map(column.values.__getitem__, chosen.tolist())))
    )
    places[chosen] = len(among) + apart.codes
    return Column(column.name, places[column.codes], column.values.then(apart.values))


def _apply(rewrites: Sequence[Rewrite], column: Column) -> Column:
    """The rewrites run on all the values as one text, which is far quicker than a call for each."""
    texts = column.values
    data = np.where(texts.data == _LINE_END, np.uint8(ord(" ")), texts.data)
    lines = np.insert(data, texts.offsets, _LINE_END).tobytes().decode()
    changed = reduce(lambda text, rewrite: rewrite(text), rewrites, lines)
    if changed == lines:
        return column
    data = np.frombuffer(changed[1:].encode(), np.uint8)
    ends = np.flatnonzero(data == _LINE_END)
    offsets = np.concatenate([[0], ends - np.arange(len(ends))])
    return Column(column.name, column.codes, Texts(data[data != _LINE_END], offsets))


def has_suffix(name: str) -> bool:
    return _WITHOUT_SUFFIX(name) != name


def is_cut_short(number: str) -> bool:
    """Whether only the last four digits are there, as in XXX-XX-1234 or 1234."""
    return bool(re.fullmatch(r"[xX*#•\W]*\d{1,4}", number))
