"""mlxtend's association rules of baskets in memory: each one's sides, count, confidence and lift.

Usage: run_rules.py BASKETS.json LEAST_COUNT CONFIDENCE
"""

import json
import sys
from collections import Counter
from pathlib import Path

import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from mlxtend.preprocessing import TransactionEncoder

if __name__ == "__main__":
    baskets, least = json.loads(Path(sys.argv[1]).read_text()), int(sys.argv[2])
    supports = Counter(item for basket in baskets for item in basket)
    rows = [[item for item in basket if supports[item] >= least] for basket in baskets]
    encoder = TransactionEncoder()
    table = pd.DataFrame(encoder.fit_transform(rows), columns=list(map(str, encoder.columns_)))
    frequent = fpgrowth(table, (least - 0.5) / len(rows), use_colnames=True)
    # It divides floats, so a rule exactly at the threshold needs a hair's room.
    rules = association_rules(frequent, min_threshold=float(sys.argv[3]) - 1e-12)
    found = [
        [
            sorted(map(int, rule.antecedents)),
            sorted(map(int, rule.consequents)),
            round(rule.support * len(rows)),
            rule.confidence,
            rule.lift,
        ]
        for rule in rules.itertuples()
    ]
    print(json.dumps(found))
