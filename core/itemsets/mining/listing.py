"""The table of itemsets that the user browses."""

from collections.abc import Callable

import numpy as np

from .borders import negative_border
from .frequent import frequent
from .index import count
from .mined import Kind, Mined, MineRequest
from .thresholds import least_count


def list_itemsets(request: MineRequest, report: Callable[[float], None] = lambda _: None) -> Mined:
    rows, kind = request.baskets.rows, request.kind
    least = max(1, least_count(request.support, len(rows)))
    if kind is Kind.NEGATIVE_BORDER:
        maximal, _ = frequent(rows, least, Kind.MAXIMAL, request.limit, report)
        itemsets = negative_border(maximal, len(request.baskets.names), request.limit)
        counts = count(rows, itemsets)
    else:
        itemsets, counts = frequent(rows, least, kind, request.limit, report)
    order = np.argsort(itemsets.lengths - (counts << 24), kind="stable")
    return Mined(itemsets.take(order), counts[order], len(rows))
