import numpy as np
import pytest

from veilmatch.core.linkage.outputs import columns
from veilmatch.core.tables import Column


@pytest.mark.parametrize("count", [0, 1, 9, 10, 1001])
def test_counting(count):
    assert Column.counting("n", count).tolist() == [str(n + 1) for n in range(count)]


def test_numbers_are_rounded_without_a_negative_zero():
    numbers = np.array([0.12345, -0.001, 12, 0.12], np.float32)
    assert columns.number_column("x", numbers, 2).tolist() == ["0.12", "0.00", "12.00", "0.12"]
