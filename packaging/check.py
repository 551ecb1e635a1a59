"""Check, outside the checkout, that what we ship works. It tests the Python that runs it.

python3 packaging/check.py bundle   the archive in dist/: its demo and, on Linux, its window under Xvfb
python3 packaging/check.py wheel    build the wheel, install it in a new environment, run the demo
python3 packaging/check.py git      the same from this repository's URL, which holds only what is committed
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
# Files that no import leads to, and the source that a cluster is sent.
NEEDED = ("docs/link-records.md", "docs/images", "resources/icon.svg", "core/linkage/search/fast.py")
WINDOW_PATIENCE = 30


def require(condition: object, problem: str) -> None:
    if not condition:
        sys.exit(f"Check failed: {problem}")


def check_contents(package: Path) -> None:
    for name in NEEDED:
        require((package / name).exists(), f"{name} is missing from {package}")


def check_demo(program: Path, scratch: Path) -> None:
    """The demo uses the workers, the compiled kernels and the solver."""
    subprocess.run([program, "--version"], cwd=scratch, check=True)
    subprocess.run([program, "demo", "--out", "demo"], cwd=scratch, check=True)
    [matches] = (scratch / "demo").rglob("matches.csv")
    truth = ROOT / "resources" / "samples" / "people" / "truth.csv"
    found, true = (
        {tuple(line.split(",")[:2]) for line in path.read_text(encoding="utf-8-sig").splitlines()[1:]}
        for path in (matches, truth)
    )
    require(2 * len(found & true) / (len(found) + len(true)) > 0.95, "the demo's links are wrong")


def check_window(program: Path, scratch: Path) -> None:
    require(shutil.which("Xvfb") and shutil.which("xdotool"), "install them: apt-get install xvfb xdotool")
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            assert screen.stdout
            display = f":{screen.stdout.readline().strip()}"
            seconds = seconds_to_window(
                program, {"DISPLAY": display, "HOME": str(scratch), "PATH": os.defpath}
            )
        finally:
            screen.terminate()
    print(f"The window appeared after {seconds:.1f} s.")


def seconds_to_window(program: Path, environment: dict[str, str]) -> float:
    search = ["xdotool", "search", "--onlyvisible", "--name", "Veilmatch"]
    start = time.perf_counter()
    with subprocess.Popen([program], env=environment, stderr=subprocess.PIPE, text=True) as window:
        try:
            while (
                window.poll() is None
                and subprocess.run(search, env=environment, capture_output=True).returncode
            ):
                require(time.perf_counter() - start < WINDOW_PATIENCE, "no window appeared")
                time.sleep(0.05)
            seconds = time.perf_counter() - start
            time.sleep(3)  # Time for its workers to start.
            is_open = window.poll() is None
        finally:
            window.terminate()
        complaints = window.communicate()[1]
    require(is_open and "Traceback" not in complaints, f"the window failed:\n{complaints}")
    return seconds


def check_bundle(scratch: Path) -> None:
    if sys.platform == "darwin":
        contents = (
            shutil.copytree(DIST / "Veilmatch.app", scratch / "Veilmatch.app", symlinks=True) / "Contents"
        )
        check_contents(contents / "Resources" / "veilmatch")
        check_demo(contents / "MacOS" / "veilmatch", scratch)
        return
    archives = [*DIST.glob("veilmatch-*.tar.gz"), *DIST.glob("veilmatch-*.zip")]
    require(archives, "there is no bundle. Build it: python3 packaging/bootstrap.py bundle")
    shutil.unpack_archive(max(archives, key=os.path.getmtime), scratch / "a folder")
    folder = scratch / "a folder" / "veilmatch"
    check_contents(folder / "_internal" / "veilmatch")
    require(
        "numpy" in (folder / "THIRD-PARTY-LICENCES.txt").read_text(encoding="utf-8"), "licences are missing"
    )
    check_demo(folder / "veilmatch", scratch)
    if sys.platform == "linux":
        check_window(folder / "veilmatch", scratch)


def check_install(source: str, scratch: Path) -> None:
    """Install without the version pins, as a user of pip would."""
    environment = scratch / "environment"
    subprocess.run([sys.executable, "-m", "venv", environment], check=True)
    pip = [environment / PROGRAMS / "python", "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", scratch, ROOT], check=True)
    target = next(scratch.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run([*pip, "install", "--no-compile", target], cwd=scratch, check=True)
    site = next(environment.rglob("site-packages"))
    require(not any((site / name).exists() for name in ("app", "core", "docs")), "a top-level name leaked")
    check_contents(site / "veilmatch")
    check_demo(environment / PROGRAMS / "veilmatch", scratch)


if __name__ == "__main__":
    if not sys.argv[1:] or set(sys.argv[1:]) - {"bundle", "wheel", "git"}:
        sys.exit(__doc__)
    for what in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            if what == "bundle":
                check_bundle(Path(scratch))
            else:
                check_install(what, Path(scratch))
        print(f"The {what} check passed.")
