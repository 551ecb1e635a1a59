import os
from pathlib import Path

import pytest
from hypothesis import settings

from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

TESTS = Path(__file__).parent

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Both test processes must find the same IDs, and a packed file's bytes hold the time."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`-m quick` chooses the core's tests and the stored formats."""
    for item in items:
        if item.path.is_relative_to(TESTS / "core") or item.path == TESTS / "test_formats.py":
            item.add_marker("quick")


@pytest.fixture(scope="session")
def pool():
    with WorkerPool(2) as workers:
        yield workers


@pytest.fixture
def monitor():
    return Monitor()


@pytest.fixture(scope="session")
def shared():
    """Other people's data sets, kept in a folder beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return folder
