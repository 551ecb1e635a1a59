"""Vector instructions that numba does not produce by itself, written as LLVM code.

LLVM maps each vector onto whatever the processor has (AVX-512, AVX2, NEON). Arguments named
`*_at` are memory addresses.
"""

from __future__ import annotations

import inspect
from pathlib import Path
from typing import Any, Callable, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .plan import LANES, STRIP, VECTOR_WORDS

COLUMN_BYTES = STRIP // 8
COLUMNS_PER_STEP = 16
COUNTER_BITS = 11

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)
_COLUMN = ir.VectorType(_I64, STRIP // 64)

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile without reference counts, which would cost more than the work. A kernel cannot allocate."""
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
    try:
        from ...compiled import cached
    except ImportError:  # A cluster is sent this folder alone, and keeps no cache.
        return cast(Function, numba.njit(**options)(function))
    return cached(function, options, sorted(Path(inspect.getfile(function)).parent.glob("*.py")))


def step(function: Function) -> Function:
    """A part of a kernel, which Python never calls. It compiles faster for that."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(**options)(function))


def _instruction(emit: Callable[[Any, list[Any]], Any]) -> Any:
    """Make `emit(builder, arguments)` callable from a kernel, with 64-bit integers in and out."""

    def typed(typing_context: Any, *arguments: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            return emit(builder, cgutils.unpack_tuple(builder, packed[0]))

        return types.int64(types.StarArgTuple.from_types(arguments)), generate

    typed.__name__ = emit.__name__
    return intrinsic(typed)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def _pointer(builder: Any, kind: Any, address: Any, index: Any, stride: int) -> Any:
    return builder.inttoptr(builder.add(address, builder.mul(index, _I64(stride))), kind.as_pointer())


def _load(builder: Any, kind: Any, address: Any, index: Any, stride: int) -> Any:
    return builder.load(_pointer(builder, kind, address, index, stride), align=1)


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, _I32(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_I32, lanes)(None))


@_instruction
def count_bits(builder: Any, arguments: list[Any]) -> Any:
    return builder.ctpop(arguments[0])


@_instruction
def lowest_bit(builder: Any, arguments: list[Any]) -> Any:
    return builder.cttz(arguments[0], cgutils.false_bit)


@_instruction
def prefetch(builder: Any, arguments: list[Any]) -> Any:
    pointer = builder.inttoptr(arguments[0], _I8.as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _I32(0), _I32(3), _I32(1))
    return _I64(0)


@_instruction
def shared_bits(builder: Any, arguments: list[Any]) -> Any:
    a_at, b_at, words = arguments
    vector = ir.VectorType(_I64, VECTOR_WORDS)
    total = cgutils.alloca_once_value(builder, vector(None))
    with cgutils.for_range(builder, builder.udiv(words, _I64(VECTOR_WORDS))) as loop:
        a, b = (_load(builder, vector, at, loop.index, 8 * VECTOR_WORDS) for at in (a_at, b_at))
        counts = _call(builder, f"llvm.ctpop.v{VECTOR_WORDS}i64", vector, builder.and_(a, b))
        builder.store(builder.add(builder.load(total), counts), total)
    return _call(builder, f"llvm.vector.reduce.add.v{VECTOR_WORDS}i64", _I64, builder.load(total))


@_instruction
def exchange_bits(builder: Any, arguments: list[Any]) -> Any:
    """One step of transposing: swap `upper`'s bits under `mask` with those `shift` higher in `lower`."""
    places = [builder.inttoptr(at, _COLUMN.as_pointer()) for at in arguments[:2]]
    lower, upper = (builder.load(place, align=1) for place in places)
    shift, mask = (_splat(builder, value, _COLUMN.count) for value in arguments[2:])
    change = builder.and_(builder.xor(builder.lshr(lower, shift), upper), mask)
    builder.store(builder.xor(lower, builder.shl(change, shift)), places[0], align=1)
    builder.store(builder.xor(upper, change), places[1], align=1)
    return _I64(0)


def _add_columns(builder: Any, counter: list[Any], columns: list[Any]) -> None:
    """Add COLUMNS_PER_STEP columns to the counters, by a tree of full adders. The last digit only rises."""
    for digit in counter[:-1]:
        total, carries = builder.load(digit), []
        if len(columns) == 1:
            total, carries = builder.xor(total, columns[0]), [builder.and_(total, columns[0])]
        for first, second in zip(columns[::2], columns[1::2]):
            either = builder.xor(first, second)
            carries.append(builder.or_(builder.and_(first, second), builder.and_(total, either)))
            total = builder.xor(total, either)
        builder.store(total, digit)
        columns = carries
    builder.store(builder.or_(builder.load(counter[-1]), columns[0]), counter[-1])


@_instruction
def strip_hits(builder: Any, arguments: list[Any]) -> Any:
    """Count, for each filter of the strip, its bits in the columns listed, and see whether it reaches `goal`.

    The counts are binary numbers with one column per digit, and begin as the columns at `start_at`.
    The list holds byte offsets into the strip. Writes a column of hits, and returns 0 if it is empty.
    """
    list_at, steps, strip_at, start_at, goal, hits_at = arguments
    digits = [_load(builder, _COLUMN, start_at, _I64(i), COLUMN_BYTES) for i in range(COUNTER_BITS)]
    counter = [cgutils.alloca_once_value(builder, digit) for digit in [*digits, _COLUMN(None)]]
    with cgutils.for_range(builder, steps) as loop:
        step_at = builder.add(list_at, builder.mul(loop.index, _I64(4 * COLUMNS_PER_STEP)))
        offsets = [_load(builder, _I32, step_at, _I64(i), 4) for i in range(COLUMNS_PER_STEP)]
        columns = [_load(builder, _COLUMN, strip_at, builder.zext(offset, _I64), 1) for offset in offsets]
        _add_columns(builder, counter, columns)
    hits = _COLUMN([-1] * _COLUMN.count)
    for place, digit in enumerate(map(builder.load, counter[:-1])):
        is_free = builder.sub(builder.and_(builder.lshr(goal, _I64(place)), _I64(1)), _I64(1))
        lenient = builder.and_(_splat(builder, is_free, _COLUMN.count), builder.or_(hits, digit))
        hits = builder.or_(builder.and_(hits, digit), lenient)
    hits = builder.or_(hits, builder.load(counter[-1]))
    builder.store(hits, builder.inttoptr(hits_at, _COLUMN.as_pointer()), align=1)
    return _call(builder, f"llvm.vector.reduce.or.v{_COLUMN.count}i64", _I64, hits)


@_instruction
def least_ranks(builder: Any, arguments: list[Any]) -> Any:
    """Write to `out_at` the least of the rank table's rows over a filter's set bits: LANES min-hashes."""
    filter_at, words, ranks_at, out_at = arguments
    vector = ir.VectorType(_I8, LANES)
    least = cgutils.alloca_once_value(builder, vector([255] * LANES))
    left = cgutils.alloca_once(builder, _I64)
    with cgutils.for_range(builder, words) as loop:
        word = _load(builder, _I64, filter_at, loop.index, 8)
        rows_at = builder.add(ranks_at, builder.mul(loop.index, _I64(64 * LANES)))
        builder.store(word, left)
        with cgutils.for_range(builder, builder.ctpop(word)):
            bits = builder.load(left)
            ranks = _load(builder, vector, rows_at, builder.cttz(bits, cgutils.true_bit), LANES)
            builder.store(_call(builder, f"llvm.umin.v{LANES}i8", vector, builder.load(least), ranks), least)
            builder.store(builder.and_(bits, builder.sub(bits, _I64(1))), left)
    builder.store(builder.load(least), _pointer(builder, vector, out_at, _I64(0), 0), align=1)
    return _I64(0)
