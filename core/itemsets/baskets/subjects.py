"""Choosing by what is to be kept quiet, such as a product or a supplier, and not itemset by itemset."""

from dataclasses import dataclass, replace

from ...errors import VeilmatchError
from .completion import search_key
from .itemsets import Baskets, Itemset
from .sensitive import Catalogue, renamed
from .source import BasketFile

PRODUCT = ""


@dataclass(frozen=True)
class Subject:
    """Every combination with the product `name`, or with a product that has `name` in `column`.

    With `itself`, the products are to be infrequent even alone.
    """

    column: str
    name: str
    itself: bool = False

    @property
    def label(self) -> str:
        what = f"{self.column} “{self.name}”" if self.column else f"“{self.name}”"
        return f"Everything with {what}{', even alone' if self.itself else ''}"

    def renamed(self, baskets: Baskets) -> "Subject":
        return replace(self, name=renamed((self.name,), baskets)[0]) if self.column == PRODUCT else self

    def items(self, file: BasketFile) -> Itemset:
        """None, if the file lacks the name."""
        if self.column != PRODUCT:
            return file.groups.get(self.column, {}).get(self.name, ())
        return (file.baskets.names.index(self.name),) if self.name in file.baskets.names else ()


def subject_named(file: BasketFile, column: str, text: str) -> Subject:
    names = file.baskets.names if column == PRODUCT else tuple(file.groups[column])
    aliases = file.baskets.aliases if column == PRODUCT else {}
    if (number := Catalogue(names, aliases).find(text)) is not None:
        return Subject(column, names[number])
    what = f"value of “{column}”" if column else "product"
    if not search_key(text):
        raise VeilmatchError(f"Type the name of a {what}.")
    raise VeilmatchError(
        f"No {what} is called “{text.strip()[:80]}”. Type part of its name, and pick from the list."
    )


@dataclass(frozen=True)
class Search:
    """A search whose finds were all chosen, at the thresholds of the time. Only rules have a `confidence`."""

    query: str
    support: str
    confidence: str = ""
