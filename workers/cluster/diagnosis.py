""" "Test connection": tries everything that a job needs, with no records."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ...core.errors import VeilmatchError
from ..pool.monitor import Monitor
from .connection import Connection, Patience
from .ledger import held_session, stop_leftovers
from .profile import Capacity, Profile
from .program import call, install, probe
from .saved import keep_measured
from .search import CHECKING, Phases
from .session import Session
from .transfer import Uploader, fetch_key

SUBJECTS = ("Livy", "Spark", "Python", "numpy", "Upload")
TEST_BYTES = 8 << 20
NO_OWNER = "Livy does not know who you are, so anyone who can reach it can get into your session."
NO_IMPERSONATION = (
    "Livy ignored the proxy user: ask your administrator to turn on livy.impersonation.enabled."
)


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool
    text: str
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
                for subject, finding in zip(SUBJECTS, _findings(session, phases), strict=True):
                    checks.append(Check(subject, True, *finding))
    except VeilmatchError as error:
        checks.append(Check(SUBJECTS[len(checks)], False, str(error)))
    if measured := checks[-1].measured:
        keep_measured(profile, measured)
    return checks


def _findings(session: Session, phases: Phases) -> Iterator[tuple[str, Capacity | None]]:
    started = time.perf_counter()
    session.find()
    yield "The server answers, and lets you in.", None

    session.create()
    session.wait_until_ready()
    yield " ".join(["A session started.", *_cautions(session)]), None

    phases.report(CHECKING)
    found = probe(session)
    if problem := found.python_problem():
        raise VeilmatchError(problem)
    yield f"The executors have version {found.executors[0].python}, on Spark {found.spark}.", None

    if problem := found.numpy_problem():
        raise VeilmatchError(problem)
    speed = "They lack numba: ask your administrator for it, and large jobs will be faster."
    if has_numba := all(executor.numba for executor in found.executors):
        speed = f"They also have numba {found.executors[0].numba}, for the compiled kernels."
    yield f"The executors have version {found.executors[0].numpy}. {speed}", None

    install(session)
    uploader = Uploader(session, fetch_key(session))
    uploader.upload([np.zeros(1, np.uint8)], lambda _: None)  # The first is slow, and finds the way.
    sending = time.perf_counter()
    uploader.upload([np.zeros(TEST_BYTES, np.uint8)], lambda _: None)
    rate = TEST_BYTES / (time.perf_counter() - sending)
    capacity = Capacity(call(session, "slots"), has_numba, sending - started, rate)
    way = ", inside statements" if uploader.uses_statements else ""
    yield f"Test data arrived intact{way}.", capacity


def _cautions(session: Session) -> Iterator[str]:
    """Livy shows null for what it does not use. A service that shows neither is not judged."""
    if session.view.get("owner", "") is None:
        yield NO_OWNER
    if session.connection.profile.proxy_user and session.view.get("proxyUser", "") is None:
        yield NO_IMPERSONATION
