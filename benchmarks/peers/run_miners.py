"""The seconds that a peer takes to list every frequent itemset of baskets in memory, and how many it finds.

Usage: run_miners.py BASKETS.json LEAST_COUNT pyfim|mlxtend
"""

import json
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

PATIENCE_SECONDS = 10


def pyfim(baskets: list[list[int]], least: int) -> list[Callable[[], int]]:
    import fim

    # It omits the itemsets that are in every row, unless one row is empty.
    rows = [*baskets, []]
    return [lambda miner=miner: len(miner(rows, supp=-least)) for miner in (fim.eclat, fim.fpgrowth)] * 3


def mlxtend(baskets: list[list[int]], least: int) -> list[Callable[[], int]]:
    """Its table of flags is built beforehand, and of the frequent items alone."""
    from collections import Counter

    import pandas as pd
    from mlxtend.frequent_patterns import fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    supports = Counter(item for basket in baskets for item in basket)
    rows = [[item for item in basket if supports[item] >= least] for basket in baskets]
    table = pd.DataFrame(TransactionEncoder().fit_transform(rows))
    return [lambda: len(fpgrowth(table, (least - 0.5) / len(rows)))]


def timed(run: Callable[[], int]) -> tuple[float, int | None]:
    """A run that is stopped has no count."""
    start = time.perf_counter()
    signal.alarm(PATIENCE_SECONDS)
    try:
        found = run()
    except KeyboardInterrupt:
        found = None
    signal.alarm(0)
    return time.perf_counter() - start, found


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    prepare = {"pyfim": pyfim, "mlxtend": mlxtend}[sys.argv[3]]
    runs = prepare(json.loads(Path(sys.argv[1]).read_text()), int(sys.argv[2]))
    print(json.dumps(min(map(timed, runs))))
