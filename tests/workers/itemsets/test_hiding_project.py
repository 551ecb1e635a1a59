"""The fixture is never remade: a change of format gets a new version, and a new fixture."""

import shutil
from dataclasses import asdict, make_dataclass, replace
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import ValidationError, structs

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.itemsets import Itemsets
from veilmatch.core.itemsets.baskets.source import Shape
from veilmatch.core.itemsets.hiding.interface import Goal
from veilmatch.core.itemsets.hiding.methods import METHODS
from veilmatch.core.itemsets.hiding.progress import State
from veilmatch.core.itemsets.mining.mined import Kind
from veilmatch.core.itemsets.outputs import v1, v2
from veilmatch.core.itemsets.outputs.project import PROJECT as FORMAT
from veilmatch.core.itemsets.outputs.project import read_project, stored_result, write_project
from veilmatch.core.stored import read_stored, write_stored
from veilmatch.workers.itemsets.baskets import open_project, save_project
from veilmatch.workers.itemsets.releasing import ReleaseRequest, export_release

FIRST = Path(__file__).parents[2] / "fixtures" / "formats" / "1"
PROJECT = FIRST / "project.vmhide"


@pytest.fixture
def copy(tmp_path):
    shutil.copy(FIRST / "baskets.csv", tmp_path)
    return Path(shutil.copy(PROJECT, tmp_path))


def test_version_1_opens_with_both_answers_verified(pool, monitor):
    opened = open_project(PROJECT, pool, monitor)
    clean, fewest = opened.result.clean, opened.result.fewest
    assert (opened.path, opened.notices) == (FIRST / "baskets.csv", ())
    assert (opened.project.settings.support, opened.project.settings.sensitive) == ("75%", (("jam", "tea"),))
    assert (len(clean.change.added), clean.verification.clean) == (4, True)
    assert (len(fewest.change.added), fewest.verification.hidden, len(fewest.verification.lost)) == (
        1,
        True,
        1,
    )
    assert b"Private" in PROJECT.read_bytes()[:100]


def test_version_1_is_saved_again_as_the_latest_with_nothing_lost(tmp_path, pool, monitor):
    opened = open_project(PROJECT, pool, monitor)
    result = stored_result(opened.result, opened.inspection.file.baskets.names)
    write_project(tmp_path / "again.vmhide", replace(opened.project, result=result))
    write_stored(tmp_path / "upgraded.vmhide", FORMAT, v2.upgrade(read_stored(PROJECT, FORMAT, v1.Project)))
    assert (tmp_path / "again.vmhide").read_bytes() == (tmp_path / "upgraded.vmhide").read_bytes()


@pytest.mark.parametrize(("old", "new"), [("renumber", "new_ids"), (None, "colour")])
def test_a_renamed_or_added_setting_cannot_reach_a_file(copy, old, new):
    project = read_project(copy)
    settings = {name: value for name, value in asdict(project.settings).items() if name != old} | {new: True}
    with pytest.raises((TypeError, ValidationError)):
        write_project(copy, replace(project, settings=make_dataclass("Drifted", settings)(**settings)))
    assert copy.read_bytes() == PROJECT.read_bytes()


@pytest.mark.parametrize(
    ("live", "stored"),
    [
        (METHODS, v2.Method),
        (Goal, v2.Settings.__annotations__["goal"]),
        (Kind, v2.Settings.__annotations__["kind"]),
        (State, v1.Part.__annotations__["state"]),
        (Shape, get_args(v2.Options.__annotations__["shape"])[0]),
    ],
)
def test_the_latest_version_can_hold_every_choice(live, stored):
    assert set(live) == set(get_args(stored))


def test_a_stored_threshold_that_is_no_number_is_refused(copy):
    stored = read_stored(copy, FORMAT, v1.Project)
    write_stored(
        copy,
        replace(FORMAT, version=1),
        structs.replace(stored, settings=structs.replace(stored.settings, margin="x")),
    )
    with pytest.raises(VeilmatchError, match="is damaged"):
        read_project(copy)


def test_the_baskets_are_found_after_a_move(copy, tmp_path, pool, monitor):
    project = replace(read_project(copy), source=tmp_path / "work" / "data" / "baskets.csv")
    project.source.parent.mkdir(parents=True)
    (tmp_path / "baskets.csv").rename(project.source)
    save_project(tmp_path / "work" / "p.vmhide", project, ())
    (tmp_path / "work").rename(tmp_path / "moved")
    assert open_project(tmp_path / "moved" / "p.vmhide", pool, monitor).result
    lost = open_project(copy, pool, monitor)
    assert (lost.result, lost.project.settings.support) == (None, "75%")
    assert "Choose it again" in lost.notices[0]


def test_a_saved_answer_that_does_not_hide_is_not_exported(copy, tmp_path, pool, monitor):
    project = read_project(copy)
    write_project(copy, replace(project, settings=replace(project.settings, support="10%")))
    opened = open_project(copy, pool, monitor)
    request = ReleaseRequest(opened.inspection.file, opened.result, out=tmp_path / "out.csv")
    with pytest.raises(VeilmatchError, match="still frequent"):
        export_release(request, pool, monitor)
    assert not request.out.exists()


@pytest.mark.parametrize(
    "fault",
    [
        {"added": Itemsets.of([[0], [0], [0], [99]])},
        {"added": Itemsets.of([[0], [0], [0], []])},
        {"added": Itemsets(np.zeros(4, np.int32), np.array([0, 1, 2, 3, 9]))},
        {"added": Itemsets(np.zeros(5, np.int32), np.array([0, 1, 2, 3, 5]))},
        {"order": np.zeros(12, np.int64)},
        {"margin": (1, 0)},
    ],
)
def test_an_answer_that_does_not_fit_the_baskets_is_refused(copy, pool, monitor, fault):
    project = read_project(copy)
    result = structs.replace(project.result, clean=structs.replace(project.result.clean, **fault))
    write_project(copy, replace(project, result=result))
    with pytest.raises(VeilmatchError, match="is damaged"):
        open_project(copy, pool, monitor)


def test_a_newer_version_and_another_kind_are_refused_by_name(copy):
    copy.write_bytes(PROJECT.read_bytes().replace(b"hide-project 1", b"hide-project 3"))
    with pytest.raises(VeilmatchError, match="newer format"):
        read_project(copy)
    with pytest.raises(VeilmatchError, match="a linkage project, not a hiding project"):
        read_project(FIRST / "project.vmlink")


@settings(max_examples=300)
@given(st.data(), st.sampled_from([0, 1, 20, 10_000]), st.binary(max_size=4))
def test_any_damage_gives_a_clear_error(tmp_path_factory, data, removed, inserted):
    sound, path = PROJECT.read_bytes(), tmp_path_factory.getbasetemp() / PROJECT.name
    at = data.draw(st.integers(0, len(sound)))
    path.write_bytes(damaged := sound[:at] + inserted + sound[at + removed :])
    if damaged != sound:
        with pytest.raises(VeilmatchError, match=r"^project\.vmhide (is|has) "):
            read_project(path)


def test_version_2_opens_whole_and_gives_the_same_export_and_project_again(tmp_path, pool, monitor):
    folder = FIRST.with_name("orders-2")
    opened = open_project(folder / "project.vmhide", pool, monitor)
    check, settings, file = (
        opened.result.choose().verification,
        opened.project.settings,
        opened.inspection.file,
    )
    assert (opened.notices, len(file.returns), file.options.name_column) == ((), 1, "Product")
    assert (check.hidden, len(check.sensitive), check.unconfident().tolist()) == (True, 1, [True])
    choices = {name: getattr(settings, name) for name in ("mends", "drops_returns", "dropped_columns")}
    export_release(ReleaseRequest(file, opened.result, out=tmp_path / "out.csv", **choices), pool, monitor)
    assert (tmp_path / "out.csv").read_bytes() == (folder / "export.csv").read_bytes()
    result = stored_result(opened.result, file.baskets.names)
    write_project(tmp_path / "again.vmhide", replace(opened.project, result=result))
    assert (tmp_path / "again.vmhide").read_bytes() == (folder / "project.vmhide").read_bytes()


@pytest.mark.parametrize("removed", [[-1], [10**6], [3, 3], [0, 1]])
def test_removals_that_do_not_fit_the_baskets_are_refused(removed, tmp_path, pool, monitor):
    path = Path(shutil.copytree(FIRST.with_name("orders-2"), tmp_path / "copy"), "project.vmhide")
    project = read_project(path)
    answer = structs.replace(
        project.result.clean or project.result.fewest, removed=np.array(removed, np.int64)
    )
    write_project(path, replace(project, result=structs.replace(project.result, clean=None, fewest=answer)))
    with pytest.raises(VeilmatchError, match="is damaged"):
        open_project(path, pool, monitor)
