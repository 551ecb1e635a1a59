"""Each fault ends in the right pairs or a clear message, and leaves no session behind."""

import json
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.linkage.search.plan import TooManyPairs
from veilmatch.workers.cluster import ledger, transfer
from veilmatch.workers.cluster.profile import Authentication, Profile
from veilmatch.workers.cluster.program import MARK
from veilmatch.workers.cluster.search import ClusterSearcher
from veilmatch.workers.pool.monitor import Cancelled, Monitor

from .fake_livy import ALWAYS, CREATE, DROP, STATUS, UPLOAD
from .fixtures import HURRIED, invent_search, search_plainly

PAGE = (
    "<html><head><title>x</title><style>b {}</style></head><body><h1>Out of &lt;order&gt;</h1></body></html>"
)


class Run:
    def __init__(self, livy):
        self.livy, self.progress, self.patience = livy, [], HURRIED
        self.monitor = Monitor(self.progress.append)

    def search(self, password=None, seed=0, **settings):
        self.searcher = ClusterSearcher(
            Profile(url=self.livy.url, **settings), password, patience=self.patience
        )
        return self.searcher(*invent_search(seed), self.monitor)

    def succeeds(self, seed=0, **settings):
        expected, _ = search_plainly(*invent_search(seed))
        assert np.array_equal(self.search(seed=seed, **settings).pairs, expected.pairs)
        self.is_tidy()

    def fails(self, words, **settings):
        with pytest.raises(VeilmatchError, match=words) as caught:
            self.search(**settings)
        self.is_tidy()
        return str(caught.value)

    def is_tidy(self):
        assert [each for each in self.livy.sessions.values() if "veilmatch" in each.settings["name"]] == []
        assert ledger.leftovers() == []

    def lose_contact_at(self, pattern):
        self.livy.before(pattern, lambda: self.livy.on("", DROP, ALWAYS))
        with pytest.raises(VeilmatchError, match=r"Could not reach .* run it again to pick it up"):
            self.search()
        assert len(self.livy.sessions) == len(ledger.leftovers()) == 1
        self.livy.recover()


@pytest.fixture
def run(livy):
    return Run(livy)


def test_success_deletes_the_session_and_reports_each_phase(run, livy, home):
    livy.spark.may_run.clear()
    livy.on(STATUS, livy.behave)
    livy.before(STATUS, livy.spark.may_run.set)
    run.succeeds(queue="night", executors=3, executor_memory="4 GB", proxy_user="ann", python="/opt/py")
    phases = [phase.split()[0] for phase in dict.fromkeys(each.phase for each in run.progress)]
    assert phases[:4] == ["Opening", "Checking", "Sending", "Measuring"] and phases[-1] == "Fetching"
    [asked] = [session.settings for session in livy.created]
    keys = "kind", "queue", "numExecutors", "executorMemory", "proxyUser"
    assert [asked[key] for key in keys] == ["pyspark", "night", 3, "4g", "ann"]
    assert asked["conf"]["spark.pyspark.python"] == "/opt/py"
    assert [path for path in home.rglob("*") if path.is_file()] == []


def test_401(run, livy):
    livy.on("", (401, PAGE), ALWAYS)
    run.fails(
        "did not let you in.*Check your user name",
        authentication=Authentication.BASIC,
        user="ann",
        password="x",
    )
    assert len(livy.requests) == 1  # More tries could lock the account.


def test_a_token_that_expires_leaves_the_job_for_a_new_token(run, livy):
    livy.before(STATUS, lambda: livy.on("", (401, ""), ALWAYS))
    with pytest.raises(VeilmatchError, match=r"token may have expired.*pick it up"):
        run.search("old", authentication=Authentication.TOKEN)
    livy.recover()
    run.succeeds(password="new", authentication=Authentication.TOKEN)
    assert len(livy.created) == 1


def test_413_leads_to_smaller_parts(run, livy, monkeypatch):
    monkeypatch.setattr(transfer, "UPLOAD_BYTES", (20_000, 10_000, 5_000))
    livy.on(UPLOAD, lambda request: (413, PAGE) if len(request.body) > 6000 else livy.behave(request), ALWAYS)
    run.succeeds()
    assert livy.count(UPLOAD) > 5


@pytest.mark.parametrize("pattern", [UPLOAD, "statements"])
def test_413_whatever_the_size(run, livy, pattern):
    livy.on(pattern, (413, PAGE), ALWAYS)
    run.fails("too large.*Ask your administrator")


@pytest.mark.parametrize("pattern", [CREATE, UPLOAD, STATUS, r"GET .*statements/"])
@pytest.mark.parametrize(
    "body", [{"msg": "Out of <order>"}, json.dumps("Out of <order>"), PAGE], ids=["object", "string", "html"]
)
def test_500_with_any_kind_of_body(run, livy, pattern, body):
    livy.on(pattern, (500, body), ALWAYS)
    run.fails("error 500: “Out of <order>”")


@pytest.mark.parametrize("reply", [(500, PAGE), (503, PAGE), (200, PAGE), DROP], ids=str)
@pytest.mark.parametrize("pattern", [CREATE, UPLOAD, r"answer\(.*start", r"GET .*statements/", "DELETE"])
@pytest.mark.parametrize("is_carried_out", [False, True])
def test_a_passing_fault_is_ridden_out_with_one_session_and_one_search(
    run, livy, reply, pattern, is_carried_out
):
    livy.on(pattern, lambda request: (is_carried_out and livy.behave(request), reply)[1])
    run.succeeds()
    assert (len(livy.created), livy.spark.searches) == (1, 1)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((200, PAGE), "did not answer as Livy does: “Out of <order>”"),
        ((200, {"hello": 1}), "did not answer as Livy does"),
        ((404, PAGE), "did not answer as Livy does: “404"),
        ((403, PAGE), "forbade this"),
        ((502, PAGE), "gateway answered 502"),
        ((302, "", ("Location", "/login")), "redirects elsewhere"),
        (DROP, "Could not reach .* the connection failed. Check the address, your network and any VPN.$"),
    ],
)
def test_a_server_that_is_not_livy(run, livy, reply, words):
    livy.on("", reply, ALWAYS)
    run.fails(words)
    assert livy.count("POST|/login") == 0


def test_a_server_that_never_answers(run, livy):
    run.patience = replace(HURRIED, reply=0.1)
    livy.on("", lambda _: (time.sleep(1), DROP)[1], ALWAYS)
    run.fails("did not answer in time")


def test_a_refused_setting(run, livy):
    livy.on(CREATE, (400, {"msg": "Queue night does not exist"}))
    run.fails("400: “Queue night does not exist”")
    assert livy.count(CREATE) == 1


def test_a_slow_start_is_waited_for(run, livy):
    livy.first_state = "starting"
    livy.on(r"GET /sessions/0\?", livy.behave, 10)
    livy.before(r"GET /sessions/0\?", lambda: setattr(livy.created[0], "state", "idle"))
    run.succeeds()


def test_a_start_that_never_comes(run, livy):
    livy.first_state = "starting"
    run.fails("did not start a session within 0.5 seconds. Its queue may be full")
    assert len(livy.created) == 1


def test_a_statement_that_never_ends(run, livy):
    run.patience = replace(HURRIED, statement=0.1)
    livy.on("GET .*statements/", (200, {"id": 0, "state": "running"}), ALWAYS)
    run.fails("did not answer a statement within")


def test_a_statement_that_is_available_before_its_output_is(run, livy):
    livy.on("GET .*statements/", (200, {"id": 0, "state": "available", "output": None}))
    run.succeeds()


def test_a_statement_that_someone_cancels(run, livy):
    livy.on("GET .*statements/", (200, {"id": 0, "state": "cancelled", "output": None}))
    run.fails("The statement was cancelled")


@pytest.mark.parametrize("pattern", [UPLOAD, STATUS])
def test_a_vanished_session(run, livy, pattern):
    livy.before(pattern, livy.sessions.clear)
    run.fails("session has vanished")


def test_a_stranger_who_gets_our_number_after_a_restart_is_left_alone(run, livy):
    def restart(request):
        livy.sessions.clear()
        livy.created.clear()
        livy.add_session(name="someone else's")
        return DROP

    livy.on(STATUS, restart)
    run.fails("session has vanished")
    assert livy.sessions[0].statements == []


def test_a_long_upload_that_breaks_is_tried_again(run, livy):
    livy.on(UPLOAD, lambda _: (time.sleep(2 * HURRIED.reconnect), DROP)[1])
    run.succeeds()


def test_our_session_is_found_among_many(run, livy):
    for number in range(250):
        livy.add_session(name=f"notebook {number}")
    livy.on(CREATE, lambda request: (livy.behave(request), DROP)[1])
    run.succeeds()
    assert (len(livy.created), len(livy.sessions)) == (251, 250)


def test_a_dead_session_shows_the_cause_from_its_log(run, livy):
    def die():
        livy.created[0].state = "dead"
        livy.created[0].log += [
            "org.apache.spark.SparkException: Application failed",
            "Caused by: java.lang.OutOfMemoryError: Java heap space",
            "\tat org.apache.spark.Error.main(Error.scala:1)",
            "INFO ShutdownHookManager: Shutdown hook called",
            "\nstderr: ",
        ]

    livy.before(STATUS, die)
    run.fails("has ended. Its log says: “java.lang.OutOfMemoryError: Java heap space”")


def test_the_drivers_trouble_in_stopping_does_not_hide_the_cause(run, livy):
    def die():
        livy.created[0].state = "dead"
        livy.created[0].log += [
            "ERROR SparkContext: Error initializing SparkContext.",
            "java.lang.IllegalArgumentException: Too little memory",
            "WARN RSCDriver: Error during cancel job.",
            "java.lang.NullPointerException",
        ]

    livy.before(STATUS, die)
    run.fails("Its log says: “java.lang.IllegalArgumentException: Too little memory”")


def test_a_failed_task_shows_its_own_error(run, livy):
    livy.spark.failure = RuntimeError(
        "An error occurred\nTraceback:\n  File x\nOSError: No space left\n\tat a.b.C"
    )
    run.fails("failed on the cluster: “OSError: No space left”")


def test_too_many_pairs_is_the_error_that_a_local_search_raises(run, livy):
    a, b, plan = invent_search()
    with pytest.raises(TooManyPairs):
        ClusterSearcher(Profile(url=livy.url), patience=HURRIED)(a, b, replace(plan, max_pairs=3), Monitor())
    run.is_tidy()


def corrupt_pages(livy, damage, times, opening='"'):
    def reply(request):
        status, statement = livy.behave(request)
        text = statement["output"]["data"]["text/plain"] if statement["output"] else ""
        if text.startswith(MARK + opening) and next(left, None) is not None:
            text = MARK + damage(text.removeprefix(MARK))
            statement = {**statement, "output": {"status": "ok", "data": {"text/plain": text}}}
        return status, statement

    left = iter(range(times))
    livy.on("GET .*statements/", reply, ALWAYS)


DAMAGES = {
    "changed": lambda text: text[:10] + text[10:40].swapcase() + text[40:],
    "shortened": lambda text: text[:10] + text[11:],
    "cut off": lambda text: text[:50],
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_corrupt_page_is_fetched_again(run, livy, damage):
    corrupt_pages(livy, DAMAGES[damage], 2)
    run.succeeds()
    assert livy.count(r"answer\(.*page") == 3


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_page_that_is_always_corrupt(run, livy, damage):
    corrupt_pages(livy, DAMAGES[damage], ALWAYS)
    run.fails("damaged on its way")


def test_a_key_that_is_damaged_on_its_way_is_never_used(run, livy):
    corrupt_pages(livy, lambda text: text[:10] + text[10:40][::-1] + text[40:], 2, opening='["')
    run.succeeds()
    assert livy.count(r"answer\(.*key") == 3


def test_many_pages_come_back_in_order(run, livy):
    def shrink_pages():
        sys.modules["veilmatch_job.workers.cluster.remote.driver"].PAGE_PAIRS = 10

    livy.before(UPLOAD, shrink_pages)
    run.succeeds()
    assert livy.count(r"answer\(.*page") > 3


def corrupt_uploads(livy, times):
    def reply(request):
        return livy.behave(replace(request, body=request.body[:900] + b"rot" + request.body[903:]))

    livy.on(UPLOAD, reply, times)


def test_a_corrupt_upload_is_sent_again_under_a_new_name(run, livy):
    corrupt_uploads(livy, 2)
    run.succeeds()


def test_an_upload_that_is_always_corrupt(run, livy):
    corrupt_uploads(livy, ALWAYS)
    run.fails("damaged on its way")


def test_filters_travel_in_statements_only_by_consent(run, livy):
    livy.on(UPLOAD, (404, PAGE), ALWAYS)
    run.fails("takes no uploads.*any user of the cluster can read")
    assert livy.count(r"answer\(.*put") == 0
    run.succeeds(allow_statements=True)
    assert livy.count(r"answer\(.*put") == 1


def test_consent_is_not_used_while_uploads_work(run, livy):
    run.succeeds(allow_statements=True)
    assert livy.count(r"answer\(.*put") == 0


@pytest.mark.parametrize("pattern", [CREATE, "exec", UPLOAD, STATUS, r"answer\(.*page"])
def test_cancel_at_any_step_deletes_the_session(run, livy, pattern):
    livy.before(pattern, run.monitor.cancel)
    with pytest.raises(Cancelled):
        run.search()
    assert len(livy.created) == 1
    run.is_tidy()


def test_cancel_does_not_wait_for_a_request_that_hangs(run, livy):
    release, answered = threading.Event(), threading.Event()
    livy.on(UPLOAD, lambda _: (run.monitor.cancel(), release.wait(15), answered.set(), DROP)[-1])
    with pytest.raises(Cancelled):
        run.search()
    assert not answered.is_set()
    release.set()
    run.is_tidy()


def test_a_long_job_outlives_the_limit_on_inactivity(run, livy):
    def hold():
        livy.inactivity_limit, livy.created[0].active = 1.5, time.monotonic()
        threading.Timer(2, livy.spark.may_run.set).start()

    livy.spark.may_run.clear()
    livy.before(STATUS, hold)
    run.succeeds()


def test_a_lost_connection_is_reported_while_it_is_retried(run, livy):
    livy.on(STATUS, DROP, 2)
    run.succeeds()
    assert any("connection was lost" in str(each.detail) for each in run.progress)


@pytest.mark.parametrize("pattern", [CREATE, "exec", UPLOAD, STATUS])
def test_the_next_run_picks_up_the_job(run, livy, pattern):
    run.lose_contact_at(pattern)
    run.succeeds()
    assert (len(livy.created), livy.count(UPLOAD), livy.spark.searches) == (1, 1, 1)


def test_another_job_stops_the_one_left_behind(run, livy):
    run.lose_contact_at(STATUS)
    run.succeeds(seed=1)
    assert len(livy.created) == 2


def test_a_job_that_died_while_we_were_away_is_started_afresh(run, livy):
    run.lose_contact_at(STATUS)
    livy.created[0].state = "dead"
    run.succeeds()
    assert len(livy.created) == 2


def test_the_note_of_a_run_in_progress_is_not_opened(run, livy, monkeypatch):
    opened = []
    monkeypatch.setattr(ledger, "read_live", lambda path, *_: opened.append(path))
    livy.before(STATUS, ledger.leftovers)
    run.succeeds()
    assert opened == []


def test_a_run_in_progress_is_not_taken_for_a_leftover(run, livy):
    seen = []
    livy.before(STATUS, lambda: seen.append(ledger.leftovers()))
    run.succeeds()
    assert seen == [[]]


def test_a_session_that_cannot_be_deleted_costs_no_links_and_is_cleaned_up_later(run, livy):
    livy.on("DELETE", (500, PAGE), ALWAYS)
    assert len(run.search().pairs) and run.searcher.is_session_left
    livy.recover()
    ledger.clean_up(Profile(url=livy.url), None, Monitor())
    run.is_tidy()
