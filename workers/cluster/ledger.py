"""A note on disk for each session that may exist, so that none is forgotten after a crash."""

import secrets
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from ...core.errors import VeilmatchError
from ...core.stored import Format, recast, write_stored
from ..pool.monitor import Monitor
from .connection import Connection, Patience, Refused, Unreachable
from .formats import NoteV1, NoteV2, read_live
from .profile import Profile
from .saved import home_folder
from .session import Ended, Session

NOTES = Format("cluster-job", 2, "Delete it.")
PICK_UP = "The job may still be running there: with the same secret, run it again to pick it up."
CLEAN_UP = "Its session may still be there: the next run or test stops it."


@dataclass(frozen=True)
class Note:
    """`fingerprint` tells whether a later run asks for the very same job. It is blank for a test."""

    session: str
    profile: Profile
    fingerprint: str

    def is_on(self, profile: Profile) -> bool:
        return all(
            getattr(self.profile, key) == getattr(profile, key) for key in ("url", "user", "proxy_user")
        )


class Claim:
    """A note that this run holds. The system frees its lock if the program dies."""

    def __init__(self, session: str, new: Note | None = None) -> None:
        self.path = _folder() / f"{session}.vmjob"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = FileLock(self.path.with_suffix(".lock"), timeout=0)
        self._lock.acquire()
        try:  # Read under the lock: a run may be removing it, which Windows refuses while it is open.
            self.note = new or read_live(self.path, NOTES, Note, NoteV1, NoteV2)
        except VeilmatchError:
            self.close()
            raise

    def close(self) -> None:
        self._lock.release()
        if not self.path.exists():
            with suppress(OSError):  # On Windows, while another tries the lock.
                self.path.with_suffix(".lock").unlink()

    def forget(self) -> None:
        self.path.unlink(missing_ok=True)


def leftovers() -> list[Note]:
    """The sessions that earlier runs could not delete."""
    return [claim.note for claim in _unheld()]


def forget_leftovers(profile: Profile) -> None:
    for claim in _unheld():
        if claim.note.is_on(profile):
            claim.forget()


def clean_up(profile: Profile, password: str | None, monitor: Monitor) -> None:
    monitor.report("Stopping the job")
    with closing(Connection(profile, password, Patience(), monitor)) as connection:
        if not stop_leftovers(connection):
            raise VeilmatchError(
                f"Livy would not delete the session. Ask the administrator of {profile.name} to."
            )


def stop_leftovers(connection: Connection, keep: str | None = None, only: str | None = None) -> bool:
    """Delete this cluster's leftovers, or those with the fingerprint `only`. Did all go?

    A live one with the fingerprint `keep` stays.
    """
    have_all_gone = True
    for claim in _unheld():
        if claim.note.is_on(connection.profile) and only in (None, claim.note.fingerprint):
            session = Session(connection, claim.note.session)
            if session.find():
                with suppress(Ended):
                    if claim.note.fingerprint == keep and session.state():
                        continue
                if not session.delete():
                    have_all_gone = False
                    continue
            claim.forget()
    return have_all_gone


@contextmanager
def held_session(connection: Connection, fingerprint: str) -> Iterator[Session]:
    """The session that was left with this job, or a new one to `create`. It is deleted on the way out.

    Only when the cluster is out of reach, or no longer lets us in, is it left for the next run.
    """
    with closing(_claims(connection.profile, fingerprint)) as claims:
        claim = next(claims)
        session = Session(connection, claim.note.session)
        session.may_exist = claim.path.exists()
        write_stored(claim.path, NOTES, recast(claim.note, NoteV2))
        is_kept = False
        try:
            yield session
        except (Unreachable, Refused) as error:
            is_kept = session.may_exist and (isinstance(error, Unreachable) or error.status == 401)
            if is_kept:
                error.args = (f"{error} {PICK_UP if fingerprint else CLEAN_UP}",)
            raise
        finally:
            if not is_kept and session.delete():
                claim.forget()


def _claims(profile: Profile, fingerprint: str) -> Generator[Claim]:
    for claim in _unheld():
        if fingerprint and claim.note.fingerprint == fingerprint and claim.note.is_on(profile):
            yield claim
    session = f"veilmatch-{secrets.token_hex(8)}"
    with closing(Claim(session, Note(session, profile, fingerprint))) as claim:
        yield claim


def _unheld() -> Iterator[Claim]:
    for path in sorted(_folder().glob("*.vmjob")):
        try:
            claim = Claim(path.stem)
        except (Timeout, VeilmatchError):  # A run in progress holds it, or has just removed it.
            continue
        with closing(claim):
            yield claim


def _folder() -> Path:
    return home_folder() / "cluster-jobs"
