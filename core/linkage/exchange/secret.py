"""The secret that the custodians share, and the linkage unit never sees."""

import hmac
import secrets
from pathlib import Path

from ...files import HEAD_BYTES, atomic_write, reading, staged
from ...stored import Format

FORMAT = Format("secret", 1, "Use a partner's copy, or make a new secret and encode every file with it.")
SECRET_BYTES = 32


def new_secret() -> bytes:
    return secrets.token_bytes(SECRET_BYTES)


def fingerprint(secret: bytes) -> str:
    """Tells secrets apart without revealing them. It is short enough to read over the phone."""
    return hmac.digest(secret, b"veilmatch fingerprint", "sha256")[:8].hex("-", 2)


def create_secret(path: Path, secret: bytes | None = None) -> bytes:
    """Write this secret or a new one, for its owner's eyes only. An existing file is refused."""
    secret = secret or new_secret()
    with staged(path, precious=[path]) as [draft], atomic_write(draft) as file:
        file.write(f"{FORMAT.label}\nsecret {secret.hex()}\nfingerprint {fingerprint(secret)}\n".encode())
    return secret


def read_secret(path: Path) -> bytes:
    FORMAT.check_label(path)
    with reading(path) as file:
        content = file.read(HEAD_BYTES)
    try:
        *_, digits, _, check = content.decode().split()
        secret = bytes.fromhex(digits)
    except ValueError:
        raise FORMAT.damaged(path) from None
    if len(secret) != SECRET_BYTES or fingerprint(secret) != check:
        raise FORMAT.damaged(path)
    return secret
