"""One interactive Livy session, known by a random name because Livy reuses its numbers."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from ...core.errors import VeilmatchError
from ..pool.monitor import Monitor
from .connection import ATTEMPTS, Connection, Refused, Unreachable
from .profile import Profile

READY = ("idle", "busy")
ENDED = ("shutting_down", "error", "dead", "killed", "success")
SESSIONS_PER_PAGE = 20  # Synapse allows no more,
WITH_NAMES = {"detailed": "true"}  # and gives names only if asked. Livy ignores this.
NO_PYTHON = re.compile(r"Fail to start interpreter|Interpreter died|Cannot run program")
# Once Spark has failed, Livy's driver warns of its own trouble in stopping, which would hide the cause.
DRIVER_WARNING = re.compile(r"^.*\bWARN +\S*RSCDriver: .*(\n[\w.]+Exception\b.*)?", re.MULTILINE)


class Ended(VeilmatchError):
    """The session is dead or gone."""


class Session:
    def __init__(self, connection: Connection, name: str) -> None:
        self.connection, self.name = connection, name
        self.path: str | None = None
        self.may_exist = False
        self.view: dict[str, Any] = {}  # As Livy described it when it was made or found.

    def find(self) -> bool:
        """Look for the session by its name."""
        self.path, first = None, 0
        while True:
            page = self.connection.request(
                "GET", "/sessions", params={"from": first, "size": SESSIONS_PER_PAGE, **WITH_NAMES}
            )
            sessions = page.get("sessions", page.get("items"))  # The second names are Fabric's.
            total = page.get("total", page.get("totalCountOfMatchedItems", 0))
            if not isinstance(sessions, list):
                raise Refused(self.connection.not_livy("no list of sessions"))
            for session in sessions:
                if session.get("name") == self.name:
                    self._found(session)
                    return True
            first += len(sessions)
            if not sessions or first >= total:
                return False

    def create(self) -> None:
        """A request whose answer was lost may have worked, so look before each try."""

        def attempt() -> None:
            if self.find():
                return
            could_exist, self.may_exist = self.may_exist, True
            settings = _settings(self.connection.profile, self.name)
            try:
                # Not interruptible: a session that appeared after Cancel would be left behind.
                self._found(self.connection.send("POST", "/sessions", json=settings))
            except Refused as error:
                if not (could_exist and self.find()):
                    self.may_exist = could_exist or not 400 <= error.status < 500
                    raise

        self.connection.retrying(attempt)

    def wait_until_ready(self) -> None:
        patience = self.connection.patience
        for _ in self._polls(patience.start):
            if self.state() in READY:
                return
        raise VeilmatchError(
            f"The cluster did not start a session within {_duration(patience.start)}. Its queue may be full: "
            "try later, or ask for fewer executors or less memory."
        )

    def state(self) -> str:
        """Raises Ended, with the cause, unless the session is alive."""
        session = self._look()
        if session is None:
            raise Ended(
                "The session has vanished from the cluster: Livy was restarted, or someone deleted it. "
                "Run the job again."
            )
        if session.get("state") in ENDED:
            raise Ended(
                f"The session on the cluster has ended. Its log says: “{self._cause(session)}”. Check the "
                "cluster's settings, or pass this to your administrator."
            )
        return str(session.get("state"))

    def run(self, code: str) -> str:
        """What one Python statement prints. It may be run twice."""
        patience = self.connection.patience
        statement = self._post("/statements", json={"code": code})
        for _ in self._polls(patience.statement):
            # Livy copies a statement while it changes, so "available" can come before the output does.
            if statement.get("output") or statement.get("state") not in ("waiting", "running", "available"):
                break
            self.state()
            with self._explained():
                statement = self.connection.request("GET", f"{self.path}/statements/{statement['id']}")
        else:
            raise VeilmatchError(
                f"The cluster did not answer a statement within {_duration(patience.statement)}. It may have "
                "no executors free: try later, or ask your administrator."
            )
        output = statement.get("output") or {"evalue": "The statement was cancelled."}
        if output.get("status") != "ok":
            trace = f"{output.get('ename', 'Error')}: {output.get('evalue')}"
            if not NO_PYTHON.search(trace):
                self.state()
            raise self.failure(trace)
        return str(output["data"].get("text/plain", ""))

    def upload(self, name: str, content: bytes) -> None:
        self._post("/upload-file", files={"file": (name, content)})

    def failure(self, trace: str) -> VeilmatchError:
        if NO_PYTHON.search(trace):
            # If it is the driver's Python, only the log says why.
            telling = re.findall(r"Cannot run program.*", "\n".join([*self._log(), trace]))
            cause = self.connection.quote(cause_in(telling or trace.splitlines()))
            return VeilmatchError(
                f"The cluster could not run Python: “{cause}”. Ask your administrator for the path of a "
                "Python 3.8 or later with numpy, on every node, and give it as the cluster's Python path."
            )
        return VeilmatchError(
            f"The job failed on the cluster: “{self.connection.quote(cause_in(trace.splitlines()))}”. "
            "Pass this to your administrator."
        )

    def delete(self) -> bool:
        """Whether the session is now known to be gone. It works after Cancel too, but gives up soon."""
        self.may_exist = self.may_exist and not self._delete()
        return not self.may_exist

    def _delete(self) -> bool:
        connection = self.connection
        kept = connection.monitor, connection.patience, connection.on_trouble
        brief = connection.patience.goodbye
        connection.monitor, connection.on_trouble = Monitor(), lambda _: None
        connection.patience = replace(connection.patience, connect=brief / 2, reply=brief, reconnect=brief)
        try:
            for _ in range(ATTEMPTS):
                if not (self._look() if self.path else self.find()):
                    return True
                with suppress(Refused, Unreachable):  # Looking again tells whether it worked.
                    connection.send("DELETE", str(self.path))
                    return True
                time.sleep(connection.patience.pause)
            return False
        except (Refused, Unreachable):
            return False
        finally:
            connection.monitor, connection.patience, connection.on_trouble = kept

    def _found(self, session: dict[str, Any]) -> None:
        if "id" not in session or not re.fullmatch(r"[0-9a-fA-F-]+", str(session["id"])):  # Or a GUID.
            raise Refused(self.connection.not_livy("a session without a number"))
        self.path, self.may_exist, self.view = f"/sessions/{session['id']}", True, session

    def _look(self) -> dict[str, Any] | None:
        try:
            session = self.connection.request("GET", str(self.path), params=WITH_NAMES)
        except Refused as error:
            if error.status != 404:
                raise
            return None
        return session if session.get("name") == self.name else None

    def _post(self, route: str, **content: Any) -> dict[str, Any]:
        def attempt() -> dict[str, Any]:
            self.state()  # After a restart of Livy, this number may be someone else's.
            return self.connection.interruptibly("POST", f"{self.path}{route}", **content)

        with self._explained():
            return self.connection.retrying(attempt)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Livy answers 404 or 500 about a session that has ended; its end is the better message."""
        try:
            yield
        except Refused as error:
            if error.status in (404, 500):
                self.state()
            raise

    def _polls(self, limit: float) -> Iterator[None]:
        """Quick at first, since most statements are. Time spent reconnecting or asleep does not count."""
        longest, waited = self.connection.patience.pause, 0.0
        yield
        while waited < limit:
            pause = min(max(waited / 4, longest / 50), longest)
            self.connection.monitor.check(pause)
            waited += pause
            yield

    def _cause(self, session: dict[str, Any]) -> str:
        lines = DRIVER_WARNING.sub("", "\n".join(self._log() or session.get("log") or [])).splitlines()
        return self.connection.quote(cause_in(lines)) or str(session.get("state"))

    def _log(self) -> list[str]:
        with suppress(Refused):
            return self.connection.request("GET", f"{self.path}/log", params={"size": 200}).get("log") or []
        return []


def cause_in(lines: list[str]) -> str:
    """The line of a log or a trace that says most: Python's error, else Java's deepest, else the last."""
    lines = [line.strip() for line in lines if not re.match(r"\s*(at |\.\.\. |std(out|err): *$|$)", line)]
    for pattern in (r"^(?!Py4J)\w+Error\b", r"^Caused by", r"Exception\b|Error\b|ERROR|exceed|[Kk]illed"):
        if telling := [line for line in lines if re.search(pattern, line)]:
            return telling[-1].removeprefix("Caused by: ")
    return lines[-1] if lines else ""


def _duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{seconds:g} seconds"


def _settings(profile: Profile, name: str) -> dict[str, Any]:
    # The fewer statements Livy keeps, the less other users can read.
    conf = {"livy.rsc.retained-statements": "10"}
    if profile.python:
        conf["spark.pyspark.python"] = conf["spark.yarn.appMasterEnv.PYSPARK_PYTHON"] = profile.python
    if profile.executors and profile.executor_cores:  # Standalone Spark counts cores, not executors.
        conf["spark.cores.max"] = str(profile.executors * profile.executor_cores)
    chosen = {
        "proxyUser": profile.proxy_user,
        "queue": profile.queue,
        "numExecutors": profile.executors,
        "executorCores": profile.executor_cores,
        "executorMemory": profile.executor_memory,
    }
    return {
        "kind": "pyspark",
        "name": name,
        "conf": conf | dict(profile.conf),
        **{key: value for key, value in chosen.items() if value},
    }
