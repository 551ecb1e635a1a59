""" "Test connection": tries everything that a job needs, with no records."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from ...core.errors import VeilmatchError
from ..pool.monitor import Monitor
from .connection import Connection, Patience
from .ledger import held_session, stop_leftovers
from .profile import Profile
from .program import install, probe
from .search import CHECKING, Phases
from .session import Session
from .transfer import Uploader

SUBJECTS = ("Livy", "Spark", "Python", "numpy", "Upload")


@dataclass(frozen=True)
class Check:
    subject: str
    passed: bool
    text: str


def check_cluster(
    profile: Profile, password: str | None, monitor: Monitor, patience: Patience | None = None
) -> list[Check]:
    """The checks up to the first that fails, whose text says what to ask the administrator for."""
    checks: list[Check] = []
    try:
        with closing(Connection(profile, password, patience or Patience(), monitor)) as connection:
            phases = Phases(connection)
            stop_leftovers(connection, only="")
            with held_session(connection, "") as session:
                for subject, text in zip(SUBJECTS, _findings(session, phases), strict=True):
                    checks.append(Check(subject, True, text))
    except VeilmatchError as error:
        checks.append(Check(SUBJECTS[len(checks)], False, str(error)))
    return checks


def _findings(session: Session, phases: Phases) -> Iterator[str]:
    session.find()
    yield "The server answers, and lets you in."

    session.create()
    session.wait_until_ready()
    phases.report(CHECKING)
    found = probe(session)
    yield f"Version {found.spark} ran a job, with room for tasks to run {found.slots} at a time."

    if problem := found.python_problem():
        raise VeilmatchError(problem)
    yield f"The executors have version {found.executors[0].python}."

    if problem := found.numpy_problem():
        raise VeilmatchError(problem)
    speed = "They lack numba: ask your administrator for it, and large jobs will be faster."
    if all(executor.numba for executor in found.executors):
        speed = f"They also have numba {found.executors[0].numba}, for the compiled kernels."
    yield f"The executors have version {found.executors[0].numpy}. {speed}"

    install(session)
    uploader = Uploader(session)
    uploader.upload([np.arange(256, dtype=np.uint8)], lambda _: None)
    yield f"Test data arrived intact{', inside a statement' if uploader.uses_statements else ''}."
