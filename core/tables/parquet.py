"""Reading a Parquet file as text."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from . import limits
from .cells import Distinct, as_text, single_as_text
from .formats import FileFormat
from .problems import damaged, library_errors, some
from .variables import Variables

if TYPE_CHECKING:
    from arro3.core import Array, DataType

ROWS_PER_BATCH = 20_000
_CLOCK = re.compile(r"T(\d\d:\d\d:\d\d).*")

Place = tuple[int, ...]  # A column's, and then that of each field within it.
Show = Callable[[Any], str]


def read_parquet(data: bytes, name: str) -> Variables:
    """A column of structs gives a column for each field, and a list is written as Python writes it."""
    from arro3.io import read_parquet

    with library_errors(damaged(name, FileFormat.PARQUET.value)):
        batches = read_parquet(data, batch_size=ROWS_PER_BATCH)
        leaves = [
            leaf
            for place, (heading, type) in enumerate(
                zip(batches.schema.names, batches.schema.types, strict=True)
            )
            for leaf in _leaves(heading, type, (place,))
        ]
        limits.check_shape(name, columns=len(leaves))
        found = {place: Distinct() for _, type, place in leaves if _shower(type)}
        rows = 0
        for batch in batches:
            rows += batch.num_rows
            limits.check_shape(name, rows, len(leaves))
            for place, values in found.items():
                values.add(_cells(batch.column(place[0]), place[1:]))
        columns, left_out = [], []
        for heading, type, place in leaves:
            show = _shower(type)
            if show is None or (show is bytes.decode and not all(map(_is_text, found[place].values))):
                left_out.append(heading)
            else:
                columns.append(found.pop(place).column(heading, show))
    note = f"left out {some(left_out)}, which cannot be written as text in one cell"
    return Variables(columns, None, (note,) if left_out else ())


def _leaves(heading: str, type: "DataType", place: Place) -> Iterator[tuple[str, "DataType", Place]]:
    if not type.is_struct(type):
        yield heading, type, place
        return
    for index, field in enumerate(type.fields):
        yield from _leaves(f"{heading}.{field.name}", field.type, (*place, index))


def _cells(array: "Array", place: Place) -> list[Any]:
    from arro3.core import DataType, struct_field

    if place:
        array = struct_field(array, place)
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
