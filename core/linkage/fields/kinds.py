"""The kinds of value that a field can hold."""

from enum import StrEnum

MAX_FIELDS = 32


class Kind(StrEnum):
    """What a field holds, which decides how its values are cut into q-grams."""

    NAME = "name"
    TEXT = "text"
    DATE = "date"
    CODE = "code"
    CATEGORY = "category"


WORDY_KINDS = (Kind.NAME, Kind.TEXT, Kind.CODE)  # Among things, such values stray into each other's columns.
