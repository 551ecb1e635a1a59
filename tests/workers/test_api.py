import csv

import pandas as pd
import pytest

import veilmatch.core
import veilmatch.workers
from synthetic import invent_people
from veilmatch.core import VeilmatchError
from veilmatch.workers import link_people, link_tables

from ..registry import check_update, f1, write_quarter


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


def test_link_people_starts_and_updates_an_index(tmp_path):
    def ids(frame):
        return dict(zip(frame.id, frame.person_id, strict=True))

    first, later = write_quarter(tmp_path, 1), write_quarter(tmp_path, 2)
    alone = link_people([first[0]], workers=1)
    assert list(alone.columns) == ["source", "id", "person_id"] and "changes" not in alone.attrs
    assert set(alone.source) == {"hospital"} and f1(ids(alone)) > 0.97
    before = link_people(first, index=tmp_path / "index", once=["deaths"], workers=1)
    after = link_people(map(str, later), index=str(tmp_path / "index"), workers=1)
    pd.DataFrame(after.attrs["changes"]).to_csv(tmp_path / "changes.csv")
    check_update(ids(before), ids(after), tmp_path / "changes.csv")
