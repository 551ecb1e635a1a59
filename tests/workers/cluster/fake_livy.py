"""A Livy that behaves as 0.9.0 was seen to, and misbehaves on cue. test_real_livy.py has a real one."""

import gzip
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

DROP = "drop"
ALWAYS = 10**9
CREATE, UPLOAD, STATUS = "POST /sessions ", "upload-file", r"answer\(.*status"
MISSING_PYTHON = "/no/such/python"


@dataclass
class Request:
    method: str
    path: str
    headers: dict
    body: bytes

    def matches(self, pattern):
        return re.search(pattern.encode(), f"{self.method} {self.path} ".encode() + self.body)


@dataclass
class FakeSession:
    id: int
    settings: dict
    state: str = "idle"
    owner: str | None = None
    proxy_user: str | None = None
    log: list = field(default_factory=list)
    names: dict = field(default_factory=dict)
    statements: list = field(default_factory=list)
    active: float = field(default_factory=time.monotonic)

    def view(self):
        users = {"owner": self.owner, "proxyUser": self.proxy_user}
        return {"id": self.id, "name": self.settings.get("name"), "state": self.state, "log": [], **users}


class FakeLivy:
    def __init__(self, spark, tls=None):
        self.spark = spark
        self.sessions, self.created, self.requests = {}, [], []
        self.first_state, self.prefix, self.inactivity_limit = "idle", "", None
        self.has_whitelist, self.impersonates = True, False
        self.stdout = self.stderr = ""  # What else each statement prints.
        self._script = []
        self._shell = ThreadPoolExecutor(1)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.livy = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def close(self):
        self.spark.may_run.set()
        self._server.shutdown()
        self._server.server_close()
        self._shell.shutdown()

    def on(self, pattern, reply, times=1):
        """Answer requests that match "METHOD path body" with (status, body), DROP or reply(request)."""
        self._script.append([pattern, reply, times])

    def before(self, pattern, action):
        """Do something when the next such request comes, and then behave."""
        self.on(pattern, lambda request: (action(), self.behave(request))[1])

    def recover(self):
        self._script.clear()

    def count(self, pattern):
        return sum(bool(request.matches(pattern)) for request in self.requests)

    def add_session(self, **settings):
        session = FakeSession(len(self.created), settings, self.first_state)
        self.created.append(session)
        self.sessions[session.id] = session
        return session

    def respond(self, request):
        self.requests.append(request)
        for rule in self._script:
            if rule[2] and request.matches(rule[0]):
                rule[2] -= 1
                return rule[1](request) if callable(rule[1]) else rule[1]
        return self.behave(request)

    def behave(self, request):
        """What a sound server would answer."""
        address = urlsplit(request.path)
        route = re.fullmatch(rf"{self.prefix}/sessions(?:/(\d+)(.*))?", address.path)
        if not route:
            return 404, "<html><body>Not Found</body></html>"
        if request.method != "GET" and "X-Requested-By" not in request.headers:
            return 400, "Missing Required Header for CSRF protection."
        if route[1] is None and request.method == "POST":
            session = self.add_session(**json.loads(request.body))
            session.owner = "someone" if "Authorization" in request.headers else None
            session.proxy_user = session.settings.get("proxyUser") if self.impersonates else None
            self.spark.configure(session.settings)
            return 201, session.view()
        if route[1] is None:
            first, size = (int(parse_qs(address.query)[name][0]) for name in ("from", "size"))
            views = [session.view() for session in self.sessions.values()]
            return 200, {"total": len(views), "sessions": views[first : first + size]}
        session = self.sessions.get(int(route[1]))
        if session and self.inactivity_limit and time.monotonic() - session.active > self.inactivity_limit:
            session = None
        if session is None:
            return 404, {"msg": f"Session '{route[1]}' not found."}
        return self._act(session, request, route[2])

    def _act(self, session, request, route):
        match request.method, route:
            case "GET", "":
                return 200, session.view()
            case "DELETE", "":
                del self.sessions[session.id]
                return 200, {"msg": "deleted"}
            case "GET", "/log":
                return 200, {"log": session.log}
            case "POST", "/upload-file":
                head, _, rest = request.body.partition(b"\r\n\r\n")
                name = re.search(rb'name="file"; filename="(.*?)"', head)[1].decode()
                if not self.has_whitelist:
                    cause = f"Local path /staging/{name} cannot be added to user sessions."
                    return 400, {"msg": f"requirement failed: {cause}"}
                self.spark.keep(name, rest.rsplit(b"\r\n--", 1)[0])
                accepts_gzip = "gzip" in request.headers.get("Accept-Encoding", "")
                return 200, gzip.compress(b"") if accepts_gzip else b""
            case "POST", "/statements":
                session.active = time.monotonic()
                session.statements.append(
                    self._shell.submit(self._execute, session, json.loads(request.body)["code"])
                )
                return 201, {"id": len(session.statements) - 1, "state": "waiting", "output": None}
        number = int(route.removeprefix("/statements/"))
        if not session.statements[number].done():
            return 200, {"id": number, "state": "running", "output": None}
        return 200, {"id": number, "state": "available", "output": session.statements[number].result()}

    def _execute(self, session, code):
        if session.settings["conf"].get("spark.pyspark.python") == MISSING_PYTHON:
            session.log += [
                "WARN Session: Fail to start interpreter pyspark",
                f'java.io.IOException: Cannot run program "{MISSING_PYTHON}": error=2, No such file',
                "Caused by: java.io.IOException: error=2, No such file or directory",
            ]
            return {"status": "error", "ename": "InterpreterError", "evalue": "Fail to start interpreter"}
        printed = [self.stdout]
        session.names.update(sc=self.spark, print=lambda value: printed.append(f"{value}\n"))
        try:
            exec(compile(code, "<stdin>", "single"), session.names)
        except Exception as error:
            return {"status": "error", "ename": type(error).__name__, "evalue": str(error)}
        return {"status": "ok", "data": {"text/plain": "".join([*printed, self.stderr]).rstrip()}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.livy.respond(Request(self.command, self.path, dict(self.headers), body))
        with suppress(OSError):  # The client may have given up.
            if reply == DROP:
                self.connection.shutdown(socket.SHUT_RDWR)
                return
            status, content, *headers = reply
            if not isinstance(content, bytes):
                content = (content if isinstance(content, str) else json.dumps(content)).encode()
            self.send_response(status)
            for header in [("Content-Length", len(content)), *headers]:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(content)

    do_POST = do_DELETE = do_GET

    def log_message(self, *_):
        pass
