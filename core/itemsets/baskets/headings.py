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
_LINE_ITEM = re.compile(r"\bline ?item")
_BARCODE = re.compile(r"\b(sku|ean|upc|gtin|bar ?code|asin|plu|isbn)\b")
_CODE = re.compile(
    r"(item|produ[ck]to?|produit|article|art[ií]culo|artikel|art|stock|goods|part|material|variant)? ?"
    r"(id|code|no|nr|num|number|nummer|ref|key)|(code|c[oó]digo|r[ée]f\w*|id)( (de )?(produ|art)\w+)?"
)
_BARE_NAME = re.compile(
    r"name|title|desc|bezeichnung|libell[ée]|d[ée]signation|nombre|descri\w+|omschrijving"
)
_QUANTITY_WORD = re.compile(
    r"\b(qty|qnty|quantit(y|ies|é|e|à|a)|qt[ée]|units|pieces|pcs|\w*menge|anzahl|stück(zahl)?|cantidad|"
    r"quantidade|aantal|antal|ilość)\b|^(item )?count$"
)
_AMOUNT = re.compile(
    r"\b(amount|amt|(sub|line)?total|price|value|revenue|sales|net|gross|paid|\w*betrag|umsatz|\w*preis|summe|"
    r"montant|prix|importe|precio|importo|prezzo|bedrag)\b"
)
_ASIDE = re.compile(
    r"\b(discount|disc|coupon|rabatt|tax|vat|profit|margin|change|balance|points|stock|inventory|hand|per|"
    r"pack|min|max|back\w*|return\w*|refund\w*|cancel\w*|rounding|adjust\w*)\b"
)
_SIZE = re.compile(r"\b(cost|weight|length|width|height|volume|rate|rrp|msrp)\b")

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
    words = words_of(heading)
    if _DETAIL.search(words) or _ITEM.search(words):
        return 0
    subject = 4 if _ORDER.search(words) else 2 if _PERSON.search(words) else 0
    return subject + bool(_ID.search(words) if subject else _ID.fullmatch(words))


def item_score(heading: str) -> int:
    """The same for a column of items. Names come before codes, because people choose itemsets by name."""
    words = words_of(heading)
    if _DETAIL.search(words) or not _ITEM.search(words):
        return 0
    return 3 if _NAME.search(words) else 1 if _ID.search(words) or "sku" in words else 2


def is_heading(cell: str) -> bool:
    return len(cell) < 40 and len(cell.split()) <= 3 and bool(id_score(cell) or item_score(cell))


def is_order(heading: str) -> bool:
    return bool(_ORDER.search(words_of(heading)))


def is_person(heading: str) -> bool:
    words = words_of(heading)
    return bool(_PERSON.search(words)) and not _ORDER.search(words)


def is_code(heading: str) -> bool:
    words = words_of(heading)
    return bool(_BARCODE.search(words) or _CODE.fullmatch(words))


def is_line_id(heading: str) -> bool:
    """Such as order_item_id."""
    words = words_of(heading)
    return bool(_ORDER.search(words) and _ID.search(words)) and "code" not in words


def is_name(heading: str) -> bool:
    return bool(_BARE_NAME.fullmatch(words_of(heading))) or (item_score(heading) > 1 and not is_code(heading))


def is_quantity(heading: str) -> bool:
    words = words_of(heading)
    return bool(_QUANTITY_WORD.search(words)) and not _ASIDE.search(words) and not _AMOUNT.search(words)


def is_amount(heading: str) -> bool:
    words = words_of(heading)
    return bool(_AMOUNT.search(words)) and not _ASIDE.search(words)


def is_measure(heading: str) -> bool:
    """Of numbers that count or weigh something, and name nothing."""
    words = words_of(heading)
    return any(pattern.search(words) for pattern in (_QUANTITY_WORD, _AMOUNT, _ASIDE, _SIZE))


def words_of(heading: str) -> str:
    return _LINE_ITEM.sub("item", loose_key(_CAMEL_HUMP.sub(" ", heading)))
