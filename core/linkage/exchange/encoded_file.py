"""The encoded file (.vmenc): all that the linkage unit gets from a custodian."""

import secrets
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Words
from ...errors import VeilmatchError
from ...files import file_sha256
from ...stored import Format, read_stored, stored_kind, write_stored
from ...tables.problems import refuse
from ..encoding.scheme import Encoded, Scheme
from .clkhash import is_clkhash, read_clkhash
from .settings import describe_difference, is_sound
from .source import Source
from .tokens import new_tokens, token_column

FORMAT = Format("encoded", 1, "Ask its custodian to send the encoded file again.")
SUFFIX = ".vmenc"


@dataclass(frozen=True, eq=False)
class EncodedFile:
    source: Source
    encoded: Encoded


@dataclass(frozen=True, eq=False)
class _Content:
    encoding_id: str
    fingerprint: str
    settings: Scheme
    tokens: Words
    filters: Words


def write_encoded(path: Path, encoded: Encoded, fingerprint: str) -> tuple[str, Words]:
    """Return the new encoding ID, and the token given to each record."""
    encoding_id, tokens = secrets.token_hex(8), new_tokens(len(encoded))
    shuffle = np.argsort(tokens)
    content = _Content(encoding_id, fingerprint, encoded.scheme, tokens[shuffle], encoded.filters[shuffle])
    write_stored(path, FORMAT, content)
    return encoding_id, tokens


def is_encoded_file(path: Path) -> bool:
    """Whether a file is meant as an encoded file, even a damaged one, rather than as a table."""
    return path.suffix.lower() == SUFFIX or stored_kind(path) == FORMAT.tag or is_clkhash(path)


def read_encoded(path: Path) -> EncodedFile:
    """Read a .vmenc file, or clkhash's JSON."""
    if stored_kind(path) is None and is_clkhash(path):
        return EncodedFile(*read_clkhash(path))
    content = read_stored(path, FORMAT, _Content)
    scheme, tokens = content.settings, content.tokens
    if not (
        is_sound(scheme)
        and tokens.ndim == 1
        and content.filters.shape == (len(tokens), scheme.words)
        and (tokens[1:] > tokens[:-1]).all()
    ):
        raise FORMAT.damaged(path)
    source = Source(
        path, file_sha256(path), token_column(tokens), None, content.encoding_id, content.fingerprint
    )
    return EncodedFile(source, Encoded(scheme, content.filters))


def check_pair(a: EncodedFile, b: EncodedFile) -> None:
    """Refuse two files that cannot be linked, with every reason."""
    both = f"{a.source.path.name} and {b.source.path.name}"
    if a.source.encoding_id == b.source.encoding_id:
        raise VeilmatchError(f"{both} are the same file, given twice. Choose one from each custodian.")
    if (a.source.fingerprint is None) != (b.source.fingerprint is None):
        raise VeilmatchError(
            f"{both} were made by different programs, one by clkhash and one by Veilmatch. "
            "Ask both custodians to encode with the same."
        )
    problems = []
    if a.source.fingerprint != b.source.fingerprint:
        problems.append(
            f"{both} were encoded with different secrets (fingerprints {a.source.fingerprint} and "
            f"{b.source.fingerprint}). Ask the custodians to encode with the same secret file."
        )
    if a.encoded.scheme != b.encoded.scheme:
        problems.append(
            f"{both} were encoded with different field settings: "
            f"{describe_difference(a.encoded.scheme, b.encoded.scheme)}. "
            "Ask the custodians to encode with the same settings file."
        )
    refuse(problems)
