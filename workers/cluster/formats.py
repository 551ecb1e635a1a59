"""What the saved clusters and the notes of jobs hold on disk. A released version's structs never change."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from ...core.errors import VeilmatchError
from ...core.stored import Content, Format, read_stored, recast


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


def read_live(path: Path, format: Format, stored: type[Struct], live: type[Content]) -> Content:
    content = read_stored(path, format, stored)
    try:
        return recast(content, live)
    except VeilmatchError:  # A profile's complaint is worded for someone who is typing it.
        raise format.damaged(path) from None
