"""What a column's heading, or a cell, says about its purpose."""

import re

from .names import loose_key

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)")
_ORDER = re.compile(
    r"\b(order|invoice|trans(action|aktion)?|txn|tid|basket|receipt|ticket|bill|cart|session|visit|sale|"
    r"encounter|bestell\w*|auftrag\w*|beleg\w*|bon|commande|panier|pedido|factura|ordine)s?(id|no|nr|number)?\b"
)
_PERSON = re.compile(r"\b(customer|member|user|client|patient|person|kunde\w*)(id|no|nr|number)?\b")
_ID = re.compile(r"\b(id|no|nr|num|number|ref|key|code|index)\b")
_ITEM = re.compile(
    r"\b(item|produ[ck]t|article|artikel|sku|stock|goods|description|produit|producto|art[ií]culo|prodotto)"
    r"s?(id|name|code|description|n?r|no|nummer)?\b"
)
_NAME = re.compile(r"name|description|title|bezeichnung")
_DETAIL = re.compile(
    r"\b(date|time|day|datum|qty|quantity|count|price|cost|total|amount|value|line|status|type|category)\b"
)

TICKS = frozenset({"1", "1.0", "1e+00", "true", "t", "yes", "y", "x", "✓", "✔", "wahr", "ja", "vrai", "oui"})
BLANKS = frozenset(
    {"", "0", "0.0", "0e+00", "false", "f", "no", "n", "?", "-", "na", "n/a", "nan", "null", "none"}
    | {"falsch", "nein", "faux", "non"}
)
TOTALS = frozenset({"total", "totals", "grand total", "sum", "all", "summe", "gesamt"})
_QUANTITY = re.compile(r"-?\d{1,9}([.,]\d{1,9})?(e[+-]?\d{1,2})?")


def ticked(cell: str) -> bool | None:
    """Whether a one-hot cell says the item was bought, or None if it is neither a tick nor a quantity."""
    word = cell.strip().casefold()
    if _QUANTITY.fullmatch(word):
        return float(word.replace(",", ".")) > 0
    word = word if word in BLANKS else loose_key(word)
    return word in TICKS if word in TICKS or word in BLANKS else None


def id_score(heading: str) -> int:
    """How strongly the heading suggests a column that names baskets. Zero is not at all."""
    words = _words(heading)
    if _DETAIL.search(words) or _ITEM.search(words):
        return 0
    subject = 4 if _ORDER.search(words) else 2 if _PERSON.search(words) else 0
    return subject + bool(_ID.search(words) if subject else _ID.fullmatch(words))


def item_score(heading: str) -> int:
    """The same for a column of items. Names come before codes, because people choose itemsets by name."""
    words = _words(heading)
    if _DETAIL.search(words) or not _ITEM.search(words):
        return 0
    return 3 if _NAME.search(words) else 1 if _ID.search(words) or "sku" in words else 2


def is_heading(cell: str) -> bool:
    return len(cell) < 40 and len(cell.split()) <= 3 and bool(id_score(cell) or item_score(cell))


def _words(heading: str) -> str:
    return loose_key(_CAMEL_HUMP.sub(" ", heading))
