"""HTTP to Livy: signing in, time-outs, retries, and a plain message for each way it can fail."""

import html
import re
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import requests
from requests.auth import AuthBase

from ...core.errors import VeilmatchError
from ..pool.monitor import Monitor
from .profile import PLAIN_HTTP_WARNING, Authentication, Profile, is_exposed, is_this_computer

Answer = TypeVar("Answer")

ATTEMPTS = 3
GATEWAY_TROUBLE = (429, 502, 503, 504)
QUOTED_CHARACTERS = 300


@dataclass(frozen=True, kw_only=True)
class Patience:
    """How long to wait for each thing, in seconds."""

    connect: float = 15
    reply: float = 120
    reconnect: float = 300
    start: float = 900
    statement: float = 600
    goodbye: float = 20
    pause: float = 1  # Between polls, and before the first retry.


class Unreachable(VeilmatchError):
    """No answer came. The request may or may not have been carried out."""


class Refused(VeilmatchError):
    """An answer came, but not the one wanted."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class _Bearer(AuthBase):
    def __init__(self, token: str) -> None:
        self._token = token.strip().removeprefix("Bearer ").strip()
        if not re.fullmatch(r"[!-~]+", self._token):
            raise Refused("A token has no spaces, line breaks or accents. Copy it again, and only it.", 401)

    def __call__(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request


class Connection:
    """`monitor` cancels any wait; `on_trouble` hears of each retry."""

    def __init__(self, profile: Profile, password: str | None, patience: Patience, monitor: Monitor) -> None:
        if is_exposed(profile.url) and not profile.allow_plain_http:
            raise VeilmatchError(
                f"{PLAIN_HTTP_WARNING} Use an https address, or allow plain HTTP for this cluster."
            )
        profile.check_ca_file()
        self.profile, self.patience, self.monitor = profile, patience, monitor
        self.on_trouble: Callable[[str], None] = lambda _: None
        self._password = password or ""
        self._has_answered = False
        self._http = requests.Session()
        self._http.trust_env = not is_this_computer(profile.url)  # A proxy would take it off this computer.
        self._http.headers.update({"X-Requested-By": "veilmatch", "Accept": "application/json"})
        # Offered gzip, Livy answers an upload with gzip, and does not say so.
        self._http.headers["Accept-Encoding"] = "identity"
        self._http.auth = self._authentication()

    def close(self) -> None:
        self._http.close()

    def request(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        """For requests that are safe to repeat."""
        return self.retrying(lambda: self.interruptibly(method, path, **content))

    def retrying(self, attempt: Callable[[], Answer]) -> Answer:
        """Wait out a lost connection, and give a server error a few more tries."""
        deadline, failures, pause = 0.0, 0, self.patience.pause
        while True:
            try:
                return attempt()
            except Unreachable:
                deadline = deadline or time.monotonic() + self.patience.reconnect  # An attempt may be long.
                if not self._has_answered or time.monotonic() > deadline:
                    raise
                self.on_trouble("The connection was lost. Trying again.")
            except Refused as error:
                failures += 1
                if error.status not in (200, 500) or failures == ATTEMPTS:
                    raise
            self.monitor.check(pause)
            pause = min(2 * pause, 10 * self.patience.pause)

    def interruptibly(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        """Send from another thread, so that Cancel need not wait for the network."""
        reply: Future[dict[str, Any]] = Future()

        def send() -> None:
            try:
                reply.set_result(self.send(method, path, **content))
            except Exception as error:
                reply.set_exception(error)

        self.monitor.check()
        threading.Thread(target=send, daemon=True).start()
        while not wait([reply], 0.05).done:
            self.monitor.check()
        return reply.result()

    def send(self, method: str, path: str, **content: Any) -> dict[str, Any]:
        """The answer's JSON. Of an upload's answer only the status counts: the driver checks its bytes."""
        is_upload = "files" in content
        try:
            response = self._http.request(
                method,
                self.profile.url + path,
                timeout=(self.patience.reply if is_upload else self.patience.connect, self.patience.reply),
                verify=self.profile.ca_file or True,
                allow_redirects=False,  # One could lead the filters to another host, or off TLS.
                **content,
            )
        except requests.exceptions.SSLError as error:
            if "EOF" in str(error):
                raise self._unreachable("the connection was cut") from None
            raise self._untrusted(error) from None
        except requests.RequestException as error:
            timed_out = isinstance(error, requests.Timeout) or "timed out" in str(error)
            raise self._unreachable(
                "it did not answer in time" if timed_out else "the connection failed"
            ) from None
        if response.status_code in GATEWAY_TROUBLE:
            raise self._unreachable(f"its gateway answered {response.status_code}, “{self._gist(response)}”")
        self._has_answered = True
        if response.status_code >= 300:
            raise Refused(self._explain(response), response.status_code)
        try:
            answer = response.json() if response.content and not is_upload else {}
        except ValueError:
            raise Refused(self.not_livy(self._gist(response)), 200) from None
        return answer if isinstance(answer, dict) else {}

    def not_livy(self, gist: str) -> str:
        return (
            f"{self.profile.url} did not answer as Livy does: “{gist}”. Check the address with your "
            "administrator; a gateway such as Knox adds a path to it."
        )

    def quote(self, text: str) -> str:
        """The server's words on one short line, without the password if it echoed that."""
        hidden = text.replace(self._password.strip(), "…") if self._password.strip() else text
        return " ".join(re.sub(r"\b(Basic|Bearer|Negotiate) [\w+/=.~-]{12,}", "…", hidden).split())[
            :QUOTED_CHARACTERS
        ]

    def _authentication(self) -> Any:
        match self.profile.authentication:
            case Authentication.BASIC:
                return self.profile.user.encode(), self._password.encode()
            case Authentication.TOKEN:
                return _Bearer(self._password)
            case Authentication.KERBEROS:
                try:
                    from requests_gssapi import HTTPSPNEGOAuth
                except ImportError:
                    raise VeilmatchError(
                        'Kerberos needs an extra. In Veilmatch\'s folder, run: pip install ".[kerberos]"'
                    ) from None
                return HTTPSPNEGOAuth()
        return lambda request: request  # With no authentication at all, requests would look in .netrc.

    def _unreachable(self, cause: str) -> Unreachable:
        return Unreachable(
            f"Could not reach {self.profile.url}: {cause}. Check the address, your network and any VPN."
        )

    def _untrusted(self, error: Exception) -> Refused:
        if cause := re.search(r"certificate verify failed: ([^(]*)", str(error)):
            return Refused(
                f"The certificate of {self.profile.url} cannot be trusted ({cause[1].strip(' .')}). Ask your "
                "administrator for the cluster's CA file, and check the address."
            )
        return Refused(
            f"Could not open a secure connection to {self.profile.url}. Check that the server offers https "
            "on that port, and that any CA file is in PEM format."
        )

    def _explain(self, response: requests.Response) -> str:
        status, gist = response.status_code, self._gist(response)
        if status == 401:
            remedy = {
                Authentication.NONE: "It wants you to sign in: ask your administrator how.",
                Authentication.BASIC: "Check your user name and password.",
                Authentication.TOKEN: "Your token may have expired: get a new one.",
                Authentication.KERBEROS: "Get a new Kerberos ticket with kinit.",
            }[self.profile.authentication]
            return f"The cluster did not let you in (401). {remedy}"
        if status == 403:
            return f"The cluster forbade this (403): “{gist}”. Ask your administrator for access."
        if status == 404:
            return self.not_livy(f"404 {gist}")
        if status == 413:
            return (
                "The cluster refused a request as too large (413). Ask your administrator to let Livy and "
                "any proxy before it take requests of 40 MB."
            )
        if status < 400:
            return (
                f"{self.profile.url} redirects elsewhere ({status}), perhaps to a sign-in page. Ask your "
                "administrator for Livy's direct address and how to sign in."
            )
        return f"Livy answered with error {status}: “{gist}”. Try again, or pass this to your administrator."

    def _gist(self, response: requests.Response) -> str:
        """Error bodies may be a JSON object, a JSON string or HTML."""
        with suppress(ValueError):
            body = response.json()
            return self.quote(str(body.get("msg", body) if isinstance(body, dict) else body))
        markup = r"(?is)<(head|script|style)\b.*?</\1>|<[^<>]*>"
        return self.quote(html.unescape(re.sub(markup, " ", response.text[:20_000]))) or response.reason
