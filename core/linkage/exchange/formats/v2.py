"""Version 2 of the field settings, the encoded file and the project: meanings, and people.

The first two only add to version 1, and keep its label, so that the first release can still read them.
"""

from pathlib import Path
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from ....arrays import Bools, Bytes, Rows, Singles, Words
from . import v1


class Field(Struct, frozen=True):
    name: str
    kind: v1.Kind
    key: str
    bits: int
    hashes: int
    meaning: str | None


class Settings(Struct, frozen=True):
    fields: tuple[Field, ...]
    style: v1.Style
    record_bits: int
    noise: float
    cleaning: bool


class EncodedFile(Struct, frozen=True):
    encoding_id: str
    fingerprint: str
    settings: Settings
    tokens: Words
    filters: Words
    people: Rows | None
    variant_of: Rows
    variants: Words
    short_forms: Words
    revision: int = 2


class Source(Struct, frozen=True):
    columns: tuple[str, ...]
    part: Literal["whole", "given", "family", "number", "street", "year", "suffix", "age"]
    date_order: v1.DateOrder | None
    blanks: tuple[str, ...]
    recodes: tuple[tuple[str, str], ...]
    others: tuple[str, ...]
    year: int | None


class FieldMapping(Struct, frozen=True):
    name: str
    kind: v1.Kind
    key: str
    sources: tuple[Source, ...]
    meaning: str | None


class Mapping(Struct, frozen=True):
    fields: tuple[FieldMapping, ...]
    left_out: tuple[v1.LeftOut, ...]
    notes: tuple[str, ...]
    person_columns: tuple[str, ...]


class Links(Struct, frozen=True):
    rows_a: Rows
    rows_b: Rows
    distance: Singles
    score: Singles
    tied: Bools
    similarity: Bytes
    swapped: Bools
    evidence: NDArray[np.float16]
    rivals: Rows
    joins: Bools


class RowLinks(Struct, frozen=True):
    link: Rows
    rows_a: Rows
    rows_b: Rows
    distance: Singles


class Result(Struct, frozen=True):
    options: v1.Options
    tuning: v1.Tuning
    rows_a: int
    rows_b: int
    comparisons: int
    retrieved: int
    search_seconds: float
    people: tuple[Rows, ...]
    links: Links
    row_links: RowLinks
    cutoffs: dict[v1.Balance, float]
    expected_true: float | None
    weights: tuple[v1.FieldWeight, ...]
    notices: tuple[str, ...]
    exact_agreements: int | None


class Project(Struct, frozen=True):
    role: str
    inputs: tuple[v1.Input | None, ...]
    mapping: Mapping | None
    partner_scheme: Settings | None
    style: v1.Style
    noise: float
    options: v1.Options
    result: Result | None
    selection: v1.Selection | None
    truth: Path | None
    removed: frozenset[str]


class ProjectFile(Struct, frozen=True):
    folder: Path
    project: Project
