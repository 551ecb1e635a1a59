import csv
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synthetic import PROFILES, invent_people, mistype
from veilmatch import resources


def changed_fields(people):
    return [
        sum(people.a[name][a] != people.b[name][b] for name in people.a.names[1:])
        for a, b in zip(people.rows_a, people.rows_b, strict=True)
    ]


def read(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("profile", PROFILES)
def test_a_shared_person_differs_in_two_fields(profile):
    people = invent_people(200, profile=profile, overlap=0.4)
    assert people.a.names == people.b.names == ("id", *PROFILES[profile])
    assert len(people.a) == len(people.b) == 200
    assert changed_fields(people) == [2] * 80


def test_only_upheaval_changes_a_person_who_is_typed_correctly():
    assert not any(changed_fields(invent_people(200, edits=0)))
    assert sum(map(bool, changed_fields(invent_people(200, edits=0, upheaval=0.3)))) > 30


@pytest.mark.parametrize("overlap", [0, 1])
def test_nobody_or_everybody_can_be_shared(overlap):
    assert len(invent_people(30, overlap=overlap).truth) == 30 * overlap


def test_the_seed_decides_the_files(tmp_path):
    for name, seed in (("one", 1), ("again", 1), ("other", 2)):
        invent_people(50, seed=seed).write(tmp_path / name)
    one, again, other = (read(tmp_path / name / "b.csv") for name in ("one", "again", "other"))
    assert one == again != other


@given(st.sampled_from(["Anna", "Li", "12 Oak St", "1970-01-01", "00111"]), st.integers())
def test_a_typing_error_is_one_edit(value, seed):
    typo = mistype(value, random.Random(seed))
    assert typo != value
    if len(typo) == len(value):
        differing = sum(old != new for old, new in zip(value, typo, strict=True))
        assert differing == 1 or (differing == 2 and sorted(typo) == sorted(value))
    else:
        short, long = sorted((value, typo), key=len)
        assert any(long[:at] + long[at + 1 :] == short for at in range(len(long)))
        assert not value.replace("-", "").isdigit()


def test_the_sample_truth_pairs_people_who_are_alike():
    a, b = ({row["id"]: row for row in read(path)} for path in (resources.PEOPLE_A, resources.PEOPLE_B))
    truth = read(resources.PEOPLE_TRUTH)
    agreeing = [len(a[pair["id_a"]].items() & b[pair["id_b"]].items()) for pair in truth]
    assert len(truth) == 1200
    assert sum(agreeing) / len(truth) > 2.5
