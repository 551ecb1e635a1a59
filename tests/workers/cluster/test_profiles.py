"""Profiles as people type them, and how they and their passwords are kept."""

import shutil
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import keyring.backends.fail
import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.stored import write_stored
from veilmatch.workers.cluster import ledger
from veilmatch.workers.cluster.connection import Connection, Patience
from veilmatch.workers.cluster.profile import Authentication, Capacity, Profile, is_exposed, read_conf
from veilmatch.workers.cluster.saved import PROFILES, replace_profile, saved_profiles, stored_password
from veilmatch.workers.pool.monitor import Monitor

VERSION_1, VERSION_2 = (Path(__file__).parents[2] / "fixtures" / "formats" / number for number in "12")
URL = "https://livy.example.org:8998"
FULL = Profile(
    url=URL,
    name="Research",
    authentication=Authentication.BASIC,
    user="ann",
    ca_file="ca.pem",
    proxy_user="linkage",
    queue="night",
    executors=8,
    executor_memory="4g",
    python="/opt/python/bin/python",
    allow_statements=True,
)
FULLER = replace(
    FULL,
    executor_cores=4,
    conf=(("spark.executor.memoryOverhead", "8g"),),
    measured=Capacity(slots=32, has_numba=True, start_seconds=41.5, bytes_per_second=9e6),
)


@pytest.mark.parametrize("typed", [f" {URL}/ ", f"{URL}/ui", f"{URL}/sessions/", f"{URL}/ui#top"])
def test_a_pasted_address_is_tidied(typed):
    assert Profile(url=typed) == Profile(url=URL, name="livy.example.org:8998")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        *(({"url": url}, "not a web address") for url in ("", "livy:8998", "https://a:b", "https://a b")),
        ({"url": "https://ann:hunter2@livy.example.org"}, "give it separately"),
        ({"url": f"{URL}?token=hunter2"}, "give it separately"),
        ({"user": ""}, "needs a user name"),
        ({"executors": 0}, "between 1 and"),
        ({"executor_cores": 0}, "between 1 and"),
        ({"executor_memory": "4"}, "with its unit"),
    ],
)
def test_a_wrong_setting_says_what_to_give(settings, words):
    with pytest.raises(VeilmatchError, match=words) as caught:
        replace(FULL, **settings)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    "typed", ["a.b=x y", " a.b = x y ", "a.b\tx y", "--conf a.b='x y'", 'a.b=z\n\n# Why\r\na.b="x y"']
)
def test_further_settings_are_read_as_spark_users_write_them(typed):
    assert read_conf(typed.split("\n")) == (("a.b", "x y"),)


@pytest.mark.parametrize("typed", ["a.b", "a.b=", "a.b = ", "=x", "more memory", "--conf a.b=1 --conf c.d=2"])
def test_a_line_that_is_not_one_setting_is_refused(typed):
    with pytest.raises(VeilmatchError, match="a name and a value"):
        read_conf([typed])


def test_a_secret_is_no_setting_to_save():
    with pytest.raises(VeilmatchError, match="looks like a secret") as caught:
        read_conf(["spark.hadoop.fs.s3a.secret.key=hunter2"])
    assert "hunter2" not in str(caught.value)
    assert read_conf(["spark.yarn.security.tokens.hive.enabled=false"])


def test_only_plain_http_to_another_machine_is_exposed():
    assert not any(map(is_exposed, [URL, "http://localhost:8998", "http://127.0.0.1", "http://[::1]:8998"]))
    assert all(map(is_exposed, ["http://livy.example.org", " HTTP://localhost.example.org"]))


def test_the_password_goes_to_the_keyring_and_leaves_with_its_profile(home, passwords):
    assert saved_profiles() == ()
    assert replace_profile(None, FULL, "hunter2")
    assert saved_profiles() == (FULL,) and stored_password(FULL) == "hunter2"
    assert not any(b"hunter2" in path.read_bytes() for path in home.iterdir())
    assert stored_password(replace(FULL, url="https://other.example.org")) is None
    replace_profile(FULL, None)
    assert saved_profiles() == () and passwords == {}


def test_two_profiles_of_one_account_share_its_password():
    second = replace(FULL, name="By day", queue="day")
    replace_profile(None, FULL, "hunter2")
    replace_profile(None, second)
    replace_profile(FULL, None)
    assert saved_profiles() == (second,) and stored_password(second) == "hunter2"


def test_without_a_keyring_the_profile_is_saved_and_the_password_is_not(monkeypatch):
    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.fail.Keyring())
    assert not replace_profile(None, FULL, "hunter2")
    assert saved_profiles() == (FULL,) and stored_password(FULL) is None


@pytest.mark.parametrize(("folder", "profile"), [(VERSION_1, FULL), (VERSION_2, FULLER)], ids=["1", "2"])
def test_every_version_of_each_stored_file_opens(home, folder, profile):
    shutil.copytree(folder, home)
    assert saved_profiles() == (profile,) and saved_profiles()[0].measured == profile.measured
    assert ledger.leftovers() == [ledger.Note("veilmatch-0123456789abcdef", profile, "f" * 64)]


def test_clusters_of_the_first_version_outlive_the_saving_of_another(home):
    shutil.copytree(VERSION_1, home)
    replace_profile(None, other := replace(FULLER, name="Second"))
    assert saved_profiles() == (FULL, other)


def test_what_is_written_is_the_latest_version_byte_for_byte(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path(FULL.ca_file).touch()
    monkeypatch.setattr(ledger.secrets, "token_hex", lambda _: "0123456789abcdef")
    replace_profile(None, FULLER)
    # The session is never created, so nothing is sent.
    with (
        closing(Connection(FULLER, None, Patience(), Monitor())) as connection,
        ledger.held_session(connection, "f" * 64),
    ):
        for name in ("clusters.vmclusters", "cluster-jobs/veilmatch-0123456789abcdef.vmjob"):
            assert (home / name).read_bytes() == (VERSION_2 / name).read_bytes()


@pytest.mark.parametrize("authentication", Authentication)
def test_every_way_of_signing_in_can_be_saved(authentication):
    profile = replace(FULL, authentication=authentication)
    replace_profile(None, profile)
    assert saved_profiles() == (profile,)


@pytest.mark.parametrize("wrong", [{"url": "livy"}, {"executors": 0}, {"authentication": "other"}])
def test_a_file_with_an_invalid_profile_is_damaged(home, wrong):
    profile = {"url": URL, **wrong}
    (home / "cluster-jobs").mkdir(parents=True)
    write_stored(home / "clusters.vmclusters", PROFILES, {"profiles": [profile]})
    note = {"session": "a", "profile": profile, "fingerprint": ""}
    write_stored(home / "cluster-jobs" / "a.vmjob", ledger.NOTES, note)
    with pytest.raises(VeilmatchError, match="is damaged"):
        saved_profiles()
    assert ledger.leftovers() == []
