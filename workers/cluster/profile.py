"""How to reach a cluster."""

import ipaddress
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit

from ...core.errors import VeilmatchError

MAX_EXECUTORS, MAX_CORES = 10_000, 1_000
SECRET_SETTING = re.compile(r"(?i)secret|password|token|(access|account)[.]?key")

PLAIN_HTTP_WARNING = (
    "This address is plain HTTP to another machine, so anyone on the network between can read your "
    "password or token and the encoded records."
)
STATEMENTS_WARNING = (
    "Unless Livy has both sign-in and access control turned on, any user of the cluster can read your "
    "statements, and add their own to get at the job's data."
)


class Strategy(StrEnum):
    ST1 = "st1"  # One shuffle; a pair is compared in every block that holds it.
    ST2 = "st2"  # A second shuffle makes the pairs unique first.


class Authentication(StrEnum):
    NONE = "none"
    BASIC = "basic"
    TOKEN = "token"
    KERBEROS = "kerberos"


@dataclass(frozen=True)
class Capacity:
    """What a test found. `start_seconds` is the time of a whole job that has next to no work."""

    slots: int  # How many tasks ran at once.
    has_numba: bool
    start_seconds: float
    bytes_per_second: float


@dataclass(frozen=True, kw_only=True)
class Profile:
    """Holds no password. What is blank or None is left to the cluster."""

    url: str
    name: str = ""
    authentication: Authentication = Authentication.NONE
    user: str = ""
    ca_file: str = ""
    proxy_user: str = ""
    queue: str = ""
    executors: int | None = None
    executor_cores: int | None = None
    executor_memory: str = ""
    python: str = ""
    conf: tuple[tuple[str, str], ...] = ()  # Further settings of Spark or Livy, and their values.
    allow_plain_http: bool = False
    allow_statements: bool = False  # Filters may travel inside statements if the server takes no uploads.
    measured: Capacity | None = field(default=None, compare=False)  # By the latest test of these settings.

    def __post_init__(self) -> None:
        object.__setattr__(self, "url", _checked_url(self.url))
        object.__setattr__(self, "name", self.name.strip() or urlsplit(self.url).netloc)
        object.__setattr__(self, "executor_memory", _checked_memory(self.executor_memory))
        if self.authentication is Authentication.BASIC and not self.user:
            raise VeilmatchError("Signing in with a password needs a user name. Give yours.")
        if self.executors is not None and not 1 <= self.executors <= MAX_EXECUTORS:
            raise VeilmatchError(f"The number of executors must be between 1 and {MAX_EXECUTORS:,}.")
        if self.executor_cores is not None and not 1 <= self.executor_cores <= MAX_CORES:
            raise VeilmatchError(f"An executor's cores must be between 1 and {MAX_CORES:,}.")

    def check_ca_file(self) -> None:
        if self.ca_file and not Path(self.ca_file).is_file():
            raise VeilmatchError(f"The CA file {Path(self.ca_file).name} is missing. Choose it again.")

    @property
    def needs_password(self) -> bool:
        """A token counts as a password."""
        return self.authentication in (Authentication.BASIC, Authentication.TOKEN)


def read_conf(lines: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """Settings as they are written for spark-submit or in spark-defaults.conf, one to a line."""
    conf = {}
    for line in filter(None, map(str.strip, lines)):
        if line.startswith("#"):
            continue
        match = re.fullmatch(r"(?:--conf +)?(\w[\w-]*(?:\.[\w/-]+)+)(?:\s*=\s*|\s+)([^=\s].*)", line)
        if not match or "--conf" in match[2]:
            raise VeilmatchError(
                "Give each further setting by itself, as a name and a value, such as "
                "spark.executor.memoryOverhead=8g."
            )
        name, value = match[1], re.sub(r"""^(["'])(.*)\1$""", r"\2", match[2])
        if SECRET_SETTING.search(name) and value.lower() not in ("true", "false"):
            raise VeilmatchError(
                f"{name} looks like a secret. These settings are saved unencrypted, and Livy shows them to "
                "its other users, so ask your administrator to set it on the cluster."
            )
        conf[name] = value
    return tuple(conf.items())


def is_this_computer(url: str) -> bool:
    with suppress(ValueError):
        host = urlsplit(url.strip()).hostname or ""
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    return False


def is_exposed(url: str) -> bool:
    """Whether what is sent to this address crosses a network unencrypted."""
    return url.strip().lower().startswith("http://") and not is_this_computer(url)


def _checked_url(url: str) -> str:
    example = "Give Livy's address as your administrator wrote it, such as https://livy.example.org:8998."
    try:
        parts = urlsplit(url.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"\s", url.strip()):
        raise VeilmatchError(f"That is not a web address. {example}")
    if "@" in parts.netloc or parts.query:
        raise VeilmatchError(
            "Leave any user name, password or token out of the address, and give it separately."
        )
    # People paste the address of Livy's own web page, or of its list of sessions.
    return f"{parts.scheme}://{parts.netloc}{re.sub(r'(/ui|/sessions)?/*$', '', parts.path, count=1)}"


def _checked_memory(memory: str) -> str:
    if not memory.strip():
        return ""
    if match := re.fullmatch(r"([1-9][0-9]*) *([mg])i?b?", memory.strip().lower()):
        return match[1] + match[2]
    raise VeilmatchError("Give the memory as a whole number with its unit, such as 4g or 512m.")
