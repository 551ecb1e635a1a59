"""Nothing that a cluster may keep or log gives away the filters, the pairs or the key."""

import base64
import hashlib
import hmac
import json
import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.workers.cluster.remote import cipher
from veilmatch.workers.cluster.remote.cipher import PRIME, Handshake, decrypt, encrypt
from veilmatch.workers.cluster.remote.nameless import shared_file

from .fake_livy import STATUS
from .fixtures import invent_search, search_plainly
from .test_faults import Run

KEY = bytes(range(32))
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="workers share the file through /proc")


@given(st.binary(max_size=500), st.data())
def test_only_the_right_key_and_untouched_bytes_decrypt(content, data):
    encrypted = encrypt(KEY, content)
    assert decrypt(KEY, encrypted) == content
    changed = bytearray(encrypted)
    changed[data.draw(st.integers(0, len(changed) - 1))] ^= data.draw(st.integers(1, 255))
    for key, wrong in ((KEY, bytes(changed)), (KEY, encrypted[:-1]), (KEY, b""), (bytes(32), encrypted)):
        with pytest.raises(ValueError, match="failed its check"):
            decrypt(key, wrong)


def test_the_cipher_is_the_one_that_the_docs_describe():
    content = b"filters" * 50
    tag_key, stream_key = (hmac.new(KEY, use, "sha256").digest() for use in (b"tag", b"stream"))
    tag = hmac.new(tag_key, content, "sha256").digest()
    stream = hashlib.shake_256(stream_key + tag).digest(len(content))
    assert encrypt(KEY, content) == tag + bytes(x ^ y for x, y in zip(content, stream, strict=True))


def test_the_group_is_that_of_rfc_7919():
    """The RFC defines its prime from the digits of e."""
    e, term, count = 0, 1 << 3000, 0
    while term:
        e, count = e + term, count + 1
        term //= count
    assert 2**3072 - 2**3008 + ((e >> 3000 - 2942) + 2625351) * 2**64 - 1 == PRIME
    assert pow(cipher.GENERATOR, PRIME // 2, PRIME) == 1


def test_only_the_two_sides_of_a_handshake_agree():
    one, other, third = Handshake(), Handshake(), Handshake()
    assert one.agree(other.offer) == other.agree(one.offer) != third.agree(one.offer)
    for weak in (0, 1, PRIME - 1, PRIME):
        with pytest.raises(ValueError, match="anyone could guess"):
            one.agree(f"{weak:x}")


def forms(secret):
    """As it is, in hex, as Python writes it, and in base64 wherever it starts."""
    shifted = [base64.b64encode(secret[start:][:24]) for start in range(3)]
    return [secret, secret.hex().encode(), repr(secret)[2:-1].encode(), *shifted]


@pytest.mark.skipif(sys.platform == "win32", reason="the executors' file has no name only on POSIX")
@pytest.mark.parametrize("has_uploads", [True, False])
def test_what_stays_or_can_be_logged_is_useless(livy, home, has_uploads):
    def files(folder):
        return [path.read_bytes() for path in folder.rglob("*") if path.is_file()]

    run, seen, livy.has_whitelist = Run(livy), [], has_uploads
    livy.before(r"answer\(.*page", lambda: seen.extend(files(home) + files(livy.spark.folder)))
    run.succeeds(allow_statements=True)
    [session] = livy.created
    seen += [request.body for request in livy.requests]
    seen += [json.dumps(each.result()).encode() for each in session.statements]
    a, b, plan = invent_search()
    assert sum(map(len, files(livy.spark.folder))) > a.nbytes + b.nbytes

    private = [session.names["veilmatch_driver"]._key, search_plainly(a, b, plan)[0].pairs[:4].tobytes()]
    private += [row.tobytes()[:32] for row in (*a[:20], *b[:20])]
    everything = b"".join(seen)
    assert not [form for each in private for form in forms(each) if form in everything]


def test_each_session_has_a_key_of_its_own(livy):
    for _ in range(2):
        Run(livy).succeeds()
    assert len(list(livy.spark.folder.glob("*.part"))) == 2


def test_a_job_is_picked_up_without_a_key_on_this_computer(livy):
    run = Run(livy)
    run.lose_contact_at(STATUS)
    run.succeeds()
    assert livy.count(r"answer\(.*key") == 2 and livy.spark.searches == 1


@on_linux
def test_workers_share_one_decrypted_copy_which_goes_when_they_are_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_DIRS", str(tmp_path))
    code = (
        f"from {shared_file.__module__} import *; shared_file('job', [b'first']); print(flush=True); input()"
    )

    def worker():
        process = subprocess.Popen(
            [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        assert process.stdout.readline()
        return process

    def content():
        return os.pread(shared_file("job", [b"written again"]).fileno(), 99, 0)

    with worker() as process:
        process.kill()
    assert not any(b"first" in path.read_bytes() for path in tmp_path.iterdir())
    assert content() == b"written again"

    shared_file("another job", [b"other"])  # Which lets go of that copy.
    with worker():
        assert content() == b"first"
