"""The model of each role."""

from dataclasses import replace
from pathlib import Path

from .... import resources
from ....core.errors import VeilmatchError
from ....core.linkage.encoding.settings import FieldSettings
from ....core.linkage.exchange.encoded_file import EncodedFile, inputs_of
from ....core.linkage.exchange.results import Resolved
from ....core.tables.table import Column
from ....workers.linkage.parties import SaveEncodingRequest, open_encoded
from ....workers.linkage.projects import LinkProject, ProjectInput, open_project
from ....workers.linkage.reading import FileChoice
from ....workers.linkage.rereading import as_stored, first_records
from ....workers.pool.monitor import Monitor
from ....workers.pool.processes import WorkerPool
from .base import Model, Role, with_item, without_item
from .custodian_folder import CustodianFolder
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
        _read_as_stored(self, project, pool, monitor)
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


class CustodianModel(TablesModel):
    role = Role.CUSTODIAN
    reopening_notes = (
        "A project holds no secret. If you have already shared one, load it again on the Secret step.",
    )
    goes_second = False
    settings_path: Path | None = None
    folder: CustodianFolder | None = None  # Once the files are saved.

    def __init__(self) -> None:
        super().__init__()
        self.choices = self.files = (None,)

    def set_turn(self, goes_second: bool) -> None:
        self.goes_second = goes_second
        if self.partner_settings and not goes_second:
            self.partner_settings = self.settings_path = self.mapping = None
            self._drop_filters()

    def set_partner_settings(self, settings: FieldSettings, path: Path | None = None) -> None:
        self.goes_second, self.settings_path = True, path
        if settings != self.partner_settings:
            self.partner_settings, self.mapping = settings, None
            self._drop_filters()

    @property
    def secret_lacks(self) -> str | None:
        """What the custodian who goes second has still to load."""
        wanted = {"the secret": self.secret_path, "the field settings": self.partner_settings}
        missing = [name for name, held in wanted.items() if not held]
        return f"Load {' and '.join(missing)}." if self.goes_second and missing else None

    @property
    def input_paths(self) -> list[Path | None]:
        return [*super().input_paths, self.settings_path]

    def save_request(self, folder: CustodianFolder) -> SaveEncodingRequest:
        """Only the custodian who goes first has anything for the partner."""
        assert self.inputs
        [source], [encoded] = self.inputs.sources, self.inputs.encoded
        settings, secret = (None, None) if self.goes_second else (folder.settings, folder.secret)
        paths = folder.encoded, folder.id_map, settings, secret
        return SaveEncodingRequest(encoded, self.secret, source, *paths, self.input_paths)

    def restore(self, project: LinkProject, pool: WorkerPool, monitor: Monitor) -> None:
        if project.partner_settings:
            self.set_partner_settings(project.partner_settings)
        super().restore(project, pool, monitor)
        if self.goes_second:
            _read_as_stored(self, project, pool, monitor)
        file = self.files[0]
        used = self.mapping.columns_used(0) if self.mapping else ()
        if file and not file.options.header and not set(used) <= set(file.table.names):
            self.set_mapping(None)  # Its fields may be named after a person.
            raise VeilmatchError(
                f"The saved fields were left out, because the first row of {file.path.name} now reads as a "
                "record. Check First row on the Files step."
            )

    def _drop_filters(self) -> None:
        self.folder = None
        super()._drop_filters()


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


def _read_as_stored(model: TablesModel, project: LinkProject, pool: WorkerPool, monitor: Monitor) -> None:
    for side, file in enumerate(model.sound_files):
        columns = project.mapping.columns_used(side) if project.mapping else ()
        records = project.result.sizes[side] if project.result else None
        if found := as_stored(file, columns, records, pool, monitor):
            model.set_file(side, first_records(found, records))


def reopen(path: Path, pool: WorkerPool, monitor: Monitor) -> tuple[Model, list[str]]:
    """A saved project's model, and what to tell the user of it."""
    opened = open_project(path, pool, monitor)
    model, notices = MODELS[Role(opened.project.role)](), list(opened.notices)
    try:
        model.restore(opened.project, pool, monitor)
    except VeilmatchError as error:
        notices.append(str(error))
    return model, [*notices, *model.reopening_notes]
