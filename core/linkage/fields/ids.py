"""The column that names each record in the results."""

import re
from collections.abc import Sequence

import numpy as np

from ...tables.problems import counted, listed, name_rows
from ...tables.read import LoadedTable
from ...tables.table import Column, Texts
from .column_types import NEARLY_ALL
from .headings import read_heading, words_of
from .kinds import Kind
from .meanings import Meaning
from .profile import Profile

ROW_NUMBERS = ""  # In place of a column's name: records are numbered from 1.
GROUPS_NAMED = 5
LEAST_ROWS_WITH_A_SLIP = 100  # In fewer, any column of numbers is nearly free of repeats.
_WHOLE_DECIMAL = re.compile(r"-?\d+\.0")


def guess_id(profiles: Sequence[Profile]) -> str:
    """A column plainly headed as the ID is chosen even if it has repeats, so that they are reported.

    One whose repeats are a person's rows is a person number instead, unless it is a bare "id" with a few.
    """
    ranked = []
    for place, profile in enumerate(profiles):
        words = words_of(profile.heading)
        is_sound = profile.distinct == profile.rows
        if profile.follows_people and not (words == ["id"] and profile.is_unique):
            continue
        if profile.meaning is Meaning.ID:
            is_plain = words == ["id"] or (not read_heading(profile.heading).rest and place == 0)
            is_index = words[:1] in ([], ["unnamed"], ["index"], ["row"])
            if is_sound or (is_plain and profile.filled) or profile.is_unique:
                ranked.append((3 if words == ["id"] else 1 if is_index else 2, is_sound, -place))
        elif profile.meaning is None and _is_unique_code(profile) and (profile.is_counter or place == 0):
            ranked.append((0, is_sound, -place))
    return profiles[-max(ranked)[2]].name if ranked else ROW_NUMBERS


def _is_unique_code(profile: Profile) -> bool:
    codes = sum(" " not in value and any(map(str.isdecimal, value)) for value in profile.sample)
    is_unique = (
        profile.is_unique if profile.rows >= LEAST_ROWS_WITH_A_SLIP else profile.distinct == profile.rows
    )
    return is_unique and codes >= NEARLY_ALL * len(profile.sample) and profile.kind is not Kind.DATE


def find_column(names: Sequence[str], wanted: str) -> str | None:
    """The column of this name, or else the one that differs only in case or punctuation."""
    alike = (name for name in names if words_of(name) == words_of(wanted))
    return wanted if wanted in names else next(alike, None)


def record_ids(loaded: LoadedTable, column_name: str, file_name: str) -> tuple[Column, list[str]]:
    """Each record's ID, and what is wrong with them."""
    if column_name == ROW_NUMBERS:
        return Column.counting("row", len(loaded.table)), []
    column = _without_decimals(loaded.table[column_name])
    where = f"{file_name}: the ID column “{column_name}”"
    remedy = "Give each record an ID of its own, or choose another ID column or row numbers."
    is_filled = column.is_filled()
    problems = []
    if not is_filled.all():
        problems.append(f"{where} is blank in {name_rows(loaded.row_numbers[~is_filled].tolist())}. {remedy}")
    is_repeated = is_filled & (np.bincount(column.codes)[column.codes] > 1)
    if len(repeated := np.unique(column.codes[is_repeated])):
        groups = [
            name_rows(loaded.row_numbers[column.codes == code].tolist()) for code in repeated[:GROUPS_NAMED]
        ]
        more = f"; and {len(repeated) - GROUPS_NAMED:,} more" if len(repeated) > GROUPS_NAMED else ""
        problems.append(
            f"{where} has {counted(len(repeated), 'duplicate ID')}: {'; '.join(groups)}{more}. {remedy}"
        )
    return column, problems


def missing_id_column(names: Sequence[str], wanted: str, file_name: str) -> str:
    return f"{file_name} has no column named “{wanted}” to take IDs from. It has {listed(names[:30])}."


def _without_decimals(column: Column) -> Column:
    """A program that took whole numbers for decimals wrote every one as 1234.0."""
    if not len(column) or not _WHOLE_DECIMAL.fullmatch(column[0]):
        return column
    values = column.values.tolist()
    if not all(
        _WHOLE_DECIMAL.fullmatch(values[code]) or not values[code] for code in np.unique(column.codes)
    ):
        return column
    return Column(column.name, column.codes, Texts.of(value.removesuffix(".0") for value in values))
