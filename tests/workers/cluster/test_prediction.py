"""The prediction counts the work that a search is then given. benchmarks/cluster.py checks its seconds."""

from dataclasses import replace

import numpy as np
import pytest

from synthetic import invent_people
from veilmatch.core.linkage.options import LinkOptions
from veilmatch.core.linkage.scoring.rules import Tuned
from veilmatch.core.linkage.search import fast
from veilmatch.workers.cluster import prediction
from veilmatch.workers.cluster.prediction import predict
from veilmatch.workers.cluster.profile import Capacity, Strategy
from veilmatch.workers.cluster.remote.bundle import Data, describe
from veilmatch.workers.linkage.encoding import encode_prepared
from veilmatch.workers.linkage.linking import LinkRequest, link
from veilmatch.workers.linkage.pipeline import Tables, prepare_tables
from veilmatch.workers.linkage.reading import FileChoice

from .fixtures import search_plainly

ONE_CORE = Capacity(slots=1, has_numba=True, start_seconds=30, bytes_per_second=1)


@pytest.fixture
def searched(pool, monitor, tmp_path):
    """The tuning of a linkage with several passes, what its searcher was given, and what that found."""

    def searcher(a, b, plan, _):
        seen.extend([Data(a, b, plan), search_plainly(a, b, plan, fast)[0]])
        return seen[-1]

    seen = []
    invent_people(1500).write(tmp_path)
    tables = Tables((FileChoice(tmp_path / "a.csv"), FileChoice(tmp_path / "b.csv")))
    inputs = encode_prepared(prepare_tables(tables, pool, monitor), bytes(32), pool, monitor)
    options = LinkOptions(threshold=0.5, k=3)
    linkage = link(LinkRequest(inputs, options), pool, monitor, searcher)
    return Tuned.of(linkage.survey, options), *seen


def test_it_counts_the_bytes_keys_and_pairs_of_every_pass(searched, monkeypatch):
    tuned, data, found = searched
    st1, st2 = (predict(tuned, ONE_CORE, strategy) for strategy in Strategy)
    assert len(data.plan.passes) > 1
    assert st1.sending == pytest.approx(sum(map(len, describe(data)[0])) + found.pairs.nbytes, rel=0.05)
    assert (st2.searching - st1.searching) / prediction.LISTING == pytest.approx(found.comparisons, rel=0.3)

    monkeypatch.setattr(prediction, "SHUFFLE", prediction.SHUFFLE + 1)
    keys = sum(each.groups * (len(each.rows_a) + len(each.rows_b)) for each in data.plan.passes)
    assert predict(tuned, ONE_CORE, Strategy.ST1).searching - st1.searching == pytest.approx(keys, rel=0.05)


def test_each_thing_measured_changes_its_own_part(searched):
    def ratios(**changes):
        changed = predict(searched[0], replace(ONE_CORE, **changes), Strategy.ST1)
        return np.divide(changed, predict(searched[0], ONE_CORE, Strategy.ST1)).tolist()

    assert ratios(start_seconds=60, bytes_per_second=4, slots=8) == [2, 1 / 4, 1 / 8]
    assert ratios(has_numba=False)[2] > 1
