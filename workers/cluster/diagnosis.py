""" "Test connection": tries everything that a job needs, with no records."""

import json
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...core.errors import VeilmatchError
from ...core.linkage.search.plan import VECTOR_WORDS, Metric, Pass, SearchPlan, pack
from ..pool.monitor import Monitor
from .connection import Connection, Patience
from .ledger import held_session, stop_leftovers
from .profile import Capacity, Profile, Strategy
from .program import call, install, probe
from .remote.bundle import Data, describe
from .saved import keep_measured
from .search import CHECKING, Phases, follow
from .session import Session
from .transfer import Uploader, download, fetch_key

SUBJECTS = ("Livy", "Spark", "Python", "numpy", "Upload", "Search")
TEST_BYTES = 8 << 20
TRIAL_ROWS = 200
WRONG_PAIRS = "A small search gave the wrong pairs. Do not link on this cluster, and tell your administrator."
NO_OWNER = "Livy does not know who you are, so anyone who can reach it can get into your session."
NO_IMPERSONATION = (
    "Livy ignored the proxy user: ask your administrator to turn on livy.impersonation.enabled."
)


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool
    text: str
    caution: str = ""  # What is unsafe, although it works.
    measured: Capacity | None = None  # Of the last check, if it passed.


def check_cluster(
    profile: Profile, password: str | None, monitor: Monitor, patience: Patience | None = None
) -> list[Check]:
    """The checks up to the first that fails, whose text says what to ask the administrator for.

    What it measures is kept with a saved profile, for predicting a run's time.
    """
    checks: list[Check] = []
    try:
        with closing(Connection(profile, password, patience or Patience(), monitor)) as connection:
            phases = Phases(connection)
            stop_leftovers(connection, only="")
            with held_session(connection, "") as session:
                checks.extend(_checks(session, phases))  # Those before a failure stay.
    except VeilmatchError as error:
        checks.append(Check(SUBJECTS[len(checks)], False, str(error)))
    if measured := checks[-1].measured:
        keep_measured(profile, measured)
    return checks


def _checks(session: Session, phases: Phases) -> Iterator[Check]:
    started = time.perf_counter()
    session.find()
    yield Check("Livy", True, "The server answers, and lets you in.")

    session.create()
    session.wait_until_ready()
    yield Check("Spark", True, "A session started.", " ".join(_cautions(session)))

    phases.report(CHECKING)
    found = probe(session)
    if problem := found.python_problem():
        raise VeilmatchError(problem)
    yield Check(
        "Python", True, f"The executors have version {found.executors[0].python}, on Spark {found.spark}."
    )

    if problem := found.numpy_problem():
        raise VeilmatchError(problem)
    speed = "They lack numba: ask your administrator for it, and large jobs will be faster."
    if all(executor.numba for executor in found.executors):
        speed = f"They also have numba {found.executors[0].numba}, for the compiled kernels."
    yield Check("numpy", True, f"The executors have version {found.executors[0].numpy}. {speed}")

    install(session)
    key = fetch_key(session)
    uploader, (pieces, description) = Uploader(session, key), describe(_trial())
    parts = uploader.upload(pieces, lambda _: None)  # The first is slow, and finds the way.
    sending = time.perf_counter()
    uploader.upload([np.zeros(TEST_BYTES, np.uint8)], partial(phases.report, CHECKING))
    sending = time.perf_counter() - sending
    way = ", inside statements" if uploader.uses_statements else ""
    yield Check("Upload", True, f"Test data arrived intact{way}.")

    call(session, "start", json.dumps({**description, "strategy": Strategy.ST1, "parts": parts}))
    ending = follow(session, phases)
    rows = np.arange(TRIAL_ROWS, dtype=np.int32)
    if not np.array_equal(download(session, key, ending["pages"], lambda _: None), pack(rows, rows)):
        raise VeilmatchError(WRONG_PAIRS)
    slots, seconds = call(session, "slots"), time.perf_counter() - started - sending
    capacity = Capacity(slots, ending["figures"]["is_compiled"], seconds, TEST_BYTES / sending)
    text = f"A small search found the right pairs. Tasks that can run at once: {slots:,}."
    yield Check("Search", True, text, measured=capacity)


def _trial() -> Data:
    """Random filters against themselves, so that each is near itself alone."""
    filters = np.random.default_rng(0).integers(0, 2**64, (TRIAL_ROWS, VECTOR_WORDS), np.uint64)
    rows, bits = np.arange(TRIAL_ROWS, dtype=np.int32), np.arange(64 * VECTOR_WORDS, dtype=np.int32)
    plan = SearchPlan(Metric((0, VECTOR_WORDS), 0.1), (Pass(rows, rows, bits, 4, 4, 0),), 4 * TRIAL_ROWS**2)
    return Data(filters, filters, plan)


def _cautions(session: Session) -> Iterator[str]:
    """Livy shows null for what it does not use. A service that shows neither is not judged."""
    if session.view.get("owner", "") is None:
        yield NO_OWNER
    if session.connection.profile.proxy_user and session.view.get("proxyUser", "") is None:
        yield NO_IMPERSONATION
