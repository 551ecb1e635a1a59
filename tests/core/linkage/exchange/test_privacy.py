import numpy as np

from veilmatch.core.linkage.encoding.encoded import Encoded
from veilmatch.core.linkage.encoding.encodings import FieldFilters, RecordFilters
from veilmatch.core.linkage.encoding.settings import Field, FieldSettings
from veilmatch.core.linkage.exchange.privacy import find_exposures
from veilmatch.core.linkage.fields.kinds import Kind

RANDOM = np.random.default_rng(0)
VALUES = {
    "sex": RANDOM.integers(0, 3, 5000),  # Zero is a blank.
    "surname": RANDOM.zipf(1.3, 5000),
    "birthday": RANDOM.integers(1, 366, 5000),
    "number": np.arange(5000),
    "empty": np.zeros(5000, int),
}
FIELDS = tuple(Field(name, Kind.TEXT, name, 64, 2) for name in VALUES)
FILTERS = np.column_stack(list(VALUES.values())).astype(np.uint64)


def test_few_values_and_skewed_values_are_warned_of_but_even_ones_are_not():
    found = find_exposures(Encoded(FieldSettings(FIELDS, FieldFilters()), FILTERS))
    assert list(found) == ["sex", "surname"]
    assert "only 2 different values" in found["sex"]
    assert "10 commonest values cover" in found["surname"]


def test_whole_record_filters_are_exposed_only_if_whole_records_repeat():
    assert not find_exposures(Encoded(FieldSettings(FIELDS, RecordFilters(), 5 * 64), FILTERS))
    [exposure] = find_exposures(Encoded(FieldSettings(FIELDS[:1], RecordFilters(), 64), FILTERS[:, :1]))
    assert exposure == "Whole record"


def test_a_handful_of_rows_has_no_frequencies_to_go_by():
    assert not find_exposures(Encoded(FieldSettings(FIELDS, FieldFilters()), FILTERS[:4]))
