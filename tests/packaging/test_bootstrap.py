import importlib.util
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).resolve().parents[2]
ABSENT = {"libveilmatch-absent.so.1": "libabsent1", "libc.so.6": "libc6"}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")


@pytest.fixture
def bootstrap():
    spec = importlib.util.spec_from_file_location("bootstrap", ROOT / "packaging" / "bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@linux_only
@pytest.mark.parametrize(
    ("manager", "remedy"),
    [
        ("apt-get", "sudo apt-get install -y libabsent1\n"),
        ("dnf", "sudo dnf install -y 'libveilmatch-absent.so.1()(64bit)'\n"),
        (None, "your system's package manager"),
    ],
)
def test_a_missing_library_is_named_with_its_remedy(bootstrap, monkeypatch, manager, remedy):
    monkeypatch.setattr(bootstrap.os, "geteuid", lambda: 1000)
    monkeypatch.setattr(bootstrap.shutil, "which", lambda program: program == manager)
    with pytest.raises(SystemExit) as stop:
        bootstrap.require_libraries(ABSENT)
    assert "missing here: libveilmatch-absent.so.1." in str(stop.value)
    assert remedy in str(stop.value)


def test_a_command_without_a_window_needs_no_qt_library(bootstrap, monkeypatch):
    started = []
    monkeypatch.setattr(bootstrap, "require_libraries", lambda _: pytest.fail("asked for Qt"))
    monkeypatch.setattr(bootstrap, "install", lambda: None)
    monkeypatch.setattr(bootstrap, "run", lambda *command: started.append(command) or 3)
    assert bootstrap.main(["demo", "--out", "here"]) == 3
    assert started == [("veilmatch", "demo", "--out", "here")]


@pytest.mark.parametrize("python", ["3.11.0", "3.12.0", "3.13.0"])
@pytest.mark.parametrize("system", ["linux x86_64", "win32 AMD64", "darwin arm64", "darwin x86_64"])
def test_every_dependency_has_one_pin_that_meets_it(python, system):
    platform, machine = system.split()
    there = {"python_full_version": python, "sys_platform": platform, "platform_machine": machine}

    def applying(lines):
        return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(there)]

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "packaging" / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = applying(line for line in lines if not line.startswith("#"))
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in applying(group):
            versions = [pin.specifier for pin in pins if pin.name == canonicalize_name(wanted.name)]
            assert len(versions) == 1, f"{wanted.name} needs one line in constraints.txt"
            assert str(versions[0]).removeprefix("==") in wanted.specifier
