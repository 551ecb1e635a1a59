"""Test connection stops at the first thing that is wrong, and says what to ask for."""

import json

import pytest

from veilmatch.workers.cluster import diagnosis, ledger
from veilmatch.workers.cluster.connection import Connection
from veilmatch.workers.cluster.diagnosis import SUBJECTS, check_cluster
from veilmatch.workers.cluster.profile import Profile
from veilmatch.workers.cluster.program import MARK
from veilmatch.workers.cluster.saved import replace_profile, saved_profiles
from veilmatch.workers.pool.monitor import Monitor

from .fake_livy import ALWAYS, CREATE, DROP, UPLOAD
from .fixtures import HURRIED

SOUND = {"python": "3.8.0", "numpy": "1.17.0", "numba": None}


def check(livy, **settings):
    return check_cluster(Profile(url=livy.url, **settings), None, Monitor(), HURRIED)


def failure(livy):
    *passed, last = check(livy)
    assert all(each.passed for each in passed) and not last.passed
    assert livy.sessions == {} and ledger.leftovers() == []
    return f"{last.subject}: {last.text}"


def answer_the_probe(livy, executor=SOUND, driver=SOUND):
    found = {"spark": "3.1.2", "driver": driver, "executors": [SOUND, executor]}
    output = {"status": "ok", "data": {"text/plain": MARK + json.dumps(found)}}
    livy.on("veilmatch_versions", (201, {"id": 0, "state": "available", "output": output}))


def test_the_oldest_versions_pass_with_advice_on_numba(livy):
    answer_the_probe(livy)
    checks = check(livy)
    assert [each.subject for each in checks if each.passed] == list(SUBJECTS)
    assert "3.1.2" in checks[2].text and "ask your administrator" in checks[3].text
    assert livy.sessions == {}


@pytest.mark.parametrize(
    ("place", "versions", "words"),
    [
        ("executor", {"python": "3.7.9"}, "Python: The cluster's executors have Python 3.7.9. Ask your"),
        ("driver", {"python": "2.7.5"}, "Python: The cluster's driver has Python 2.7.5. Ask your"),
        ("executor", {"numpy": None}, "numpy: The cluster's executors have no numpy. Ask your"),
        ("executor", {"numpy": "1.9.3"}, "numpy: The cluster's executors have numpy 1.9.3. Ask your"),
    ],
)
def test_one_node_that_is_too_old(livy, place, versions, words):
    answer_the_probe(livy, **{place: SOUND | versions})
    assert failure(livy).startswith(words)


@pytest.mark.parametrize(
    ("pattern", "status", "words"),
    [
        ("", 401, "Livy: The cluster did not let you in"),
        (CREATE, 403, "Spark: The cluster forbade this"),
        (UPLOAD, 404, "Upload: This cluster takes no uploads"),
    ],
)
def test_a_refusal_is_laid_at_the_right_door(livy, pattern, status, words):
    livy.on(pattern, (status, ""), ALWAYS)
    assert failure(livy).startswith(words)


def test_a_search_that_fails_or_errs_is_told(livy, monkeypatch):
    download = diagnosis.download
    monkeypatch.setattr(diagnosis, "download", lambda *arguments: download(*arguments)[1:])
    assert failure(livy) == f"Search: {diagnosis.WRONG_PAIRS}"
    livy.spark.failure = OSError("No space left on device")
    assert failure(livy).startswith("Search: The job failed on the cluster: “OSError: No space left")


def test_what_it_measures_is_kept_with_that_cluster_alone(livy):
    replace_profile(None, Profile(url=livy.url, name="a", executors=50))
    replace_profile(None, Profile(url=livy.url, name="b"))
    measured = check(livy, name="a", executors=50, allow_statements=True)[-1].measured
    assert (measured.slots, measured.has_numba) == (2, False)  # What it got, not what it asked for.
    assert [(each.measured, each.allow_statements) for each in saved_profiles()] == [
        (measured, False),
        (None, False),
    ]


def test_it_says_when_statements_carried_the_data(livy):
    livy.on(UPLOAD, (404, ""), ALWAYS)
    assert check(livy, allow_statements=True)[-2].text == "Test data arrived intact, inside statements."


def test_it_stops_the_session_of_an_earlier_test_but_not_of_a_job(livy):
    connection = Connection(Profile(url=livy.url), None, HURRIED, Monitor())
    with ledger.held_session(connection, "a job") as job:
        job.create()
        livy.on("DELETE", (500, ""), ALWAYS)
    livy.before(UPLOAD, lambda: livy.on("", DROP, ALWAYS))
    assert check(livy)[-1].text.endswith(ledger.CLEAN_UP) and len(livy.sessions) == 2
    livy.recover()
    assert check(livy)[-1].passed
    assert [each.settings["name"] for each in livy.sessions.values()] == [job.name]
