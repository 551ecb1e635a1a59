"""From a table's columns to the fields that are encoded."""

from .ids import ROW_NUMBERS
from .mapping import DateOrder, FieldMapping, FieldSource, Mapping, Part
from .profile import Profile

__all__ = ["ROW_NUMBERS", "DateOrder", "FieldMapping", "FieldSource", "Mapping", "Part", "Profile"]
