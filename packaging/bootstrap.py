"""Install Veilmatch into .venv in this checkout, then run it. Needs nothing but Python 3.11 or later.

python3 packaging/bootstrap.py                  open the window
python3 packaging/bootstrap.py demo --out demo  any other veilmatch command
python3 packaging/bootstrap.py test             run the tests; further arguments go to pytest
python3 packaging/bootstrap.py lint             check style, types and imports
python3 packaging/bootstrap.py bundle           build the program that needs no Python, in dist/
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")

# What Qt needs on Linux and its wheel does not bring, with the Debian package that holds each.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxkbcommon.so.0": "libxkbcommon0",
}
WINDOW_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
LINT = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    raise SystemExit(message)


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_line(missing: dict[str, str]) -> str | None:
    """The command that installs these libraries with this system's package manager, if it is a known one."""
    if shutil.which("apt-get"):
        return "apt-get install -y " + " ".join(missing.values())
    for manager in ("dnf", "zypper"):
        if shutil.which(manager):
            return f"{manager} install -y " + " ".join(f"'{library}()(64bit)'" for library in missing)
    return None


def require_libraries(libraries: dict[str, str]) -> None:
    """Stop with the line that installs what is missing. Root, as in a container, has it run instead."""
    if sys.platform != "linux":
        return
    missing = {library: package for library, package in libraries.items() if not can_load(library)}
    if not missing:
        return
    problem = f"Qt needs system libraries that are missing here: {', '.join(missing)}."
    line = install_line(missing)
    if line is None:
        fail(f"{problem}\nInstall them with your system's package manager, then try again.")
    if os.geteuid() != 0:
        fail(f"{problem}\nInstall them with this line, then try again:\n\n    sudo {line}\n")
    say(f"{problem}\nRunning: {line}")
    refresh = "apt-get update -qq; " if line.startswith("apt-get") else ""
    quiet = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    if subprocess.call(refresh + line, shell=True, env=quiet, stdout=sys.stderr):
        fail("The libraries could not be installed. Mend the error above, then try again.")


def install(extra: str | None = None) -> None:
    """Install the project and one group of extras, unless nothing that decides them has changed."""
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes() + os.fsencode(ROOT)
    stamp = ENVIRONMENT / f"installed-{extra or 'program'}-{hashlib.sha256(inputs).hexdigest()[:16]}"
    has_pip = shutil.which("pip", path=str(PROGRAMS)) and shutil.which("python", path=str(PROGRAMS))
    if has_pip and stamp.exists():
        return
    if not has_pip and subprocess.call([sys.executable, "-m", "venv", "--clear", ENVIRONMENT]):
        fail("Python could not make an environment. On Debian or Ubuntu: sudo apt-get install python3-venv")
    say(f"Installing into {ENVIRONMENT}. The first time takes a minute or two.")
    pip = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    target = f".[{extra}]" if extra else "."
    if subprocess.call(
        [*pip, "--constraint", CONSTRAINTS, "--editable", target], cwd=ROOT, stdout=sys.stderr
    ):
        fail("The installation failed: see above. It needs a network connection, and Python 3.11 to 3.13.")
    stamp.touch()
    if extra is None:
        say("Compiling for this processor, so that your first job starts at once. This happens only once.")
        # Whatever this leaves undone, the program compiles when it needs it.
        subprocess.call([PROGRAMS / "python", ROOT / "packaging" / "precompile.py"])


def run(program: str, *arguments: str, folder: Path | None = None) -> int:
    command = [str(PROGRAMS / program), *arguments]
    with subprocess.Popen(command, cwd=folder) as process:
        # Ctrl+C reaches the program too, and it decides how to stop.
        interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        terminate = signal.signal(signal.SIGTERM, lambda *_: process.terminate())
    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, terminate)
    return process.returncode


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):
        fail(f"Veilmatch needs Python 3.11 or later, but this is {sys.version.split()[0]}.")
    command = arguments[0] if arguments else None
    if command == "test":
        require_libraries(QT_LIBRARIES)
        install("test")
        return run("python", "-m", "pytest", *arguments[1:], folder=ROOT)
    if command == "lint":
        install("test,lint")
        return int(any([run(*check, folder=ROOT) for check in LINT]))  # noqa: C419 (run every check)
    if command == "bundle":
        require_libraries({**QT_LIBRARIES, **WINDOW_LIBRARIES})
        install("bundle")
        return run("python", "packaging/bundle/build.py", *arguments[1:], folder=ROOT)
    if command is None:
        require_libraries({**QT_LIBRARIES, **WINDOW_LIBRARIES})
    install()
    return run("veilmatch", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
