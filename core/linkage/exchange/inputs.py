"""The sources of a linkage with their filters, whether they were encoded here or received."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from ..encoding.encoded import Encoded
from ..encoding.settings import FieldSettings
from .source import Source


@dataclass(frozen=True, eq=False)
class Inputs:
    """`remarks` are from reading and pairing tables, and `notes` from encoding their values."""

    sources: tuple[Source, ...]
    encoded: tuple[Encoded, ...]
    remarks: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def settings(self) -> FieldSettings:
        """Of several revisions of the same settings, the latest knows the fields' meanings."""
        return max((own.settings for own in self.encoded), key=lambda settings: settings.cleaning)

    def with_once(self, sides: Collection[int]) -> "Inputs":
        """Just these sources have each person once."""
        sources = (replace(source, once=side in sides) for side, source in enumerate(self.sources))
        return replace(self, sources=tuple(sources))
