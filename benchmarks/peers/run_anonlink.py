"""Link a.csv and b.csv with clkhash and anonlink, set up as an expert would, and print the outcome as JSON.

Usage: run_anonlink.py accuracy FOLDER SECRET one-to-one|all
       run_anonlink.py all-pairs FOLDER
       run_anonlink.py p-sig FOLDER

Values are case-folded and cut into bigrams, which are positional for numbers and dates. Filters have
1,024 bits. For accuracy, the truth also picks the best of four ways to fill them.
"""

import csv
import itertools
import json
import math
import sys
import time
from collections.abc import Iterable
from pathlib import Path

import anonlink
import blocklib
from clkhash import clk, schema

BITS = 1024
USUAL_DICE = 0.8
STRATEGIES = ("bitsPerFeature", "bitsPerToken")  # Equal weight for each field, or for each bigram.
FILLS = (0.5, 0.25)

# Three signatures from different fields, so that a pair with two mistyped fields still shares a block.
# Coarse ones suit blocklib, whose time goes with the number of blocks more than with their size.
P_SIG = {
    "type": "p-sig",
    "version": 1,
    "config": {
        "blocking-features": ["first_name", "last_name", "birth_date", "postcode"],
        "filter": {"type": "ratio", "max": 0.02, "min": 0.0},
        "blocking-filter": {"type": "bloom filter", "number-hash-functions": 4, "bf-len": 2048},
        "signatureSpecs": [
            [{"type": "feature-value", "feature": "birth_date"}],
            [{"type": "feature-value", "feature": "postcode"}],
            [
                {"type": "characters-at", "config": {"pos": ["0:1"]}, "feature": "first_name"},
                {"type": "metaphone", "feature": "last_name"},
            ],
        ],
    },
}


class Files:
    """Two tables whose first column is the ID."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (header, *a), (_, *b) = self._read("a"), self._read("b")
        self.columns = header[1:]
        self.ids = [[row[0] for row in side] for side in (a, b)]
        self.rows = [[[cell.casefold() for cell in row[1:]] for row in side] for side in (a, b)]

    def _read(self, name: str) -> list[list[str]]:
        with (self.folder / f"{name}.csv").open(newline="", encoding="utf-8") as file:
            return list(csv.reader(file))

    def f1_by_count(self, links: Iterable[tuple[int, int]]) -> list[float]:
        """Item n is the F1 of the first n links."""
        truth = {tuple(pair) for pair in self._read("truth")[1:]}
        scores, right = [0.0], 0
        for count, (a, b) in enumerate(links, 1):
            right += (self.ids[0][a], self.ids[1][b]) in truth
            scores.append(2 * right / (count + len(truth)))
        return scores


def encode(
    files: Files,
    workers: int | None,
    secret: str = "secret",
    strategy: str = STRATEGIES[0],
    fill: float = 0.5,
) -> list[list]:
    """`fill` is the share of an average filter's bits to set."""
    insertions = -BITS * math.log(1 - fill)
    columns = list(zip(*files.rows[0][:2000], strict=True))
    is_numeric = [sum(map(str.isdigit, "".join(cells))) > 0.7 * len("".join(cells)) for cells in columns]
    if strategy == "bitsPerFeature":
        shares = sum(bool(cell) for cells in columns for cell in cells)
    else:
        shares = sum(len(cell) + 1 for cells in columns for cell in cells if cell)
    features = [
        {
            "identifier": name,
            "format": {"type": "string", "encoding": "utf-8"},
            "hashing": {
                "comparison": {"type": "ngram", "n": 2, "positional": numeric},
                "strategy": {strategy: max(1, round(insertions * len(columns[0]) / shares))},
            },
        }
        for name, numeric in zip(files.columns, is_numeric, strict=True)
    ]
    settings = {"version": 3, "clkConfig": {"l": BITS, "kdf": {"type": "HKDF"}}, "features": features}
    parsed = schema.from_json_dict(settings)
    return [clk.generate_clks(rows, parsed, secret, False, max_workers=workers) for rows in files.rows]


def compare(filters: list[list], threshold: float, **options: object) -> tuple:
    dice = anonlink.similarities.dice_coefficient_accelerated
    return anonlink.candidate_generation.find_candidate_pairs(filters, dice, threshold, **options)


def solve(candidates: tuple) -> set[tuple[int, int]]:
    return set(anonlink.solving.pairs_from_groups(anonlink.solving.greedy_solve(candidates)))


def accuracy(folder: str, secret: str, matching: str) -> dict[str, float]:
    """F1 at Dice 0.8 and at the threshold that the truth favours, each with its best filters."""
    files, usual, best = Files(Path(folder)), 0.0, 0.0
    for strategy, fill in itertools.product(STRATEGIES, FILLS):
        # Unrelated filters score about their fill, so nothing useful lies below this threshold.
        candidates = compare(encode(files, None, secret, strategy, fill), fill + 0.15, k=10)
        ranked = dict(zip(zip(*candidates[2], strict=True), candidates[0], strict=True))
        if matching != "all":
            # Greedy solving takes the best pairs first, so a higher threshold keeps a prefix of these.
            solved = solve(candidates)
            ranked = {pair: dice for pair, dice in ranked.items() if pair in solved}
        scores = files.f1_by_count(ranked)
        count_at = {dice: count for count, dice in enumerate(ranked.values(), 1)}
        usual = max(usual, scores[sum(dice >= USUAL_DICE for dice in ranked.values())])
        best = max([best, *(scores[count] for count in count_at.values())])
    return {"usual": usual, "best": best}


def all_pairs(folder: str) -> dict[str, float]:
    """Seconds on one core, split into what grows with the pairs and what grows with the rows."""
    start = time.perf_counter()
    files = Files(Path(folder))
    filters = encode(files, workers=1)
    encoded = time.perf_counter()
    candidates = compare(filters, USUAL_DICE)
    comparing = time.perf_counter() - encoded
    links = solve(candidates)
    rest = time.perf_counter() - start - comparing
    return {"comparing": comparing, "rest": rest, "f1": files.f1_by_count(links)[-1]}


def p_sig(folder: str) -> dict[str, float]:
    """The pipeline with blocklib's P-Sig blocking, for the register profile. Encoding uses every core."""
    start = time.perf_counter()
    files = Files(Path(folder))
    filters = encode(files, workers=None)
    offered = [blocklib.generate_candidate_blocks(rows, P_SIG, header=files.columns) for rows in files.rows]
    blocks = blocklib.generate_reverse_blocks(blocklib.generate_blocks(offered, K=2))
    links = solve(compare(filters, USUAL_DICE, blocking_f=lambda side, row, _: blocks[side][row]))
    return {"seconds": time.perf_counter() - start, "f1": files.f1_by_count(links)[-1]}


if __name__ == "__main__":
    task = {"accuracy": accuracy, "all-pairs": all_pairs, "p-sig": p_sig}[sys.argv[1]]
    print(json.dumps(task(*sys.argv[2:])))
