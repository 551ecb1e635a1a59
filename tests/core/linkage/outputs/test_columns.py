import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.outputs import columns, csv_rows
from veilmatch.core.tables.table import Column, Table
from veilmatch.core.tables.write import write_csv

cells = st.text('ab,"\r\n é=', max_size=4)


@given(st.lists(st.tuples(cells, cells, cells), min_size=1, max_size=30), st.integers(1, 60))
def test_the_compiled_writer_agrees_with_the_csv_module(tmp_path_factory, rows, step):
    folder, (header, *records) = tmp_path_factory.getbasetemp(), rows
    table = Table(tuple(Column.of(name, (row[i] for row in records)) for i, name in enumerate(header)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(csv_rows, "BYTES_PER_STEP", step)
        columns.write_table(folder / "fast.csv", table, for_spreadsheet=False)
    write_csv(folder / "plain.csv", header, records)
    assert (folder / "fast.csv").read_bytes() == (folder / "plain.csv").read_bytes()


@pytest.mark.parametrize("count", [0, 1, 9, 10, 1001])
def test_counting(count):
    assert columns.counting_column("n", count).tolist() == [str(n + 1) for n in range(count)]


def test_numbers_are_rounded_without_a_negative_zero():
    numbers = np.array([0.12345, -0.001, 12, 0.12], np.float32)
    assert columns.number_column("x", numbers, 2).tolist() == ["0.12", "0.00", "12.00", "0.12"]
