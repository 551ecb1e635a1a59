"""What Livy 0.9.0 was seen to do, and what hosted services say that they do."""

import gzip
import re
from urllib.parse import parse_qs, urlsplit

import pytest

from veilmatch.workers.cluster.diagnosis import NO_IMPERSONATION, NO_OWNER, check_cluster
from veilmatch.workers.cluster.profile import Authentication, Profile
from veilmatch.workers.cluster.program import MARK
from veilmatch.workers.cluster.remote.job import UNBOUNDED_SLOTS, expected_slots
from veilmatch.workers.pool.monitor import Monitor

from .fake_livy import ALWAYS, CREATE, DROP, MISSING_PYTHON, STATUS, UPLOAD, Request
from .fixtures import HURRIED
from .test_faults import Run

DYNAMIC = {"spark.dynamicAllocation.enabled": "true"}
MOST = "spark.dynamicAllocation.maxExecutors"


@pytest.fixture
def run(livy):
    return Run(livy)


def test_gzip_is_not_asked_for(run, livy):
    run.succeeds()
    assert {request.headers["Accept-Encoding"] for request in livy.requests} == {"identity"}


def test_the_body_of_an_uploads_answer_does_not_matter(run, livy):
    livy.on(UPLOAD, lambda request: (livy.behave(request)[0], gzip.compress(b"")), ALWAYS)
    run.succeeds()
    assert livy.count(UPLOAD) == 1


def test_without_a_whitelist_it_names_the_setting_and_can_use_statements(run, livy):
    livy.has_whitelist = False
    run.fails("takes no uploads.*livy.file.local-dir-whitelist.*--allow-statements")
    assert livy.count(r"answer\(.*put") == 0
    run.succeeds(allow_statements=True)


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
@pytest.mark.parametrize("noise", ["UserWarning: old\n  warn(\n", "no line break", "0\n"])
def test_other_output_is_not_taken_for_the_answer(run, livy, stream, noise):
    setattr(livy, stream, noise)
    run.lose_contact_at(STATUS)
    run.succeeds()
    assert (livy.count("veilmatch_versions"), livy.count(UPLOAD), livy.spark.searches) == (1, 1, 1)


def test_a_warning_that_quotes_the_statement_is_not_taken_for_the_answer(run, livy):
    livy.stderr = f"  print('{MARK}' + (1))\n"
    run.succeeds()


def test_a_python_that_the_driver_lacks(run):
    run.fails(f'Cannot run program "{MISSING_PYTHON}".*the cluster\'s Python path', python=MISSING_PYTHON)


def test_a_python_that_an_executor_lacks(run, livy):
    livy.spark.failure = RuntimeError('Lost task 0: java.io.IOException: Cannot run program "py": error=2')
    run.fails('could not run Python: “Cannot run program "py".*the cluster\'s Python path')


@pytest.mark.parametrize("is_set_up", [False, True])
def test_the_check_tells_when_livy_knows_no_user_or_ignores_the_proxy_user(livy, is_set_up):
    livy.impersonates = is_set_up
    sign_in = Authentication.TOKEN if is_set_up else Authentication.NONE
    profile = Profile(url=livy.url, authentication=sign_in, proxy_user="linkage")
    text = check_cluster(profile, "token", Monitor(), HURRIED)[1].caution
    assert [NO_OWNER in text, NO_IMPERSONATION in text] == [not is_set_up] * 2


@pytest.mark.parametrize(
    ("conf", "slots"),
    [
        ({}, 2),
        ({"spark.executor.instances": "3", "spark.executor.cores": "4"}, 12),
        ({"spark.executor.instances": "3", "spark.executor.cores": "4", "spark.task.cpus": "2"}, 6),
        ({**DYNAMIC, MOST: "4", "spark.executor.cores": "3"}, 12),
        ({**DYNAMIC, MOST: "4", "spark.executor.cores": "3", "spark.cores.max": "6"}, 6),
        (DYNAMIC, UNBOUNDED_SLOTS),
        ({**DYNAMIC, MOST: "2147483647"}, UNBOUNDED_SLOTS),
        ({MOST: "9"}, 2),
    ],
)
def test_executors_that_have_yet_to_start_are_counted(spark, conf, slots):
    spark.conf = conf
    assert expected_slots(spark) == slots
    spark.master = "local[2]"
    assert expected_slots(spark) == 2


def test_under_dynamic_allocation_there_are_tasks_for_every_executor(run, livy):
    run.succeeds(executor_cores=1, conf=tuple({**DYNAMIC, MOST: "4"}.items()))
    assert livy.spark.defaultParallelism == 2 and livy.spark.widths[1:] == [4, 4]


def test_executors_that_arrive_during_the_job_are_used(run, livy):
    livy.spark.may_run.clear()

    def grow(request):
        if livy.spark.searches:
            livy.spark.defaultParallelism = 3
            livy.spark.may_run.set()
        return livy.behave(request)

    livy.on(STATUS, grow, ALWAYS)
    run.succeeds()
    assert livy.spark.widths[1:] == [2, 3]


def test_cores_and_further_settings_reach_livy(run, livy):
    run.succeeds(executors=3, executor_cores=4, conf=(("livy.rsc.retained-statements", "5"),))
    asked = livy.created[0].settings
    assert asked["executorCores"] == 4
    assert asked["conf"] == {"livy.rsc.retained-statements": "5", "spark.cores.max": "12"}


def test_a_service_with_guids_short_pages_and_names_only_in_detail(run, livy):
    guid = "0a1b2c3d-0000-4000-8000-"

    def hosted(request):
        query = parse_qs(urlsplit(request.path).query)
        if int(query.get("size", [0])[0]) > 20:
            return 400, "size"
        path = re.sub(rf"{guid}0*(\d)", r"\1", request.path)
        status, body = livy.behave(Request(request.method, path, request.headers, request.body))

        def view(each):
            name = each["name"] if request.method == "POST" or "detailed" in query else None
            return {**each, "id": f"{guid}{each['id']:012}", "name": name}

        if isinstance(body, dict) and "sessions" in body:
            body = {"items": list(map(view, body["sessions"])), "totalCountOfMatchedItems": body["total"]}
        return status, view(body) if isinstance(body, dict) and "name" in body else body

    for number in range(45):
        livy.add_session(name=f"notebook {number}")
    livy.on(CREATE, lambda request: (hosted(request), DROP)[1])
    livy.on("", hosted, ALWAYS)
    run.succeeds()
    assert (len(livy.created), len(livy.sessions)) == (46, 45)
