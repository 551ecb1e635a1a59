"""The model of each role."""

from dataclasses import replace
from pathlib import Path

from .... import resources
from ....core.errors import VeilmatchError
from ....core.linkage.exchange.encoded_file import EncodedFile, inputs_of
from ....core.linkage.exchange.results import Resolved
from ....core.tables.table import Column
from ....workers.linkage.parties import open_encoded
from ....workers.linkage.projects import LinkProject, ProjectInput, open_project
from ....workers.linkage.reading import FileChoice
from ....workers.pool.monitor import Monitor
from ....workers.pool.processes import WorkerPool
from .base import Model, Role, with_item, without_item
from .custodian import CustodianModel
from .linking import LinkingModel
from .tables import TablesModel


class HolderModel(TablesModel, LinkingModel):
    role = Role.BOTH

    def use_sample(self) -> None:
        self.choose(0, FileChoice(resources.PEOPLE_A))
        self.choose(1, FileChoice(resources.PEOPLE_B))
        self.truth = resources.PEOPLE_TRUTH

    def choose(self, side: int, choice: FileChoice) -> None:
        self._make_way(side, choice.path)
        super().choose(side, choice)

    @property
    def values(self) -> tuple[tuple[Column, ...], ...] | None:
        return self.inspected.values if self.inspected else None

    def restore(self, project: LinkProject, pool: WorkerPool, monitor: Monitor) -> None:
        super().restore(project, pool, monitor)
        self._read_as_stored(project, pool, monitor)
        if project.result and self.has_fields:
            if tuple(map(len, self.sound_files)) != project.result.sizes:
                raise VeilmatchError(
                    "A file now reads as more or fewer records than were linked, so the links were not "
                    "restored. Check the Files step, then run again."
                )
            self.set_inspected(self.encode(pool, monitor))
        self._restore_result(project)

    def _rows_read(self) -> object:
        return [(file.sha256, file.options) for file in self.sound_files]


class UnitModel(LinkingModel):
    role = Role.UNIT
    received: tuple[EncodedFile | None, ...] = ()
    mismatch: str | None = None  # Why the files cannot be linked together.

    def set_received(self, side: int, file: EncodedFile) -> None:
        """A new side adds a file."""
        self._make_way(side, file.source.path)
        self.received = with_item(self.received, side, file)
        self._drop_filters()
        self._gather()

    def remove(self, side: int) -> None:
        self.received = without_item(self.received, side)
        super().remove(side)
        self._gather()

    @property
    def paths(self) -> tuple[Path | None, ...]:
        return tuple(file.source.path if file else None for file in self.received)

    def project(self) -> LinkProject:
        inputs = (
            ProjectInput(FileChoice(f.source.path), f.source.sha256) if f else None for f in self.received
        )
        return replace(super().project(), inputs=tuple(inputs))

    def restore(self, project: LinkProject, pool: WorkerPool, monitor: Monitor) -> None:
        super().restore(project, pool, monitor)
        self.received = (None,) * len(project.inputs)
        for side, each in enumerate(project.inputs):
            if each:
                self.set_received(side, *open_encoded((each.choice.path,), pool, monitor))
        self.truth = project.truth
        self._restore_result(project)

    def _gather(self) -> None:
        self.mismatch = None
        try:
            if self.received and all(self.received):
                self.inputs = inputs_of([each for each in self.received if each])
        except VeilmatchError as error:
            self.mismatch = str(error)


class RecipientModel(Model):
    role = Role.RECIPIENT
    result_path: Path | None = None
    map_path: Path | None = None
    resolved: Resolved | None = None

    def set_returned(self, result_path: Path | None, map_path: Path | None) -> None:
        self.result_path, self.map_path, self.resolved = result_path, map_path, None

    @property
    def input_paths(self) -> list[Path | None]:
        return [self.result_path, self.map_path]


MODELS: dict[Role, type[Model]] = {
    m.role: m for m in (HolderModel, CustodianModel, UnitModel, RecipientModel)
}


def reopen(path: Path, pool: WorkerPool, monitor: Monitor) -> tuple[Model, list[str]]:
    """A saved project's model, and what to tell the user of it."""
    opened = open_project(path, pool, monitor)
    model, notices = MODELS[Role(opened.project.role)](), list(opened.notices)
    try:
        model.restore(opened.project, pool, monitor)
    except VeilmatchError as error:
        notices.append(str(error))
    return model, [*notices, *model.reopening_notes]
