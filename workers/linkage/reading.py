"""The jobs that read people's files, guess their fields and make the values that are encoded."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from pathlib import Path

from ...core.arrays import Rows
from ...core.errors import VeilmatchError
from ...core.linkage.encoding.encodings import DEFAULT_ENCODING
from ...core.linkage.encoding.partner_fields import map_onto
from ...core.linkage.encoding.settings import Encoding, Field, FieldSample, FieldSettings
from ...core.linkage.exchange.source import Source
from ...core.linkage.fields import ROW_NUMBERS, DateOrder, FieldMapping, FieldSource, Mapping, Part, Profile
from ...core.linkage.fields.ages import settle_ages
from ...core.linkage.fields.column_types import heading_hint
from ...core.linkage.fields.dates import read_date
from ...core.linkage.fields.editing import without_fields
from ...core.linkage.fields.ids import find_column, guess_id, missing_id_column, record_ids
from ...core.linkage.fields.kinds import MAX_FIELDS, Kind
from ...core.linkage.fields.pairing import guess_one, guess_several
from ...core.linkage.fields.person_numbers import guess_person_column, person_numbers
from ...core.linkage.fields.table_profile import profile_table
from ...core.linkage.fields.values import FieldValues, field_values, open_order
from ...core.linkage.fields.variants import with_variants
from ...core.tables import Column, ReadOptions, Table, load_table
from ...core.tables.problems import name_columns, refuse
from ..pool.damage import blaming
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool

READING, GUESSING, PREPARING = "Reading", "Pairing columns", "Preparing fields"
LEFT_OUT_NAMED = 60


@dataclass(frozen=True)
class FileChoice:
    """A file and how to read it. An `id_column` of None is guessed; ROW_NUMBERS numbers the records."""

    path: Path
    options: ReadOptions = ReadOptions()  # noqa: RUF009
    id_column: str | None = None


@dataclass(frozen=True, eq=False)
class InputFile:
    """A file as it was read. `choice` is what was asked for; `options` and `id_column` are what was used.

    A file with `problems` can be previewed but not linked. `row_numbers` are as a spreadsheet shows them.
    The last two are those of `LoadedTable`.
    """

    choice: FileChoice
    sha256: str
    options: ReadOptions
    sheets: tuple[str, ...]
    table: Table
    row_numbers: Rows
    profiles: tuple[Profile, ...]
    id_column: str
    ids: Column
    problems: tuple[str, ...]
    notes: tuple[str, ...]
    is_first_row_sure: bool
    doubtful_records: int

    def __len__(self) -> int:
        return len(self.table)

    def __bool__(self) -> bool:
        """True even with no records, so that `if file` asks only whether one was read."""
        return True

    @property
    def path(self) -> Path:
        return self.choice.path

    @property
    def source(self) -> Source:
        source = Source(self.path, self.sha256, self.ids, self.table, row_numbers=self.row_numbers)
        return replace(source, sheet=self.options.sheet, id_column=self.id_column)


@dataclass(frozen=True)
class GuessRequest:
    """Any number of files, and perhaps the `settings` that a partner or an earlier linkage chose.

    `removed` has the traces of the fields that the steward took out of an earlier guess. One file is
    `alone` if it is to be linked with itself, and not with a partner's. Files that are `indexed` go into
    a person index, where other sources may join them.
    """

    files: tuple[InputFile, ...]
    settings: FieldSettings | None = None
    removed: frozenset[str] = frozenset()
    alone: bool = False
    indexed: bool = False


@dataclass(frozen=True)
class PrepareRequest:
    """A partner's `settings` bring their own `encoding`. `alone` and `indexed` are as in `GuessRequest`."""

    files: tuple[InputFile, ...]
    mapping: Mapping
    settings: FieldSettings | None = None
    encoding: Encoding = DEFAULT_ENCODING
    alone: bool = False
    indexed: bool = False


@dataclass(frozen=True, eq=False)
class Prepared:
    """Each has an entry for each file. `values` has a column for each of the settings' fields.

    After the table's rows, the columns hold the variants of the rows in `variant_of`.
    """

    settings: FieldSettings
    values: tuple[tuple[Column, ...], ...]
    variant_of: tuple[Rows, ...]
    person_numbers: tuple[Rows | None, ...]
    sources: tuple[Source, ...]
    remarks: tuple[str, ...]  # What was guessed, skipped or left out in reading and pairing.
    notes: tuple[str, ...]

    def samples(self) -> list[FieldSample]:
        return _samples(self.settings.fields, self.values)


def read_files(
    choices: Sequence[FileChoice],
    pool: WorkerPool,
    monitor: Monitor,
    date_orders: Sequence[DateOrder | None] = (),
    headings: Sequence[str] = (),
) -> tuple[InputFile, ...]:
    """Read the files side by side. What is wrong with one is in its `problems`, and is not raised.

    A file's date order holds for each of its columns that can be read so. `headings` are names that the
    user expects of columns, which show a header as the known ones do.
    """
    tasks = [(choice, order, headings) for choice, order in zip_longest(choices, date_orders)]
    with blaming(*(choice.path for choice in choices)):
        return tuple(pool.map(_read, tasks, monitor, READING))


def guess_fields(request: GuessRequest, pool: WorkerPool, monitor: Monitor) -> Mapping:
    """The mapping has no fields if the files have nothing in common."""
    monitor.report(GUESSING)
    profiles, id_columns = (
        [file.profiles for file in request.files],
        [file.id_column for file in request.files],
    )
    mapping = pool.call(
        _guess, profiles, id_columns, request.settings, request.alone, request.indexed, monitor=monitor
    )
    if any(source.part is Part.AGE for field in mapping.fields for source in field.sources):
        mapping = pool.call(
            settle_ages, mapping, [file.table for file in request.files], profiles, monitor=monitor
        )
    return mapping if request.settings else without_fields(mapping, request.removed)


def prepare_fields(request: PrepareRequest, pool: WorkerPool, monitor: Monitor) -> Prepared:
    """Raises one error that names every problem of the files and of the mapping."""
    files, fields = request.files, request.mapping.fields
    problems = [problem for file in files for problem in file.problems]
    if not all(map(len, files)):
        refuse(problems)
    if faults := mapping_problems(files, request.mapping, request.settings, request.indexed):
        refuse(problems + faults)
    encoding = (request.settings or request).encoding
    tasks = [
        (field, side, [file.table[name] for name in field.sources[side].all_columns], file.row_numbers)
        for side, file in enumerate(files)
        for field in map(encoding.cleaned, fields)
    ]
    done = iter(pool.map(_values, tasks, monitor, PREPARING))
    by_file, notes = [], []
    for file in files:
        results = [next(done) for _ in fields]
        made = [result for result in results if isinstance(result, FieldValues)]
        problems += [f"{file.path.name}: {result}" for result in results if isinstance(result, str)]
        notes += [f"{file.path.name}: {note}." for result in made for note in result.notes]
        by_file.append(made)
    refuse(problems)
    if request.indexed:
        notes += _overlooked_notes(files, request.mapping) if request.settings else []
    elif len(files) == 1:
        notes += _unfilled_notes(files[0], request.mapping)
    if len(files) == 1 and not (request.settings or request.alone):
        notes += nameless_notes(request.mapping)
    values, variant_of = zip(*map(with_variants, by_file), strict=True)
    settings = request.settings or pool.call(encoding.design, _samples(fields, values), monitor=monitor)
    numbers = tuple(
        person_numbers(file.table[name]) if (name := request.mapping.person_column(side)) else None
        for side, file in enumerate(files)
    )
    sources, remarks = tuple(file.source for file in files), _remarks(files, request.mapping)
    return Prepared(settings, values, variant_of, numbers, sources, remarks, tuple(notes))


def mapping_problems(
    files: Sequence[InputFile], mapping: Mapping, settings: FieldSettings | None = None, indexed: bool = False
) -> list[str]:
    """What stands between this mapping and encoding. It is quick, whatever the files' size."""
    if unused := [file for side, file in enumerate(files) if not mapping.columns_used(side)]:
        columns = "; ".join(f"{file.path.name} has {name_columns(file.table.names)}" for file in unused)
        if len(files) > 1 and not settings and len(unused) == len(files):
            cause, remedy = "The files have no columns in common", "give matching columns the same heading"
        elif mapping.fields:
            cause = f"No column fits the fields {name_columns([field.name for field in mapping.fields])}"
            remedy = "head the columns with the fields' names"
        else:
            cause, remedy = "No column describes the records", "check the separator and the header"
        return [f"{cause}: {columns}. Choose the columns on the Fields page, or {remedy}."]
    problems = [
        f"{file.path.name} has no column “{name}” to take person numbers from. Choose another."
        for side, file in enumerate(files)
        if (name := mapping.person_column(side)) and name not in file.table.names
    ]
    if len(mapping.fields) > MAX_FIELDS:
        problems.append(f"Choose at most {MAX_FIELDS} fields to link on; {len(mapping.fields)} are chosen.")
    for field in mapping.fields:
        for file, source in zip(files, field.sources, strict=True):
            if missing := [name for name in source.all_columns if name not in file.table.names]:
                problems.append(
                    f"{file.path.name} has no column {name_columns(missing)} for the field “{field.name}”. "
                    "Choose its columns again."
                )
            elif not source.columns and len(files) == 2 and not (settings or indexed):
                problems.append(
                    f"Choose a column of {file.path.name} for “{field.name}”, or remove the field."
                )
            elif needs_date_order(file, field.kind, source):
                problems.append(f"{file.path.name}: {open_order(name_columns(source.columns))}")
    return problems


def needs_date_order(file: InputFile, kind: Kind, source: FieldSource) -> bool:
    is_undecided = kind is Kind.DATE and source.date_order is None and source.part is not Part.YEAR
    return is_undecided and any((p.name,) == source.columns and len(p.date_orders) > 1 for p in file.profiles)


def same_table_note(files: Sequence[InputFile]) -> str | None:
    seen: dict[tuple[str, str | None], InputFile] = {}
    for file in files:
        if first := seen.get((file.sha256, file.options.sheet)):
            which = "Both files" if len(files) == 2 else f"{first.path.name} and {file.path.name}"
            return f"{which} are the same table, so each record is linked to itself."
        seen[file.sha256, file.options.sheet] = file
    return None


def header_doubt(file: InputFile) -> str | None:
    if file.is_first_row_sure or not file.options.header:
        return None
    return "the first row is taken for column names, but may be a record, so no field is named after it."


def nameless_notes(mapping: Mapping) -> list[str]:
    """For the custodian who chooses the fields, whose partner sees no values."""
    names = [f.name for f in mapping.fields if not f.meaning and re.fullmatch(r"Column \d+", f.name)]
    note = (
        f"Another custodian cannot tell which column to give for {name_columns(names)}. Choose a meaning "
        "or type a name on the Fields page, or give the table a header with headings such as “surname”."
    )
    return [note] if names else []


def spare_columns_hint(
    file: InputFile, mapping: Mapping, fields: Sequence[FieldMapping], side: int = 0
) -> str:
    """A sentence to append, on the custodian's columns that might fill these fields; or nothing."""
    taken = {file.id_column, mapping.person_column(side), *mapping.columns_used(side)}
    kinds = {field.kind for field in fields}
    spare = [p.name for p in file.profiles if p.kind in kinds and p.filled and p.name not in taken]
    return f" Unused, and of the right kind: {name_columns(spare)}." if spare else ""


def _unfilled_notes(file: InputFile, mapping: Mapping) -> list[str]:
    """For a custodian, whose partner expects every field."""
    return [
        f"{file.path.name}: no column supplies the field “{field.name}”, so it is blank in every record. "
        f'If you have one, choose it on the Fields page, or give --field "{field.name}=COLUMN".'
        + spare_columns_hint(file, mapping, [field])
        for field in mapping.fields
        if not field.sources[0].columns
    ]


def _overlooked_notes(files: Sequence[InputFile], mapping: Mapping) -> list[str]:
    """An index's sources need not have every field, so only a column that might fill one is worth a note."""
    notes = []
    for side, file in enumerate(files):
        unfilled = [field for field in mapping.fields if not field.sources[side].columns]
        if names := [field.name for field in unfilled if spare_columns_hint(file, mapping, [field], side)]:
            notes.append(
                f"{file.path.name}: no column was found for {name_columns(names)}. If it has one, choose it "
                "on the Fields page, or give it the field's name as its heading."
                + spare_columns_hint(file, mapping, unfilled, side)
            )
    return notes


def _remarks(files: Sequence[InputFile], mapping: Mapping) -> tuple[str, ...]:
    read = [note for file in files for note in file.notes]
    read += [
        f"{file.path.name}: {doubt} Say which it is under First row, or with --header or --no-header."
        for file in files
        if (doubt := header_doubt(file))
    ]
    left_out = (
        f"{file.path.name}: left out {names} ({why})."
        for side, file in enumerate(files)
        for why, names in left_out_reasons(mapping, side).items()
    )
    return (*read, *filter(None, [same_table_note(files)]), *left_out, *mapping.notes)


def left_out_reasons(mapping: Mapping, side: int) -> dict[str, str]:
    """For each reason, the file's columns that it applies to, in words."""
    by_reason: dict[str, list[str]] = {}
    for column in mapping.left_out:
        if column.side == side and column.column != mapping.person_column(side):
            by_reason.setdefault(column.reason, []).append(column.column)
    return {
        _of_several(why) if len(names) > 1 else why: name_columns(names, LEFT_OUT_NAMED)
        for why, names in by_reason.items()
    }


def _of_several(reason: str) -> str:
    """Reasons are worded for one column."""
    return f"each {reason[3:]}" if reason.startswith("it ") else re.sub(r"\bit\b", "them", reason)


def _defying(profiles: Sequence[Profile], order: DateOrder) -> list[str]:
    """The columns whose dates the order would have changed, had they allowed it."""
    return [
        p.name
        for p in profiles
        if len(p.date_orders) == 1
        and any(read_date(value, order) != read_date(value, p.date_orders[0]) for value in p.sample)
    ]


def _read(choice: FileChoice, order: DateOrder | None, headings: Sequence[str]) -> InputFile:
    expected = {heading.strip().casefold() for heading in (choice.id_column, *headings) if heading}

    def hint(cell: str) -> int:
        return 1 if cell.casefold() in expected else heading_hint(cell)

    # A person taken for the header would be lost, so a tie goes the other way.
    loaded, name = load_table(choice.path, choice.options, hint, presume_header=False), choice.path.name
    table, problems, notes = loaded.table, list(loaded.problems), list(loaded.notes)
    profiles = (
        profile_table(table, bool(loaded.options.header), loaded.is_first_row_sure, order)
        if len(table)
        else ()
    )
    id_column = guess_id(profiles) if choice.id_column is None else choice.id_column
    if len(table) and not loaded.options.header:
        remedy = "" if loaded.is_first_row_sure else " If not, change First row, or give --header."
        notes.append(f"{name}: read as having no header, so the first row is a record.{remedy}")
    if order and (names := _defying(profiles, order)):
        notes.append(
            f"{name}: the dates in {name_columns(names)} cannot be {order}, so their own order is followed."
        )
    if len(table) and id_column == ROW_NUMBERS:
        notes.append(f"{name}: no ID column, so records are numbered from 1.")
    elif id_column != ROW_NUMBERS:
        found = find_column(table.names, id_column)
        if len(table) and found is None:
            problems.append(missing_id_column(table.names, id_column, name))
        id_column = found or ROW_NUMBERS
    ids, id_problems = record_ids(loaded, id_column, name)
    return InputFile(
        choice,
        loaded.sha256,
        loaded.options,
        loaded.sheets,
        table,
        loaded.row_numbers,
        profiles,
        id_column,
        ids,
        (*problems, *id_problems),
        tuple(notes),
        loaded.is_first_row_sure,
        loaded.doubtful_records,
    )


def _guess(
    profiles: Sequence[Sequence[Profile]],
    id_columns: Sequence[str],
    settings: FieldSettings | None,
    alone: bool,
    indexed: bool,
) -> Mapping:
    if settings:
        mapping = Mapping.beside([map_onto(settings, *own) for own in zip(profiles, id_columns, strict=True)])
    elif len(profiles) == 1:
        mapping = guess_one(profiles[0], id_columns[0], alone)
    else:
        mapping = guess_several(profiles, id_columns, indexed)
    # A number that is compared groups the rows as evidence, which forgives a slip in it.
    taken = ([id_column, *mapping.columns_used(side)] for side, id_column in enumerate(id_columns))
    return replace(mapping, person_columns=tuple(map(guess_person_column, profiles, taken)))


def _samples(fields: Sequence[Field | FieldMapping], values: Sequence[Sequence[Column]]) -> list[FieldSample]:
    return [
        FieldSample(f.name, f.kind, f.key, tuple(side[i] for side in values), f.meaning)
        for i, f in enumerate(fields)
    ]


def _values(
    field: FieldMapping, side: int, columns: Sequence[Column], row_numbers: Rows
) -> FieldValues | str:
    try:
        return field_values(field, side, columns, row_numbers)
    except VeilmatchError as error:
        return str(error)
