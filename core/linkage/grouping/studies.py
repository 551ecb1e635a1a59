"""IDs for one study, which cannot be joined to those of another, nor to the plain ones."""

import hashlib
import hmac
import unicodedata

import numpy as np

from ...arrays import Words
from .ids import ID_BYTES


def study_name(typed: str) -> str:
    """Names that differ only in case or outer spaces are one study."""
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", typed.strip()).casefold())


def for_study(keys: Words, key: bytes, study: str, purpose: str) -> Words:
    """Keyed BLAKE2b of each word. Extracts that are already out depend on it, so it can never change."""
    derived = hmac.digest(key, f"veilmatch study {purpose} {study_name(study)}".encode(), "sha256")
    keyed = hashlib.blake2b(key=derived, digest_size=ID_BYTES)
    distinct, places = np.unique(keys, return_inverse=True)
    words, digests = distinct.astype("<u8").tobytes(), bytearray()
    for start in range(0, len(words), ID_BYTES):
        each = keyed.copy()
        each.update(words[start : start + ID_BYTES])
        digests += each.digest()
    return np.frombuffer(digests, "<u8")[places]
