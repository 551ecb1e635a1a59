"""Files of every released format still open, and damaged ones only ever give a clear error.

Released fixtures are never remade: a change of format gets a new version, and fixtures/make_formats.py
writes a new folder of them.
"""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.linkage.exchange.encoded_file import read_encoded
from veilmatch.core.linkage.exchange.results import resolve
from veilmatch.core.linkage.exchange.secret import fingerprint, read_secret
from veilmatch.core.linkage.exchange.settings import read_settings
from veilmatch.workers.linkage import reading
from veilmatch.workers.linkage.encoding import EncodeRequest, encode
from veilmatch.workers.linkage.projects import open_project
from veilmatch.workers.pool.monitor import Monitor

FIRST = Path(__file__).parent / "fixtures" / "formats" / "1"


def links(result, id_map):
    resolved = resolve(result, id_map)
    return resolved.ids.tolist(), resolved.link_ids.tolist(), resolved.id_column, resolved.table_sha256


READERS = {
    "secret.txt": read_secret,
    "fields.json": read_settings,
    "a.vmenc": lambda path: asdict(read_encoded(path).encoded),
    "a-ids.csv": lambda path: links(FIRST / "for_a.csv", path),
    "for_a.csv": lambda path: links(path, FIRST / "a-ids.csv"),
    "project.vmlink": lambda path: open_project(path, None, Monitor()).project.mapping,
}
BINARY = ("a.vmenc", "project.vmlink")


def test_the_parties_files_still_open():
    encoded = read_encoded(FIRST / "a.vmenc")
    assert encoded.source.fingerprint == fingerprint(read_secret(FIRST / "secret.txt"))
    assert encoded.encoded.scheme == read_settings(FIRST / "fields.json")
    assert links(FIRST / "for_a.csv", FIRST / "a-ids.csv")[0] == ["007", "=1+1"]
    assert np.bitwise_count(read_encoded(FIRST / "clkhash.json").encoded.filters).sum(1).tolist() == [
        16,
        32,
        128,
    ]


@pytest.mark.parametrize("name", ["a.vmenc", "record.vmenc", "paper.vmenc"])
def test_a_table_is_still_encoded_bit_for_bit(name, pool, monitor):
    """Otherwise custodians with different versions would silently find no links."""
    stored = read_encoded(FIRST / name).encoded
    files = reading.read_files(reading.ReadRequest((reading.FileChoice(FIRST / "a.csv"),)), pool, monitor)
    mapping = reading.guess_fields(reading.GuessRequest(files, stored.scheme), pool, monitor)
    [values] = reading.prepare_fields(
        reading.PrepareRequest(files, mapping, stored.scheme), pool, monitor
    ).values
    fresh = encode(EncodeRequest(values, stored.scheme, read_secret(FIRST / "secret.txt")), pool, monitor)
    assert sorted(fresh.filters.tolist()) == sorted(stored.filters.tolist())


def test_a_project_still_opens_with_its_links_and_decisions(pool, monitor):
    opened = open_project(FIRST / "project.vmlink", pool, monitor)
    project, found = opened.project, opened.project.result.links
    assert not opened.notices
    assert [item.choice.path for item in project.inputs] == [FIRST / "a.csv", FIRST / "b.csv"]
    assert set(zip(found.rows_a[:2], found.rows_b[:2], strict=True)) == {(0, 2), (2, 1)}
    assert (project.selection.accepted, project.selection.rejected) == ({0}, {1})


def test_report_json_keeps_its_keys(tmp_path, pool, monitor):
    from veilmatch.core.linkage.outputs.linkage import Linkage
    from veilmatch.core.linkage.outputs.summary import write_summary

    project, file = (
        open_project(FIRST / "project.vmlink", pool, monitor).project,
        read_encoded(FIRST / "a.vmenc"),
    )
    linkage = Linkage(file.source, file.source, file.encoded.scheme, project.result, project.selection)
    write_summary(tmp_path / "report.json", linkage)
    then, now = (json.loads((folder / "report.json").read_text()) for folder in (FIRST, tmp_path))
    assert then.keys() <= now.keys() and then["a"].keys() <= now["a"].keys()


@pytest.mark.parametrize("name", [name for name in READERS if name not in BINARY])
def test_text_formats_survive_mail_and_editors(tmp_path, name):
    text = (FIRST / name).read_text("utf-8").rstrip().replace("\n", "\r\n")
    (tmp_path / name).write_bytes(
        (text.replace(",", ";") if name.endswith(".csv") else text).encode("utf-8-sig")
    )
    assert READERS[name](tmp_path / name) == READERS[name](FIRST / name)


@pytest.mark.parametrize("name", READERS)
def test_a_newer_format_is_refused_by_name(tmp_path, name):
    sound = (FIRST / name).read_bytes()
    at = sound.index(b" 1", sound.index(b"veilmatch "))
    (tmp_path / name).write_bytes(sound[:at] + b" 2" + sound[at + 2 :])
    with pytest.raises(VeilmatchError, match=f"{name} has a newer format"):
        READERS[name](tmp_path / name)


@st.composite
def damage(draw, sound):
    at = draw(st.integers(0, len(sound) - 1))
    flipped = bytes([sound[at] ^ 1 << draw(st.integers(0, 7))])
    inserted = draw(st.just(flipped) | st.binary(max_size=4) | st.just(sound[at : at + 40]))
    return sound[:at] + inserted + sound[at + draw(st.sampled_from([1, 0, 20, len(sound)])) :]


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=150)
@given(data=st.data())
def test_damage_gives_a_clear_error_or_changes_nothing(tmp_path_factory, name, data):
    sound, path = (FIRST / name).read_bytes(), tmp_path_factory.getbasetemp() / name
    path.write_bytes(damaged := data.draw(damage(sound)))
    try:
        read = READERS[name](path)
    except VeilmatchError as error:
        assert str(error).startswith(name)
    else:
        assert damaged == sound or name not in BINARY
        np.testing.assert_equal(read, READERS[name](FIRST / name))


@given(damage((FIRST / "clkhash.json").read_bytes()))
def test_damage_to_a_clkhash_file_never_crashes(tmp_path_factory, damaged):
    """It has no checksum, so a changed filter cannot be seen."""
    path = tmp_path_factory.getbasetemp() / "clkhash.json"
    path.write_bytes(damaged)
    try:
        assert read_encoded(path).encoded.scheme.record_bits == 128
    except VeilmatchError as error:
        assert str(error).startswith("clkhash.json")
