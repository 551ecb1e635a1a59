import csv

import pytest

import veilmatch.core
import veilmatch.workers
from synthetic import invent_people
from veilmatch.core import VeilmatchError
from veilmatch.workers import link_tables


def test_what_is_offered():
    assert veilmatch.core.__all__ == ["VeilmatchError"]
    assert veilmatch.workers.__all__ == ["link_people", "link_tables"]


def test_link_tables_returns_the_true_pairs(tmp_path):
    invent_people(300).write(tmp_path)
    links = link_tables(
        tmp_path / "a.csv", str(tmp_path / "b.csv"), id_column="id", matching="all", seed=1, workers=1
    )
    with (tmp_path / "truth.csv").open() as file:
        truth = {(row["id_a"], row["id_b"]) for row in csv.DictReader(file)}
    assert list(links.columns) == ["id_a", "id_b", "distance", "probability", "tied", "person_id"]
    assert set(zip(links.id_a, links.id_b, strict=True)) == truth
    assert links.probability.is_monotonic_decreasing
    assert "impossible dates" in links.attrs["notes"][0]


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"matching": "best"}, "one-to-one"), ({"workers": 0}, "at least 1"), ({}, "missing.csv")],
)
def test_link_tables_names_what_is_wrong(tmp_path, options, cause):
    with pytest.raises(VeilmatchError, match=cause):
        link_tables(tmp_path / "missing.csv", tmp_path / "b.csv", **options)
