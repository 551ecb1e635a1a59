"""Making columns of text a whole array at a time."""

import numpy as np

from ...arrays import Bools, Floats, Singles
from ...tables.table import Column, Texts


def number_column(name: str, numbers: Floats | Singles, decimals: int) -> Column:
    distinct, codes = np.unique(np.round(numbers.astype(float), decimals) + 0.0, return_inverse=True)
    return Column(name, codes.astype(np.int32), Texts.of(f"{x:.{decimals}f}" for x in distinct.tolist()))


def flag_column(name: str, flags: Bools) -> Column:
    return Column(name, flags.astype(np.int32), Texts.of(["no", "yes"]))
