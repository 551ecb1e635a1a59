from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.search import fast, plain
from veilmatch.core.linkage.search.plan import Blocks, Metric, Pass, TooManyPairs, pack, padded


def random_filters(rng, rows, bounds, blanks=0.0):
    """Noisy copies of a few patterns, so that near and far pairs both occur."""
    width = 64 * bounds[-1]
    patterns = np.random.default_rng(0).random((4, width)) < 0.25
    bits = patterns[rng.integers(0, 4, rows)] ^ (rng.random((rows, width)) < rng.random((rows, 1)) / 5)
    words = np.packbits(bits, axis=1, bitorder="little").view(np.uint64)
    for start, stop in pairwise(bounds):
        words[rng.random(rows) < blanks, start:stop] = 0
    return padded(words)


def every_row(filters):
    return np.arange(len(filters), dtype=np.int32)


layouts = st.lists(st.integers(1, 9), min_size=1, max_size=5).map(lambda w: (0, *np.cumsum(w).tolist()))


@given(layouts, st.integers(0, 99), st.integers(0, 9), st.sampled_from([0, 0.3]), st.sampled_from([1, 4]))
def test_compiled_search_equals_plain(bounds, seed, k, blanks, blank_weight):
    rng = np.random.default_rng(seed)
    a, b = (random_filters(rng, rng.integers(1, 300), bounds, blanks) for _ in range(2))
    metric = Metric(bounds, rng.uniform(0.1, 0.9), blank_weight, int(rng.integers(1, 40)))
    search_pass = Pass(every_row(a), every_row(b)[::2].copy(), np.arange(64 * bounds[-1])[3:], k, 9, seed)
    answers = []
    for engine in (plain, fast):
        keys_a = engine.block_keys(a, search_pass.rows_a, search_pass, range(2, 5))
        keys_b = engine.block_keys(b, search_pass.rows_b, search_pass, range(2, 5))
        blocks = engine.form_blocks(keys_a[1], search_pass.rows_a, keys_b[1], search_pass.rows_b)
        pairs = np.sort(engine.compare_blocks(a, b, blocks, metric, 10**6))
        candidates = np.concatenate([pairs[:0], *plain.block_pairs(blocks, 100)])
        assert np.array_equal(np.sort(engine.compare_pairs(a, b, candidates, metric)), pairs)
        answers.append((keys_a.tolist(), blocks.comparisons, pairs.tolist()))
    assert answers[0] == answers[1]


@pytest.mark.parametrize("engine", [plain, fast])
def test_a_pair_at_exactly_the_threshold_is_kept(engine):
    a, b = padded(np.array([[0b11110]], np.uint64)), padded(np.array([[0b01111]], np.uint64))
    pair = pack(np.zeros(1), np.zeros(1))
    assert len(engine.compare_pairs(a, b, pair, Metric((0, 1), 0.40))) == 1
    assert len(engine.compare_pairs(a, b, pair, Metric((0, 1), 0.39))) == 0


@pytest.mark.parametrize("engine", [plain, fast])
def test_blank_records_never_agree(engine):
    blank = np.zeros((20, 8), np.uint64)
    blocks = Blocks.single(every_row(blank), every_row(blank))
    assert len(engine.compare_blocks(blank, blank, blocks, Metric((0, 4, 8), 0.95, 1), 1000)) == 0


@pytest.mark.parametrize("engine", [plain, fast])
def test_a_flood_of_pairs_is_stopped(engine):
    same = np.full((50, 8), 7, np.uint64)
    with pytest.raises(TooManyPairs):
        engine.compare_blocks(
            same, same, Blocks.single(every_row(same), every_row(same)), Metric((0, 8), 0.1), 99
        )


def test_keys_do_not_depend_on_how_groups_are_batched():
    filters = random_filters(np.random.default_rng(1), 30, (0, 8))
    search_pass = Pass(every_row(filters), every_row(filters), np.arange(512), 5, 60, 7)
    keys = [
        np.vstack([fast.block_keys(filters, search_pass.rows_a, search_pass, run) for run in batches])
        for batches in (search_pass.batches(), [range(start, start + 6) for start in range(0, 60, 6)])
    ]
    assert keys[0].shape == (60, 30)
    assert np.array_equal(*keys)


def test_permutations_are_the_same_on_every_machine():
    ranks = Pass(np.empty(0), np.empty(0), np.arange(8), 1, 1, 0).ranks(range(1), 1)
    assert ranks[:8, 0].tolist() == [5, 7, 2, 1, 3, 6, 4, 0]


@given(st.integers(0, 99), st.integers(1, 60))
def test_blocks_within_hold_every_pair_of_rows_with_one_key(seed, rows):
    rng = np.random.default_rng(seed)
    keys, numbers = rng.integers(0, 20, rows).astype(np.uint32), 3 * np.arange(rows, dtype=np.int32)
    blocks = fast.blocks_within(keys, numbers)
    met = {
        (one, other)
        for start_a, stop_a, start_b, stop_b in blocks.spans
        for one in blocks.rows_a[start_a:stop_a]
        for other in blocks.rows_b[start_b:stop_b]
        if one < other
    }
    assert met == {(3 * i, 3 * j) for j in range(rows) for i in range(j) if keys[i] == keys[j]}
