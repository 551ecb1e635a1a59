"""What the options for tables come to: how each is read, and which fields they give."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path

import click

from ...core.errors import VeilmatchError
from ...core.linkage.encoding.encodings import DEFAULT_ENCODING, PaperFilters, RecordFilters
from ...core.linkage.encoding.settings import Encoding, FieldSettings
from ...core.linkage.fields import ROW_NUMBERS, DateOrder, FieldMapping, FieldSource, Mapping, Part
from ...core.linkage.fields.editing import new_field, with_field, with_person_column
from ...core.linkage.fields.headings import read_heading
from ...core.linkage.fields.ids import find_column
from ...core.linkage.fields.kinds import Kind
from ...core.linkage.fields.meanings import PERSON_NUMBERS, Meaning
from ...core.tables import ReadOptions
from ...core.tables.problems import listed, refuse
from ...workers.linkage.pipeline import Files, Tables
from ...workers.linkage.reading import FileChoice, InputFile
from .options import Reading, parse_delimiter
from .running import Summary


@dataclass(frozen=True)
class Design:
    """A partner's `settings`, with any `--field` choices; or the encoding for a new one."""

    encoding: Encoding = DEFAULT_ENCODING
    settings: FieldSettings | None = None
    chosen: tuple[str, ...] = ()
    last_four: bool = False
    indexed: bool = False

    @classmethod
    def of(cls, preset: str | None, whole_record: bool, noise: float) -> "Design":
        if not 0 <= noise <= RecordFilters.most_noise:
            raise click.UsageError(f"--noise must be between 0 and {RecordFilters.most_noise}.")
        if noise and not whole_record:
            raise click.UsageError("--noise needs --whole-record.")
        if preset and whole_record:
            raise click.UsageError("--preset paper has one filter per field, so leave out --whole-record.")
        return cls(PaperFilters() if preset else RecordFilters(noise) if whole_record else DEFAULT_ENCODING)


def file_choices(paths: Sequence[Path], reading: Reading) -> tuple[FileChoice, ...]:
    if reading.row_numbers and reading.id_column:
        raise click.UsageError("Give --id or --row-numbers, not both.")
    return tuple(
        FileChoice(
            path,
            ReadOptions(sheet, encoding, parse_delimiter(delimiter), reading.header),
            ROW_NUMBERS if reading.row_numbers else id_column,
        )
        for path, id_column, sheet, encoding, delimiter in zip(
            paths,
            _each("--id", reading.id_column, len(paths)),
            _each("--sheet", reading.sheet, len(paths)),
            _each("--encoding", reading.encoding, len(paths)),
            _each("--delimiter", reading.delimiter, len(paths)),
            strict=True,
        )
    )


def tables_of(paths: Sequence[Path], reading: Reading, design: Design, summary: Summary) -> Tables:
    """The `summary` will be told which columns went into what, since nobody sees a preview."""
    asked = _each("--date-order", reading.date_order, len(paths))
    orders = tuple(DateOrder(order) if order else None for order in asked)

    def choose_fields(files: Files, guess: Callable[[Files], Mapping]) -> Mapping:
        mapping = _amended(guess(_without(reading.ignore, files)), files, reading, design)
        summary.facts.append(_describe_fields(files, mapping))
        return _completed(mapping, files, orders, reading.blank)

    chosen = (name for choice in design.chosen for name in choice.partition("=")[2].split("+"))
    named = (*reading.ignore, *reading.use, *reading.person, *chosen)
    return Tables(
        file_choices(paths, reading), design.encoding, design.settings, choose_fields, orders, named
    )


def _amended(mapping: Mapping, files: Files, reading: Reading, design: Design) -> Mapping:
    for choice in design.chosen if all(map(len, files)) else ():
        mapping = _with_choice(mapping, choice, files[0])
    if design.settings and reading.use:
        raise click.UsageError(
            "The settings decide the fields, so give --field NAME=COLUMN in place of --use."
        )
    for name in reading.use if all(map(len, files)) else ():
        mapping = _with_column(mapping, name, files, design.indexed)
    for side, number in enumerate(_each("--person", reading.person, len(files))):
        if number is not None:
            mapping = _with_person(mapping, number, side, files, is_for_all=len(reading.person) < len(files))
    return _with_last_four(mapping) if design.last_four else mapping


def _paired(columns: Iterable[str]) -> str:
    """Three or more alike in a row are counted."""
    runs = ((name, len(list(run))) for name, run in groupby(columns))
    return " ↔ ".join(
        f"{name} in {count} files" if count > 2 else " ↔ ".join([name] * count) for name, count in runs
    )


def _describe_fields(files: Files, mapping: Mapping) -> list[tuple[str, str]]:
    lines = [("IDs", _paired(file.id_column or "row numbers" for file in files))]
    if any(mapping.person_columns):
        lines.append(("Person numbers", _paired(name or "none" for name in mapping.person_columns)))
    for field in mapping.fields:
        columns = _paired(" or ".join([" + ".join(s.columns) or "(blank)", *s.others]) for s in field.sources)
        lines.append((f"Field {field.name}", f"{columns} ({field.kind})"))
    return lines


def _each(option: str, values: tuple[str, ...], tables: int) -> Sequence[str | None]:
    if len(values) > tables:
        raise click.UsageError(f"{option} can be given once for each table, and no more.")
    if 1 < len(values) < tables:
        raise click.UsageError(f"Give {option} once for all {tables} tables, or once for each.")
    return values * (tables // len(values)) if values else [None] * tables


def _without(ignored: tuple[str, ...], files: Files) -> Files:
    found = [{name: find_column(file.table.names, name) for name in ignored} for file in files]
    if unknown := [f"“{name}”" for name in ignored if not any(columns[name] for columns in found)]:
        problems = [problem for file in files for problem in file.problems]
        refuse([*problems, f"No column is named {listed(unknown)}. Check what follows --ignore."])
    return tuple(
        replace(file, profiles=tuple(p for p in file.profiles if p.name not in columns.values()))
        for file, columns in zip(files, found, strict=True)
    )


def _with_column(mapping: Mapping, wanted: str, files: Files, indexed: bool) -> Mapping:
    """Apply one `--use COLUMN`. Two tables must both have it, unless further sources may follow."""
    for side, file in enumerate(files):
        if name := find_column([profile.name for profile in file.profiles], wanted):
            if name in mapping.columns_used(side):
                return mapping
            field = new_field(mapping, [each.profiles for each in files], side, name)
            if len(files) == 2 and not indexed and not field.sources[1 - side].columns:
                raise VeilmatchError(
                    f"{files[1 - side].path.name} has no unused column like “{name}”. Give one the same "
                    "heading, or leave out --use."
                )
            return with_field(mapping, len(mapping.fields), field)
    raise VeilmatchError(f"No column is named “{wanted}”. Check what follows --use.")


def _with_last_four(mapping: Mapping) -> Mapping:
    for index, field in enumerate(mapping.fields):
        if field.meaning in PERSON_NUMBERS:
            return with_field(mapping, index, replace(field, meaning=Meaning.LAST_FOUR))
    raise VeilmatchError("No column is headed as a national number, so leave out --last-four.")


def _with_person(mapping: Mapping, wanted: str, side: int, files: Files, is_for_all: bool) -> Mapping:
    """Apply `--person COLUMN`. Given once for all tables, it may be a column of just some."""
    found = [find_column(file.table.names, wanted) if wanted else "" for file in files]
    if found[side] is None and is_for_all and any(found):
        return mapping
    return with_person_column(mapping, len(files), side, found[side] or wanted)


def _with_choice(mapping: Mapping, choice: str, file: InputFile) -> Mapping:
    """Apply one `--field NAME=COLUMN+COLUMN`."""
    wanted, has_sign, text = choice.partition("=")
    filled = _fields_named(wanted.strip(), mapping)
    if not has_sign or not filled:
        names = listed([field.name for field in mapping.fields])
        raise VeilmatchError(f"--field takes NAME=COLUMN, where NAME is one of the fields: {names}.")
    parts = [text] if text in file.table.names else filter(None, map(str.strip, text.split("+")))
    columns = tuple(find_column(file.table.names, part) or part for part in parts)
    blanks = tuple(blank for profile in file.profiles if profile.name in columns for blank in profile.blanks)
    recodes = next((p.recodes for p in file.profiles if (p.name,) == columns), ())

    def chosen(field: FieldMapping) -> FieldMapping:
        own = recodes if field.meaning else ()
        return field.with_source(0, FieldSource(columns, part=filled[field.name], blanks=blanks, recodes=own))

    return replace(
        mapping,
        fields=tuple(chosen(each) if each.name in filled else each for each in mapping.fields),
        left_out=tuple(column for column in mapping.left_out if column.column not in columns),
        notes=tuple(note for note in mapping.notes if not any(f"“{name}”" in note for name in filled)),
    )


def _fields_named(wanted: str, mapping: Mapping) -> dict[str, Part]:
    """Each with its part of the value. `fields` splits a full name that the first release kept whole."""
    if name := find_column([field.name for field in mapping.fields], wanted):
        return {name: Part.WHOLE}
    halves = {
        field.name: part
        for meaning, part in ((Meaning.FIRST_NAME, Part.GIVEN), (Meaning.LAST_NAME, Part.FAMILY))
        for field in mapping.fields
        if field.meaning is meaning
    }
    is_full_name = read_heading(wanted).meaning in (Meaning.FULL_NAME, Meaning.NAME)
    return halves if is_full_name and len(set(halves.values())) == len(halves) == 2 else {}


def _completed(
    mapping: Mapping, files: Files, orders: Sequence[DateOrder | None], blanks: tuple[str, ...]
) -> Mapping:
    def completed(source: FieldSource, side: int, kind: Kind) -> FieldSource:
        # A column that was known for dates has already weighed the order that was asked for.
        known = next((p.date_orders for p in files[side].profiles if (p.name,) == source.columns), ())
        order, *rivals = known or [orders[side]]
        fallback = order if orders[side] and kind is Kind.DATE and not rivals else None
        return replace(source, date_order=source.date_order or fallback, blanks=source.blanks + blanks)

    fields = (
        replace(f, sources=tuple(completed(s, side, f.kind) for side, s in enumerate(f.sources)))
        for f in mapping.fields
    )
    return replace(mapping, fields=tuple(fields))
