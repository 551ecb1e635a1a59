"""Putting our code on the cluster, as source, and calling it there."""

import base64
import io
import json
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from ...core.errors import VeilmatchError
from .connection import ATTEMPTS
from .session import Session

PACKAGE = "veilmatch_job"  # Not `veilmatch`, which the cluster might have in another version.
SHIPPED = ("core/linkage/search", "workers/cluster/remote")
LEAST_PYTHON, LEAST_NUMPY = (3, 8), (1, 17)
# Livy puts whatever else was printed, and all warnings, in the same text as a statement's answer.
MARK = "veilmatch answers: "

# This must run on any Python, in order to say that it is too old.
PROBE = """
def veilmatch_versions(_):
    import importlib, platform
    versions = {"python": platform.python_version()}
    for name in ("numpy", "numba"):
        try:
            versions[name] = importlib.import_module(name).__version__
        except Exception:
            versions[name] = None
    return versions

import json
veilmatch_tasks = sc.parallelize(range(64), min(sc.defaultParallelism, 64)).glom()
veilmatch_found = json.dumps({
    "spark": sc.version,
    "driver": veilmatch_versions(0),
    "executors": veilmatch_tasks.map(veilmatch_versions).collect(),
})
"""

INSTALL = """
if "veilmatch_driver" not in globals():
    import base64, importlib, os, pyspark
    veilmatch_zip = os.path.join(pyspark.SparkFiles.getRootDirectory(), "source", "{package}.zip")
    os.makedirs(os.path.dirname(veilmatch_zip), exist_ok=True)
    with open(veilmatch_zip, "wb") as veilmatch_file:
        veilmatch_file.write(base64.b64decode("{source}"))
    sc.addPyFile(veilmatch_zip)
    veilmatch_driver = importlib.import_module("{package}.workers.cluster.remote.driver").Driver(sc)
"""


@dataclass(frozen=True)
class Versions:
    python: str
    numpy: str | None
    numba: str | None


@dataclass(frozen=True)
class Environment:
    spark: str
    driver: Versions
    executors: tuple[Versions, ...]

    def python_problem(self) -> str | None:
        for place, versions in self._places():
            if _numbers(versions.python) < LEAST_PYTHON:
                return (
                    f"The cluster's {place} Python {versions.python}. Ask your administrator for the "
                    "path of a Python 3.8 or later with numpy, and give it as the cluster's Python path."
                )
        return None

    def numpy_problem(self) -> str | None:
        for place, versions in self._places():
            if _numbers(versions.numpy or "") < LEAST_NUMPY:
                found = f"numpy {versions.numpy}" if versions.numpy else "no numpy"
                return (
                    f"The cluster's {place} {found}. Ask your administrator to install numpy 1.17 or "
                    "later on every node, or for the path of a Python that has it."
                )
        return None

    def _places(self) -> list[tuple[str, Versions]]:
        return [*(("executors have", each) for each in self.executors), ("driver has", self.driver)]


def probe(session: Session) -> Environment:
    """Livy starts Python lazily, so only a job on the executors shows that the cluster works."""
    found = _ask(session, f"exec({PROBE!a}) or veilmatch_found")
    executors = tuple(Versions(**each) for each in found["executors"])
    return Environment(found["spark"], Versions(**found["driver"]), executors)


def is_installed(session: Session) -> bool:
    return bool(_ask(session, "str(int('veilmatch_driver' in globals()))"))


def install(session: Session) -> None:
    source = base64.b64encode(source_zip()).decode()
    session.run(f"exec({INSTALL.format(package=PACKAGE, source=source)!a})")


def call(session: Session, method: str, *arguments: object) -> Any:
    """Call a method of `remote.driver.Driver`. Arguments travel as a string of JSON, never as code."""
    return _ask(session, f"veilmatch_driver.answer({json.dumps([method, *arguments])!a})")


def damaged() -> VeilmatchError:
    return VeilmatchError(
        f"Data was damaged on its way to or from the cluster, {ATTEMPTS} times running. Try again, on "
        "another network if you can; if it recurs, tell your administrator."
    )


@cache
def source_zip() -> bytes:
    """The same bytes for the same source. Its folders mirror ours, so relative imports hold."""
    root, buffer = Path(__file__).parents[2], io.BytesIO()
    files: dict[str, bytes] = {}
    for folder in SHIPPED:
        files |= {f"{parent / '__init__.py'}": b"" for parent in PurePosixPath(folder).parents}
        files |= {f"{folder}/{path.name}": path.read_bytes() for path in (root / folder).glob("*.py")}
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            archive.writestr(zipfile.ZipInfo(f"{PACKAGE}/{name}"), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _ask(session: Session, expression: str) -> Any:
    """`expression` gives a string of JSON."""
    for _ in range(ATTEMPTS):
        printed = session.run(f"print({MARK!a} + ({expression}))")
        with suppress(json.JSONDecodeError):
            return json.JSONDecoder().raw_decode(printed.partition(MARK)[2])[0]
    raise damaged()


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)[:2]))
