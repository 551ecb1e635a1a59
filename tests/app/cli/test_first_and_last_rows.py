"""A person in the first or last row stays a record, and never names anything that leaves the custodian."""

import json
from pathlib import Path

import pytest

from veilmatch.core.tables import write_csv

FIRST_NAMES = ["Wojciech", "Grzegorz", "Zbigniew", "Jadwiga", "Halina"]
ROWS = [
    [FIRST_NAMES[n % 5], f"{a}{b}ski", ["Toruń", "Lublin"][n % 2]]
    for n, (a, b) in enumerate(
        (a, b) for a in ("Kowal", "Nowak", "Zielin", "Wisniew", "Mazur", "Dabrow") for b in "aeiou"
    )
]
ENCODE = "encode {0}.csv --fields fields.json --secret key --out {0}.vmenc --ids {0}-ids.csv "


def send(veilmatch, options=""):
    """Everything that the unit and the partner get, and what the first custodian was told."""
    veilmatch("secret --out key")
    told = veilmatch(f"fields a.csv --out fields.json {options}").stderr
    veilmatch(ENCODE.format("a") + options)
    veilmatch(ENCODE.format("b"))
    veilmatch("link a.vmenc b.vmenc --out out")
    sent = [Path("fields.json"), Path("a.vmenc"), *Path("out").iterdir()]
    return b" ".join(map(Path.read_bytes, sent)).lower(), told


def field_names():
    return [field["name"] for field in json.loads(Path("fields.json").read_bytes())["settings"]["fields"]]


@pytest.mark.parametrize("first", ["Bogumił,Przybylski,Sopot", "Bogumił,Price,Sopot", "Bogumił,Przybylski,"])
def test_a_rare_first_person_is_a_record(veilmatch, first):
    write_csv(Path("a.csv"), first.split(","), ROWS)
    write_csv(Path("b.csv"), ROWS[0], ROWS[1:])
    sent, told = send(veilmatch)
    assert len(veilmatch.rows("a-ids.csv")) == len(ROWS) + 1 and "the first row is a record" in told
    assert not [word for word in (b"bogumi", b"przybylski", b"sopot") if word in sent]


def test_a_person_who_passes_for_the_header_names_nothing(veilmatch):
    write_csv(Path("a.csv"), ["BOGUMIL", "PRZYBYLSKI", "SOPOT"], ROWS)
    write_csv(Path("b.csv"), ROWS[0], ROWS[1:])
    sent, told = send(veilmatch)
    assert "may be a record" in told and "--no-header" in told
    assert len(veilmatch.rows("out/matches.csv")) == len(ROWS)
    veilmatch("link a.csv b.csv --out both")
    sent += b" ".join(Path("both", name).read_bytes() for name in ("report.json", "report.html")).lower()
    assert not [word for word in (b"bogumil", b"przybylski", b"sopot") if word in sent]


def test_a_column_added_by_hand_is_not_named_from_a_doubtful_header(veilmatch):
    write_csv(Path("a.csv"), ["BOGUMIL", "PRZYBYLSKI", "SOPOT"], [[*row[:2], "Gdynia"] for row in ROWS])
    veilmatch("fields a.csv --out fields.json --use SOPOT")
    assert "Column 3" in field_names() and b"sopot" not in Path("fields.json").read_bytes().lower()


def test_a_confirmed_header_names_the_fields_and_shows_the_partner_theirs(veilmatch):
    write_csv(Path("a.csv"), ["Jina", "Ukoo", "Mji"], ROWS)
    write_csv(Path("b.csv"), ["Mji", "Ukoo", "Jina"], [row[::-1] for row in ROWS])
    _, told = send(veilmatch, "--header")
    assert {"Ukoo", "Mji"} <= set(field_names()) and "first row" not in told
    assert veilmatch.pairs("out/matches.csv") and len(veilmatch.rows("b-ids.csv")) == len(ROWS)


@pytest.mark.parametrize("option", ["--header", "--no-header"])
def test_links_by_row_number_go_to_the_rows_that_were_encoded(veilmatch, option):
    """Each option goes against the guess, and is not given again."""
    write_csv(Path("a.csv"), ["Jina", "Ukoo", "Mji"] if option == "--header" else ["AB", "CD", "EF"], ROWS)
    write_csv(
        Path("b.csv"), ["Jina", "Ukoo", "Mji"] if option == "--header" else ["AB", "CD", "GH"], ROWS[:10]
    )
    send(veilmatch, option)
    veilmatch("resolve out/for_a.csv --ids a-ids.csv --table a.csv --out linked.csv")
    linked = [list(row.values())[:3] for row in veilmatch.rows("linked.csv") if row["link_id"]]
    assert linked == ROWS[:10]
