"""Whole-record filters made by clkhash: `{"clks": ["<base64>", ...]}`, in row order."""

import base64
import json
import re
from pathlib import Path

import numpy as np

from ...errors import VeilmatchError
from ...files import HEAD_BYTES, reading
from ...tables.problems import name_rows
from ...tables.rows import read_bytes
from ...tables.table import Column
from ..encoding.encoded import Encoded
from ..encoding.encodings import RecordFilters
from ..encoding.settings import FieldSettings
from .settings_file import MAX_BITS
from .source import Source

_JSON_OBJECT = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"')


def is_clkhash(path: Path) -> bool:
    with reading(path) as file:
        head = file.read(HEAD_BYTES)
    return bool(_JSON_OBJECT.match(head)) and b'"veilmatch ' not in head


def read_clkhash(path: Path) -> tuple[Source, Encoded]:
    """Records are known by row number, from 1."""
    data, sha256 = read_bytes(path)
    try:
        clks = [base64.b64decode("".join(clk.split()), validate=True) for clk in json.loads(data)["clks"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise VeilmatchError(
            f'{path.name} is not a clkhash file ({{"clks": [...]}}), or is damaged. '
            "Ask its custodian to send it again."
        ) from None
    if not clks:
        raise VeilmatchError(f"{path.name} has no records. Ask its custodian to encode the table again.")
    lengths = np.fromiter(map(len, clks), np.int64, len(clks))
    length = int(np.bincount(lengths).argmax())
    if odd := (np.flatnonzero(lengths != length) + 1).tolist():
        raise VeilmatchError(
            f"{path.name} is damaged: the filters in {name_rows(odd)} differ in length from the rest. "
            "Ask its custodian to send it again."
        )
    if not 1 <= 8 * length <= MAX_BITS:
        raise VeilmatchError(
            f"{path.name} has filters of {8 * length:,} bits, and Veilmatch reads 8 to {MAX_BITS:,}. "
            "Ask the custodians to encode with another length."
        )
    settings = FieldSettings((), RecordFilters(), 8 * length)
    filters = np.zeros((len(clks), 8 * settings.words), np.uint8)
    # Jaccard distance does not depend on the order of the bits, so they stay as they are.
    filters[:, :length] = np.frombuffer(b"".join(clks), np.uint8).reshape(-1, length)
    rows = Column.counting("row", len(clks))
    return Source(path, sha256, rows, encoding_id=sha256[:16]), Encoded(settings, filters.view(np.uint64))
