"""Build the program that needs no Python, and its archive, in dist/."""

import compileall
import platform
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path
from py_compile import PycInvalidationMode

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
WORK, DIST = ROOT / "build" / "bundle", ROOT / "dist"
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))


def stage_sources() -> None:
    """Lay the package out as the wheel does, since a checkout may lack its symlinks."""
    package = WORK / "source" / "veilmatch"
    shutil.rmtree(package, ignore_errors=True)
    for folder in SETTINGS["tool"]["hatch"]["build"]["only-include"]:
        shutil.copytree(ROOT / folder, package / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "__init__.py").touch()
    # A frozen Python writes no bytecode, so without this every process would compile the source again.
    mode = PycInvalidationMode.UNCHECKED_HASH
    if not compileall.compile_dir(package, ddir="veilmatch", quiet=1, invalidation_mode=mode):
        sys.exit("The source has a syntax error: see above.")


def draw_icon() -> None:
    reader = QImageReader(str(ROOT / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(WORK / "veilmatch.png")):
        sys.exit(f"Could not draw the icon: {reader.errorString()}")


def pack() -> Path:
    version = SETTINGS["project"]["version"]
    name = DIST / f"veilmatch-{version}-{platform.system()}-{platform.machine()}".lower()
    notices = [ROOT / "LICENSE", WORK / "THIRD-PARTY-LICENCES.txt"]
    if sys.platform == "darwin":
        disk = WORK / "disk"
        shutil.rmtree(disk, ignore_errors=True)
        shutil.copytree(DIST / "Veilmatch.app", disk / "Veilmatch.app", symlinks=True)
        (disk / "Applications").symlink_to("/Applications")
        for file in notices:
            shutil.copy(file, disk)
        image = Path(f"{name}.dmg")
        subprocess.run(
            ["hdiutil", "create", "-ov", "-volname", "Veilmatch", "-srcfolder", disk, image], check=True
        )
        return image
    desktop = [HERE / "veilmatch.desktop", HERE / "add-to-menu.sh", WORK / "veilmatch.png"]
    for file in notices + (desktop if sys.platform == "linux" else []):
        shutil.copy(file, DIST / "veilmatch")
    if sys.platform != "linux":
        return Path(shutil.make_archive(str(name), "zip", DIST, "veilmatch"))
    archive = Path(f"{name}.tar.gz")
    with tarfile.open(archive, "w:gz", compresslevel=6) as tar:  # The default, 9, takes minutes longer.
        tar.add(DIST / "veilmatch", "veilmatch")
    return archive


if __name__ == "__main__":
    stage_sources()
    draw_icon()
    options = ["--noconfirm", "--clean", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={DIST}"]
    subprocess.run([sys.executable, "-m", "PyInstaller", *options, HERE / "veilmatch.spec"], check=True)
    print(f"Built {pack()}")
