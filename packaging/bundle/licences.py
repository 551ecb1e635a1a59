"""Gathering the licence of everything that goes into the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path

INTRODUCTION = """Veilmatch includes the software below, each part under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public Licence, version 3. They are separate shared
libraries in the _internal folder, and you may replace them. Their source is at https://code.qt.io.
"""
COMMON_LICENCES = Path("/usr/share/common-licenses")


def write_licences(contents: list[tuple[str, str, str]], target: Path) -> None:
    """`contents` are PyInstaller's entries: a name, the file that it comes from, and a kind."""
    sources = {Path(source) for _, source, kind in contents if source and kind != "SYMLINK"}
    sections = [*_python(), *_python_packages(sources), *_system_libraries(sources)]
    texts = [f"{'=' * 80}\n{title}\n{'=' * 80}\n{text}" for title, text in sections]
    target.write_text("\n\n".join([INTRODUCTION, *texts]), encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Iterator[tuple[str, str]]:
    folder = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    yield f"Python {sys.version.split()[0]}", _read(Path(folder) / "LICENSE.txt")


def _python_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    for package in sorted(distributions(), key=lambda package: package.name.lower()):
        files = [Path(str(file.locate())) for file in package.files or ()]
        if sources.intersection(files):
            notices = [file for file in files if _is_notice(file)]
            yield f"{package.name} {package.version}", "\n\n".join([_terms(package), *map(_read, notices)])


def _is_notice(file: Path) -> bool:
    is_named_so = re.match(r"(?i)licen[cs]e|copying|notice", file.name) or file.parent.name == "licenses"
    return bool(is_named_so) and file.suffix not in (".py", ".pyc")


def _terms(package: Distribution) -> str:
    classifiers = [line for line in package.metadata.get_all("Classifier", []) if line.startswith("License")]
    stated = package.metadata.get("License-Expression") or package.metadata.get("License")
    return stated or "\n".join(classifiers)


def _system_libraries(sources: set[Path]) -> Iterator[tuple[str, str]]:
    """The libraries taken from a Debian or Ubuntu build machine, and the common texts that they cite."""
    if not shutil.which("dpkg-query"):
        return
    names = [f"*/{path.resolve().name}" for path in sources if re.match(r"(/usr)?/lib/.*\.so", str(path))]
    owners = subprocess.run(["dpkg-query", "--search", *names], capture_output=True, text=True).stdout
    for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
        notice = Path("/usr/share/doc") / package / "copyright"
        yield package, _read(notice) if notice.exists() else f"See the Debian package {package}."
    for name in ("LGPL-2.1", "LGPL-3", "GPL-3", "Apache-2.0"):
        yield f"The text of {name}", _read(COMMON_LICENCES / name)
