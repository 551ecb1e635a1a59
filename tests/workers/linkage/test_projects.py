import shutil
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.linkage.scoring.result import Selection
from veilmatch.core.tables import read_table
from veilmatch.workers.linkage.projects import LinkProject, ProjectInput, open_project, save_project
from veilmatch.workers.linkage.reading import FileChoice

FIXTURES = Path(__file__).parents[2] / "fixtures" / "formats" / "1"


@pytest.fixture
def project(tmp_path, pool, monitor):
    """A finished linkage of study/data/a.csv and b.csv, saved as study/saved.vmlink."""
    data = shutil.copytree(FIXTURES, tmp_path / "study" / "data")
    project = replace(open_project(data / "project.vmlink", pool, monitor).project, truth=data / "for_a.csv")
    save_project(project, data.parent / "saved.vmlink", (), pool, monitor)
    return project


def test_a_project_reopens_as_saved_and_holds_no_id_or_value(project, tmp_path, pool, monitor):
    path = tmp_path / "study" / "saved.vmlink"
    np.testing.assert_equal(asdict(open_project(path, pool, monitor).project), asdict(project))
    values = [value for column in read_table(FIXTURES / "a.csv").columns for value in column.tolist()]
    assert not [value for value in values if len(value) > 4 and value.encode() in path.read_bytes()]
    assert b"=1+1" not in path.read_bytes()


def test_half_done_work_can_be_saved(tmp_path, pool, monitor):
    inputs = ProjectInput(FileChoice(FIXTURES / "a.csv")), None
    path = save_project(LinkProject("both", inputs), tmp_path / "new.vmlink", (), pool, monitor)
    opened = open_project(path, pool, monitor)
    assert (opened.project.inputs, opened.project.result, opened.notices) == (inputs, None, ())


@pytest.mark.parametrize(
    ("moved", "path", "data"),
    [
        ("study", "elsewhere/saved.vmlink", "elsewhere/data"),
        ("study/saved.vmlink", "elsewhere", "study/data"),
    ],
)
def test_inputs_are_found_after_a_move(project, tmp_path, pool, monitor, moved, path, data):
    (tmp_path / moved).rename(tmp_path / "elsewhere")
    opened = open_project(tmp_path / path, pool, monitor)
    assert not opened.notices and opened.project.result
    assert {opened.project.truth.parent, opened.project.inputs[0].choice.path.parent} == {tmp_path / data}


def test_changed_and_missing_inputs_are_named_and_the_result_is_dropped(project, tmp_path, pool, monitor):
    a, b = (item.choice.path for item in project.inputs)
    a.write_bytes(a.read_bytes().replace(b"Tom", b"Tim"))
    b.unlink()
    opened = open_project(tmp_path / "study" / "saved.vmlink", pool, monitor)
    assert "a.csv has changed" in opened.notices[0] and "b.csv is no longer in" in opened.notices[1]
    assert (opened.project.result, opened.project.selection, opened.project.inputs[1]) == (None, None, None)
    assert opened.project.mapping == project.mapping


def test_a_project_never_replaces_its_input(project, pool, monitor):
    with pytest.raises(VeilmatchError, match="input files"):
        save_project(project, project.inputs[0].choice.path, (), pool, monitor)


def test_a_decision_about_no_link_is_damage(project, tmp_path, pool, monitor):
    broken = replace(project, selection=Selection(0, frozenset({99})))
    path = save_project(broken, tmp_path / "broken.vmlink", (), pool, monitor)
    with pytest.raises(VeilmatchError, match="damaged"):
        open_project(path, pool, monitor)
