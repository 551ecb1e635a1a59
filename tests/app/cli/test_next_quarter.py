"""encode --previous: a custodian's records keep their tokens, and no token passes to another person."""

import random
import shutil
from pathlib import Path

import pytest

from veilmatch.core.linkage.exchange.encoded_file import read_encoded
from veilmatch.core.tables import write_csv

RELEASED = Path(__file__).parents[2] / "fixtures" / "formats" / "1"


@pytest.fixture
def encode(veilmatch, people):
    """Call it with rows and a quarter, for what was said and the token of each row."""
    veilmatch("secret --out key")
    veilmatch("fields a.csv --out fields.json")

    def run(rows, quarter, options="", refused=False):
        write_csv(Path(f"{quarter}.csv"), list(rows[0]), [list(row.values()) for row in rows])
        line = f"encode {quarter}.csv --fields fields.json --secret key --out {quarter}/a.vmenc"
        line += f" --ids {quarter}/ids.csv {options}"
        if refused:
            return veilmatch.refuses(line)
        said, tokens = veilmatch(line), [row["token"] for row in veilmatch.rows(f"{quarter}/ids.csv")]
        assert read_encoded(Path(f"{quarter}/a.vmenc")).source.ids.tolist() == sorted(set(tokens))
        return " ".join(said.output.split()), tokens

    return run


def shuffled(rows):
    return random.Random(0).sample(rows, len(rows))


@pytest.mark.parametrize("options", ["", "--row-numbers"])
def test_tokens_follow_their_records_when_rows_move_come_and_go(veilmatch, encode, options):
    rows = veilmatch.rows("a.csv")
    _, old = encode(rows[:250], "q1", options)
    token_of, kept = (
        dict(zip((row["id"] for row in rows), old, strict=False)),
        Path("q1/ids.csv").read_bytes(),
    )
    rows[20]["last_name"] = "Corrected"
    later = shuffled(rows[20:])
    said, new = encode(later, "q2", f"{options} --previous q1/ids.csv")
    if options:  # Nothing shows whose the corrected row was.
        del token_of[rows[20]["id"]]
    for row, token in zip(later, new, strict=True):
        assert token == token_of[row["id"]] if row["id"] in token_of else token not in old
    counts = "their values 229 New records 51 Withdrawn records 21"
    assert (counts if options else "ID 230 New records 50 Withdrawn records 20") in said
    assert "Check that" not in said and "was named" not in said
    assert Path("q1/ids.csv").read_bytes() == kept


def test_equal_rows_keep_their_tokens_only_if_they_are_one_person(veilmatch, encode):
    rows = veilmatch.rows("a.csv")
    nameless = dict.fromkeys(rows[0], "") | {"first_name": "Ann"}
    first = [rows[0], rows[0], nameless, nameless, *rows[1:]]
    _, old = encode(first, "q1", "--row-numbers")
    _, new = encode([rows[0], *first], "q2", "--row-numbers --previous q1/ids.csv")
    assert new[:2] == old[:2] and new[5:] == old[4:] and not set(new[2:5]) & set(old)
    assert encode(first, "q3", "--row-numbers --previous q1/ids.csv")[1] == old


def test_a_wrong_map_column_secret_or_name_is_pointed_out(veilmatch, encode):
    rows = veilmatch.rows("a.csv")
    _, old = encode(rows, "q1")
    previous = "--previous q1/ids.csv"
    said, _ = encode([{"key": f"k{n}"} | row for n, row in enumerate(rows)], "q2", f"{previous} --id key")
    assert "None of the 300 records" in said and "last time it was “id”" in said

    renumbered = [row | {"id": first["id"]} for row, first in zip(rows[1:], rows, strict=False)]
    assert "299 of the 299 IDs" in encode(renumbered, "q3", previous, refused=True)
    assert encode(renumbered, "q3", f"{previous} --row-numbers")[1] == old[1:]
    assert "49 of the 299 IDs" in encode(rows[:250] + renumbered[250:], "q4", previous)[0]
    others = [row | {"id": first["id"]} for row, first in zip(veilmatch.rows("b.csv"), rows, strict=True)]
    assert (
        "now have other values" in encode([row | {"first_name": "Zed"} for row in others], "q5", previous)[0]
    )

    veilmatch("secret --out other.key")
    veilmatch("fields a.csv --out fewer.json --ignore postcode")
    assert "another secret" in encode(rows, "q6", f"{previous} --secret other.key", refused=True)
    assert "not an ID map" in encode(rows, "q6", "--previous a.csv", refused=True)
    assert "input files" in encode(rows, "q6", f"{previous} --ids q1/ids.csv", refused=True)
    said = veilmatch(
        f"encode a.csv --fields fewer.json --secret key --out new.vmenc --ids new.csv {previous}"
    )
    assert "field settings are not those" in said.stderr and "was named “a”" in said.stderr


def test_the_map_of_another_table_with_some_of_the_same_people_is_pointed_out(veilmatch, encode):
    rows = veilmatch.rows("a.csv")
    encode(rows[:180], "q1", "--row-numbers")
    assert "Only 60 of the 180 records" in encode(rows[120:], "q2", "--row-numbers --previous q1/ids.csv")[0]


def test_a_damaged_map_is_refused(veilmatch, encode):
    rows = veilmatch.rows("a.csv")
    encode(rows, "q1")
    whole = Path("q1/ids.csv").read_bytes()
    for damaged in (
        whole[: len(whole) // 2],
        whole.replace(b",a007,", b",a700,"),
        whole.replace(b",d", b",e"),
    ):
        Path("damaged.csv").write_bytes(damaged)
        assert "is damaged" in encode(rows, "q2", "--previous damaged.csv", refused=True)


def test_a_map_of_the_first_release_is_carried_forward(veilmatch):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    header, *lines = Path("a.csv").read_bytes().splitlines()
    Path("moved.csv").write_bytes(b"\n".join([header, *lines[::-1]]))
    old = [row["token"] for row in veilmatch.rows("a-ids.csv")]
    command = "encode --fields fields.json --secret secret.txt --out new.vmenc"
    veilmatch(f"{command} moved.csv --previous a-ids.csv --ids 1.csv")
    assert [row["token"] for row in veilmatch.rows("1.csv")] == old[::-1]

    command += " --row-numbers"
    assert "if rows have moved" in veilmatch.refuses(f"{command} moved.csv --previous a-ids.csv --ids 2.csv")
    veilmatch(f"{command} a.csv --previous a-ids.csv --ids 2.csv")
    veilmatch(f"{command} moved.csv --previous 2.csv --ids 3.csv")
    assert [row["token"] for row in veilmatch.rows("3.csv")] == old[::-1]
