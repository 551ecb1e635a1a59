"""Pairs a second that faiss's binary index compares on one core, by the faster of its two searches.

Usage: run_faiss.py FILTERS.npy native|avx2
"""

import json
import sys
import timeit

import faiss
import numpy as np


def pairs_per_second(a: np.ndarray, b: np.ndarray) -> float:
    faiss.omp_set_num_threads(1)
    index = faiss.IndexBinaryFlat(8 * b.shape[1])
    index.add(b)
    searches = (lambda: index.search(a, 1), lambda: index.range_search(a, index.d // 4))
    return len(a) * len(b) / min(min(timeit.repeat(search, number=1, repeat=3)) for search in searches)


if __name__ == "__main__":
    if sys.argv[2] == "avx2":
        faiss.SIMDConfig.set_level(faiss.SIMDLevel_AVX2)
    print(json.dumps(pairs_per_second(*np.load(sys.argv[1]).view(np.uint8))))
