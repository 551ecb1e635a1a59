from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from veilmatch.app.link.models.carrying import carried_over
from veilmatch.app.link.models.roles import HolderModel
from veilmatch.app.link.phases import seconds_left
from veilmatch.core.linkage.encoding.encodings import RecordFilters
from veilmatch.core.linkage.options import Balance
from veilmatch.core.linkage.scoring.result import Selection
from veilmatch.workers.linkage.linking import link
from veilmatch.workers.linkage.preparing import GuessRequest, guess_fields
from veilmatch.workers.linkage.projects import LinkProject
from veilmatch.workers.linkage.reading import read_files
from veilmatch.workers.pool.monitor import Monitor


@pytest.fixture(scope="module")
def finished(pool):
    model, monitor = HolderModel(), Monitor()
    model.use_sample()
    for side, file in enumerate(read_files(model.choices, pool, monitor)):
        model.set_file(side, file)
    model.set_mapping(guess_fields(GuessRequest(model.files), pool, monitor))
    model.set_inspected(model.encode(pool, monitor))
    model.set_linkage(link(model.link_request, pool, monitor))
    return vars(model)


@pytest.fixture
def model(finished):
    made = HolderModel()
    vars(made).update(finished)
    return made


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        (lambda m: m.choose(0, m.choices[1]), 0),
        (lambda m: m.choose(2, m.choices[1]), 0),
        (lambda m: m.remove(1), 0),
        (lambda m: m.set_mapping(replace(m.mapping, fields=m.mapping.fields[1:])), 1),
        (lambda m: m.set_encoding(RecordFilters()), 1),
        (lambda m: m.set_secret(bytes(32), m.truth), 1),
        (lambda m: m.set_options(replace(m.options, threshold=0.3)), 2),
        (lambda m: m.set_once(1, True), 2),
        (lambda m: m.set_once(1, False), 3),
        (lambda m: m.set_options(replace(m.options, balance=Balance.FEWER_FALSE)), 3),
        (lambda m: m.set_mapping(replace(m.mapping)), 3),
    ],
)
def test_a_change_makes_only_the_later_steps_stale(model, change, kept):
    change(model)
    assert [bool(each) for each in (model.has_fields, model.inputs, model.result)] == [
        i < kept for i in range(3)
    ]


def test_the_result_comes_back_with_its_options(model):
    options, result = model.options, model.result
    model.set_options(replace(options, k=3))
    model.set_options(options)
    assert model.result is result


@pytest.mark.parametrize("is_same_file", [True, False])
def test_decisions_follow_their_pairs_to_a_new_result_of_the_same_files(model, is_same_file):
    linkage, result = model.linkage, model.result
    model.set_selection(replace(model.selection, accepted=frozenset({5}), rejected=frozenset({0, 9})))
    if not is_same_file:
        model.set_file(0, replace(model.files[0], sha256="other"))
    shifted = replace(
        result.links,
        **{
            name: np.array(array)[:, 2:] if name == "rows" else array[2:]
            for name, array in vars(result.links).items()
        },
    )
    model.set_linkage(replace(linkage, result=replace(result, links=shifted)))
    assert (model.selection.accepted, model.selection.rejected) == (
        ({3}, {7}) if is_same_file else (set(), set())
    )


def test_decisions_on_pooled_people_become_rulings_where_their_links_are_gone():
    def result(*links):
        people, rows = np.array([0, 0, 1, 2, 3, 4, 5]), list(np.array(links).T)
        linked = [people[own] for own in rows]
        return SimpleNamespace(
            is_pairwise=False, pooled_people=people, linked_rows=rows, linked_people=linked
        )

    own = ((2,), (6,))
    decided = Selection(1, frozenset({0, 1}), frozenset({2, 3}), (own,))
    earlier, later = result((0, 2), (3, 4), (4, 5), (5, 6)), result((5, 6), (3, 5), (2, 1))
    assert carried_over(decided, earlier, later, Selection(7)) == Selection(
        7, frozenset({2}), frozenset({0}), (((3, 4),), ((4,), (5,)), own)
    )


def test_a_project_that_lacks_its_second_file_is_not_taken_for_one_file_alone(model, pool):
    project = LinkProject(model.role, (model.project().inputs[0], None))
    reopened = HolderModel()
    reopened.restore(project, pool, Monitor())
    assert reopened.files[0] and not reopened.sound_files and not reopened.is_alone


def test_time_left_moves_from_the_prediction_to_the_pace():
    assert seconds_left(spent=3, share=0, predicted=60) == 60
    assert seconds_left(spent=100, share=0.5, predicted=60) == 100
    assert seconds_left(spent=3, share=0, predicted=None) is None
