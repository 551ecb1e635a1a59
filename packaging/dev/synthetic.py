"""Files of invented people with known true pairs, for the sample, the tests and the benchmarks.

Names follow US Census frequencies, so that common names crowd the LSH buckets as real ones do.
"""

import csv
import random
import string
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from veilmatch.core.arrays import Rows
from veilmatch.core.tables.table import Column, Table
from veilmatch.core.tables.write import write_table
from veilmatch.resources import NAMES

Person = dict[str, str]

PROFILES = {
    "paper": ("last_name", "first_name", "address"),
    "register": ("first_name", "last_name", "birth_date", "address", "postcode"),
    "voters": ("first_name", "last_name", "town", "town_code"),
}
HOME = ("address", "postcode", "town", "town_code")
STREET_KINDS = ("St", "Rd", "Dr", "Ave", "Ln", "Ct", "Way", "Cir", "Pl", "Blvd")
POSTCODES = 4000
TOWNS = 700
COUNTRIES = 150


@dataclass(frozen=True, eq=False)
class People:
    """Two tables with an `id` column. Row `rows_a[i]` of `a` is the person in row `rows_b[i]` of `b`."""

    a: Table
    b: Table
    rows_a: Rows
    rows_b: Rows

    @property
    def truth(self) -> Table:
        sides = (("id_a", self.a["id"], self.rows_a), ("id_b", self.b["id"], self.rows_b))
        return Table(tuple(Column.of(name, (ids[row] for row in rows)) for name, ids, rows in sides))

    def write(self, folder: Path) -> None:
        """Write a.csv, b.csv and truth.csv."""
        folder.mkdir(parents=True, exist_ok=True)
        for name, table in (("a", self.a), ("b", self.b), ("truth", self.truth)):
            write_table(folder / f"{name}.csv", table)


def invent_people(
    rows: int,
    *,
    profile: str = "register",
    overlap: float = 0.3,
    edits: int = 1,
    upheaval: float = 0.0,
    seed: int = 1,
) -> People:
    """Invent `rows` people a side, of whom the share `overlap` are in both tables.

    In B, two fields of a shared person get `edits` typing errors each: 1 is the paper's Pt1, 2 its Pt2.
    `upheaval` is the chance of each harder case: a move, a new surname, a blank, swapped names, and
    a relative who is easily taken for the person.
    """
    rng, clerk = np.random.default_rng(seed), random.Random(seed)
    fields, shared = PROFILES[profile], int(rows * overlap)
    population = _population(2 * rows - shared, rng)
    people_a = population[:rows]
    people_b = [dict(person) for person in population[:shared]] + population[rows:]
    for person in people_b[:shared]:
        for field in clerk.sample(fields, 2):
            for _ in range(edits):
                person[field] = mistype(person[field], clerk)
        _upset(person, clerk.choice(population), fields, upheaval, clerk)
    for person, relative in zip(people_a[shared:], people_b[shared:], strict=True):
        if clerk.random() < upheaval:
            _make_related(relative, person, clerk)
    return _shuffled(people_a, people_b, shared, fields, rng)


def invent_lookalikes(rows: int, seed: int = 1) -> People:
    """Short, dirty records of a name, a birth date and a country. A quarter are in both tables.

    Most of the rest have a stranger in the other table with the same birth date and country.
    """
    rng, clerk = np.random.default_rng(seed), random.Random(seed)
    shared, countries = rows // 4, [f"{name}ia" for name in _draw_names("surnames", COUNTRIES, rng, 0.1)]
    population = [
        {
            "name": f"{p['first_name']} {p['last_name']}",
            "birth_date": p["birth_date"],
            "country": clerk.choice(countries),
        }
        for p in _population(2 * rows - shared, rng)
    ]
    people_a, people_b = population[:rows], [dict(p) for p in population[:shared]] + population[rows:]
    for person in people_b[:shared]:
        for _ in range(clerk.randrange(5)):
            person["name"] = mistype(person["name"], clerk)
        person.update((field, "") for field in ("birth_date", "country") if clerk.random() < 0.2)
    for person, stranger in zip(people_a[shared : rows - rows // 8], people_b[shared:], strict=False):
        stranger.update(birth_date=person["birth_date"], country=person["country"])
    return _shuffled(people_a, people_b, shared, ("name", "birth_date", "country"), rng)


def write_sources(
    folder: Path, people: int, files: int, *, most_rows: int = 1, errors: float = 0.15, seed: int = 1
) -> list[Path]:
    """Files that each hold some of the people, in up to `most_rows` rows. A row's ID ends in its person.

    One in ten has a twin or a namesake at home, and all have a number. Each value is mistyped with the chance
    `errors`, and as often blank.
    """
    rng, clerk = np.random.default_rng(seed), random.Random(seed)
    fields, population = (*PROFILES["register"], "national_id"), _population(people, rng)
    for place, person in enumerate(population):
        person["national_id"] = str(clerk.randrange(10**9, 10**10))
        if place % 10 == 1:
            alike = (*HOME, "last_name", clerk.choice(("birth_date", "first_name")))
            person.update((field, population[place - 1][field]) for field in alike)

    def typed(value: str) -> str:
        return clerk.choices((value, mistype(value, clerk), ""), (1 - 2 * errors, errors, errors))[0]

    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"source_{number + 1}.csv" for number in range(files)]
    for path in paths:
        held = [place for place in range(people) if files == 1 or clerk.random() < 0.6]
        rows = [place for place in held for _ in range(clerk.randint(1, most_rows))]
        clerk.shuffle(rows)
        ids = Column.of("id", (f"{row}-{place}" for row, place in enumerate(rows)))
        values = (Column.of(field, (typed(population[place][field]) for place in rows)) for field in fields)
        write_table(path, Table((ids, *values)))
    return paths


def mistype(value: str, clerk: random.Random) -> str:
    """Insert, replace, delete or transpose one character. Dates and codes keep their shape."""
    at = clerk.choice([place for place, char in enumerate(value) if char.isalnum()])
    letters = string.ascii_uppercase if value[at].isupper() else string.ascii_lowercase
    char = clerk.choice((string.digits if value[at].isdigit() else letters).replace(value[at], ""))
    typos = [value[:at] + char + value[at + 1 :]]
    if len(value) > 2 and any(map(str.isalpha, value)):
        left = min(at, len(value) - 2)
        typos += [
            value[:at] + char + value[at:],
            value[:at] + value[at + 1 :],
            value[:left] + value[left + 1] + value[left] + value[left + 2 :],
        ]
    return clerk.choice([typo for typo in typos if typo != value])


def _draw_names(name_list: str, size: int, rng: np.random.Generator, power: float = 1.0) -> list[str]:
    """A `power` below 1 gives rare names more of a chance."""
    _, *rows = csv.reader((NAMES / f"{name_list}.csv").read_text(encoding="utf-8").splitlines())
    names = [name.title() for name, _ in rows]
    weights = np.array([float(weight) for _, weight in rows]) ** power
    return [names[index] for index in rng.choice(len(names), size, p=weights / weights.sum())]


def _population(size: int, rng: np.random.Generator) -> list[Person]:
    first_names = zip(_draw_names("female", size, rng), _draw_names("male", size, rng), strict=True)
    numbers = np.exp(rng.uniform(np.log(10), np.log(9999), size)).astype(int)
    streets = zip(
        numbers, _draw_names("surnames", size, rng, 0.8), rng.choice(STREET_KINDS, size), strict=True
    )
    towns = np.exp(rng.uniform(0, np.log(TOWNS), size)).astype(int)
    town_names = _draw_names("surnames", TOWNS, rng, 0.3)
    columns = {
        "first_name": [names[sex] for names, sex in zip(first_names, rng.integers(0, 2, size), strict=True)],
        "last_name": _draw_names("surnames", size, rng),
        "birth_date": list(map(str, np.datetime64("1930-01-01") + rng.integers(0, 78 * 365, size))),
        "address": [f"{number} {street} {kind}" for number, street, kind in streets],
        "postcode": [f"{code:05d}" for code in rng.choice(rng.integers(1000, 99999, POSTCODES), size)],
        "town": [f"{town_names[town]}ville" for town in towns],
        # The code follows from the town, so these two fields are not independent evidence.
        "town_code": list(map(str, 27000 + 3 * rng.permutation(TOWNS)[towns] + rng.integers(0, 3, size))),
    }
    return [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]


def _upset(
    person: Person, stranger: Person, fields: tuple[str, ...], chance: float, clerk: random.Random
) -> None:
    if clerk.random() < chance:
        person.update((field, stranger[field]) for field in HOME)
    if clerk.random() < chance:
        person["last_name"] = stranger["last_name"]
    if clerk.random() < chance:
        person["first_name"], person["last_name"] = person["last_name"], person["first_name"]
    if clerk.random() < chance:
        person[clerk.choice(fields)] = ""


def _make_related(relative: Person, person: Person, clerk: random.Random) -> None:
    """Give them one home and surname. One in ten is a twin, and one in ten is named after the other."""
    alike = clerk.choices([(), ("birth_date",), ("first_name",)], weights=(8, 1, 1))[0]
    relative.update((field, person[field]) for field in (*HOME, "last_name", *alike))


def _shuffled(
    people_a: list[Person],
    people_b: list[Person],
    shared: int,
    fields: tuple[str, ...],
    rng: np.random.Generator,
) -> People:
    places_a, places_b = (rng.permutation(len(people_a)).astype(np.int32) for _ in "ab")
    return People(
        _table("a", people_a, places_a, fields),
        _table("b", people_b, places_b, fields),
        places_a[:shared],
        places_b[:shared],
    )


def _table(side: str, people: list[Person], places: Rows, fields: tuple[str, ...]) -> Table:
    """Put person i in row `places[i]`, so that neither ID nor order gives the truth away."""
    ordered = [people[index] for index in np.argsort(places)]
    digits = len(str(len(people)))
    ids = Column.of("id", (f"{side}{row + 1:0{digits}d}" for row in range(len(people))))
    return Table((ids, *(Column.of(field, (person[field] for person in ordered)) for field in fields)))
