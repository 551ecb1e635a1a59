"""Version 1 of the field settings, the encoded file and the project."""

from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ....arrays import Bools, Bytes, Rows, Singles, Words

Kind = Literal["name", "text", "date", "code", "category"]
Balance = Literal["fewer-false", "balanced", "fewer-missed"]
DateOrder = Literal["dmy", "mdy", "ymd", "serial"]


class Field(Struct, frozen=True):
    name: str
    kind: Kind
    key: str
    bits: int
    hashes: int


class Settings(Struct, frozen=True):
    fields: tuple[Field, ...]
    style: str
    record_bits: int
    noise: float


class EncodedFile(Struct, frozen=True):
    encoding_id: str
    fingerprint: str
    settings: Settings
    tokens: Words
    filters: Words


class ReadOptions(Struct, frozen=True):
    sheet: str | None
    encoding: str | None
    delimiter: str | None
    header: bool | None
    skip_rows: int | None


class FileChoice(Struct, frozen=True):
    path: Path
    options: ReadOptions
    id_column: str | None


class Input(Struct, frozen=True):
    choice: FileChoice
    sha256: str


class Source(Struct, frozen=True):
    columns: tuple[str, ...]
    part: Literal["whole", "given", "family", "number", "street", "year"]
    date_order: DateOrder | None
    blanks: tuple[str, ...]


class FieldMapping(Struct, frozen=True):
    name: str
    kind: Kind
    key: str
    sources: tuple[Source, ...]


class LeftOut(Struct, frozen=True):
    side: int
    column: str
    reason: str


class Mapping(Struct, frozen=True):
    fields: tuple[FieldMapping, ...]
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]


class Options(Struct, frozen=True):
    threshold: float | None
    delta: float
    k: int | None
    groups: int | None
    matching: Literal["one-to-one", "one-to-many", "all"]
    rule: Literal["learned", "jaccard"]
    balance: Balance
    seed: int


class Tuning(Struct, frozen=True):
    threshold: float
    delta: float
    k: int
    groups: int
    recall: float
    hashing_seconds: float
    comparing_seconds: float
    extra_seconds: float
    expected_comparisons: float
    expected_pairs: float
    problem: str | None


class Links(Struct, frozen=True):
    rows_a: Rows
    rows_b: Rows
    distance: Singles
    score: Singles
    tied: Bools
    similarity: Bytes
    swapped: Bools
    evidence: NDArray[np.float16]
    rivals: Rows | None = None


class FieldWeight(Struct, frozen=True):
    name: str
    agreeing: float
    differing: float
    mean: float
    agreeing_share: float
    blank_share: float


class Result(Struct, frozen=True):
    options: Options
    tuning: Tuning
    rows_a: int
    rows_b: int
    comparisons: int
    retrieved: int
    search_seconds: float
    links: Links
    cutoffs: dict[Balance, float]
    expected_true: float | None
    weights: tuple[FieldWeight, ...]
    notices: tuple[str, ...]


class Selection(Struct, frozen=True):
    cutoff: float
    accepted: frozenset[int]
    rejected: frozenset[int]


class Project(Struct, frozen=True):
    role: str
    inputs: tuple[Input | None, ...]
    mapping: Mapping | None
    partner_scheme: Settings | None
    style: str
    noise: float
    options: Options
    result: Result | None
    selection: Selection | None
    truth: Path | None


class ProjectFile(Struct, frozen=True):
    folder: Path
    project: Project
