"""Where a custodian's files are saved. The folders' names say who gets each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from os.path import lexists
from pathlib import Path

from ....core.linkage.exchange.encoded_file import SUFFIX


@dataclass(frozen=True)
class CustodianFolder:
    path: Path
    name: str

    @classmethod
    def planned(cls, table: Path, place: Path | None = None) -> "CustodianFolder":
        """In a new folder under `place`, so that an earlier secret or ID map is never in the way."""
        name = Path(table.name.removesuffix(".gz")).stem
        folders = (f"{name}-encoded" + (f"-{number}" if number > 1 else "") for number in count(1))
        free = next(folder for folder in folders if not (place and lexists(place / folder)))
        return cls((place or Path()) / free, name)

    @property
    def encoded(self) -> Path:
        return self.path / "send-to-linkage-unit" / f"{self.name}{SUFFIX}"

    @property
    def secret(self) -> Path:
        return self.path / "send-to-partner" / "secret.key"

    @property
    def settings(self) -> Path:
        return self.path / "send-to-partner" / "fields.json"

    @property
    def id_map(self) -> Path:
        return self.path / "keep-private" / f"{self.name}-ids.csv"

    def names(self, paths: Sequence[Path]) -> str:
        return "\n".join([f"{paths[0].parent.name}/", *(f"  {path.name}" for path in paths)])
