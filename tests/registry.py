"""Three organisations' tables for the tests of the person index. A row's ID ends in its person's number."""

import csv
import random
from collections import defaultdict
from functools import cache
from itertools import combinations

from synthetic import invent_people, mistype

HEADINGS = {
    "hospital": ("first_name", "last_name", "birth_date", "address", "postcode"),
    "deaths": ("Forename", "Surname", "DOB", "Address", "Post code"),
    "clinic": ("given name", "family name", "date of birth", None, "zip"),
}
FIRST_VISITS = {
    "hospital": [*range(200), *range(0, 200, 4)],
    "deaths": range(100, 300),
    "clinic": range(50, 350, 2),
}
LATER_VISITS = {"hospital": [*range(350, 360), 60, 61], "deaths": range(355, 365), "clinic": [7, 9]}
NEWCOMERS, LEAVERS = set(range(350, 365)), {1, 2}


@cache
def everyone():
    return list(zip(*(column.tolist() for column in invent_people(400).a.columns[1:]), strict=True))


def rows_of(name, quarter=1):
    """In the second quarter rows have come, gone and moved, and half the slips in surnames are corrected."""
    clerk, rows = random.Random(name), []
    for place, person in enumerate([*FIRST_VISITS[name], *(LATER_VISITS[name] if quarter > 1 else ())]):
        first, last, *rest = everyone()[person]
        slip = mistype(last, clerk)
        values = first, last if place % (5 * quarter) else slip, *rest
        row = {"id": f"{name}-{place}-{person}"} | dict(zip(HEADINGS[name], values, strict=True))
        row.pop(None, None)
        if quarter == 1 or person not in LEAVERS:
            rows.append(row)
    return rows if quarter == 1 else rows[::-1]


def with_numbers(rows):
    """A national number for each row's person."""
    return [
        row | {"nhs_number": str(random.Random(person_of(row["id"])).randrange(4 * 10**9, 8 * 10**9))}
        for row in rows
    ]


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def write_quarter(folder, quarter):
    return [write_rows(folder / f"q{quarter}" / f"{name}.csv", rows_of(name, quarter)) for name in HEADINGS]


def ids_in(path):
    return {row["id"]: row["person_id"] for row in read_rows(path)}


def person_of(row_id):
    return int(row_id.rpartition("-")[2])


def f1(ids):
    found, true = _pairs(ids), _pairs({row: person_of(row) for row in ids})
    return 2 * len(found & true) / (len(found) + len(true))


def check_update(before, after, changes):
    """Of each row's person ID in the two quarters, and the second's changes.csv."""
    assert min(f1(before), f1(after)) > 0.98
    staying = before.keys() & after.keys()
    assert len(staying) == 598 and sum(before[row] == after[row] for row in staying) >= 0.99 * 598
    assert len({(given, person_of(row)) for row, given in (*before.items(), *after.items())}) == len(
        {*before.values(), *after.values()}
    )
    listed = defaultdict(set)
    for line in read_rows(changes):
        listed[line["change"]].add(line["person_id"])
    assert listed["new"] == {given for row, given in after.items() if person_of(row) in NEWCOMERS}
    assert listed["withdrawn"] == {given for row, given in before.items() if person_of(row) in LEAVERS}


def _pairs(labels):
    rows = defaultdict(list)
    for row in sorted(labels):
        rows[labels[row]].append(row)
    return {pair for own in rows.values() for pair in combinations(own, 2)}
