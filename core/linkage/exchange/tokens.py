"""Random row tokens, and the link IDs made of them.

Both start with a letter, so that a spreadsheet never takes one for a number.
"""

import hashlib
import secrets
from collections.abc import Mapping

import numpy as np

from ...arrays import Words
from ...tables.table import Column
from ..grouping.ids import hex_column

TOKEN_BYTES = 8


def new_tokens(count: int) -> Words:
    """Distinct, and from the system's own randomness: no seed reproduces them."""
    while True:
        tokens = np.frombuffer(secrets.token_bytes(TOKEN_BYTES * count), np.uint64)
        if np.diff(np.sort(tokens)).all():
            return tokens


def token_column(tokens: Words) -> Column:
    return hex_column("token", "t", tokens)


def token_numbers(tokens: list[str]) -> Words:
    return np.array([int(token[1:], 16) for token in tokens], np.uint64)


def link_id_column(tokens: Mapping[str, Column]) -> Column:
    """One ID for each link, from its tokens by encoding ID. It shows no token or score, and never changes."""
    encoding_ids = sorted(tokens)
    prefix = " ".join(encoding_ids)
    digests = (
        hashlib.blake2b(" ".join([prefix, *link]).encode(), digest_size=TOKEN_BYTES).digest()
        for link in zip(*(tokens[each].tolist() for each in encoding_ids), strict=True)
    )
    return hex_column("link_id", "L", np.frombuffer(b"".join(digests), ">u8"))
