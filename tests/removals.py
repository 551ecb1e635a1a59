"""Removals chosen by a test, and not by a search."""

import csv
from collections import Counter
from fractions import Fraction

import numpy as np

from veilmatch.core.itemsets.checking.findings import Detectability
from veilmatch.core.itemsets.checking.verification import verify
from veilmatch.core.itemsets.hiding.interface import Answer, Sanitisation


def removing(file, *pairs):
    """Each pair is a basket's number and an item's name."""
    rows, names = file.baskets.rows, file.baskets.names
    places = sorted(rows.offsets[basket] + rows[basket].index(names.index(item)) for basket, item in pairs)
    nothing = rows.take(np.zeros(0, np.int64))
    return Sanitisation(
        nothing, np.arange(len(rows)), Fraction(0), Detectability(()), np.array(places, np.int64)
    )


def answer_removing(file, *pairs, support=Fraction(1, 2), sensitive=((0,),)):
    change = removing(file, *pairs)
    return Answer(change, verify(file.baskets, change.rows(file.baskets), support, list(sensitive)))


def shop_with_totals():
    """Of 90 orders, 30 have a kettle and a teapot. Each of those customers returns both."""
    prices = {
        "KETTLE": 21,
        "TEAPOT": 14,
        **{f"PART {letter}": 1 + at for at, letter in enumerate("ABCDEFGHI")},
    }
    parts, lines, returns = list(prices)[2:], ["order,customer,product,qty,price,total\n"], []
    for n in range(90):
        items = [*(["KETTLE", "TEAPOT"], ["KETTLE"], ["TEAPOT"])[n % 3], parts[n // 3 % 9]]
        total = sum(prices[item] for item in items)
        lines += [f"{500 + n},c{n},{item},1,{prices[item]}.00,{total}.00\n" for item in items]
        returns += [
            f"C{900 + n},c{n},{item},-1,{prices[item]}.00,-35.00\n" for item in items[:2] if n % 3 == 0
        ]
    return "".join(lines + returns)


def totals_add_up(text):
    sums, totals = Counter(), {}
    for line in csv.DictReader(text.splitlines()):
        sums[line["order"]] += int(line["qty"]) * float(line["price"])
        totals[line["order"]] = float(line["total"])
    return sums == totals
