"""The field settings that both custodians share, and the filters made with them."""

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import accumulate

from ..fields.kinds import Kind
from ..fields.meanings import Meaning

WORD_BITS = 64


class Style(StrEnum):
    """How fields become filters."""

    FIELDS = "fields"  # One filter per field, concatenated.
    RECORD = "record"  # All fields in one filter (CLK).
    PAPER = "paper"  # One filter per field, with bigrams whatever the kind.


@dataclass(frozen=True)
class Field:
    """One field's filter: `bits` long (L), with `hashes` bits set per q-gram (F).

    `key` labels the field's own key, derived from the secret. Two fields with one label and
    equal settings can be compared crosswise. `meaning` is None if it is not known.
    """

    name: str
    kind: Kind
    key: str
    bits: int
    hashes: int
    meaning: Meaning | None = None


@dataclass(frozen=True)
class FieldSettings:
    """Everything but the secret that decides how a record is encoded. It holds no data values.

    `record_bits` and `noise` (the share of bits flipped) apply to whole-record filters only.
    Filters made by another program are a whole-record settings with no fields. Settings of the first
    revision have no `cleaning`: their meanings set priors, but change no value.
    """

    fields: tuple[Field, ...]
    style: Style = Style.FIELDS
    record_bits: int = 1024
    noise: float = 0.0
    cleaning: bool = True

    @property
    def layout(self) -> "FieldSettings":
        """What decides where a value's bits lie. Files can be linked if this is equal."""
        return replace(self, fields=tuple(replace(f, meaning=None) for f in self.fields), cleaning=False)

    @property
    def filter_bits(self) -> tuple[int, ...]:
        """The length of each filter in a record."""
        if self.style is Style.RECORD:
            return (self.record_bits,)
        return tuple(field.bits for field in self.fields)

    @property
    def word_bounds(self) -> tuple[int, ...]:
        """Filter i fills the 64-bit words from `word_bounds[i]` up to `word_bounds[i + 1]`."""
        return (0, *accumulate(-(-bits // WORD_BITS) for bits in self.filter_bits))

    @property
    def words(self) -> int:
        return self.word_bounds[-1]
