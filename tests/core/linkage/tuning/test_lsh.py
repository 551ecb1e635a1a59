import numpy as np
import pytest

from veilmatch.core.linkage.search import fast
from veilmatch.core.linkage.search.plan import Pass
from veilmatch.core.linkage.tuning.lsh import collision_probability, optimal_groups


@pytest.mark.parametrize(
    ("threshold", "k", "groups"),
    [(0.40, 2, 6), (0.40, 5, 29), (0.40, 6, 49), (0.40, 7, 82), (0.40, 8, 136), (0.45, 5, 45), (0, 9, 1)],
)
def test_the_papers_numbers_of_groups(threshold, k, groups):
    assert optimal_groups(threshold, 0.1, k) == groups
    assert (
        collision_probability(threshold, k, groups) >= 0.9 > collision_probability(threshold, k, groups - 1)
    )


def pairs_at(threshold, count, union, width):
    """Row i of each side shares exactly 1 − ϑ of the `union` bits that the two have."""
    places = np.random.default_rng(0).random((count, width)).argsort(axis=1)
    own = round(threshold * union / 2)
    sides = places < union - own, (places >= own) & (places < union)
    return [np.packbits(bits, axis=1, bitorder="little").view(np.uint64) for bits in sides]


@pytest.mark.parametrize(
    ("threshold", "delta", "k", "union"),
    [(0.4, 0.1, 5, 300), (0.4, 0.1, 8, 300), (0.6, 0.05, 3, 500), (0.2, 0.3, 12, 200), (0.4, 0.1, 5, 10)],
)
def test_pairs_at_the_threshold_are_found_as_often_as_promised(threshold, delta, k, union):
    count, groups = 3000, optimal_groups(threshold, delta, k)
    a, b = pairs_at(threshold, count, union, 1024)
    rows, found = np.arange(count, dtype=np.int32), []
    for seed in range(4):
        search_pass = Pass(rows, rows, np.arange(1024, dtype=np.int32), k, groups, seed)
        collisions = [
            fast.block_keys(a, rows, search_pass, run) == fast.block_keys(b, rows, search_pass, run)
            for run in search_pass.batches()
        ]
        found.append(np.vstack(collisions).any(axis=0))
    standard_error = np.sqrt(delta * (1 - delta) / np.size(found))
    assert np.mean(found) >= 1 - delta - 2 * standard_error
    if union > 100:  # Very sparse filters collide more often than that.
        assert np.mean(found) == pytest.approx(collision_probability(threshold, k, groups), abs=0.015)
