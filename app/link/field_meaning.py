"""The meanings that a field can be given on the Fields page."""

from ...core.linkage.fields import FieldMapping
from ...core.linkage.fields.kinds import Kind
from ...core.linkage.fields.meanings import KINDS, ON_OFFER, Meaning

MEANINGS_HELP = (
    "The meaning decides how values are cleaned, and what a difference says. A birth date, a sex and a "
    "national number do not change, so they tell relatives apart. An address and a surname may.\n"
    "For anything else, choose which slips are forgiven.\n"
    "Name: misspellings, and words in another order.\n"
    "Text: the same, for longer values such as titles.\n"
    "Date: a wrong digit, or day and month swapped.\n"
    "Code: a wrong character in a number.\n"
    "Category: none; values either agree or do not."
)
# The others are shown by their own names.
_CAPTIONS = {
    Meaning.LAST_NAME: "Surname",
    Meaning.BIRTH_NAME: "Maiden name",
    Meaning.SUFFIX: "Suffix (Jr, Sr)",
    Meaning.EMAIL: "E-mail",
}


def meanings_on_offer(field: FieldMapping) -> dict[tuple[Meaning | None, Kind], str]:
    """The field's own is among them, even if only a guess gives it."""
    kinds = {meaning: KINDS[meaning] for meaning in ON_OFFER}
    if field.meaning:
        kinds[field.meaning] = field.kind
    offered = {
        (meaning, kind): _CAPTIONS.get(meaning, meaning.capitalize()) for meaning, kind in kinds.items()
    }
    return offered | {(None, kind): f"Other {kind.value}" for kind in Kind}
