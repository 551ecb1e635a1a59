"""What every role's model offers the wizard."""

from enum import StrEnum
from pathlib import Path
from typing import ClassVar, TypeVar

from ....core.linkage.exchange.inputs import Inputs
from ....workers.linkage.projects import LinkProject
from ....workers.pool.monitor import Monitor
from ....workers.pool.processes import WorkerPool

Item = TypeVar("Item")


class Role(StrEnum):
    BOTH = "both"  # Holds both files.
    CUSTODIAN = "custodian"  # Encodes one file for a linkage unit.
    UNIT = "unit"  # Links two encoded files.
    RECIPIENT = "recipient"  # Opens a result from the linkage unit.


class Model:
    """Read the attributes freely. Where there is a method, change them through it: it drops what depended."""

    role: ClassVar[Role]
    reopening_notes: ClassVar[tuple[str, ...]] = ()
    revision = 0
    inputs: Inputs | None = None

    @property
    def input_paths(self) -> list[Path | None]:
        """Files that nothing may be saved over."""
        return []

    def project(self) -> LinkProject:
        return LinkProject(self.role)

    def restore(self, project: LinkProject, pool: WorkerPool, monitor: Monitor) -> None:
        """Read the project's inputs again, and go as far as they still allow."""

    def _drop_filters(self) -> None:
        self.inputs = None
        self.revision += 1


def with_item(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])
