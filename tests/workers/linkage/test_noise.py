"""A record that is encoded again shows the linkage unit no second draw of noise to average."""

from dataclasses import replace

import numpy as np
import pytest

from synthetic import invent_people
from veilmatch.core.linkage.encoding.bloom import add_noise
from veilmatch.core.linkage.encoding.encoded import Encoded
from veilmatch.core.linkage.encoding.encodings import RecordFilters
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.tables.table import Column
from veilmatch.workers.linkage import encoding
from veilmatch.workers.linkage.linking import LinkRequest, link
from veilmatch.workers.linkage.pipeline import Tables, prepare_tables
from veilmatch.workers.linkage.reading import FileChoice

SETTINGS = FieldSettings((Field("number", Kind.CODE, "number", 256, 4),), RecordFilters(0.05), 256)
ROWS = [str(number) for number in range(1000, 1050)]
EDITS = {
    "changed": [*ROWS[:7], "77", *ROWS[8:]],
    "added": ["77", *ROWS],
    "removed": ROWS[1:],
    "moved": [*ROWS[1:], ROWS[0]],
    "repeated": ROWS * 2,
}


@pytest.mark.parametrize("edit", EDITS)
def test_a_record_keeps_its_noise_whatever_happens_to_the_other_rows(edit, pool, monitor, monkeypatch):
    monkeypatch.setattr(encoding, "ROWS_PER_STEP", 20)

    def encoded(rows):
        filters = encoding.encode([Column.of("number", rows)], SETTINGS, bytes(32), pool, monitor)
        return {(row, words.tobytes()) for row, words in zip(rows, filters, strict=True)}

    assert len(encoded(ROWS) | encoded(EDITS[edit])) == len({*ROWS, *EDITS[edit]})


def test_exact_copies_that_share_their_noise_do_not_upset_the_odds(tmp_path, pool, monitor):
    """The yardstick is the same linkage with noise drawn afresh for the second file."""
    invent_people(2000, profile="voters", overlap=0.3).write(tmp_path)
    tables = Tables((FileChoice(tmp_path / "a.csv"), FileChoice(tmp_path / "b.csv")), RecordFilters())
    inputs = encoding.encode_prepared(prepare_tables(tables, pool, monitor), bytes(32), pool, monitor)
    a, b = (each.filters[:2000] for each in inputs.encoded)
    a = np.concatenate([a[:1000], b[1000:]])
    settings = replace(inputs.encoded[0].settings, encoding=RecordFilters(0.05))

    def false_links(*keys):
        sides = (
            Encoded(settings, add_noise(own, settings, key)) for own, key in zip((a, b), keys, strict=True)
        )
        result = link(LinkRequest(replace(inputs, encoded=tuple(sides))), pool, monitor).result
        return result.estimate(result.default_selection).false_links

    assert false_links(b"one", b"one") == pytest.approx(false_links(b"one", b"other"), rel=0.1)
