import math
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

from veilmatch.core.arrays import Bools, Words
from veilmatch.core.errors import VeilmatchError
from veilmatch.core.stored import Format, read_stored, stored_kind, write_stored

FORMAT = Format("link-project", 2, "Open a backup.")


@dataclass
class Content:
    flags: Bools
    words: Words
    path: Path
    chosen: frozenset[int]
    limit: float
    text: str | None


CONTENT = Content(
    np.array([True, False, True]),
    np.arange(6, dtype=np.uint64).reshape(2, 3).T,
    Path("data") / "Zoë.csv",
    frozenset({np.int64(3), 1}),
    math.inf,
    "two\nlines",
)


def test_content_comes_back_as_it_was(tmp_path):
    write_stored(tmp_path / "file", FORMAT, CONTENT)
    read = read_stored(tmp_path / "file", FORMAT, Content)
    np.testing.assert_equal(vars(read), vars(CONTENT))
    assert read.words.flags.aligned
    assert stored_kind(tmp_path / "file") == "link-project"


@pytest.mark.parametrize(
    "change", [{"words": np.zeros(2)}, {"words": [1]}, {"limit": "many"}, {"path": 3}, {"flags": None}]
)
def test_a_value_of_the_wrong_type_is_damage_despite_a_sound_checksum(tmp_path, change):
    write_stored(tmp_path / "file", FORMAT, replace(CONTENT, **change))
    with pytest.raises(VeilmatchError, match=r"file is damaged.*Open a backup"):
        read_stored(tmp_path / "file", FORMAT, Content)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "newer format"),
        ({"tag": "hide-project"}, "is a hiding project, not a linkage project"),
    ],
)
def test_other_formats_are_refused_by_name(tmp_path, change, message):
    write_stored(tmp_path / "file", replace(FORMAT, **change), CONTENT)
    with pytest.raises(VeilmatchError, match=message):
        read_stored(tmp_path / "file", FORMAT, Content)
