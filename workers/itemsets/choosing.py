"""The jobs that help to choose what to hide."""

from collections.abc import Mapping

from ...core.arrays import Integers
from ...core.errors import VeilmatchError
from ...core.itemsets.baskets.itemsets import Baskets, Itemset, Itemsets, Sensitive, items_of
from ...core.itemsets.baskets.sensitive import MOST_SENSITIVE, TOO_MANY_SENSITIVE
from ...core.itemsets.baskets.subjects import Subject
from ...core.itemsets.mining.mined import Mined, Rules
from ...core.itemsets.outputs.together import Pair, strongest_pairs
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool

Cover = dict[Itemset, int]  # The smallest itemsets of a subject, with their baskets.


def find_covers(
    baskets: Baskets, subjects: Mapping[Subject, Itemset], least: int, pool: WorkerPool, monitor: Monitor
) -> dict[Subject, Cover]:
    monitor.report("Finding the combinations")
    return pool.call(_find_covers, baskets, subjects, least, monitor=monitor)


def _find_covers(baskets: Baskets, subjects: Mapping[Subject, Itemset], least: int) -> dict[Subject, Cover]:
    from ...core.itemsets.mining.smallest import smallest_with

    covers = {}
    for subject, items in subjects.items():
        if (cover := smallest_with(baskets, items, subject.itself, least, MOST_SENSITIVE)) is None:
            raise VeilmatchError(f"{subject.label} cannot be chosen. {TOO_MANY_SENSITIVE}")
        covers[subject] = cover
    return covers


def take_found(
    listed: Mined | Rules, found: Integers, pool: WorkerPool, monitor: Monitor
) -> tuple[list[Sensitive], dict[Itemset, int]]:
    """What must be chosen to hide all that was `found`, and the baskets that hold it."""
    monitor.report("Choosing what was found")
    if isinstance(listed, Mined):
        smallest = pool.call(_smallest, listed.itemsets.take(found), monitor=monitor)
        found = found if smallest is None else found[smallest]
    if len(found) > MOST_SENSITIVE:
        raise VeilmatchError(f"Nothing was added. {TOO_MANY_SENSITIVE}")
    chosen = [listed[place] for place in found.tolist()]
    return chosen, dict(zip(map(items_of, chosen), listed.counts[found].tolist(), strict=True))


def _smallest(itemsets: Itemsets) -> Integers | None:
    from ...core.itemsets.mining.smallest import smallest_among

    return smallest_among(itemsets, MOST_SENSITIVE)


def find_pairs(baskets: Baskets, least: int, pool: WorkerPool, monitor: Monitor) -> list[Pair]:
    return pool.call(strongest_pairs, baskets, least, monitor=monitor)
