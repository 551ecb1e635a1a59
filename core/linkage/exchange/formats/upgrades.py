"""Bringing what an earlier version stored up to the latest."""

from typing import Any

import numpy as np
from msgspec.structs import asdict

from ...encoding.partner_fields import named_meaning
from ...fields.headings import is_of_someone_else
from ...fields.kinds import Kind
from ...fields.mapping import NAME_KEY
from ...fields.meanings import KINDS, Meaning
from ...scoring.result import NO_RIVAL, SHORT_FORM, a_and_b
from . import v1, v2

_RENAMED = {Meaning.FIRST_NAME: Meaning.MIDDLE_NAME}  # What a second field of this meaning is.


def upgrade_settings(old: v1.Settings) -> v2.Settings:
    if isinstance(old, v2.Settings):
        return old
    fields = tuple(v2.Field(**asdict(field), meaning=_meaning(field)) for field in old.fields)
    return v2.Settings(**_changed(old, fields=fields, cleaning=False))


def upgrade_encoded(old: v1.EncodedFile) -> v2.EncodedFile:
    if isinstance(old, v2.EncodedFile):
        return old
    return v2.EncodedFile(
        **_changed(old, settings=upgrade_settings(old.settings)),
        people=None,
        variant_of=np.empty(0, np.int32),
        variants=old.filters[:0],
        short_forms=np.empty(0, np.uint64),
    )


def upgrade_project(old: v1.ProjectFile | v2.ProjectFile) -> v2.ProjectFile:
    if isinstance(old, v2.ProjectFile):
        return old
    project = old.project
    changes = {
        "mapping": project.mapping and _mapping(project.mapping, is_own=project.partner_scheme is None),
        "partner_scheme": project.partner_scheme and upgrade_settings(project.partner_scheme),
        "result": project.result and _result(project.result),
        "selection": project.selection and v2.Selection(**asdict(project.selection), rulings=()),
    }
    return v2.ProjectFile(
        old.folder, v2.Project(**_changed(project, **changes), removed=frozenset(), once=frozenset())
    )


def _changed(old: Any, **changes: object) -> dict[str, Any]:
    return asdict(old) | changes


def _meaning(field: v1.Field | v1.FieldMapping) -> str | None:
    meaning = named_meaning(field.name, Kind(field.kind), field.key)
    if meaning not in KINDS or KINDS[meaning] != field.kind or is_of_someone_else(field.name):
        return None
    return (meaning if field.key == NAME_KEY else _RENAMED.get(meaning, meaning)).value


def _mapping(old: v1.Mapping, is_own: bool) -> v2.Mapping:
    """A partner's settings of version 1 ask for no cleaning by meaning."""
    fields = (
        v2.FieldMapping(
            field.name,
            field.kind,
            field.key,
            tuple(v2.Source(**asdict(source), recodes=(), others=(), year=None) for source in field.sources),
            _meaning(field) if is_own else None,
        )
        for field in old.fields
    )
    return v2.Mapping(tuple(fields), old.left_out, old.notes, ())


def _result(old: v1.Result) -> v2.Result:
    """Each row was a person, and each link one pair of rows."""
    found, count = old.links, len(old.links.score)
    links = _changed(
        found,
        similarity=found.similarity - (found.similarity == SHORT_FORM),
        rivals=np.full((count, 2), NO_RIVAL, np.int32) if found.rivals is None else found.rivals,
    )
    return v2.Result(
        **_changed(old, links=v2.Links(**links, joins=np.ones(count, bool), sides=a_and_b(count))),
        people=tuple(np.arange(rows, dtype=np.int32) for rows in (old.rows_a, old.rows_b)),
        row_links=v2.RowLinks(np.arange(count, dtype=np.int32), found.rows_a, found.rows_b, found.distance),
        exact_agreements=None,
    )
