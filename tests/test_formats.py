"""Files of every released format still open, and damaged ones only ever give a clear error.

Released fixtures are never remade: a change of format gets a new version, and fixtures/make_formats.py
writes a new folder of them.
"""

import hashlib
import hmac
import json
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.files import read_label
from veilmatch.core.linkage.encoding.encodings import RecordFilters
from veilmatch.core.linkage.exchange import encoded_file
from veilmatch.core.linkage.exchange.encoded_file import read_encoded
from veilmatch.core.linkage.exchange.formats import v1, v2
from veilmatch.core.linkage.exchange.formats.live import live_settings
from veilmatch.core.linkage.exchange.formats.upgrades import upgrade_settings
from veilmatch.core.linkage.exchange.inputs import Inputs
from veilmatch.core.linkage.exchange.results import resolve
from veilmatch.core.linkage.exchange.secret import fingerprint, read_secret
from veilmatch.core.linkage.exchange.settings_file import read_settings
from veilmatch.core.linkage.outputs.exports import linked_ids
from veilmatch.core.linkage.outputs.linkage import Linkage
from veilmatch.core.linkage.outputs.summary import write_summary
from veilmatch.core.linkage.outputs.truth import Truth
from veilmatch.core.stored import read_stored, recast
from veilmatch.workers.linkage import preparing, projects, reading
from veilmatch.workers.linkage.encoding import encode_prepared
from veilmatch.workers.linkage.linking import LinkRequest, link
from veilmatch.workers.linkage.parties import open_encoded
from veilmatch.workers.linkage.projects import open_project
from veilmatch.workers.pool.monitor import Monitor

FORMATS = Path(__file__).parent / "fixtures" / "formats"
FIRST, SECOND = FORMATS / "1", FORMATS / "2"
every_version = pytest.mark.parametrize("folder", [FIRST, SECOND], ids=["1", "2"])


def links(result, id_map):
    resolved = resolve(result, id_map)
    return resolved.ids.tolist(), resolved.link_ids.tolist(), resolved.id_column, resolved.person_ids.tolist()


def beside(scratch, folder):
    """A scratch folder named for the version."""
    (scratch / folder.name).mkdir(exist_ok=True)
    return scratch / folder.name


READERS = {
    "secret.txt": read_secret,
    "fields.json": read_settings,
    "a.vmenc": lambda path: asdict(read_encoded(path).encoded),
    "a-ids.csv": lambda path: links(FORMATS / path.parent.name / "for_a.csv", path),
    "for_a.csv": lambda path: links(path, FORMATS / path.parent.name / "a-ids.csv"),
    "project.vmlink": lambda path: open_project(path, None, Monitor()).project.mapping,
}
BINARY = ("a.vmenc", "project.vmlink")


@every_version
def test_the_parties_files_still_open(
    folder,
):
    encoded = read_encoded(folder / "a.vmenc")
    assert encoded.source.fingerprint == fingerprint(read_secret(folder / "secret.txt"))
    assert encoded.encoded.settings == read_settings(folder / "fields.json")
    assert links(folder / "for_a.csv", folder / "a-ids.csv")[0] == ["007", "=1+1"]
    assert np.bitwise_count(read_encoded(folder / "clkhash.json").encoded.filters).sum(1).tolist() == [
        16,
        32,
        128,
    ]


@every_version
@pytest.mark.parametrize("name", ["a.vmenc", "record.vmenc", "paper.vmenc"])
def test_a_table_is_still_encoded_bit_for_bit(folder, name, pool, monitor):
    """Otherwise custodians with different versions would silently find no links."""
    stored = read_encoded(folder / name).encoded
    files = reading.read_files((reading.FileChoice(folder / "a.csv"),), pool, monitor)
    mapping = preparing.guess_fields(preparing.GuessRequest(files, stored.settings), pool, monitor)
    prepared = preparing.prepare_fields(
        preparing.PrepareRequest(files, mapping, stored.settings), pool, monitor
    )
    secret = read_secret(folder / "secret.txt")
    if is_old_noise := folder == FIRST and stored.settings.encoding.noise:
        prepared = replace(prepared, settings=replace(stored.settings, encoding=RecordFilters()))
    [fresh] = encode_prepared(prepared, secret, pool, monitor).encoded
    filters = with_first_noise(fresh.filters, stored.settings, secret) if is_old_noise else fresh.filters
    assert sorted(filters.tolist()) == sorted(stored.filters.tolist())
    assert set(stored.short_forms) <= set(fresh.short_forms)


def with_first_noise(filters, settings, secret):
    """Version 1 drew it for many rows at once. Linking needs only the bits beneath it to be the same."""
    stream = hashlib.shake_256(hmac.digest(secret, b"veilmatch noise", "sha256") + filters.tobytes())
    draws = np.frombuffer(stream.digest(128 * filters.size), "<u2").reshape(len(filters), -1)
    flips = draws < round(settings.encoding.noise * 2**16)
    return filters ^ np.packbits(flips, axis=1, bitorder="little").view(np.uint64)


def test_a_noisy_file_of_version_1_links_with_a_new_one(pool, monitor):
    [old] = open_encoded((FIRST / "record.vmenc",), pool, monitor)
    settings, secret = old.encoded.settings, read_secret(FIRST / "secret.txt")
    files = reading.read_files((reading.FileChoice(FIRST / "b.csv"),), pool, monitor)
    mapping = preparing.guess_fields(preparing.GuessRequest(files, settings), pool, monitor)
    prepared = preparing.prepare_fields(preparing.PrepareRequest(files, mapping, settings), pool, monitor)
    new = encode_prepared(prepared, secret, pool, monitor)
    inputs = Inputs((old.source, *new.sources), (old.encoded, *new.encoded))
    linkage = link(LinkRequest(inputs), pool, monitor)
    assert sorted(linked_ids(linkage)[1].tolist()) == ["b2", "b3"]


def test_a_project_is_written_as_its_sample_was(pool, monitor):
    stored = read_stored(SECOND / "project.vmlink", projects.FORMAT, v1.ProjectFile, v2.ProjectFile).project
    project = open_project(SECOND / "project.vmlink", pool, monitor).project
    again = msgspec.structs.replace(projects.stored_project(project), inputs=stored.inputs)
    np.testing.assert_equal(*(msgspec.to_builtins(each, enc_hook=repr) for each in (again, stored)))


@every_version
def test_a_project_still_opens_with_its_links_and_decisions(folder, pool, monitor):
    opened = open_project(folder / "project.vmlink", pool, monitor)
    project, found = opened.project, opened.project.result.links
    assert not opened.notices
    assert [item.choice.path for item in project.inputs] == [folder / "a.csv", folder / "b.csv"]
    assert set(zip(*(rows[:2] for rows in found.rows), strict=True)) == {(0, 2), (2, 1)}
    assert (project.selection.accepted, project.selection.rejected) == ({0}, {1})


@every_version
def test_report_json_keeps_its_keys(folder, tmp_path, pool, monitor):
    project, file = (
        open_project(folder / "project.vmlink", pool, monitor).project,
        read_encoded(folder / "a.vmenc"),
    )
    linkage = Linkage((file.source, file.source), file.encoded.settings, project.result, project.selection)
    write_summary(tmp_path / "report.json", replace(linkage, truth=Truth(project.result.links.rows)))
    then, now = (json.loads((folder / "report.json").read_text()) for folder in (folder, tmp_path))
    assert then.keys() <= now.keys()
    assert all(then[part].keys() <= now[part].keys() for part in ("a", "b", "settings"))
    assert then["weights"][0].keys() <= now["weights"][0].keys()
    assert now["evaluation"].keys() >= {
        *("true_pairs", "right_links", "false_links", "precision", "f1"),
        *("pairs_completeness", "pairs_quality", "reduction_ratio"),
    }


@every_version
@pytest.mark.parametrize("name", [name for name in READERS if name not in BINARY])
def test_text_formats_survive_mail_and_editors(folder, tmp_path, name):
    text = (folder / name).read_text("utf-8").rstrip().replace("\n", "\r\n")
    (beside(tmp_path, folder) / name).write_bytes(
        (text.replace(",", ";") if name.endswith(".csv") else text).encode("utf-8-sig")
    )
    assert READERS[name](beside(tmp_path, folder) / name) == READERS[name](folder / name)


@every_version
@pytest.mark.parametrize("name", READERS)
def test_a_newer_format_is_refused_by_name(folder, tmp_path, name):
    sound = (folder / name).read_bytes()
    at = re.search(rb"veilmatch [a-z-]+", sound).end()
    (beside(tmp_path, folder) / name).write_bytes(sound[:at] + b" 9" + sound[at + 2 :])
    with pytest.raises(VeilmatchError, match=f"{name} has a newer format"):
        READERS[name](beside(tmp_path, folder) / name)


@st.composite
def damage(draw, sound):
    at = draw(st.integers(0, len(sound) - 1))
    flipped = bytes([sound[at] ^ 1 << draw(st.integers(0, 7))])
    inserted = draw(st.just(flipped) | st.binary(max_size=4) | st.just(sound[at : at + 40]))
    return sound[:at] + inserted + sound[at + draw(st.sampled_from([1, 0, 20, len(sound)])) :]


@every_version
@pytest.mark.parametrize("name", READERS)
@settings(max_examples=150)
@given(data=st.data())
def test_damage_gives_a_clear_error_or_changes_nothing(folder, tmp_path_factory, name, data):
    sound, path = (folder / name).read_bytes(), beside(tmp_path_factory.getbasetemp(), folder) / name
    path.write_bytes(damaged := data.draw(damage(sound)))
    try:
        read = READERS[name](path)
    except VeilmatchError as error:
        assert str(error).startswith(name)
    else:
        assert damaged == sound or name not in BINARY
        np.testing.assert_equal(read, READERS[name](folder / name))


@given(damage((FIRST / "clkhash.json").read_bytes()))
def test_damage_to_a_clkhash_file_never_crashes(tmp_path_factory, damaged):
    """It has no checksum, so a changed filter cannot be seen."""
    path = tmp_path_factory.getbasetemp() / "clkhash.json"
    path.write_bytes(damaged)
    try:
        assert read_encoded(path).encoded.settings.record_bits == 128
    except VeilmatchError as error:
        assert str(error).startswith("clkhash.json")


def test_the_first_release_can_read_what_the_parties_exchange():
    """Its readers are the structs of version 1, and the first two columns of a result."""
    settings = json.loads((SECOND / "fields.json").read_text("utf-8"))
    assert [read_label(SECOND / name)[1] for name in ("fields.json", "a.vmenc", "for_a.csv")] == [1, 1, 1]
    old = read_stored(SECOND / "a.vmenc", encoded_file.FORMAT, v1.EncodedFile)
    assert old.settings == msgspec.convert(settings["settings"], v1.Settings)
    assert np.array_equal(old.filters, read_encoded(SECOND / "a.vmenc").encoded.filters[: len(old.tokens)])
    assert (
        live_settings(upgrade_settings(old.settings)).layout == read_settings(SECOND / "fields.json").layout
    )


def test_a_result_names_every_row_of_a_linked_person():
    resolved = resolve(SECOND / "for_a.csv", SECOND / "a-ids.csv")
    person = dict(zip(resolved.every_id.tolist(), resolved.person_ids.tolist(), strict=True))
    assert person["007"] == person["x5"] and len(set(person.values())) == resolved.people == 4


def test_renaming_an_attribute_cannot_change_a_format_in_silence():
    @dataclass
    class Renamed:
        cutoff: float
        accepted: frozenset[int] = frozenset()
        refused: frozenset[int] = frozenset()

    with pytest.raises(TypeError, match="drifted"):
        recast(v1.Selection(0, frozenset(), frozenset([1])), Renamed)
    with pytest.raises(msgspec.ValidationError):
        recast(Renamed(0), v1.Selection)
