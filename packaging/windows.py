"""Run the Windows build on Linux: Windows CPython and the Windows wheels, under Wine.

python3 packaging/windows.py                  the demo, the tests, and the bundle's check
python3 packaging/windows.py test -m quick    or any one command of bootstrap.py, such as this
python3 packaging/windows.py python FILE.py   any script, in that environment

It needs Debian's wine, wine64, xvfb, xauth, binutils and fonts-dejavu-core, and micromamba. All that it sets
up is in build/windows. What is marked "Wine" works around Wine 8, and is no part of the product.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pip._vendor.packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / "build" / "windows"
DRIVE = HOME / "prefix" / "drive_c"
PYTHON, WHEELS = DRIVE / "Py", DRIVE / "wheels"
CHECKOUT = DRIVE / "Données partagées" / "veilmatch"  # Users' folders have spaces and accents.
VERSION = "3.12.14"
QT = "6.8.3"  # Wine: later ones need Windows' own icuuc.dll.
FONTS = Path("/usr/share/fonts/truetype/dejavu")
PROGRAMS = ("wine", "xvfb-run", "ld", "micromamba")
NO_WHEEL_NEEDED = ("gssapi", "requests-gssapi")
MARKERS = {
    "sys_platform": "win32",
    "platform_system": "Windows",
    "platform_machine": "AMD64",
    "os_name": "nt",
    "python_version": VERSION.rpartition(".")[0],
    "python_full_version": VERSION,
}
# Wine: Qt crashes when it asks for the desktop's colours.
SITE = """
import sys


def before_qt_starts(event, arguments):
    gui = sys.modules.get("PySide6.QtGui") if event == "import" else None
    if hasattr(gui, "QGuiApplication"):
        gui.QGuiApplication.setDesktopSettingsAware(False)


sys.addaudithook(before_qt_starts)
"""


def environment() -> dict[str, str]:
    inherited = ("PATH", "HOME", "DISPLAY", "XAUTHORITY", "VEILMATCH_DEBUG")
    return {name: os.environ[name] for name in inherited if name in os.environ} | {
        "LANG": "C.UTF-8",
        "WINEPREFIX": str(DRIVE.parent),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b",
        "WINEPATH": r"C:\Py;C:\Py\Library\bin",
        "WINEQT_QPA_FONTDIR": r"C:\windows\Fonts",  # Wine passes this on without its prefix.
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": r"C:\wheels",
    }


def wine(*command: str, folder: Path = CHECKOUT) -> int:
    """Wine: its programs can write to a pipe, but not to a file."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(["wine", *command], cwd=folder, env=environment(), **pipes) as process:
        while piece := process.stdout.read1():
            sys.stdout.buffer.write(piece)
            sys.stdout.buffer.flush()
    return process.returncode


def set_up() -> None:
    stamp = HOME / f"ready-{hashlib.sha256((VERSION + SITE).encode()).hexdigest()[:16]}"
    if stamp.exists():
        return
    shutil.rmtree(HOME, ignore_errors=True)
    DRIVE.parent.mkdir(parents=True)
    for command in (["wine", "wineboot", "--init"], ["wine", "winecfg", "-v", "win10"], ["wineserver", "-w"]):
        subprocess.run(command, env=environment(), check=True)
    shutil.copytree(FONTS, DRIVE / "windows" / "Fonts", dirs_exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        install_python(Path(scratch))
        add_random_source(Path(scratch))
    stamp.touch()


def install_python(scratch: Path) -> None:
    made = scratch / "python"
    options = ["--quiet", "--yes", "--platform", "win-64", "--channel", "conda-forge"]
    subprocess.run(["micromamba", "create", *options, "--prefix", made, f"python={VERSION}"], check=True)
    for folder in ("lib", "bin"):  # Made for Linux, and Windows cannot tell `lib` from `Lib`.
        shutil.rmtree(made / folder, ignore_errors=True)
    shutil.copytree(made, PYTHON)
    shutil.copy(PYTHON / "LICENSE_PYTHON.txt", PYTHON / "LICENSE.txt")
    shutil.copy(PYTHON / "ucrtbase.dll", DRIVE / "windows" / "system32")  # Wine: its own lacks crealf.
    (PYTHON / "DLLs" / "_wmi.pyd").unlink()  # Wine: it hangs.
    copying = PYTHON / "Lib" / "shutil.py"  # Wine: it has no CopyFile2.
    copying.write_bytes(copying.read_bytes().replace(b'hasattr(_winapi, "CopyFile2")', b"False"))
    (PYTHON / "Lib" / "sitecustomize.py").write_text(SITE)


def add_random_source(scratch: Path) -> None:
    """Wine: wheels written in Rust need a function that it has only under an older name."""
    exports = scratch / "bcryptprimitives.def"
    exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
    library = DRIVE / "windows" / "system32" / "bcryptprimitives.dll"
    subprocess.run(["ld", "-m", "i386pep", "--shared", "-e", "0", exports, "-o", library], check=True)


def constraints() -> str:
    pinned = (ROOT / "packaging" / "constraints.txt").read_text()
    return re.sub(r"(?m)^((pyside6|shiboken6)[\w-]*==)[\d.]+", rf"\g<1>{QT}", pinned)


def pins() -> list[str]:
    wanted = [Requirement(line) for line in constraints().splitlines() if not line.startswith("#")]
    return [
        f"{each.name}{each.specifier}"
        for each in wanted
        if each.name not in NO_WHEEL_NEEDED and (not each.marker or each.marker.evaluate(MARKERS))
    ]


def download_wheels() -> None:
    stamp = WHEELS / hashlib.sha256(" ".join(pins()).encode()).hexdigest()[:16]
    if stamp.exists():
        return
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", WHEELS, "--only-binary=:all:"]
    download += ["--platform", "win_amd64", "--python-version", VERSION]
    subprocess.run([*download, "--no-deps", *pins()], check=True)
    subprocess.run([*download, "hatchling", "editables"], check=True)
    stamp.touch()


def copy_checkout() -> None:
    """Lay out the working tree as git does on Windows, where a link is a file that holds its target."""
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    names = filter(None, subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"))
    wanted = {
        CHECKOUT / name: os.fsencode(path.readlink()) if path.is_symlink() else path.read_bytes()
        for name in names
        if os.path.lexists(path := ROOT / name)
    }
    wanted[CHECKOUT / "packaging" / "constraints.txt"] = constraints().encode()
    for folder in {CHECKOUT / path.relative_to(CHECKOUT).parts[0] for path in wanted}:
        for path in folder.rglob("*"):
            if path.is_file() and path not in wanted and "__pycache__" not in path.parts:
                path.unlink()
    for path, content in wanted.items():
        if not path.exists() or path.read_bytes() != content:  # A new date would recompile its kernels.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)


def main(arguments: list[str]) -> int:
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        sys.exit(f"Install these first: {', '.join(missing)}. See the top of {__file__}.")
    if "DISPLAY" not in os.environ:
        screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"]
        return subprocess.call([*screen, sys.executable, __file__, *arguments])
    set_up()
    download_wheels()
    copy_checkout()
    if arguments[:1] == ["python"]:
        return wine(r".venv\Scripts\python.exe", *arguments[1:])
    if arguments:
        return wine("python", "packaging/bootstrap.py", *arguments)
    return (
        wine("python", "packaging/bootstrap.py", "demo", "--out", "demo")
        or wine("python", "packaging/bootstrap.py", "test")
        or wine("python", "packaging/check.py", "bundle")
    )


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
