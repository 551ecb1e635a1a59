"""The versioned, checksummed container of encoded files and projects (see docs/formats.md).

A file is a line naming its format and version, a line of JSON, the raw bytes of the arrays that
the JSON points to, and the SHA-256 of all that. Reading one never runs code.
"""

import hashlib
import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec
import numpy as np
from numpy.typing import NDArray

from .arrays import Bytes
from .errors import VeilmatchError
from .files import atomic_write, read_label, reading

Content = TypeVar("Content")

CHECKSUM_BYTES = 32
ALIGNMENT = 8
_NAMES = {
    "secret": "a secret",
    "fields": "a field-settings file",
    "encoded": "an encoded file",
    "id-map": "an ID map",
    "result": "a result file",
    "link-project": "a linkage project",
    "hide-project": "a hiding project",
    "clusters": "a list of clusters",
    "cluster-job": "a note of a cluster job",
}


@dataclass(frozen=True)
class Format:
    """One kind of stored file. `remedy` says where to get a sound one."""

    tag: str
    version: int
    remedy: str

    @property
    def label(self) -> str:
        return f"veilmatch {self.tag} {self.version}"

    def damaged(self, path: Path) -> VeilmatchError:
        return VeilmatchError(f"{path.name} is damaged: it was cut short or changed. {self.remedy}")

    def check_label(self, path: Path) -> int:
        """The file's version. Another kind of file, or a newer version, is refused."""
        tag, version = read_label(path)
        wanted = _NAMES[self.tag]
        if tag not in _NAMES:
            raise VeilmatchError(
                f"{path.name} is not {wanted} made by Veilmatch, or is damaged. {self.remedy}"
            )
        if tag != self.tag:
            raise VeilmatchError(f"{path.name} is {_NAMES[tag]}, not {wanted}. Choose {wanted}.")
        if version > self.version:
            raise VeilmatchError(
                f"{path.name} has a newer format (version {version}; this Veilmatch reads up to "
                f"{self.version}). Update Veilmatch to open it."
            )
        return version


def stored_kind(path: Path) -> str | None:
    """The tag of the Veilmatch format that a file claims to be, if any."""
    tag, _ = read_label(path)
    return tag if tag in _NAMES else None


def refuse_stored(path: Path) -> None:
    """Refuse one of Veilmatch's own files where a table of records is wanted."""
    if tag := stored_kind(path):
        raise VeilmatchError(f"{path.name} is {_NAMES[tag]}, not a table. Choose the file with the records.")


def write_stored(path: Path, format: Format, content: object) -> None:
    """`content` is made of dataclasses, enums, tuples, sets, dicts, paths, plain values and arrays."""
    pieces: list[bytes | memoryview] = []

    def to_plain(value: object) -> object:
        if isinstance(value, np.ndarray):
            place = {"dtype": value.dtype.str, "shape": value.shape, "offset": sum(map(len, pieces))}
            pieces.extend([np.ravel(value).view(np.uint8).data, bytes(-value.nbytes % ALIGNMENT)])
            return place
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Path):
            return value.as_posix()
        raise TypeError(f"Cannot store a {type(value).__name__}")

    head = f"{format.label}\n{json.dumps(msgspec.to_builtins(content, enc_hook=to_plain))}".encode()
    checksum = hashlib.sha256()
    with atomic_write(path) as file:
        for piece in [head + b" " * (-(len(head) + 1) % ALIGNMENT) + b"\n", *pieces]:
            checksum.update(piece)
            file.write(piece)
        file.write(checksum.digest())


def read_stored(path: Path, format: Format, content_type: type[Content]) -> Content:
    """Read what `write_stored` wrote, checking every value against the annotations of `content_type`."""
    format.check_label(path)
    with reading(path) as file:
        label, description = file.readline(), file.readline()
        rest: Bytes = np.fromfile(file, np.uint8)
    arrays = rest[:-CHECKSUM_BYTES]
    checksum = hashlib.sha256(label + description)
    checksum.update(arrays.data)
    if checksum.digest() != rest[-CHECKSUM_BYTES:].tobytes():
        raise format.damaged(path)

    def from_plain(wanted: Any, value: Any) -> object:
        return Path(value) if wanted is Path else _array(arrays, wanted, **value)

    try:
        return msgspec.convert(json.loads(description), content_type, dec_hook=from_plain)
    except (ValueError, RecursionError, msgspec.ValidationError, VeilmatchError):
        raise format.damaged(path) from None


def _array(data: Bytes, wanted: Any, dtype: str, shape: list[int], offset: int) -> NDArray[Any]:
    [item_type] = get_args(get_args(wanted)[-1])
    if np.dtype(dtype) != item_type or min(offset, *shape) < 0:
        raise ValueError("unexpected array")
    return data[offset : offset + math.prod(shape) * np.dtype(dtype).itemsize].view(dtype).reshape(shape)
