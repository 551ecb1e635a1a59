"""What the linkage benchmarks share: their data, the peers' environment, measuring and printing."""

import csv
import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
WORK = ROOT / "build" / "benchmarks"
PEERS = ROOT / "benchmarks" / "peers"


class Usage(NamedTuple):
    seconds: float
    gigabytes: float


def people(rows: int, profile: str = "register", overlap: float = 0.3, edits: int = 1) -> Path:
    """A folder of invented people, made once.

    The generator in ../shared knows far more surnames than the bundled one, which stands in without it.
    """
    folder = WORK / f"{profile}-{rows}-overlap{overlap}-edits{edits}"
    generator = SHARED / "tools" / "make_people.py"
    if (folder / "truth.csv").exists():
        return folder
    if generator.exists():
        options = [f"--rows={rows}", f"--profile={profile}", f"--overlap={overlap}", f"--edits={edits}"]
        subprocess.run([sys.executable, generator, folder, *options], check=True)
    else:
        from synthetic import invent_people

        print(f"No {generator}: using the bundled generator, whose names repeat more.", file=sys.stderr)
        invent_people(rows, profile=profile, overlap=overlap, edits=edits).write(folder)
    return folder


def id_pairs(path: Path) -> set[tuple[str, str]]:
    with path.open(newline="", encoding="utf-8-sig") as file:
        return {(row["id_a"], row["id_b"]) for row in csv.DictReader(file)}


def peer(script: str | Path, *arguments: object) -> Any:
    """Run a script, by default in peers/, in the peers' own environment. Return its last line of JSON."""
    command = [_peer_python(script), PEERS / script, *map(str, arguments)]
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(printed.splitlines()[-1])


def _peer_python(script: str | Path) -> Path:
    """A script whose needs clash with requirements.txt lists them in a .txt file of its own name."""
    own = (PEERS / Path(script).name).with_suffix(".txt")
    folder, wanted = (WORK / own.stem, own) if own.exists() else (WORK / "peers", PEERS / "requirements.txt")
    python, installed = folder / "bin" / "python", folder / wanted.name
    if not installed.exists() or installed.read_bytes() != wanted.read_bytes():
        base = sys.executable if sys.version_info[:2] == (3, 11) else shutil.which("python3.11")
        if base is None:
            sys.exit("The peers need Python 3.11. Put python3.11 on the PATH, then try again.")
        subprocess.run([base, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", "-r", wanted], check=True)
        shutil.copy(wanted, installed)
    return python


def measure(command: Sequence[object]) -> Usage:
    """Wall time, and the peak memory of a command with all its children, counting shared pages once."""
    start = time.perf_counter()
    process = psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    peak = resident_then = checked = 0.0
    while process.poll() is None:
        with suppress(psutil.Error):  # A process may end between two questions.
            family = [process, *process.children(recursive=True)]
            resident = sum(member.memory_info().rss for member in family)
            # The exact figure is slow to read, so it is read when memory grows, and once a second.
            if resident > 1.03 * resident_then or time.perf_counter() > checked + 1:
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
                resident_then, checked = max(resident, resident_then), time.perf_counter()
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Usage(time.perf_counter() - start, peak / 1e9)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print Markdown, each row as soon as it is measured."""
    print("\n|", " | ".join(header), "|\n|" + "---|" * len(header), flush=True)
    for row in rows:
        print("|", " | ".join(map(str, row)), "|", flush=True)
