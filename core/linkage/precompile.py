"""Compiling the kernels before they are needed, by running each step on a few invented rows."""

import numpy as np

from ..tables.join import join_rows
from ..tables.table import Column, Table
from .encoding.bloom import value_filters
from .encoding.encoded import Encoded
from .encoding.encodings import DEFAULT_ENCODING
from .encoding.settings import Field, FieldSettings
from .fields.kinds import Kind
from .grouping.candidates import candidate_pairs
from .grouping.group_odds import Members, first_odds
from .options import LinkOptions
from .scoring.deciding import decide_by_weights
from .scoring.frequencies import count_values
from .scoring.matching import take_disjoint
from .scoring.sides import Side, Sides
from .search import fast
from .search.plan import Blocks, Metric, Pass, padded
from .tuning import sampling
from .tuning.choosing import Tuning

_FIELD = Field("name", Kind.NAME, "name", 512, 4)
_SETTINGS = FieldSettings((_FIELD, _FIELD), DEFAULT_ENCODING)
_TUNING = Tuning(0.5, 0.1, 0, 1, 1, 0, 0, 0, 0, 0)


def compile_kernels(part: int) -> None:
    """Compile one of three parts, the slowest first. Other workers will find it in the cache."""
    (_decide, _search, _encode)[part]()


def _encode() -> None:
    column = Column.of("name", ["name"])
    value_filters(column.values, 0, _SETTINGS, bytes(32))
    list(join_rows(Table((column,))))


def _search() -> None:
    filters, rows = padded(np.ones((2, _SETTINGS.words), np.uint64)), np.arange(2, dtype=np.int32)
    [keys] = fast.block_keys(filters, rows, Pass(rows, rows, rows, 1, 1, 0), range(1))
    fast.form_blocks(keys, rows, keys, rows)
    fast.blocks_within(keys, rows)
    metric = Metric(_SETTINGS.word_bounds, 1)
    sampling.distances(
        filters, filters, fast.compare_blocks(filters, filters, Blocks.single(rows, rows), metric, 4), metric
    )


def _decide() -> None:
    encoded = Encoded(_SETTINGS, padded(np.ones((2, _SETTINGS.words), np.uint64)))
    side, records = Side.of(encoded.filters, encoded.owners), encoded.records
    sides = Sides(side, side._replace(), _SETTINGS, encoded.short_forms)
    decide_by_weights(sides, (records, records), np.zeros(1, np.uint64), LinkOptions(), _TUNING)
    candidate_pairs(sides, count_values(sides), equal_only=False)
    take_disjoint(encoded.owners, encoded.owners)
    first_odds(1, np.zeros(2, bool)).points(Members(side.starts, side.members), side.members, side.members)
