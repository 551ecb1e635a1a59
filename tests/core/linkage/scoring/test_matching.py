import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.options import Balance, Matching
from veilmatch.core.linkage.scoring.cutoffs import choose_cutoffs
from veilmatch.core.linkage.scoring.matching import choose_links, find_rivals
from veilmatch.core.linkage.scoring.result import NO_RIVAL

scored_pairs = st.dictionaries(st.tuples(st.integers(0, 5), st.integers(0, 5)), st.integers(0, 8))


def arrays(pairs):
    rows = np.array(list(pairs), np.int32).reshape(-1, 2)
    return (rows[:, 0].copy(), rows[:, 1].copy()), np.array(list(pairs.values()), float)


def linked(pairs, matching):
    return [list(pairs)[index] for index in choose_links(*arrays(pairs), matching)]


@given(scored_pairs, st.sampled_from(Matching))
def test_compiled_matching_equals_plain(pairs, matching):
    exclusive = {Matching.ONE_TO_ONE: (0, 1), Matching.ONE_TO_MANY: (1,), Matching.ALL: ()}[matching]
    plain = []
    for pair in sorted(pairs, key=lambda pair: -pairs[pair]):
        if not any(pair[side] == link[side] for link in plain for side in exclusive):
            plain.append(pair)
    assert linked(pairs, matching) == plain


@given(scored_pairs, st.sampled_from(Matching), st.integers(0, 8))
def test_raising_the_cutoff_never_adds_a_link(pairs, matching, cutoff):
    above = {pair: score for pair, score in pairs.items() if score >= cutoff}
    assert linked(above, matching) == [pair for pair in linked(pairs, matching) if pair in above]


def test_a_near_tie_names_its_rival_unless_that_has_a_better_match():
    pairs = {(0, 0): 20, (0, 1): 19, (1, 2): 20, (1, 3): 19, (2, 3): 40, (3, 4): 18, (3, 5): 5}
    chosen = choose_links(*arrays(pairs), Matching.ONE_TO_ONE)
    rivals = find_rivals(*arrays(pairs), chosen, 2, Matching.ONE_TO_ONE)
    names = list(pairs)
    assert {names[c]: names[r] for c, r in zip(chosen, rivals, strict=True) if r != NO_RIVAL} == {
        (0, 0): (0, 1)
    }


def test_the_balances_order_their_cutoffs():
    cutoffs = choose_cutoffs(np.linspace(12, -8, 500, dtype=np.float32), 300)
    assert cutoffs[Balance.FEWER_FALSE] > cutoffs[Balance.BALANCED] > cutoffs[Balance.FEWER_MISSED]
