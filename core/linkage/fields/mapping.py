"""Which columns of each file make up each field."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from .kinds import Kind

NAME_KEY = "name"  # First and last names share it, so that they can be compared crosswise.


class DateOrder(StrEnum):
    DMY = "dmy"
    MDY = "mdy"
    YMD = "ymd"
    SERIAL = "serial"  # Excel's count of days.


class Part(StrEnum):
    """The part of a value that a field takes."""

    WHOLE = "whole"
    GIVEN = "given"  # Of a full name.
    FAMILY = "family"
    NUMBER = "number"  # Of an address.
    STREET = "street"
    YEAR = "year"  # Of a date.


@dataclass(frozen=True)
class Source:
    """How one file supplies a field. With no columns, the field is blank throughout.

    Several columns are joined with spaces; for a date they are its parts, in `date_order`.
    A date order of None is decided from the values. `blanks` are placeholders that count as blank.
    """

    columns: tuple[str, ...] = ()
    part: Part = Part.WHOLE
    date_order: DateOrder | None = None
    blanks: tuple[str, ...] = ()


@dataclass(frozen=True)
class FieldMapping:
    """A field, with one source for each file at hand."""

    name: str
    kind: Kind
    key: str
    sources: tuple[Source, ...]


@dataclass(frozen=True)
class LeftOut:
    """A column of file `side` that is in no field."""

    side: int
    column: str
    reason: str


@dataclass(frozen=True)
class Mapping:
    """`notes` name the guesses that deserve a second look."""

    fields: tuple[FieldMapping, ...]
    left_out: tuple[LeftOut, ...] = ()
    notes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Mapping":
        """Raises KeyError, TypeError or ValueError if `stored` did not come from `to_json`."""
        return cls(
            tuple(
                FieldMapping(
                    str(f["name"]), Kind(f["kind"]), str(f["key"]), tuple(map(_source, f["sources"]))
                )
                for f in stored["fields"]
            ),
            tuple(LeftOut(int(c["side"]), str(c["column"]), str(c["reason"])) for c in stored["left_out"]),
            tuple(map(str, stored["notes"])),
        )


def _source(stored: dict[str, Any]) -> Source:
    order = None if stored["date_order"] is None else DateOrder(stored["date_order"])
    columns, blanks = (tuple(map(str, stored[key])) for key in ("columns", "blanks"))
    return Source(columns, Part(stored["part"]), order, blanks)
