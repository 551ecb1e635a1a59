"""Hiding by removal on the public basket files: the whole command, with no safety margin.

Usage: python benchmarks/removal.py [--partitions k] [--no-check] [CASE...]
"""

import argparse
import csv
import gzip
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from basket_cases import CHECKER, cases, hide, path_of
from harness import print_table

from veilmatch.workers.itemsets import mining
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

ORDERS = {
    "name": "online-retail-3",
    "file": "online_retail_october.csv.gz",
    "min_support": "0.01",
    "removal": {"items": 139, "lost": 64},
    "sensitive": [
        ["JUMBO BAG PINK POLKADOT", "JUMBO BAG RED RETROSPOT"],
        ["CHOCOLATE HOT WATER BOTTLE", "HOT WATER BOTTLE TEA AND SYMPATHY"],
        ["GREEN REGENCY TEACUP AND SAUCER", "ROSES REGENCY TEACUP AND SAUCER"],
    ],
}


def as_baskets(orders: Path, out: Path) -> Path:
    """The purchases of an order table, one basket a row, without Veilmatch's reader."""
    baskets = defaultdict(list)
    with (gzip.open if orders.suffix == ".gz" else open)(orders, "rt", encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            if float(line["Quantity"]) > 0 and line["Description"].strip():
                baskets[line["InvoiceNo"]].append(line["Description"])
    with out.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(baskets.values())
    return out


def removals(chosen: list[dict[str, Any]], options: list[str], check: bool) -> Iterator[list[object]]:
    """With `check`, a program that shares no code with ours must find the same figures."""
    for case in chosen:
        reading = ["--item=Description"] if case is ORDERS else []
        usage, release, sensitive, facts = hide(
            case, "removal", "--method=remove", "--margin=0", *options, *reading
        )
        items, lost = (int(facts[name].split()[0].replace(",", "")) for name in ("Removed", "Lost itemsets"))
        if check:
            files = [path_of(case["file"]), release]
            if case is ORDERS:
                files = [
                    as_baskets(file, release.with_name(f"baskets-{n}.csv")) for n, file in enumerate(files)
                ]
            command = [sys.executable, CHECKER, *files, case["min_support"], sensitive, "--removal"]
            found = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
            if (found["items_removed"], found["lost"]) != (items, lost):
                sys.exit(
                    f"{case['name']}: the report says {items} removed and {lost} lost, and the check {found}."
                )
        reference = case["removal"]
        yield [
            case["name"],
            lost,
            items,
            reference["lost"],
            reference["items"],
            f"{usage.seconds:.1f}",
            f"{usage.gigabytes:.2f}",
        ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--partitions")
    parser.add_argument("--check", action=argparse.BooleanOptionalAction, default=CHECKER.exists())
    arguments = parser.parse_intermixed_args()
    known = {case["name"]: case for case in [*cases([]), ORDERS] if "removal" in case}
    if not known.keys() >= set(arguments.names):
        sys.exit(f"Choose cases from {', '.join(known)}.")
    with WorkerPool(1) as compiler:
        mining.warm_up(compiler, Monitor())
    parts = [f"--partitions={arguments.partitions}"] if arguments.partitions else []
    header = [
        "Case",
        "Itemsets lost",
        "Items removed",
        "Reference: lost",
        "Reference: items",
        "Seconds",
        "GB",
    ]
    print_table(header, removals([known[name] for name in arguments.names or known], parts, arguments.check))
