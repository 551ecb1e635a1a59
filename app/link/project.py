"""Turning the wizard's state into a project, and a project back into that state."""

from dataclasses import dataclass
from pathlib import Path

from ...core.errors import VeilmatchError
from ...workers.linkage.parties import open_encoded
from ...workers.linkage.projects import LinkProject, ProjectInput, SaveProjectRequest, open_project
from ...workers.linkage.reading import FileChoice, ReadRequest, read_files
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from .encoding import encode_tables
from .model import LinkModel, Role

SECRET_NOT_KEPT = (
    "A project holds no secret. If you have already shared one, load it again on the Secret step."
)


@dataclass(frozen=True)
class Reopened:
    model: LinkModel
    notices: list[str]


def save_request(model: LinkModel, path: Path) -> SaveProjectRequest:
    if model.role is Role.UNIT:
        inputs = [
            ProjectInput(FileChoice(file.source.path), file.source.sha256) if file else None
            for file in model.received
        ]
    else:
        inputs = [
            ProjectInput(choice, file.sha256 if file else "") if choice else None
            for choice, file in zip(model.choices, model.files, strict=True)
        ]
    project = LinkProject(
        role=model.role,
        inputs=tuple(inputs),
        mapping=model.mapping,
        partner_settings=model.partner_settings,
        encoding=model.encoding,
        options=model.options,
        result=model.last_result,
        selection=model.selection if model.last_result else None,
        truth=model.truth,
        removed=model.removed,
    )
    return SaveProjectRequest(project, path, tuple(model.input_paths))


def reopen(path: Path, pool: WorkerPool, monitor: Monitor) -> Reopened:
    """Read the inputs again, and bring the model as far as they still allow."""
    opened = open_project(path, pool, monitor)
    project, notices = opened.project, list(opened.notices)
    model = LinkModel(Role(project.role))
    model.removed = project.removed
    model.set_options(project.options)
    model.set_encoding(project.encoding)
    if project.partner_settings:
        model.set_partner_settings(project.partner_settings)
    choices = {side: each.choice for side, each in enumerate(project.inputs) if each}
    try:
        if model.role is Role.UNIT:
            for side, choice in choices.items():
                model.set_received(side, *open_encoded((choice.path,), pool, monitor))
        else:
            files = read_files(ReadRequest(tuple(choices.values())), pool, monitor)
            for side, file in zip(choices, files, strict=True):
                model.set_file(side, file)
            model.set_mapping(project.mapping if model.sound_files else None)
        if model.role is Role.BOTH and project.result and model.has_fields:
            model.set_inspected(encode_tables(model.encoding_request, pool, monitor))
    except VeilmatchError as error:
        notices.append(str(error))
    if project.result and model.encoded:
        model.set_result(project.result)
        model.set_selection(project.selection or project.result.default_selection)
    model.set_truth(project.truth)
    if model.role is Role.CUSTODIAN:
        notices.append(SECRET_NOT_KEPT)
    return Reopened(model, notices)
