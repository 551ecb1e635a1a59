"""Association rules against mlxtend's: the same rules, with the same counts, confidences and lifts.

Usage: python benchmarks/rules.py [CASE...]
"""

import json
import sys
import time
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
from basket_cases import cases, rows_of
from harness import WORK, peer, print_table

from veilmatch.core.itemsets.baskets.itemsets import Baskets, Rule
from veilmatch.core.itemsets.mining.mined import RuleRequest
from veilmatch.core.itemsets.mining.rules import list_rules
from veilmatch.core.itemsets.mining.thresholds import least_count

CONFIDENCE = "0.5"
USUAL = ["groceries-3", "retail-10", "t10-10", "mushroom-3", "chess-3", "connect-3"]


def against_peer(names: list[str]) -> Iterator[list[object]]:
    WORK.mkdir(parents=True, exist_ok=True)
    for case in cases(names):
        baskets, support = Baskets.of(rows_of(case["file"])), Fraction(case["min_support"])
        request = RuleRequest(baskets, support, Fraction(CONFIDENCE))
        list_rules(request)  # Loads the kernels.
        start = time.perf_counter()
        rules = list_rules(request)
        seconds = time.perf_counter() - start
        (WORK / "baskets.json").write_text(json.dumps(baskets.rows.tolist()))
        listed = peer("run_rules.py", WORK / "baskets.json", least_count(support, len(baskets)), CONFIDENCE)
        theirs = {Rule(tuple(given), tuple(then)): figures for given, then, *figures in listed}
        ours = [rules[place] for place in range(len(rules))]
        figures = np.c_[rules.counts, rules.confidences, rules.lifts]
        if len(ours) != len(theirs) or theirs.keys() != set(ours):
            sys.exit(f"{case['name']}: mlxtend lists other rules.")
        if not np.allclose(figures, [theirs[rule] for rule in ours], rtol=1e-9):
            sys.exit(f"{case['name']}: mlxtend has other figures.")
        yield [case["name"], f"{len(rules):,}", f"{seconds:.3f}"]


if __name__ == "__main__":
    print_table(["Case", "Rules", "Seconds"], against_peer(sys.argv[1:] or USUAL))
