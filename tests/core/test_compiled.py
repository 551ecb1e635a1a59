import os
import subprocess
import sys

import pytest

PROGRAM = """
from typing import NamedTuple
from constants import FACTOR
from {module} import kernel

class {name}(NamedTuple):
    size: int

@kernel
def scale(box):
    return FACTOR * box.size

print(scale({name}(4)), "loaded" if scale.stats.cache_hits else "compiled")
"""
both_kinds = pytest.mark.parametrize(
    "module", ["veilmatch.core.compiled", "veilmatch.core.linkage.search.vectors"]
)


@pytest.fixture
def run(tmp_path):
    """Runs a program with one kernel, for a user whose own cache is `home`."""

    def run(module="veilmatch.core.compiled", name="Box", factor=2, first="pass"):
        (tmp_path / "program.py").write_text(PROGRAM.format(module=module, name=name))
        (tmp_path / "constants.py").write_text(f"FACTOR = {factor}")
        home = "import pathlib, platformdirs as d; d.user_cache_path = lambda *_, **__: pathlib.Path('home')"
        command = [sys.executable, "-B", "-c", f"{home}; import sys; {first}; import program"]
        environment = os.environ | {"NUMBA_CACHE_DIR": ""}
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).strip()

    return run


@both_kinds
def test_the_cache_of_an_earlier_release_does_no_harm(run, module):
    """An upgrade in place leaves it behind. It may name classes that are gone, or hold other constants."""
    assert run(module, "Earlier") == run(module, "Later") == "8 compiled"
    assert run(module, "Later", factor=3) == "12 compiled"
    assert run(module, "Later", factor=3) == "12 loaded"


@both_kinds
def test_kernels_run_with_nowhere_to_cache_them(tmp_path, run, module):
    (tmp_path / "__pycache__").touch()  # A file in a folder's place stops even root.
    (tmp_path / "home").touch()
    assert run(module) == "8 compiled"


def test_a_read_only_installation_caches_in_the_home_folder(tmp_path, run):
    (tmp_path / "__pycache__").touch()
    assert [run(), run()] == ["8 compiled", "8 loaded"]
    assert list((tmp_path / "home").rglob("*.nbi"))


def test_a_damaged_cache_is_made_again(tmp_path, run):
    run()
    for path in tmp_path.glob("__pycache__/*.nb?"):
        path.write_bytes(path.read_bytes()[:40])
    assert [run(), run()] == ["8 compiled", "8 loaded"]


def test_a_bundles_two_programs_share_their_kernels(tmp_path, run):
    def as_program(name):
        (tmp_path / name).write_text(name)
        return run(first=f"import numba; sys.frozen, sys.executable = True, {name!r}")

    assert [as_program("console.exe"), as_program("window.exe")] == ["8 compiled", "8 loaded"]
