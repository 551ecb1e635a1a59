"""Random row tokens, and the link IDs made of them.

Both start with a letter, so that a spreadsheet never takes one for a number.
"""

import hashlib
import secrets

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


def link_id_column(tokens_a: Column, tokens_b: Column, encoding_ids: tuple[str, str]) -> Column:
    """One ID for each pair of tokens. It shows neither token nor the score, and is the same in every run."""
    if encoding_ids[0] > encoding_ids[1]:
        return link_id_column(tokens_b, tokens_a, encoding_ids[::-1])
    prefix = " ".join(encoding_ids)
    digests = (
        hashlib.blake2b(f"{prefix} {a} {b}".encode(), digest_size=TOKEN_BYTES).digest()
        for a, b in zip(tokens_a.tolist(), tokens_b.tolist(), strict=True)
    )
    return hex_column("link_id", "L", np.frombuffer(b"".join(digests), ">u8"))
