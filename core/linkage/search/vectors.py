"""Vector instructions that numba does not produce by itself, written as LLVM code.

LLVM maps each vector onto whatever the processor has (AVX-512, AVX2, NEON). Arguments named
`*_at` are memory addresses. Kernels are cached per file, so touch their files after a change here.
"""

from __future__ import annotations

from typing import Any, Callable

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from .plan import LANES, VECTOR_WORDS

STRIP = 32  # Filters compared with one other filter at a time.

_I8, _I32, _I64 = ir.IntType(8), ir.IntType(32), ir.IntType(64)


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


def _count(builder: Any, vector: Any) -> Any:
    return _call(builder, f"llvm.ctpop.v{vector.type.count}i64", vector.type, vector)


@_instruction
def count_bits(builder: Any, arguments: list[Any]) -> Any:
    return builder.ctpop(arguments[0])


@_instruction
def lowest_bit(builder: Any, arguments: list[Any]) -> Any:
    return builder.cttz(arguments[0], cgutils.true_bit)


@_instruction
def prefetch(builder: Any, arguments: list[Any]) -> Any:
    pointer = builder.inttoptr(arguments[0], _I8.as_pointer())
    _call(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, _I32(0), _I32(3), _I32(1))
    return _I64(0)


@_instruction
def both_and_either(builder: Any, arguments: list[Any]) -> Any:
    """Bits set in both filters (low half of the result) and in either (high half)."""
    a_at, b_at, words = arguments
    vector = ir.VectorType(_I64, VECTOR_WORDS)
    total = cgutils.alloca_once_value(builder, vector(None))
    with cgutils.for_range(builder, builder.udiv(words, _I64(VECTOR_WORDS))) as loop:
        a, b = (_load(builder, vector, at, loop.index, 8 * VECTOR_WORDS) for at in (a_at, b_at))
        either = builder.shl(_count(builder, builder.or_(a, b)), vector([32] * VECTOR_WORDS))
        counts = builder.or_(_count(builder, builder.and_(a, b)), either)
        builder.store(builder.add(builder.load(total), counts), total)
    return _call(builder, f"llvm.vector.reduce.add.v{VECTOR_WORDS}i64", _I64, builder.load(total))


@_instruction
def strip_hits(builder: Any, arguments: list[Any]) -> Any:
    """A mask of the strip's filters j with `factor * shared bits >= bounds[j] + offset`.

    The strip is stored word by word: word w of all its filters, then word w + 1.
    """
    a_at, strip_at, words, bounds_at, factor, offset = arguments
    vector = ir.VectorType(_I64, STRIP)
    total = cgutils.alloca_once_value(builder, vector(None))
    with cgutils.for_range(builder, words) as loop:
        word = _splat(builder, _load(builder, _I64, a_at, loop.index, 8), STRIP)
        both = builder.and_(word, _load(builder, vector, strip_at, loop.index, 8 * STRIP))
        builder.store(builder.add(builder.load(total), _count(builder, both)), total)
    narrow = ir.VectorType(_I32, STRIP)
    factors, offsets = (_splat(builder, builder.trunc(value, _I32), STRIP) for value in (factor, offset))
    scaled = builder.mul(builder.trunc(builder.load(total), narrow), factors)
    bounds = builder.add(_load(builder, narrow, bounds_at, _I64(0), 0), offsets)
    hits = builder.icmp_signed(">=", scaled, bounds)
    return builder.zext(builder.bitcast(hits, ir.IntType(STRIP)), _I64)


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
