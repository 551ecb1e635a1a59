"""Reading a Parquet file as text."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import limits
from .cells import Distinct, as_text, single_as_text
from .formats import FileFormat
from .problems import VARIABLES_NAMED, damaged, library_errors, name_columns
from .variables import Variables

if TYPE_CHECKING:
    from arro3.core import Array, DataType

ROWS_PER_BATCH = 20_000
_CLOCK = re.compile(r"T(\d\d:\d\d:\d\d).*")

Show = Callable[[Any], str]


def read_parquet(data: bytes, name: str) -> Variables:
    """A list, such as a basket, is written as Python writes it. Other nested columns are left out."""
    from arro3.io import read_parquet

    with library_errors(damaged(name, FileFormat.PARQUET.value)):
        batches = read_parquet(data, batch_size=ROWS_PER_BATCH)
        headings, showers = batches.schema.names, list(map(_shower, batches.schema.types))
        limits.check_shape(name, columns=len(headings))
        found = {place: Distinct() for place, show in enumerate(showers) if show}
        rows = 0
        for batch in batches:
            rows += batch.num_rows
            limits.check_shape(name, rows, len(headings))
            for place, values in found.items():
                values.add(_cells(batch.column(place)))
        columns, left_out = [], []
        for place, (heading, show) in enumerate(zip(headings, showers, strict=True)):
            if show is None or (show is bytes.decode and not all(map(_is_text, found[place].values))):
                left_out.append(heading)
            else:
                columns.append(found.pop(place).column(heading, show))
    note = f"left out {name_columns(left_out, VARIABLES_NAMED)}, which cannot be written as text in one cell"
    return Variables(columns, None, (note,) if left_out else ())


def _cells(array: "Array") -> list[Any]:
    from arro3.core import DataType

    if DataType.is_dictionary(array.type):
        array = array.cast(_inner(array.type))
    if DataType.is_nested(array.type):
        return [tuple(cell) if cell else None for cell in array.to_pylist()]
    # The library writes any year and any time zone, which Python's own types may lack.
    is_written = DataType.is_temporal(array.type) or DataType.is_decimal(array.type)
    return list((array.cast(DataType.large_string()) if is_written else array).to_pylist())


def _shower(type: "DataType") -> Show | None:
    """How the cells of this type become text, if they can."""
    if type.is_dictionary(type):
        return _shower(_inner(type))
    if type.is_list(type) or type.is_large_list(type) or type.is_fixed_size_list(type):
        is_flat = not type.is_nested(_inner(type)) and _shower(_inner(type)) is not bytes.decode
        return _list_as_text if is_flat else None
    if type.is_nested(type):
        return None
    if type.is_fixed_size_binary(type):  # Such as a UUID.
        return bytes.hex
    if type.is_binary(type) or type.is_large_binary(type) or type.is_binary_view(type):
        return bytes.decode  # Older programs do not mark text as such.
    if type.is_temporal(type):
        return lambda text: _CLOCK.sub(r" \1", text).removesuffix(" 00:00:00")
    if type.is_decimal(type):
        return lambda text: re.sub(r"\.0*$", "", text)
    return single_as_text if type.is_float32(type) else as_text


def _inner(type: "DataType") -> "DataType":
    assert type.value_type is not None
    return type.value_type


def _list_as_text(cell: tuple[object, ...]) -> str:
    quoted = (f'"{text}"' if "'" in text else f"'{text}'" for text in map(as_text, cell) if text)
    return f"[{', '.join(quoted)}]"


def _is_text(cell: bytes) -> bool:
    return "\ufffd" not in cell.decode(errors="replace")
