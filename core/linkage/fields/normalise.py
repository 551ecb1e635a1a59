"""Making two spellings of one value alike: case, spaces, punctuation and accents."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from ...tables.table import Texts

END = 0
_SILENT_MARKS = "'’‘`´ʼʻ."
_PLAIN_LETTERS = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "ё": "е"}
# Only these scripts' marks are accents that people leave off. Elsewhere a mark makes another letter.
_ACCENTED_SCRIPTS = ("LATIN", "GREEK", "COMBINING", "HEBREW", "ARABIC")


class _Replacements(dict[int, str | None]):
    def __missing__(self, code: int) -> str | None:
        self[code] = replacement = "".join(map(_simplest, chr(code).casefold())) or None
        return replacement


def _simplest(character: str) -> str:
    category = unicodedata.category(character)
    if character in _SILENT_MARKS or category == "Cf":
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category[0] not in "LMN":
        return " "
    if unicodedata.name(character, "").startswith(_ACCENTED_SCRIPTS):
        parts = [part for part in unicodedata.normalize("NFD", character) if not unicodedata.combining(part)]
    else:
        parts = [character]
    return "".join(_PLAIN_LETTERS.get(part, part) for part in parts)


_REPLACEMENTS = _Replacements({END: chr(END)})


def normalise(value: str) -> str:
    """One value as the encoder sees it."""
    return " ".join(_simplified(value.replace(chr(END), " ")).split())


def normalised_characters(values: Texts) -> NDArray[np.uint32]:
    """The code points of all values, each closed by END. Runs of spaces are left to `cut_qgrams`."""
    start, stop = values.offsets[0], values.offsets[-1]
    data = values.data[start:stop]
    joined = np.insert(np.where(data == END, ord(" "), data), values.offsets[1:] - start, END)
    return np.frombuffer(_simplified(joined.tobytes().decode()).encode("utf-32-le"), "<u4")


def _simplified(text: str) -> str:
    # The acute accent, often typed for an apostrophe, would decompose into a space.
    return unicodedata.normalize("NFKC", text.replace("´", "")).translate(_REPLACEMENTS)
