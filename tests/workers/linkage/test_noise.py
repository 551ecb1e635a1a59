"""A record that is encoded again shows the linkage unit no second draw of noise to average."""

import pytest

from veilmatch.core.linkage.encoding.encodings import RecordFilters
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.tables.table import Column
from veilmatch.workers.linkage import encoding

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
