"""What the saved clusters and the notes of jobs hold on disk. A released version's structs never change."""

from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct

from ...core.errors import VeilmatchError
from ...core.stored import Content, Format, read_stored, recast, reshape


class ProfileV1(Struct, frozen=True):
    url: str
    name: str = ""
    authentication: Literal["none", "basic", "token", "kerberos"] = "none"
    user: str = ""
    ca_file: str = ""
    proxy_user: str = ""
    queue: str = ""
    executors: int | None = None
    executor_memory: str = ""
    python: str = ""
    allow_plain_http: bool = False
    allow_statements: bool = False


class ClustersV1(Struct, frozen=True):
    profiles: tuple[ProfileV1, ...]


class NoteV1(Struct, frozen=True):
    session: str
    profile: ProfileV1
    fingerprint: str


class CapacityV2(Struct, frozen=True):
    slots: Annotated[int, Meta(gt=0)]
    has_numba: bool
    start_seconds: float
    bytes_per_second: Annotated[float, Meta(gt=0)]


class ProfileV2(ProfileV1, frozen=True):
    executor_cores: int | None = None
    conf: tuple[tuple[str, str], ...] = ()
    measured: CapacityV2 | None = None


class ClustersV2(Struct, frozen=True):
    profiles: tuple[ProfileV2, ...]


class NoteV2(Struct, frozen=True):
    session: str
    profile: ProfileV2
    fingerprint: str


def _upgraded(content: Struct) -> Struct:
    match content:
        case ClustersV1():
            return ClustersV2(tuple(reshape(each, ProfileV2) for each in content.profiles))
        case NoteV1():
            return reshape(content, NoteV2, profile=reshape(content.profile, ProfileV2))
    return content


def read_live(path: Path, format: Format, live: type[Content], *versions: type[Struct]) -> Content:
    content = _upgraded(read_stored(path, format, *versions))
    try:
        return recast(content, live)
    except VeilmatchError:  # A profile's complaint is worded for someone who is typing it.
        raise format.damaged(path) from None
