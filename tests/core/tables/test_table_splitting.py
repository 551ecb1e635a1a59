import csv
import io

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
)
def test_the_kernel_agrees_with_the_csv_module(text, delimiter, skip, width):
    assert_same(text, delimiter, skip, width)


def test_values_whose_hashes_collide_stay_apart():
    # Among this many values, several pairs share a 31-bit hash.
    assert_same("".join(f"{number**3:x},{number % 7}\n" for number in range(200_000)), ",", 0, 2)
