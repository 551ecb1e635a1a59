import base64
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest

from veilmatch.core.linkage.encoding.encodings import RecordFilters
from veilmatch.core.linkage.exchange.encoded_file import read_encoded
from veilmatch.core.linkage.exchange.secret import read_secret
from veilmatch.core.tables import read_table, write_csv

ENCODE = (
    "encode {0}/table.csv --fields {0}/fields.json --secret {0}/key --out {0}/{0}.vmenc --ids {0}/ids.csv"
)
SENT = ("alice/fields.json", "alice/alice.vmenc", "bob/bob.vmenc")


def play(veilmatch, source=Path(), fields_options="", bob_options=""):
    """Each party works in a folder of its own, and only the files named here pass between them."""
    for party in ("alice", "bob", "unit"):
        Path(party).mkdir()
    shutil.copyfile(source / "a.csv", "alice/table.csv")
    shutil.copyfile(source / "b.csv", "bob/table.csv")
    veilmatch("secret --out alice/key")
    veilmatch(f"fields alice/table.csv --out alice/fields.json {fields_options}")
    for name in ("key", "fields.json"):
        shutil.copy(f"alice/{name}", "bob")
    for party, options in (("alice", ""), ("bob", bob_options)):
        veilmatch(f"{ENCODE.format(party)} {options}")
        shutil.copy(f"{party}/{party}.vmenc", "unit")
    veilmatch("link unit/alice.vmenc unit/bob.vmenc --out unit/out")
    by_link = []
    for party, result in (("alice", "for_a.csv"), ("bob", "for_b.csv")):
        shutil.copy(f"unit/out/{result}", party)
        veilmatch(f"resolve {party}/{result} --ids {party}/ids.csv --out {party}/links.csv")
        by_link.append({row["link_id"]: row["id"] for row in veilmatch.rows(f"{party}/links.csv")})
    assert by_link[0].keys() == by_link[1].keys()
    found, true = (
        {(by_link[0][link], by_link[1][link]) for link in by_link[0]},
        veilmatch.pairs(source / "truth.csv"),
    )
    return 2 * len(found & true) / (len(found) + len(true))


def test_the_order_of_a_result_says_nothing_of_the_scores(veilmatch, people):
    play(veilmatch)
    best_first = [row["link_id"] for row in veilmatch.rows("unit/out/matches.csv")]
    for result in ("for_a.csv", "for_b.csv"):
        written = [row["link_id"] for row in veilmatch.rows(f"unit/out/{result}")]
        assert written == sorted(best_first) != best_first


@pytest.mark.parametrize(
    ("options", "least_f1"),
    [
        ("", 0.98),
        ("--whole-record", 0.95),
        ("--whole-record --noise 0.05", 0.95),
        (f"--whole-record --noise {RecordFilters.most_noise}", 0.85),
    ],
)
def test_three_parties_find_their_shared_people_and_reveal_nobody(veilmatch, people, options, least_f1):
    for name in ("a.csv", "b.csv", "truth.csv"):  # IDs too long to occur by chance.
        Path(name).write_text(re.sub(r"\b[ab]\d+\b", r"patient-\g<0>", Path(name).read_text()))
    assert play(veilmatch, fields_options=options) >= least_f1

    left_home = b" ".join(Path(path).read_bytes() for path in (*SENT, *Path("unit/out").iterdir()))
    secret = read_secret(Path("alice/key"))
    assert secret not in left_home and secret.hex().encode() not in left_home
    # Shorter values occur by chance among random bytes, or as words of the report.
    values = {
        value.lower().encode()
        for table in map(read_table, (Path("a.csv"), Path("b.csv")))
        for column in table.columns
        for value in column.tolist()
        if len(value) >= (8 if value.isdigit() else 7)
    }
    assert len(values) > 1500 and b"patient-a256" in values
    # Decimals and hashes hold any digits.
    left_home = re.sub(rb"\d\.\d+|[0-9a-f]{16,}", b" ", left_home.lower())
    assert not [value for value in values if value in left_home]

    bobs_tokens = {row["token"] for row in veilmatch.rows("bob/ids.csv")}
    alices_result = Path("alice/for_a.csv").read_text()
    assert not [token for token in bobs_tokens if token[1:] in alices_result]


@pytest.mark.parametrize(("parties", "options"), [("a", ""), ("abc", ""), ("abc", "--study heart")])
def test_each_custodian_gets_the_ids_of_their_own_rows_and_no_others(veilmatch, people, parties, options):
    a, b = veilmatch.rows("a.csv"), veilmatch.rows("b.csv")
    again = [row | {"id": f"again-{row['id']}", "address": ""} for row in a[:40]]
    for party, rows in (("a", a + again), ("c", a[20:100] + b[:80])):
        write_csv(Path(f"{party}.csv"), list(rows[0]), [list(row.values()) for row in rows])
    veilmatch("secret --out key")
    veilmatch("fields a.csv --out fields.json")
    for party in parties:
        veilmatch(
            f"encode {party}.csv --fields fields.json --secret key --out {party}/x.vmenc --ids {party}/ids"
        )
    said = veilmatch(f"link {' '.join(f'{party}/x.vmenc' for party in parties)} --out out {options}").stdout
    assert ("for_c.csv only to the custodian of c/x.vmenc" in said) == ("c" in parties)
    person_of = {row["id"]: row["person_id"] for row in veilmatch.rows("out/people.csv")}
    for party in parties:
        veilmatch(f"resolve out/for_{party}.csv --ids {party}/ids --out {party}/people.csv")
        tokens = {row["id"]: row["token"] for row in veilmatch.rows(f"{party}/ids")}
        given = {row["id"]: row for row in veilmatch.rows(f"{party}/people.csv")}
        own = {token: person_of[token] for token in tokens.values()}
        assert {tokens[each]: row["person_id"] for each, row in given.items()} == own
        elsewhere = {person for token, person in person_of.items() if token not in own}
        assert all(bool(row["link_id"]) == (row["person_id"] in elsewhere) for row in given.values())
        named = set(re.findall(r"\b[tP][0-9a-f]{16}", Path(f"out/for_{party}.csv").read_text()))
        assert named <= {*own, *own.values()} and named >= elsewhere & {*own.values()}


def test_three_parties_on_febrl4_half(veilmatch, shared):
    assert play(veilmatch, shared / "data/linkage/febrl4_half") >= 0.99


def test_the_partner_maps_and_combines_columns_of_their_own(veilmatch, people):
    a, b = (
        list(zip(*(column.tolist() for column in table.columns), strict=True))
        for table in (people.a, people.b)
    )
    write_csv(
        Path("a.csv"),
        ["id", "full name", "born"],
        [(i, f"{first} {last}", born) for i, first, last, born, *_ in a],
    )
    digits = [(i, first, last, born.replace("-", "")) for i, first, last, born, *_ in b]
    write_csv(
        Path("b.csv"), ["id", "p", "q", "r", "s", "t"], [(*row, d[6:], d[4:6], d[:4]) for *row, d in digits]
    )
    assert play(veilmatch, bob_options="--field 'full name=p+q' --field born=r+s+t --date-order dmy") >= 0.9
    command = ENCODE.format("bob").replace("ids.csv", "other.csv")
    assert "NAME is one of the fields: first name, last name and born" in veilmatch.refuses(
        f"{command} --field x=p"
    )
    assert "no column “z”" in veilmatch.refuses(f"{command} --field born=z")


def test_mistakes_are_refused_by_name(veilmatch, people):
    play(veilmatch)
    veilmatch("secret --out other.key")
    veilmatch("fields a.csv --out fewer.json --ignore postcode")
    veilmatch("encode b.csv --fields bob/fields.json --secret other.key --out secret.vmenc --ids 1.csv")
    veilmatch("encode b.csv --fields fewer.json --secret bob/key --out fewer.vmenc --ids 2.csv")
    sound = Path("bob/bob.vmenc").read_bytes()
    Path("cut.vmenc").write_bytes(sound[:-100])
    Path("newer.vmenc").write_bytes(sound.replace(b"encoded 1", b"encoded 2"))
    Path("empty.vmenc").touch()
    for other, cause in {
        "secret.vmenc": "different secrets",
        "fewer.vmenc": "different field settings: only one has “postcode”",
        "cut.vmenc": "cut.vmenc is damaged",
        "empty.vmenc": "empty.vmenc is not an encoded file",
        "newer.vmenc": "newer format",
        "unit/alice.vmenc": "same file, given twice",
        "b.csv": "only tables, or only encoded files",
        "bob/ids.csv": "ids.csv is an ID map",
        "bob/bob.vmenc --secret bob/key": "without the secret",
        "bob/bob.vmenc --sheet x": "encoded already",
    }.items():
        assert cause in veilmatch.refuses(f"link alice/alice.vmenc {other} --out out")
    for command, cause in {
        "secret --out alice/key": "never overwritten",
        ENCODE.format("alice"): "never overwritten",
        "fields a.csv --out alice/key": "never overwritten",
        "fields a.csv --out a.csv": "input files",
        "fields alice/alice.vmenc --out x": "is an encoded file, not a table",
        "resolve bob/for_b.csv --ids bob/ids.csv --out alice/ids.csv": "never overwritten",
        "resolve bob/for_b.csv --ids bob/ids.csv --out bob/table.csv": "the table that you encoded",
        "fields a.csv --out x --whole-record --noise 0.2": "between 0 and 0.1",
        "resolve bob/for_b.csv --ids 1.csv --out x": "different encodings",
        "resolve alice/for_a.csv --ids bob/ids.csv --out x": "different encodings",
        "resolve bob/ids.csv --ids bob/for_b.csv --out x": "is an ID map, not a result file",
        "resolve unit/out/matches.csv --ids bob/ids.csv --out x": "not a result file",
        "encode a.csv --fields alice/key --secret alice/key --out x --ids y": "is a secret, not a field",
        "encode a.csv --fields fewer.json --secret b.csv --out x --ids y": "b.csv is not a secret",
        "encode a.csv --fields fewer.json --secret other.key --out x --ids x": "same name",
    }.items():
        assert cause in veilmatch.refuses(command)


@pytest.mark.parametrize("options", ["", "--row-numbers"])
def test_a_custodian_gets_their_own_table_with_link_ids(veilmatch, people, options):
    play(veilmatch, bob_options=options)
    command = "resolve bob/for_b.csv --ids bob/ids.csv --out linked.xlsx --table"
    veilmatch(f"{command} b.csv")
    linked = read_table(Path("linked.xlsx"))
    assert linked.names == (*people.b.names, "link_id", "person_id")
    assert linked["id"].tolist() == people.b["id"].tolist()
    ids = map(str, range(1, 301)) if options else linked["id"].tolist()
    exported = {pair for pair in zip(ids, linked["link_id"].tolist(), strict=True) if pair[1]}
    assert exported == {(row["id"], row["link_id"]) for row in veilmatch.rows("bob/links.csv")} != set()
    assert ("only by row number" if options else "linked IDs") in veilmatch.refuses(f"{command} a.csv")


def test_encode_says_what_to_send_and_warns_of_guessable_fields(veilmatch):
    write_csv(Path("t.csv"), ["id", "surname", "sex"], [(n, f"Name{n}son", "FM"[n % 2]) for n in range(40)])
    veilmatch("secret --out key")
    veilmatch("fields t.csv --out fields.json")
    said = veilmatch("encode t.csv --fields fields.json --secret key --out t.vmenc --ids ids.csv")
    assert "“sex” is easy to guess" in said.stderr and "“surname” is" not in said.stderr
    assert "Send t.vmenc to the linkage unit" in said.stdout and "not anonymous" in said.stdout


def test_clkhash_files_are_linked_by_row_number(veilmatch):
    random = np.random.default_rng(0)
    a, b = random.random((2, 200, 1000)) < 0.3
    b[100:] = a[:100] ^ (random.random((100, 1000)) < 0.03)
    for name, bits in (("a.json", a), ("b.json", b)):
        clks = [base64.b64encode(row).decode() for row in np.packbits(bits, axis=1)]
        Path(name).write_text(json.dumps({"clks": clks}))
    veilmatch("link a.json b.json --out out")
    assert veilmatch.pairs("out/matches.csv") == {(str(row), str(row + 100)) for row in range(1, 101)}
    for_a, for_b = veilmatch.rows("out/for_a.csv"), veilmatch.rows("out/for_b.csv")
    assert [row["row"] for row in for_b] == [str(row) for row in range(101, 201)]
    assert [row["link_id"] for row in for_a] == [row["link_id"] for row in for_b]
    assert "needs no ID map" in veilmatch.refuses("resolve out/for_a.csv --ids a.json --out links.csv")


def test_an_empty_result_can_still_be_opened(veilmatch, people):
    play(veilmatch)
    veilmatch("link unit/alice.vmenc unit/bob.vmenc --out none --preset paper --threshold 0")
    report = json.loads(Path("none/report.json").read_text())
    assert report["a"]["encoding_id"] == read_encoded(Path("unit/alice.vmenc")).source.encoding_id
    said = veilmatch("resolve none/for_a.csv --ids alice/ids.csv --out links.csv")
    assert f"{report['matches']} of your 300" in said.stdout
    assert len(veilmatch.rows("links.csv")) == report["matches"] < 5


def test_linking_into_a_used_folder_leaves_no_earlier_result(veilmatch, people):
    play(veilmatch)
    Path("unit/out/for_c.csv").write_text("notes of my own")
    Path("unit/out/for_d.csv").write_text("row,link_id\n1,x\n")
    veilmatch.refuses("link a.csv b.csv --out unit/out --id missing")
    said = veilmatch("link a.csv b.csv --out unit/out")
    assert "Removed an earlier run's for_a.csv, for_b.csv and for_d.csv." in said.stdout
    assert [path.name for path in Path("unit/out").glob("for_*")] == ["for_c.csv"]


def test_the_linkage_unit_is_warned_of_a_field_that_one_custodian_left_blank(veilmatch, people):
    play(veilmatch, bob_options="--field last_name=")
    said = veilmatch("link unit/alice.vmenc unit/bob.vmenc --out again").stderr
    warning = "“last_name” is blank in all records of bob.vmenc"
    assert warning in said and warning in Path("again/report.html").read_text(encoding="utf-8")
    assert warning in json.loads(Path("again/report.json").read_bytes())["notices"][0]


@pytest.mark.parametrize(
    ("filled", "warning"),
    [
        ((300, 6), "“last_name” is blank in nearly all records of b.csv"),
        ((6, 300), "“last_name” is blank in nearly all records of a.csv"),
        ((300, 100), None),
        ((12, 2), None),
    ],
)
def test_a_field_is_warned_of_only_if_just_one_file_all_but_lacks_it(veilmatch, people, filled, warning):
    for name, count in zip(("a.csv", "b.csv"), filled, strict=True):
        rows = veilmatch.rows(name)
        rows[count:] = [row | {"last_name": ""} for row in rows[count:]]
        write_csv(Path(name), list(rows[0]), [list(row.values()) for row in rows])
    said = veilmatch("link a.csv b.csv --out out")
    assert "Field last_name" in said.stdout
    assert warning in said.stderr if warning else "is blank in" not in said.stderr
