"""Encrypting what travels, so that the copies which a cluster keeps are useless once the session has ended.

Executors may have no library of ciphers, so this is built on the standard library's hashes.
"""

from __future__ import annotations

import hashlib
import hmac
import secrets

import numpy as np

KEY_BYTES = TAG_BYTES = 32
EXPONENT_BITS = 320
# The group ffdhe3072 of RFC 7919.
GENERATOR = 2
PRIME = int(
    "FFFFFFFFFFFFFFFFADF85458A2BB4A9AAFDC5620273D3CF1D8B9C583CE2D3695A9E13641146433FBCC939DCE249B3EF9"
    "7D2FE363630C75D8F681B202AEC4617AD3DF1ED5D5FD65612433F51F5F066ED0856365553DED1AF3B557135E7F57C935"
    "984F0C70E0E68B77E2A689DAF3EFE8721DF158A136ADE73530ACCA4F483A797ABC0AB182B324FB61D108A94BB2C8E3FB"
    "B96ADAB760D7F4681D4F42A3DE394DF4AE56EDE76372BB190B07A7C8EE0A6D709E02FCE1CDF7E2ECC03404CD28342F61"
    "9172FE9CE98583FF8E4F1232EEF28183C3FE3B1B4C6FAD733BB5FCBC2EC22005C58EF1837D1683B2C6F34A26C1B2EFFA"
    "886B4238611FCFDCDE355B3B6519035BBC34F4DEF99C023861B46FC9D6E6C9077AD91D2691F7F7EE598CB0FAC186D91C"
    "AEFE130985139270B4130C93BC437944F4FD4452E2D74DD364F2E21E71F54BFF5CAE82AB9C9DF69EE86D2BC522363A0D"
    "ABC521979B0DEADA1DBF9A42D5C4484E0ABCD06BFA53DDEF3C1B20EE3FD59D7C25E41D2B66C62E37FFFFFFFFFFFFFFFF",
    16,
)


def encrypt(key: bytes, content: bytes) -> bytes:
    """The SIV construction: an HMAC of the content is both its check and the nonce of a SHAKE-256 stream.

    The same content gives the same bytes, so a run that is picked up can tell which parts have arrived.
    """
    tag = _tag(key, content)
    return tag + _masked(key, tag, content)


def decrypt(key: bytes, encrypted: bytes) -> bytes:
    """Raises ValueError if a byte was changed, or the key is another."""
    tag = encrypted[:TAG_BYTES]
    content = _masked(key, tag, encrypted[TAG_BYTES:])
    if not hmac.compare_digest(tag, _tag(key, content)):
        raise ValueError("Encrypted data failed its check.")
    return content


class Handshake:
    """One side of one Diffie–Hellman exchange. Reading both offers does not give the key."""

    def __init__(self) -> None:
        self._exponent = secrets.randbits(EXPONENT_BITS) | 1 << EXPONENT_BITS
        self.offer = f"{pow(GENERATOR, self._exponent, PRIME):x}"

    def agree(self, offer: str) -> bytes:
        theirs = int(offer, 16)
        if not 1 < theirs < PRIME - 1:
            raise ValueError("The offer would give a key that anyone could guess.")
        shared = pow(theirs, self._exponent, PRIME)
        return hashlib.sha256(shared.to_bytes(PRIME.bit_length() // 8, "big")).digest()


def _tag(key: bytes, content: bytes) -> bytes:
    return hmac.digest(hmac.digest(key, b"tag", "sha256"), content, "sha256")


def _masked(key: bytes, tag: bytes, content: bytes) -> bytes:
    stream = hashlib.shake_256(hmac.digest(key, b"stream", "sha256") + tag).digest(len(content))
    return (np.frombuffer(content, np.uint8) ^ np.frombuffer(stream, np.uint8)).tobytes()
