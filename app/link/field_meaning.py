"""The meanings that a field can be given on the Fields page."""

from ...core.linkage.fields import FieldMapping
from ...core.linkage.fields.kinds import Kind
from ...core.linkage.fields.meanings import KINDS, Meaning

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
_CAPTIONS = {
    Meaning.FIRST_NAME: "First name",
    Meaning.MIDDLE_NAME: "Middle name",
    Meaning.LAST_NAME: "Surname",
    Meaning.BIRTH_NAME: "Maiden name",
    Meaning.FULL_NAME: "Full name",
    Meaning.SUFFIX: "Suffix (Jr, Sr)",
    Meaning.SEX: "Sex",
    Meaning.BIRTH_DATE: "Date of birth",
    Meaning.BIRTH_YEAR: "Year of birth",
    Meaning.BIRTH_ORDER: "Birth order",
    Meaning.NATIONAL_NUMBER: "National number",
    Meaning.LAST_FOUR: "Last four digits",
    Meaning.PHONE: "Phone",
    Meaning.EMAIL: "E-mail",
    Meaning.ADDRESS: "Address",
    Meaning.TOWN: "Town",
    Meaning.POSTCODE: "Postcode",
}


def meanings_on_offer(field: FieldMapping) -> dict[tuple[Meaning | None, Kind], str]:
    """The field's own is among them, even if only a guess gives it."""
    offered: dict[tuple[Meaning | None, Kind], str] = {}
    for meaning, caption in _CAPTIONS.items():
        offered[meaning, field.kind if meaning is field.meaning else KINDS[meaning]] = caption
    if field.meaning:
        offered.setdefault((field.meaning, field.kind), field.meaning.value.capitalize())
    return offered | {(None, kind): f"Other {kind.value}" for kind in Kind}
