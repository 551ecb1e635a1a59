# The PyInstaller description for every system; build.py prepares its inputs. Untested on macOS.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, copy_metadata

sys.path.insert(0, SPECPATH)
from licences import write_licences

WORK = Path(workpath).parent
SOURCE = WORK / "source"
ICON = str(WORK / "veilmatch.png")
VERSION = version("veilmatch")

files = [path.relative_to(SOURCE) for path in SOURCE.rglob("*") if path.is_file()]
modules = [
    ".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in files if path.suffix == ".py"
]
data = [(str(SOURCE / path), str(path.parent)) for path in files if path.suffix != ".py"]

analysis = Analysis(
    [str(Path(SPECPATH) / "launch.py")],
    pathex=[str(SOURCE)],
    hiddenimports=modules,
    datas=data + copy_metadata("veilmatch") + collect_data_files("nicknames"),
    # readline is under the GPL. We never reach the others.
    excludes=[
        "readline",
        "tkinter",
        "PIL",
        "pytest",
        "hypothesis",
        "mypy",
        "rich",
        "pygments",
        "setuptools",
    ],
    # As source files: numba's cache needs them, and the search is sent to Spark as source.
    module_collection_mode={"veilmatch": "py"},
)
# Qt's GTK theme would load the system's GTK over the bundle's older GLib. The portal theme does its work.
analysis.binaries = [entry for entry in analysis.binaries if "libqgtk3" not in entry[0]]
write_licences([*analysis.pure, *analysis.binaries], WORK / "THIRD-PARTY-LICENCES.txt")
archive = PYZ(analysis.pure)


def program(name, console):
    options = {}
    if sys.platform == "win32":
        from PyInstaller.utils.win32 import versioninfo as info

        numbers = (*map(int, VERSION.split(".")), 0)
        texts = {"ProductName": "Veilmatch", "FileDescription": "Veilmatch", "ProductVersion": VERSION}
        table = info.StringTable("040904B0", [info.StringStruct(*item) for item in texts.items()])
        fixed = info.FixedFileInfo(filevers=numbers, prodvers=numbers)
        options = {"icon": ICON, "version": info.VSVersionInfo(fixed, [info.StringFileInfo([table])])}
    return EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, **options)


# Windows decides per program whether it has a console, so the window gets a program of its own there.
programs = [program("veilmatch", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program("veilmatch-window", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="veilmatch")

if sys.platform == "darwin":
    BUNDLE(
        folder, name="Veilmatch.app", icon=ICON, version=VERSION, bundle_identifier="org.veilmatch.Veilmatch"
    )
