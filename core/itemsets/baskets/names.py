"""Item names: when two spellings are one item, and the order in which items are numbered."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from ...arrays import Bools, Rows
from .itemsets import Baskets, Itemsets

_DIGITS = re.compile(r"([0-9]+)")
_NOT_A_WORD = re.compile(r"[\W_]+")
_MEANINGFUL = re.compile(r"[<>≤≥+%]|(?<!\w)-(?=\d)")
_LOOSE_SPACE = re.compile(r"(?<!\d) | (?!\d)")
_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\u2060\ufeff\u00ad"))


def item_key(name: str) -> str:
    """Names with the same key look the same, and are one item."""
    return " ".join(unicodedata.normalize("NFC", name.translate(_INVISIBLE)).split())


def loose_key(name: str) -> str:
    """Equal for names that differ only in capitals, punctuation or the width of letters."""
    return _NOT_A_WORD.sub(" ", unicodedata.normalize("NFKC", name).casefold()).strip() or name


def spelling_key(name: str) -> str:
    """Equal for names that differ only in capitals, punctuation or spacing. 1.5 is not 15, nor <5 >5."""
    key = item_key(name)
    if not any(map(str.isalpha, key)):
        return key
    return _LOOSE_SPACE.sub("", loose_key(key)) + "".join(_MEANINGFUL.findall(key))


def natural_key(name: str) -> tuple[list[str | tuple[int, str]], str]:
    """Sorts 9 before 10, and apple before Banana."""
    parts = _DIGITS.split(name.casefold())
    return [(len(part), part) if place % 2 else part for place, part in enumerate(parts)], name


def number_items(
    owners: Rows, codes: Rows, spellings: Sequence[str], count: int, merges: bool = False
) -> tuple[Baskets, Bools, Rows]:
    """Baskets from pairs of basket and spelling; which of the `count` were not empty; each pair's item or -1.

    Items are numbered by name, so that nothing depends on the order of a file's rows or cells. With
    `merges`, near spellings are one item, under the commonest.
    """
    uses = np.bincount(codes, minlength=len(spellings))
    keys = list(map(spelling_key if merges else item_key, spellings))
    names: dict[str, str] = {}
    for code in np.argsort(-uses, kind="stable").tolist():
        if uses[code] and keys[code]:
            names.setdefault(keys[code], spellings[code].strip())
    ordered = sorted(names, key=lambda key: natural_key(item_key(names[key])))
    numbers = {key: number for number, key in enumerate(ordered)}
    items = np.array([numbers.get(key, -1) for key in keys], np.int32)[codes]
    rows = Itemsets.from_pairs(owners[items >= 0], items[items >= 0], count)
    is_filled = rows.lengths > 0
    filled = Itemsets(rows.items, rows.offsets[np.append(True, is_filled)])
    return Baskets(filled, tuple(names[key] for key in numbers)), is_filled, items


def lookalikes(names: Iterable[str]) -> list[list[str]]:
    """Groups of items that may be one item, spelt in several ways."""
    groups = defaultdict(list)
    for name in names:
        groups[spelling_key(name)].append(name)
    return [group for group in groups.values() if len(group) > 1]
