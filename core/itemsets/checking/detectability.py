"""How well added rows can be told from real ones, by the clues that a suspicious recipient would try.

Each clue scores a sample of rows, and is rated by the area under its ROC curve. The clues that learn are
trained on other rows of known origin, which is more than a recipient has.
"""

import numpy as np

from ...arrays import Floats, Integers, Rows, Singles
from ...compiled import kernel
from ..baskets.itemsets import Baskets, Itemsets, restricted
from ..mining.index import transposed
from .findings import Detectability

COMMON_ITEMS = 256
SAMPLE_ROWS = 20_000
SCORED_ROWS = 500
NEIGHBOUR_WORK = 200_000_000


def detectability(baskets: Baskets, added: Itemsets, random: np.random.Generator) -> Detectability:
    if min(len(added), len(baskets)) < 2:
        return Detectability(())
    sides, items = (baskets.rows, added), len(baskets.names)
    release = Itemsets.joined(*sides)
    shuffled = [random.permutation(len(baskets)), len(baskets) + random.permutation(len(added))]
    sizes = [min(SCORED_ROWS, len(side) // 2) for side in sides]
    known = [
        release.take(rows[size : size + SAMPLE_ROWS]) for rows, size in zip(shuffled, sizes, strict=True)
    ]
    scored = np.concatenate([rows[:size] for rows, size in zip(shuffled, sizes, strict=True)])
    sample = release.take(scored)

    def odds(real: Integers | Rows, fake: Integers | Rows, values: int) -> Floats:
        """How much likelier each value is in an added row than in a real one, as a logarithm."""
        shares = [
            np.bincount(side, minlength=values) / len(rows)
            for side, rows in zip((real, fake), known, strict=True)
        ]
        doubt = 1 / min(map(len, known))
        ratio: Floats = np.log((shares[1] + doubt) / (shares[0] + doubt))
        return ratio

    by_length = odds(known[0].lengths, known[1].lengths, int(release.lengths.max()) + 1)
    by_item = odds(known[0].items, known[1].items, items)
    scores = {
        "their length": by_length[sample.lengths],
        "their items": np.add.reduceat(by_item[sample.items], sample.offsets[:-1]) / sample.lengths,
        "odd pairs of items": _odd_pairs(sample, known[0], baskets.item_supports),
        "being repeated": _repeats(release, items, random)[scored],
        "likeness to other rows": _likeness(release, scored, items, random),
    }
    return Detectability(tuple((clue, _area(*np.split(score, sizes[:1]))) for clue, score in scores.items()))


def _area(real: Floats, fake: Floats) -> float:
    """The chance of ranking a pair rightly, with the clue read in whichever direction serves."""
    return 0.5 + abs(float(np.sign(fake[:, None] - real).mean())) / 2


def common_items(supports: Integers) -> Integers:
    return np.sort(np.argsort(-supports, kind="stable")[:COMMON_ITEMS])


def pair_counts(rows: Itemsets, items: Integers) -> tuple[Singles, Floats]:
    """How many rows hold each pair of `items`, and how many would by chance."""
    table = restricted(rows, items).table(len(items)).astype(np.float32)
    meetings: Singles = np.matmul(table.T, table)
    return meetings, np.outer(meetings.diagonal(), meetings.diagonal()) / len(table)


def _odd_pairs(sample: Itemsets, real: Itemsets, supports: Integers) -> Floats:
    """For each row, how far its least likely pair of common items falls short of chance in real rows."""
    common = common_items(supports)
    meetings, expected = pair_counts(real, common)
    surprise = (expected + 1) / (meetings + 1)
    return np.array(
        [surprise[np.ix_(row, row)].max(initial=1) for row in restricted(sample, common).table(len(common))]
    )


def _repeats(release: Itemsets, items: int, random: np.random.Generator) -> Floats:
    codes = random.integers(1 << 32, size=items, dtype=np.uint32)
    fingerprints = np.add.reduceat(codes[release.items], release.offsets[:-1])
    _, kinds, copies = np.unique(fingerprints, return_inverse=True, return_counts=True)
    return copies[kinds].astype(np.float64)


def _likeness(release: Itemsets, scored: Integers, items: int, random: np.random.Generator) -> Floats:
    """Each scored row's Jaccard similarity to its nearest neighbour, among as many rows as time allows."""
    sample = release.take(scored)
    work = int(np.bincount(release.items)[sample.items].sum()) + len(scored) * len(release)
    others = np.sort(random.permutation(len(release))[: max(2_000, len(release) * NEIGHBOUR_WORK // work)])
    holders = transposed(release, items, others)
    return _nearest(
        sample.items, sample.offsets, scored, holders.items, holders.offsets, others, release.lengths[others]
    )


@kernel
def _nearest(
    items: Rows, offsets: Integers, scored: Integers, holders: Rows, starts: Integers, others: Integers,
    lengths: Integers,
) -> Floats:  # fmt: skip
    nearest, shared = np.zeros(len(scored)), np.zeros(len(others), np.int32)
    for row in range(len(scored)):
        for item in items[offsets[row] : offsets[row + 1]]:
            for other in holders[starts[item] : starts[item + 1]]:
                shared[np.uint32(other)] += 1
        best, length = 0.0, offsets[row + 1] - offsets[row]
        for other in range(len(others)):
            union = length + lengths[other] - shared[other]
            if shared[other] > best * union and others[other] != scored[row]:
                best = shared[other] / union
            shared[other] = 0
        nearest[row] = best
    return nearest
