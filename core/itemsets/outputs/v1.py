"""Version 1 of the hiding project. It never changes, so renaming something elsewhere cannot change a file."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from ...arrays import Integers, Rows

Method = Literal["auto", "exact", "partition"]


class ReadOptions(Struct, frozen=True):
    sheet: str | None
    encoding: str | None
    delimiter: str | None
    header: bool | None
    skip_rows: int | None


class Options(Struct, frozen=True):
    shape: Literal["rows", "fimi", "orders", "one-hot"] | None
    read: ReadOptions
    id_column: str | None
    item_column: str | None


class Settings(Struct, frozen=True):
    support: str
    kind: Literal["all", "closed", "maximal", "negative-border"]
    sensitive: tuple[tuple[str, ...], ...]
    margin: str
    method: Method
    partitions: int
    time_limit: float | None
    goal: Literal["clean", "fewest"]
    renumber: bool


class Itemsets(Struct, frozen=True):
    items: Rows
    offsets: Integers


class Answer(Struct, frozen=True):
    added: Itemsets
    order: Integers
    margin: tuple[int, int]
    clues: tuple[tuple[str, float], ...]


class Part(Struct, frozen=True):
    state: Literal["waiting", "building", "solving", "optimal", "feasible", "infeasible", "stopped"]
    rows: int
    variables: int
    constraints: int
    seconds: float
    items: int | None


class Result(Struct, frozen=True):
    names: tuple[str, ...]
    clean: Answer | None
    fewest: Answer | None
    minimum_rows: int
    lower_bound: int
    method: Method
    parts: tuple[Part, ...]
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
