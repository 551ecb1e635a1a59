"""Where a custodian's files are saved. The folders' names say who gets each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from os.path import lexists
from pathlib import Path

from ....core.linkage.exchange.encoded_file import SUFFIX

FOR_UNIT, FOR_PARTNERS, PRIVATE = "send-to-linkage-unit", "send-to-partner", "keep-private"
MAP_ENDING = "-ids.csv"


def stem_of(table: Path) -> str:
    return Path(table.name.removesuffix(".gz")).stem


@dataclass(frozen=True)
class CustodianFolder:
    """`name` is the encoded file's, by which the linkage unit knows the source."""

    path: Path
    name: str

    @classmethod
    def planned(cls, table: Path, name: str, place: Path | None = None) -> "CustodianFolder":
        """In a new folder under `place`, so that an earlier secret or ID map is never in the way."""
        folders = (f"{stem_of(table)}-encoded" + (f"-{number}" if number > 1 else "") for number in count(1))
        free = next(folder for folder in folders if not (place and lexists(place / folder)))
        return cls((place or Path()) / free, name)

    @property
    def encoded(self) -> Path:
        return self.path / FOR_UNIT / f"{self.name}{SUFFIX}"

    @property
    def secret(self) -> Path:
        return self.path / FOR_PARTNERS / "secret.key"

    @property
    def settings(self) -> Path:
        return self.path / FOR_PARTNERS / "fields.json"

    @property
    def id_map(self) -> Path:
        return self.path / PRIVATE / f"{self.name}{MAP_ENDING}"

    def kept(self, shared: Path) -> Path:
        """The custodian's own copy of the secret or the settings, for their next file."""
        return self.path / PRIVATE / shared.name

    def names(self, paths: Sequence[Path]) -> str:
        return "\n".join([f"{paths[0].parent.name}/", *(f"  {path.name}" for path in paths)])
