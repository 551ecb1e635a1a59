"""Keyed Bloom filters (section 3.1 of the paper)."""

import hashlib
import hmac

import numpy as np

from ...arrays import Integers, Rows, Words
from ...compiled import kernel
from ...tables.table import Texts
from ..fields.kinds import Kind
from .numbering import number_distinct
from .qgrams import DAY, MONTH, PART_BITS, YEAR, cut_qgrams
from .settings import WORD_BITS, FieldSettings


def value_filters(values: Texts, place: int, settings: FieldSettings, secret: bytes) -> Words:
    """The filter of each value of the field at this place. Each distinct q-gram is hashed once."""
    field, encoding = settings.fields[place], settings.encoding
    qgrams, offsets = cut_qgrams(values, encoding.cut_as(field.kind))
    numbers, keys = number_distinct(qgrams.view(np.uint64))
    distinct, bits = keys.view(np.int64), settings.filters[encoding.filter_of(place)].bits
    key = _derive(secret, b"field " + field.key.encode())
    if field.kind is Kind.DATE and encoding.shows_slips:
        positions = _date_positions(distinct, key, field.hashes, bits)
    else:
        positions = _positions(distinct, key, field.hashes, bits)
    return _set_bits(numbers, offsets, positions, -(-bits // WORD_BITS))


def add_noise(filters: Words, settings: FieldSettings, secret: bytes) -> Words:
    """Flip each bit of whole-record filters with the settings' probability. Blank records stay blank.

    A record's flips follow from the secret and its own filter alone, so no repeat of it shows new noise.
    Noise for each value would be a pattern that all its records share, and noise for each ID would cancel
    between two versions of a record.
    """
    key, size = _derive(secret, b"record noise"), 2 * WORD_BITS * filters.shape[1]
    stream = b"".join(hashlib.shake_128(key + record.tobytes()).digest(size) for record in filters)
    draws = np.frombuffer(stream, "<u2").reshape(-1, size // 2)
    flips = draws < round(settings.encoding.noise * 2**16)
    flips[:, settings.record_bits :] = False
    flips[~filters.any(axis=1)] = False
    return filters ^ np.packbits(flips, axis=1, bitorder="little").view(np.uint64)


def _derive(secret: bytes, purpose: bytes) -> bytes:
    return hmac.digest(secret, b"veilmatch " + purpose, "sha256")


def _positions(qgrams: Integers, key: bytes, hashes: int, bits: int) -> Integers:
    """Independent keyed hashes: double hashing would leak structure."""
    digests = b"".join(
        hashlib.shake_256(key + qgram.to_bytes(8, "little", signed=True)).digest(4 * hashes)
        for qgram in qgrams.tolist()
    )
    return np.frombuffer(digests, "<u4").reshape(-1, hashes).astype(np.int64) % bits


def _date_positions(qgrams: Integers, key: bytes, hashes: int, bits: int) -> Integers:
    """Positions such that swapping day and month swaps the filter's halves, which needs no secret to see."""
    part = qgrams >> 2 * PART_BITS
    positions = _positions(qgrams + (part == DAY) * ((MONTH - DAY) << 2 * PART_BITS), key, hashes, bits)
    mirrored = (positions + bits // 2) % bits
    positions[part == DAY] = mirrored[part == DAY]
    positions[part == YEAR, 1::2] = mirrored[part == YEAR, : hashes - 1 : 2]
    return positions


@kernel
def _set_bits(numbers: Rows, offsets: Integers, positions: Integers, words: int) -> Words:
    filters = np.zeros((len(offsets) - 1, words), np.uint64)
    for value in range(len(filters)):
        for qgram in range(offsets[value], offsets[value + 1]):
            for i in range(positions.shape[1]):
                position = np.uint64(positions[numbers[qgram], i])
                filters[value, position >> np.uint64(6)] |= np.uint64(1) << (position & np.uint64(63))
    return filters
