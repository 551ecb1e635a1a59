"""Reading a file of known true pairs, or of each row's true person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ...arrays import Rows
from ...errors import VeilmatchError
from ...tables.options import SAVE_AS_UTF8, ReadOptions, encoding_note
from ...tables.problems import counted, name_columns, refuse
from ...tables.read import load_table
from ...tables.table import Column

PEOPLE_HEADINGS = ("source", "id", "person")
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Truth:
    """`rows` has, for each source, the row of each true pair. `notes` say what was left out."""

    rows: tuple[Rows, ...]
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class TruePeople:
    """`people` numbers the true person of each pooled row, or is UNKNOWN."""

    people: Rows
    notes: tuple[str, ...] = ()


def read_truth(path: Path, ids: Sequence[Column], names: Sequence[str] = ()) -> Truth | TruePeople:
    """A list of people by the sources' `names` or, for two sources, of pairs. A header is optional."""
    loaded = load_table(path, ReadOptions(header=False))
    refuse(loaded.problems)
    columns, is_named = loaded.table.columns, bool(loaded.options.header)  # As a Stata file's always are.
    named = {(column.name if is_named else column[0]).lower().replace(" ", "_"): column for column in columns}
    has_headings = named.keys() >= set(PEOPLE_HEADINGS)
    names_sources = len(columns) > 2 and any(columns[0].values.find(name) >= 0 for name in names)
    truth: Truth | TruePeople
    if len(ids) != 2 or ((has_headings or names_sources) and not {"id_a", "id_b"} <= named.keys()):
        chosen = [named[heading] for heading in PEOPLE_HEADINGS] if has_headings else columns[:3]
        truth = _people(path.name, chosen, is_named, ids, names)
    else:
        pair = (named["id_a"], named["id_b"]) if {"id_a", "id_b"} <= named.keys() else columns[:2]
        truth = _pairs(path.name, pair, is_named, ids)
    read = (f"{path.name}: {each}." for each in encoding_note(loaded.options.encoding, SAVE_AS_UTF8))
    return replace(truth, notes=(*read, *truth.notes))


def _pairs(file: str, pair: Sequence[Column], is_named: bool, ids: Sequence[Column]) -> Truth:
    """The two columns may be in either order."""
    if len(pair) < 2:
        raise VeilmatchError(f"{file} has one column. A truth file needs two: id_a and id_b.")
    row_of = list(map(_row_of, ids))
    rows = max(
        (np.array(list(map(_rows, order, row_of))) for order in (pair, pair[::-1])),
        key=lambda rows: np.count_nonzero(rows.min(axis=0) >= 0),
    )
    is_known = rows.min(axis=0) >= 0
    has_header = not is_named and rows[:, 0].max() < 0
    unknown = int(np.count_nonzero(~is_known) - has_header)
    if unknown and not is_known.any():
        raise VeilmatchError(
            f"No row of {file} has an ID from each of the two files. It needs the columns id_a and "
            "id_b, with the same IDs as the files being linked (for encoded files, their tokens)."
        )
    note = f"{file}: left out {counted(unknown, 'pair')} with an ID that is not in the files."
    return Truth(tuple(rows[:, is_known]), (note,) * bool(unknown))


def _people(
    file: str, columns: Sequence[Column], is_named: bool, ids: Sequence[Column], names: Sequence[str]
) -> TruePeople:
    needs = (
        f"It needs the columns source, id and person, with a line for each row of {name_columns(names)} "
        "under its ID (for an encoded file, its token)."
    )
    if len(columns) < len(PEOPLE_HEADINGS):
        raise VeilmatchError(f"{file} has {counted(len(columns), 'column')}. {needs}")
    source, listed_ids, person = columns
    sides = _rows(source, {name: side for side, name in enumerate(names)})
    rows, start, texts = np.full(len(sides), UNKNOWN), 0, listed_ids.values.tolist()
    for side, own in enumerate(ids):
        row_of, lines = _row_of(own, start), np.flatnonzero(sides == side)
        rows[lines] = [row_of.get(texts[code], UNKNOWN) for code in listed_ids.codes[lines].tolist()]
        start += len(own)
    strays = int(np.count_nonzero(rows == UNKNOWN) - (not is_named and sides[0] == UNKNOWN))
    is_known = (rows != UNKNOWN) & person.is_filled()
    if not is_known.any():
        raise VeilmatchError(f"No row of {file} gives the person of a row that was linked. {needs}")
    people = np.full(start, UNKNOWN, np.int32)
    people[rows[is_known]] = person.codes[is_known]
    if (people[rows[is_known]] != person.codes[is_known]).any():
        raise VeilmatchError(f"{file} gives some rows two different people. List each row once.")
    left_out = {
        "{}: left out {} with a source or an ID that is not in the files.": strays,
        "{}: the measures leave out {} whose person it does not give.": int(np.sum(people == UNKNOWN)),
    }
    return TruePeople(
        people, tuple(note.format(file, counted(n, "row")) for note, n in left_out.items() if n)
    )


def _row_of(ids: Column, start: int = 0) -> dict[str, int]:
    return {value: row for row, value in enumerate(ids.tolist(), start)}


def _rows(column: Column, row_of: dict[str, int]) -> Rows:
    return np.array([row_of.get(value, UNKNOWN) for value in column.values.tolist()], np.int32)[column.codes]
