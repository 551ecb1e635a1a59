"""The fields of a thing are encoded alike, so that together they are one filter of all its words."""

from collections.abc import Sequence

import numpy as np

from ...arrays import Floats, Words
from ..fields.kinds import Kind
from ..fields.mapping import WORDS_KEY
from ..fields.meanings import OF_PEOPLE
from .settings import FieldSettings

SAMPLE_RECORDS, PRIOR_HOLDERS = 2000, 10


def word_fields(settings: FieldSettings) -> list[int]:
    """There are none if any field has a person's meaning."""
    bits = {
        at: field.bits
        for at, field in enumerate(settings.filters)
        if (field.key, field.kind, field.hashes) == (WORDS_KEY, Kind.TEXT, 1)
    }
    is_of_people = any(field.meaning in OF_PEOPLE for field in settings.fields)
    return [] if is_of_people or len(set(bits.values())) > 1 else list(bits)


def bit_rarity(files: Sequence[Words], settings: FieldSettings) -> Floats:
    """For each bit of that filter, −log2 of the share of records that have it."""
    bounds, fields = settings.word_bounds, word_fields(settings)
    if not fields:
        return np.zeros(0)
    sample = np.concatenate([filters[:: len(filters) // SAMPLE_RECORDS + 1] for filters in files])
    anywhere = np.bitwise_or.reduce([sample[:, bounds[at] : bounds[at + 1]] for at in fields])
    holders = np.unpackbits(anywhere.view(np.uint8), axis=1, bitorder="little").sum(axis=0)
    return np.asarray(np.log2((len(sample) + 2 * PRIOR_HOLDERS) / (holders + PRIOR_HOLDERS)).round(3))
