"""Version 2 of the hiding project, which adds removal, rules and more ways of reading a file."""

from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct, structs

from ...arrays import Integers
from . import v1

Method = Literal["auto", "exact", "partition", "remove"]


class Options(Struct, frozen=True):
    shape: Literal["rows", "fimi", "orders", "one-hot", "attributes"] | None
    read: v1.ReadOptions
    id_column: str | None
    item_column: str | None
    second_id_column: str | None
    name_column: str | None
    quantity_column: str | None
    keeps_returns: bool
    merges_spellings: bool
    merged_names: tuple[str, ...]
    further_id_columns: tuple[str, ...]
    suspects_returns: bool


class Subject(Struct, frozen=True):
    column: str
    name: str
    itself: bool


class Search(Struct, frozen=True):
    query: str
    support: str
    confidence: str


class Settings(Struct, frozen=True):
    support: str
    confidence: str
    kind: Literal["all", "closed", "maximal", "negative-border"]
    lists_rules: bool
    sensitive: tuple[tuple[str, ...], ...]
    subjects: tuple[Subject, ...]
    searches: tuple[Search, ...]
    margin: str
    method: Method
    partitions: int | None
    time_limit: float | None
    goal: Literal["clean", "fewest"]
    renumber: bool
    mends: bool
    drops_returns: bool
    dropped_columns: tuple[str, ...]


class Answer(Struct, frozen=True):
    added: v1.Itemsets
    removed: Integers
    order: Integers
    margin: tuple[int, int]
    clues: tuple[tuple[str, float], ...]


class Result(Struct, frozen=True):
    names: tuple[str, ...]
    clean: Answer | None
    fewest: Answer | None
    minimum: int
    lower_bound: int
    method: Method
    parts: tuple[v1.Part, ...]
    seconds: float
    timed_out: bool
    notes: tuple[str, ...]


class Project(Struct, frozen=True):
    notice: str
    folder: Path
    source: Path
    sha256: str
    options: Options
    settings: Settings
    result: Result | None


def upgrade(old: v1.Project) -> Project:
    options, settings = _upgrade_options(old.options), _upgrade_settings(old.settings)
    result = _upgrade_result(old.result) if old.result else None
    return Project(old.notice, old.folder, old.source, old.sha256, options, settings, result)


def _upgrade_options(old: v1.Options) -> Options:
    """Version 1 counted returns as purchases, and took one column for the order and one for the item."""
    return Options(
        **structs.asdict(old), second_id_column=None, name_column=None, quantity_column=None,
        keeps_returns=old.item_column is not None, merges_spellings=False, merged_names=(),
        further_id_columns=(), suspects_returns=False,
    )  # fmt: skip


def _upgrade_settings(old: v1.Settings) -> Settings:
    return Settings(
        **structs.asdict(old),
        confidence="",
        lists_rules=False,
        subjects=(),
        searches=(),
        mends=False,
        drops_returns=False,
        dropped_columns=(),
    )


def _upgrade_result(old: v1.Result) -> Result:
    clean, fewest = (
        Answer(**structs.asdict(answer), removed=np.zeros(0, np.int64)) if answer else None
        for answer in (old.clean, old.fewest)
    )
    return Result(
        old.names, clean, fewest, old.minimum_rows, old.lower_bound, old.method, old.parts, old.seconds,
        old.timed_out, old.notes,
    )  # fmt: skip
