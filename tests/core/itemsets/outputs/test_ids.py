import re
import uuid
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.itemsets.outputs.ids import invent_ids


def invent(real, wanted):
    return invent_ids(real, wanted, np.random.default_rng(0))


@given(st.lists(st.text("ab-019", max_size=4), min_size=1, max_size=30), st.integers(0, 40))
def test_new_ids_are_as_many_as_wanted_and_all_unused(real, wanted):
    ids = invent(real, wanted).ids
    assert len(set(ids) - set(real)) == len(ids) == wanted


def test_gaps_are_filled_in_the_same_pattern():
    real = [f"INV-{number:05}" for number in sorted(Random(1).sample(range(900, 1300), 200))]
    new = invent(real, 100)
    assert new.outside == 0
    assert all(re.fullmatch(r"INV-\d{5}", one) and real[0] < one < real[-1] for one in new.ids)


def test_wide_gaps_are_not_used_while_there_is_room_near_real_ids():
    real = [
        str(year * 10**6 + number) for year in (2023, 2024) for number in Random(2).sample(range(500), 200)
    ]
    assert all(int(one) % 10**6 < 520 for one in invent(real, 100).ids)


@pytest.mark.parametrize(
    ("real", "expected"),
    [("1 2 3 4 5", "6 7"), ("10 20 30 40 50", "60 70"), ("T07 T08 T09", "T10 T11")],
)
def test_a_full_series_is_continued_and_that_is_reported(real, expected):
    new = invent(real.split(), 2)
    assert (new.ids, new.outside) == (expected.split(), 2)


def test_random_ids_keep_their_form():
    chance = Random(3)
    new = invent([str(uuid.UUID(int=chance.getrandbits(128), version=4)) for _ in range(50)], 30)
    assert new.outside == 0
    assert {uuid.UUID(one).version for one in new.ids} == {4}


@pytest.mark.parametrize("wanted", [20, 400])
def test_no_new_id_has_the_number_or_pattern_of_a_credit_note(wanted):
    real = [str(number) for number in range(100, 400, 3)] + ["C110", "C395"]
    returns = [f"C{number}" for number in range(101, 420, 3) if number not in (110, 395)]
    new = invent_ids(real, wanted, np.random.default_rng(0), returns).ids
    assert len(set(new)) == wanted and all(one.isdigit() and f"C{one}" not in returns for one in new)
