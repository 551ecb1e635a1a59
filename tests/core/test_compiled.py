import subprocess
import sys

import pytest

PROGRAM = """
from typing import NamedTuple
from {module} import kernel

class {name}(NamedTuple):
    size: int

@kernel
def double(box):
    return 2 * box.size

print(double({name}(4)))
"""


@pytest.mark.parametrize("module", ["veilmatch.core.compiled", "veilmatch.core.linkage.search.vectors"])
def test_the_cache_of_an_earlier_release_does_no_harm(tmp_path, module):
    """An upgrade in place leaves it behind, and it may name classes that are gone."""
    for name in ("Earlier", "Later"):
        (tmp_path / "program.py").write_text(PROGRAM.format(module=module, name=name))
        command = [sys.executable, "-B", "-c", "import program"]
        assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == "8"
    assert list(tmp_path.glob("__pycache__/*.nbi"))
