"""Pairs a second that the comparison kernel gets through on one core. speed.py runs this.

Usage: kernel.py FILTERS.npy
"""

import sys
import timeit

import numpy as np

from veilmatch.core.linkage.options import PAPER_THRESHOLD
from veilmatch.core.linkage.search import fast
from veilmatch.core.linkage.search.plan import Blocks, Metric

if __name__ == "__main__":
    a, b = np.load(sys.argv[1])
    rows = np.arange(len(a), dtype=np.int32)
    arguments = a, b, Blocks.single(rows, rows), Metric((0, a.shape[1]), PAPER_THRESHOLD), len(a)
    print(len(a) * len(b) / min(timeit.repeat(lambda: fast.compare_blocks(*arguments), number=1, repeat=4)))
