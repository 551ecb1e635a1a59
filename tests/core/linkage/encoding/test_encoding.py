import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.encoding.bloom import add_noise, value_filters
from veilmatch.core.linkage.encoding.encodings import FieldFilters, RecordFilters
from veilmatch.core.linkage.encoding.numbering import number_distinct
from veilmatch.core.linkage.encoding.qgrams import PART_BITS, cut_qgrams
from veilmatch.core.linkage.encoding.settings import Field, FieldSample, FieldSettings
from veilmatch.core.linkage.fields.kinds import Kind
from veilmatch.core.linkage.fields.normalise import normalise
from veilmatch.core.tables.table import Column, Texts

SECRET = bytes(range(32))


def filters_of(values, kind=Kind.NAME, key="name", secret=SECRET):
    field = Field("field", kind, key, 256, 4)
    return value_filters(Texts.of(values), 0, FieldSettings((field,), FieldFilters()), secret)


def similarity(left, right):
    return np.bitwise_count(left & right).sum() / np.bitwise_count(left | right).sum()


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("  MARY-ann ", "mary ann"),
        ("O’Brien", "obrien"),
        ("O´Brien", "obrien"),
        ("Zoë\u00a0Müller", "zoe muller"),
        ("Zoe\u0308", "zoe"),
        ("Straße", "strasse"),
        ("Łukasz Ørsted", "lukasz orsted"),
        ("ΓΙΏΡΓΟΣ", "γιωργοσ"),
        ("Андрей", "андрей"),
        ("王 小明", "王 小明"),
        ("किरण", "किरण"),
        ("１２٣", "123"),
        (" - ", ""),
    ],
)
def test_spellings_of_one_value_get_one_filter(typed, clean):
    assert normalise(typed) == clean
    assert np.array_equal(*filters_of([typed, clean]))
    assert filters_of([typed]).any() == bool(clean)


@given(
    st.lists(st.text("aB é-'\0王", max_size=9), max_size=6), st.sampled_from([(Kind.NAME, 2), (Kind.TEXT, 3)])
)
def test_compiled_qgrams_are_the_padded_grams(values, cut):
    kind, size = cut
    qgrams, offsets = cut_qgrams(Texts.of(values), kind)
    for index, value in enumerate(map(normalise, values)):
        padded = f" {value} " if value else ""
        grams = [padded[start : start + size] for start in range(len(padded) - size + 1)]
        plain = [sum(ord(letter) << PART_BITS * i for i, letter in enumerate(gram[::-1])) for gram in grams]
        assert qgrams[offsets[index] : offsets[index + 1]].tolist() == plain


@given(st.lists(st.sampled_from([0, 1, 2**32, 2**63, 2**64 - 1, *range(7, 7000, 64)])))
def test_compiled_numbering_equals_plain(keys):
    seen = {}
    numbers, distinct = number_distinct(np.array(keys, np.uint64))
    assert numbers.tolist() == [seen.setdefault(key, len(seen)) for key in keys]
    assert distinct.tolist() == list(seen)


def test_a_typing_error_keeps_most_bits():
    right, mistyped, other = filters_of(["margaret", "margarte", "john"])
    assert similarity(right, mistyped) > 0.45 > 0.15 > similarity(right, other)


def test_filters_depend_on_the_secret_and_the_fields_key():
    [usual] = filters_of(["margaret"])
    assert similarity(usual, filters_of(["margaret"], secret=bytes(32))[0]) < 0.25
    assert similarity(usual, filters_of(["margaret"], key="town")[0]) < 0.25


def test_codes_ignore_spaces_and_categories_match_whole_or_not_at_all():
    assert np.array_equal(*filters_of(["AB1 2CD", "ab12cd"], Kind.CODE))
    assert similarity(*filters_of(["male", "female"], Kind.CATEGORY)) < 0.2


def test_swapping_day_and_month_swaps_the_halves_of_a_date():
    right, swapped = filters_of(["19840312", "19841203"], Kind.DATE)
    assert not np.array_equal(right, swapped)
    assert np.array_equal(np.roll(right, 2), swapped)


def test_noise_flips_its_share_the_same_way_each_time_and_spares_blanks():
    filters = np.arange(200, dtype=np.uint64).repeat(16).reshape(200, 16)
    noisy, again = (add_noise(filters, FieldSettings((), RecordFilters(0.05)), SECRET) for _ in range(2))
    assert np.array_equal(noisy, again)
    assert not noisy[0].any()
    assert np.bitwise_count(noisy ^ filters).mean() / 64 == pytest.approx(0.05, abs=0.003)


def test_records_that_differ_in_one_bit_or_in_the_secret_share_no_noise():
    filters, settings = (
        np.array([[1] * 64, [1] * 63 + [3]], np.uint64),
        FieldSettings((), RecordFilters(0.1), 4096),
    )
    (first, near), (other, _) = (add_noise(filters, settings, key) ^ filters for key in (SECRET, b"other"))
    for flips in (near, other):
        assert np.bitwise_count(first & flips).sum() / 4096 == pytest.approx(0.1**2, abs=0.006)


@pytest.mark.parametrize(
    ("kind", "length"), [(Kind.NAME, 3), (Kind.NAME, 25), (Kind.TEXT, 240), (Kind.CODE, 12)]
)
def test_filters_stay_under_half_full(kind, length):
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (300, length))
    column = Column.of("field", map("".join, letters))
    settings = FieldFilters().design([FieldSample("field", kind, "key", (column,))])
    [field] = settings.fields
    fill = np.bitwise_count(value_filters(column.values, 0, settings, SECRET)).sum(axis=1) / field.bits
    assert fill.max() < 0.5
    assert fill.mean() > 0.1
