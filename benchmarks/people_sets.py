"""The untidy sets that the benchmarks link, and scoring a folder of results against any of them."""

import csv
import gzip
import json
import random
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import NamedTuple

from groupings import pair_scores, read_grouping
from harness import ROOT, SHARED, WORK, id_pairs

from synthetic import invent_lookalikes, invent_people, mistype

REGISTRY = SHARED / "tools" / "make_registry.py"
CASES = ROOT / "tests" / "fixtures" / "cases"
REPEATING = ("episodes_and_deaths", "repeats_both_files", "frequent_attenders", "splink_fake1000")
OTHER_HEADINGS = {
    "a": "Fallnummer,Vorname,Nachname,Geburtstag,Geschl,Strasse,PLZ,KV-Kennziffer,Gruppe,Aufn,Haupt",
    "b": "Cert,Given,Family,Née,Born,Sex,Residence,Zip,Insured no,Died,Underlying",
}


class Scores(NamedTuple):
    """F1 is that of people.csv where the truth names people, and otherwise that of matches.csv."""

    f1: float
    false_links: int
    estimated_false_links: float
    missed: int
    estimated_missed: float


def cases() -> list[Path]:
    folders = []
    for packed in sorted(CASES.iterdir()):
        folders.append(WORK / "cases" / packed.name)
        folders[-1].mkdir(parents=True, exist_ok=True)
        for file in packed.iterdir():
            (folders[-1] / file.stem).write_bytes(gzip.decompress(file.read_bytes()))
    return folders


def namesakes() -> list[Path]:
    """Fathers and sons with no birth date, whom only a suffix or only a number tells apart."""
    [whole] = (folder for folder in cases() if folder.name == "junior_dob_ssn")
    lacking = {"sons, by suffix": ("dob", "ssn"), "sons, by number": ("dob", "suffix")}
    for (name, columns), file in product(lacking.items(), whole.iterdir()):
        _write(
            WORK / name / file.name,
            [{k: v for k, v in row.items() if k not in columns} for row in _read(file)],
        )
    return [WORK / name for name in lacking]


def invented() -> list[Path]:
    sets = {
        "lookalikes": invent_lookalikes(2000),
        "upheaval": invent_people(5000, upheaval=0.07),
    }
    for name, people in sets.items():
        people.write(WORK / name)
    return [WORK / name for name in sets]


def hard_ones() -> list[Path]:
    """Careful files with relatives and repeated rows, and careless ones with other first names."""
    draw = random.Random(1)
    invent_people(3000, overlap=0.5, edits=0).write(WORK / "careful")
    a, b, truth = (_read(WORK / "careful" / f"{name}.csv") for name in ("a", "b", "truth"))
    person = {row["id"]: row["id"] for row in a + b} | {row["id_b"]: row["id_a"] for row in truth}
    for row in a + b:
        row |= {"sex": "MF"[len(row["first_name"]) % 2], "suffix": ""}

    def other_name() -> str:
        return draw.choice(a)["first_name"]

    relatives = {"a": a.copy(), "b": b.copy()}
    shared = {row["id_a"] for row in truth}
    for place, row in enumerate(draw.sample([row for row in a if row["id"] not in shared], 240)):
        year = int(row["birth_date"][:4]) + draw.randint(20, 35)
        twin = {"first_name": other_name()}
        child = {"birth_date": f"{year}-0{draw.randint(1, 9)}-{draw.randint(10, 28)}"}
        change = (twin, child, {"birth_date": "", "suffix": "Jr"})[place % 3]
        row["suffix"] = "Sr" * ("suffix" in change)
        relatives[draw.choice("ab")].append(row | change | {"id": f"kin{place}"})
    relatives["a"] += [row | {"id": f"{row['id']}+"} for row in draw.sample(relatives["a"], 1500)]

    def careless(row: dict[str, str]) -> dict[str, str]:
        names = {
            "first_name": other_name() if draw.random() < 0.2 else row["first_name"],
            "last_name": row["last_name"],
        }
        return row | {
            key: mistype(name, draw) if draw.random() < 0.1 else name for key, name in names.items()
        }

    kept = ("id", "first_name", "last_name", "birth_date")
    renamed = {
        side: [{key: row[key] for key in kept} for row in rows]
        for side, rows in (("a", a), ("b", map(careless, b)))
    }
    for name, sides in (("relatives", relatives), ("other first names", renamed)):
        who = [
            {"source": side, "id": row["id"], "person": person.get(own := row["id"].rstrip("+"), own)}
            for side, rows in sides.items()
            for row in rows
        ]
        for stem, rows in (sides | {"truth": who}).items():
            _write(WORK / name / f"{stem}.csv", rows)
    return [WORK / "relatives", WORK / "other first names"]


def registries(seed: int) -> list[Path]:
    """The hospital and the deaths: as made, under other headings and codes, and with no number."""
    made = WORK / f"registry-{seed}"
    if not REGISTRY.exists():
        print(f"No {REGISTRY}: the registry is left out.", file=sys.stderr)
        return []
    if not (made / "truth.csv").exists():
        subprocess.run([sys.executable, REGISTRY, made, f"--seed={seed}"], check=True)
    tables = {"a": _read(made / "hospital.csv"), "b": _read(made / "deaths.csv")}
    sources = {"hospital": "a", "deaths": "b"}
    truth = [
        row | {"source": sources[row["source"]]}
        for row in _read(made / "truth.csv")
        if row["source"] in sources
    ]
    codes = {"Sex": {"1": "1", "2": "0"}, "Gender": {"M": "Male", "F": "Female"}}
    other = {
        side: [
            dict(
                zip(
                    OTHER_HEADINGS[side].split(","),
                    (codes[k][v] if k in codes else v for k, v in row.items() if k != "Hospital No"),
                    strict=True,
                )
            )
            for row in rows
        ]
        for side, rows in tables.items()
    }
    numbers = ("Hospital No", "Health No", "Health number")
    bare = {
        side: [{k: v for k, v in row.items() if k not in numbers} for row in rows]
        for side, rows in tables.items()
    }
    variants = {"registry": tables, "registry, other headings": other, "registry, no numbers": bare}
    for name, sides in variants.items():
        for stem, rows in (sides | {"truth": truth}).items():
            _write(made / name / f"{stem}.csv", rows)
    return [made / name for name in variants]


def score(folder: Path, out: Path) -> Scores:
    report, found = json.loads((out / "report.json").read_text("utf-8")), id_pairs(out / "matches.csv")
    truth = _read(folder / "truth.csv")
    if "person" not in truth[0]:
        true = id_pairs(folder / "truth.csv")
        f1, false, missed = (
            2 * len(found & true) / (len(found) + len(true)),
            len(found - true),
            len(true - found),
        )
    else:
        who = {(row["source"], row["id"]): row["person"] for row in truth}
        f1, _ = pair_scores(read_grouping(out / "people.csv"), who)
        right = [who["a", a] for a, b in found if who["a", a] == who["b", b]]
        in_a, in_b = ({person for (source, _), person in who.items() if source == side} for side in "ab")
        false, missed = len(found) - len(right), len((in_a & in_b) - set(right))
    return Scores(f1, false, report["estimated_false_links"], missed, report["estimated_missed_links"])


def _read(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def _write(path: Path, rows: list[dict[str, str]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(rows[0]), *(row.values() for row in rows)])
