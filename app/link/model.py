"""The state of the Link records wizard, and what each change makes stale. No Qt here."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TypeVar

import numpy as np

from ... import resources
from ...core.errors import VeilmatchError
from ...core.linkage.encoding.encoded import Encoded
from ...core.linkage.encoding.encodings import DEFAULT_ENCODING
from ...core.linkage.encoding.settings import Encoding, FieldSettings
from ...core.linkage.exchange.encoded_file import EncodedFile, check_pair
from ...core.linkage.exchange.results import Resolved
from ...core.linkage.exchange.secret import new_secret
from ...core.linkage.exchange.source import Source
from ...core.linkage.fields import FieldMapping, Mapping
from ...core.linkage.fields.editing import traces_of
from ...core.linkage.options import LinkOptions
from ...core.linkage.scoring.result import LinkResult, Selection
from ...core.linkage.search.plan import pack
from ...core.linkage.tuning.survey import Survey
from ...core.tables.table import Column
from ...workers.linkage.linking import LinkRequest
from ...workers.linkage.parties import SaveEncodingRequest, source_of
from ...workers.linkage.reading import FileChoice, InputFile, Prepared, PrepareRequest, mapping_problems
from .custodian_folder import CustodianFolder
from .encoding import EncodingRequest, Inspected

Item = TypeVar("Item")


class Role(StrEnum):
    BOTH = "both"  # Holds both files.
    CUSTODIAN = "custodian"  # Encodes one file for a linkage unit.
    UNIT = "unit"  # Links two encoded files.
    RECIPIENT = "recipient"  # Opens a result from the linkage unit.


TABLES_HELD = {Role.BOTH: 2, Role.CUSTODIAN: 1, Role.UNIT: 0, Role.RECIPIENT: 0}


class LinkModel:
    """Read the attributes freely; change them through the methods, which drop what depended on them."""

    def __init__(self, role: Role = Role.BOTH) -> None:
        self.revision = 0
        self.set_role(role)

    def set_role(self, role: Role) -> None:
        """Start afresh."""
        self.role = role
        self.choices: tuple[FileChoice | None, ...] = (None,) * TABLES_HELD[role]
        self.files: tuple[InputFile | None, ...] = (None,) * TABLES_HELD[role]
        self.mapping: Mapping | None = None
        self.removed: frozenset[str] = frozenset()  # Outlives the mapping, so that a new guess respects it.
        self.encoding = DEFAULT_ENCODING
        self.secret = new_secret()
        self.secret_path: Path | None = None
        self.inspected: Inspected | None = None

        self.goes_second = False
        self.partner_settings: FieldSettings | None = None
        self.settings_path: Path | None = None
        self.folder: CustodianFolder | None = None

        self.received: tuple[EncodedFile | None, ...] = (None, None)
        self.pair_problem: str | None = None

        self.survey: Survey | None = None
        self.options = LinkOptions()
        self.truth: Path | None = None
        self.last_result: LinkResult | None = None  # Of the present filters, whatever the options.
        self.selection = Selection(0)
        self._decided_on: tuple[object, LinkResult] | None = None

        self.result_path: Path | None = None
        self.map_path: Path | None = None
        self.resolved: Resolved | None = None

    def use_sample(self) -> None:
        self.set_role(Role.BOTH)
        self.choose(0, FileChoice(resources.PEOPLE_A))
        self.choose(1, FileChoice(resources.PEOPLE_B))
        self.truth = resources.PEOPLE_TRUTH

    def choose(self, side: int, choice: FileChoice | None) -> None:
        """Name a side's file, or how to read it. It is unread until `set_file`."""
        self.choices = _with(self.choices, side, choice)
        self.files = _with(self.files, side, None)
        self.truth = self.mapping = None
        self._drop_encoding()

    def set_file(self, side: int, file: InputFile) -> None:
        """Take what was read for the side's choice."""
        self.choices = _with(self.choices, side, file.choice)
        self.files = _with(self.files, side, file)
        self._drop_encoding()

    def set_mapping(self, mapping: Mapping | None) -> None:
        if mapping != self.mapping:
            self.mapping = mapping
            self._drop_encoding()

    def note_removal(self, field: FieldMapping) -> None:
        self.removed |= traces_of(field)

    def note_addition(self, field: FieldMapping) -> None:
        self.removed -= traces_of(field)

    def forget_removals(self) -> None:
        self.removed = frozenset()

    def set_encoding(self, encoding: Encoding) -> None:
        if encoding != self.encoding:
            self.encoding = encoding
            self._drop_encoding()

    def set_secret(self, secret: bytes, path: Path) -> None:
        self.secret_path = path
        if secret != self.secret:
            self.secret = secret
            self._drop_encoding()

    def set_turn(self, goes_second: bool) -> None:
        self.goes_second = goes_second
        if self.partner_settings and not goes_second:
            self.partner_settings = self.settings_path = self.mapping = None
            self._drop_encoding()

    def set_partner_settings(self, settings: FieldSettings, path: Path | None = None) -> None:
        self.goes_second, self.settings_path = True, path
        if settings != self.partner_settings:
            self.partner_settings, self.mapping = settings, None
            self._drop_encoding()

    def set_inspected(self, inspected: Inspected) -> None:
        self.inspected = inspected

    def set_folder(self, folder: CustodianFolder) -> None:
        self.folder = folder

    def set_received(self, side: int, file: EncodedFile) -> None:
        self.received = a, b = _with(self.received, side, file)
        self.truth = self.pair_problem = None
        self._drop_encoding()
        try:
            if a and b:
                check_pair(a, b)
        except VeilmatchError as error:
            self.pair_problem = str(error)

    def set_survey(self, survey: Survey) -> None:
        self.survey = survey

    def set_options(self, options: LinkOptions) -> None:
        """Cheap. The result is only set aside: it counts again if the options come back."""
        if options != self.options:
            if options.seed != self.options.seed:
                self.survey = None
            self.options = options
            self.revision += 1

    def set_result(self, result: LinkResult) -> None:
        """A reviewer's decisions carry over to the same people of the same files."""
        records = [source.sha256 for source in self.sources], [file.options for file in self.sound_files]
        selection = result.default_selection
        if self._decided_on and self._decided_on[0] == records:
            earlier = self._decided_on[1]
            selection = replace(
                selection,
                accepted=_same_pairs(self.selection.accepted, earlier, result),
                rejected=_same_pairs(self.selection.rejected, earlier, result),
            )
        self.last_result, self.selection, self._decided_on = result, selection, (records, result)
        self.revision += 1

    def set_selection(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.revision += 1

    def set_truth(self, path: Path | None) -> None:
        self.truth = path

    def set_returned(self, result_path: Path | None, map_path: Path | None) -> None:
        self.result_path, self.map_path, self.resolved = result_path, map_path, None

    def set_resolved(self, resolved: Resolved) -> None:
        self.resolved = resolved

    @property
    def has_work(self) -> bool:
        return any(self.choices) or any(self.received)

    @property
    def secret_lacks(self) -> str | None:
        """What the custodian who goes second has still to load."""
        wanted = {"the secret": self.secret_path, "the field settings": self.partner_settings}
        missing = [name for name, held in wanted.items() if not held]
        return f"Load {' and '.join(missing)}." if self.goes_second and missing else None

    @property
    def sound_files(self) -> tuple[InputFile, ...]:
        """The tables, once all are read and none has a problem."""
        files = tuple(file for file in self.files if file and not file.problems)
        return files if len(files) == len(self.files) else ()

    @property
    def has_fields(self) -> bool:
        return bool(
            self.sound_files and self.mapping and not mapping_problems(self.sound_files, self.mapping)
        )

    @property
    def encoding_request(self) -> EncodingRequest:
        assert self.mapping
        fields = PrepareRequest(self.sound_files, self.mapping, self.partner_settings, self.encoding)
        return EncodingRequest(fields, self.secret)

    @property
    def prepared(self) -> Prepared | None:
        return self.inspected.prepared if self.inspected else None

    @property
    def encoded(self) -> tuple[Encoded, ...]:
        """Each side's filters, or nothing while any is missing."""
        if self.inspected:
            return self.inspected.encoded
        a, b = self.received
        return (a.encoded, b.encoded) if a and b and not self.pair_problem else ()

    @property
    def link_request(self) -> LinkRequest:
        return LinkRequest(self.encoded, self.options, self.survey)

    @property
    def result(self) -> LinkResult | None:
        """None unless it comes from the present filters and options. The balance only moves the cut-off."""
        made = self.last_result
        return made if made and replace(self.options, balance=made.options.balance) == made.options else None

    @property
    def sources(self) -> tuple[Source, ...]:
        """Each side as exports know it."""
        return (*(source_of(file) for file in self.files if file), *(f.source for f in self.received if f))

    @property
    def ids(self) -> tuple[Column, ...] | None:
        """Each side's real IDs; None for the linkage unit."""
        return tuple(file.ids for file in self.files if file) or None

    @property
    def values(self) -> tuple[tuple[Column, ...], ...] | None:
        """For each side, a column for each of the settings' fields; None for the linkage unit."""
        return self.prepared.values if self.prepared else None

    @property
    def input_paths(self) -> list[Path]:
        """Files that nothing may be saved over."""
        others = [self.truth, self.secret_path, self.settings_path, self.result_path, self.map_path]
        tables = [choice.path for choice in self.choices if choice]
        return [*tables, *(file.source.path for file in self.received if file), *filter(None, others)]

    def save_request(self, folder: CustodianFolder) -> SaveEncodingRequest:
        """Only the custodian who goes first has anything for the partner."""
        [file], [encoded] = self.sound_files, self.encoded
        settings, secret = (None, None) if self.goes_second else (folder.settings, folder.secret)
        return SaveEncodingRequest(
            encoded,
            self.secret,
            source_of(file),
            file.id_column or None,
            folder.encoded,
            folder.id_map,
            settings,
            secret,
            inputs=tuple(self.input_paths),
        )

    def _drop_encoding(self) -> None:
        self.inspected = self.folder = self.survey = self.last_result = None
        self.revision += 1


def _with(items: tuple[Item, ...], index: int, item: Item) -> tuple[Item, ...]:
    return (*items[:index], item, *items[index + 1 :])


def _same_pairs(indices: frozenset[int], earlier: LinkResult, later: LinkResult) -> frozenset[int]:
    """The later links between the people who now hold these links' rows."""
    holders = (
        people[rows[list(indices)]] for people, rows in zip(later.people, earlier.links.rows, strict=True)
    )
    return frozenset(
        np.flatnonzero(np.isin(pack(*later.linked_people), pack(*holders))).tolist() if indices else ()
    )
