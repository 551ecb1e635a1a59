"""From a table's columns to the fields that are encoded."""

from .ids import ROW_NUMBERS
from .mapping import NAME_KEY, DateOrder, FieldMapping, FieldSource, LeftOut, Mapping, Part
from .profile import Placeholder, Profile

__all__ = [
    "NAME_KEY",
    "ROW_NUMBERS",
    "DateOrder",
    "FieldMapping",
    "FieldSource",
    "LeftOut",
    "Mapping",
    "Part",
    "Placeholder",
    "Profile",
]
