"""Random row tokens, and the link IDs made of them.

Both start with a letter, so that a spreadsheet never takes one for a number.
"""

import hashlib
import secrets
from collections.abc import Mapping

import numpy as np

from ...arrays import Integers, Words
from ...tables.table import Column
from ..grouping.ids import hex_column

TOKEN_BYTES = 8
NOWHERE = -1


def new_tokens(count: int, taken: Words | None = None) -> Words:
    """Distinct, also from those `taken`, and from the system's own randomness: no seed reproduces them."""
    while True:
        tokens = np.frombuffer(secrets.token_bytes(TOKEN_BYTES * count), np.uint64)
        if np.diff(np.sort(tokens)).all() and (taken is None or (places_in(taken, tokens) == NOWHERE).all()):
            return tokens


def token_column(tokens: Words) -> Column:
    return hex_column("token", "t", tokens)


def places_in(known: Words, wanted: Words) -> Integers:
    """Where each wanted word is among the known ones, or NOWHERE."""
    places = np.full(len(wanted), NOWHERE)
    if len(known):
        order, asked = np.argsort(known), np.argsort(wanted)  # Searching in order keeps to the cache.
        places[asked] = order[np.minimum(np.searchsorted(known[order], wanted[asked]), len(known) - 1)]
        places[known[places] != wanted] = NOWHERE
    return places


def token_link_numbers(tokens: Mapping[str, Column]) -> Words:
    """One ID for each link, from its tokens by encoding ID. It shows no token or score, and never changes."""
    encoding_ids = sorted(tokens)
    prefix = " ".join(encoding_ids)
    digests = (
        hashlib.blake2b(" ".join([prefix, *link]).encode(), digest_size=TOKEN_BYTES).digest()
        for link in zip(*(tokens[each].tolist() for each in encoding_ids), strict=True)
    )
    return np.frombuffer(b"".join(digests), ">u8").astype(np.uint64)
