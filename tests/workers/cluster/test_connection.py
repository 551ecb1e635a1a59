"""Signing in, TLS, and the consent that plain HTTP needs."""

import base64
import ssl
import sys
from contextlib import closing
from types import SimpleNamespace

import pytest
import trustme

from veilmatch.core.errors import VeilmatchError
from veilmatch.workers.cluster.connection import Connection
from veilmatch.workers.cluster.profile import Authentication, Profile
from veilmatch.workers.cluster.session import Session
from veilmatch.workers.pool.monitor import Monitor

from .fake_livy import ALWAYS, FakeLivy
from .fixtures import HURRIED


def visit(url, password=None, **settings):
    with closing(Connection(Profile(url=url, **settings), password, HURRIED, Monitor())) as connection:
        Session(connection, "ours").create()


def signatures(livy):
    return {request.headers.get("Authorization") for request in livy.requests}


@pytest.fixture
def secure(spark, tmp_path):
    """Call it for a server whose certificate names a host, signed by the authority in ca.pem."""
    authority, servers = trustme.CA(), []
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    def serve(host="127.0.0.1"):
        tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(host).configure_cert(tls)
        servers.append(FakeLivy(spark, tls))
        return servers[-1]

    yield serve
    for server in servers:
        server.close()


def test_a_password_travels_as_utf_8(livy):
    visit(livy.url, "pä ß€", authentication=Authentication.BASIC, user="zoë")
    assert signatures(livy) == {f"Basic {base64.b64encode('zoë:pä ß€'.encode()).decode()}"}


@pytest.mark.parametrize("pasted", ["a.b-c", " a.b-c\n", "Bearer a.b-c"])
def test_a_token_is_taken_as_people_paste_it(livy, pasted):
    visit(livy.url, pasted, authentication=Authentication.TOKEN)
    assert signatures(livy) == {"Bearer a.b-c"}


def test_a_broken_token_is_refused_unquoted(livy):
    with pytest.raises(VeilmatchError, match="Copy it again") as caught:
        visit(livy.url, "first\nsecond", authentication=Authentication.TOKEN)
    assert "first" not in str(caught.value) and livy.requests == []


def test_no_sign_in_sends_nothing_from_netrc(livy, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ann password hunter2")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with closing(Connection(Profile(url=livy.url), None, HURRIED, Monitor())) as connection:
        monkeypatch.setenv("no_proxy", "*")
        connection._http.trust_env = True  # As it is for any other machine.
        Session(connection, "ours").find()
    assert signatures(livy) == {None}


def test_kerberos_signs_with_the_extra_or_says_how_to_get_it(livy, monkeypatch):
    def negotiate(request):
        request.headers["Authorization"] = "Negotiate ticket"
        return request

    monkeypatch.setitem(sys.modules, "requests_gssapi", None)
    with pytest.raises(VeilmatchError, match=r"pip install .*\[kerberos\]"):
        visit(livy.url, authentication=Authentication.KERBEROS)
    monkeypatch.setitem(sys.modules, "requests_gssapi", SimpleNamespace(HTTPSPNEGOAuth=lambda: negotiate))
    visit(livy.url, authentication=Authentication.KERBEROS)
    assert signatures(livy) == {"Negotiate ticket"}


def test_a_password_that_the_server_echoes_stays_out_of_the_message(livy):
    livy.on("", lambda request: (403, f"No hunter2 in {request.headers['Authorization']} here"), ALWAYS)
    with pytest.raises(VeilmatchError, match="“No … in … here”"):
        visit(livy.url, "hunter2", authentication=Authentication.BASIC, user="ann")


def test_a_gateway_keeps_its_path_and_its_cookie(livy):
    livy.prefix = "/gateway/default/livy/v1"
    livy.on("GET", lambda request: (*livy.behave(request), ("Set-Cookie", "route=7; Path=/")))
    visit(f"{livy.url}{livy.prefix}/")
    assert len(livy.created) == 1 and livy.requests[-1].headers["Cookie"] == "route=7"


def test_plain_http_to_another_machine_needs_consent(livy, elsewhere):
    with pytest.raises(VeilmatchError, match="anyone on the network"):
        visit(livy.url, "token", authentication=Authentication.TOKEN)
    assert livy.requests == []
    visit(livy.url, allow_plain_http=True)
    assert len(livy.created) == 1


def test_a_certificate_is_trusted_only_through_its_ca_file(secure, elsewhere, tmp_path):
    livy = secure()
    with pytest.raises(VeilmatchError, match=r"cannot be trusted .* CA file"):
        visit(livy.url)
    assert livy.requests == []
    visit(livy.url, ca_file=str(tmp_path / "ca.pem"))
    assert len(livy.created) == 1


def test_a_certificate_for_another_host_is_refused(secure, tmp_path):
    livy = secure("other.example.org")
    with pytest.raises(VeilmatchError, match=r"cannot be trusted .*mismatch"):
        visit(livy.url, ca_file=str(tmp_path / "ca.pem"))
    assert livy.requests == []


def test_a_ca_file_that_is_missing_or_is_not_one(secure, tmp_path):
    livy, path = secure(), tmp_path / "notes.pem"
    with pytest.raises(VeilmatchError, match=r"notes\.pem is missing"):
        visit(livy.url, ca_file=str(path))
    path.write_text("Dear steward")
    with pytest.raises(VeilmatchError, match="PEM format"):
        visit(livy.url, ca_file=str(path))
