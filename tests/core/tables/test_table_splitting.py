import csv
import io
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from veilmatch.core.tables.gather import gather_columns
from veilmatch.core.tables.split import split_columns


def assert_same(text, delimiter, skip, width):
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True))
    skip = min(skip, len(rows))
    plain = gather_columns(iter(rows[skip:]), width)
    fast = split_columns(text.encode(), delimiter, skip, width)
    assert fast.widths.tolist() == plain.widths.tolist()
    assert fast.reaches.tolist() == plain.reaches.tolist()
    for ours, theirs in zip(fast.columns, plain.columns, strict=True):
        assert (ours.codes.tolist(), ours.values.tolist()) == (theirs.codes.tolist(), theirs.values.tolist())


@settings(max_examples=600)
@given(
    st.text('ab,,;\t\n\r "\xa0à£名', max_size=40),
    st.sampled_from(",;\t"),
    st.integers(0, 2),
    st.integers(1, 4),
    st.sampled_from([1, 2, 100]),
)
def test_the_kernel_agrees_with_the_csv_module(text, delimiter, skip, width, rows_per_block):
    with patch("veilmatch.core.tables.split.ROWS_PER_BLOCK", rows_per_block):
        assert_same(text, delimiter, skip, width)


@given(st.lists(st.text("a\0", max_size=20)))
def test_cells_that_differ_only_in_length_or_in_one_byte_stay_apart(cells):
    assert_same("\n".join(cells * 2), ",", 0, 1)


def test_values_whose_hashes_collide_stay_apart():
    # Among this many values, several pairs share a 31-bit hash.
    assert_same("".join(f"{number**3:x},{number % 7}\n" for number in range(200_000)), ",", 0, 2)
