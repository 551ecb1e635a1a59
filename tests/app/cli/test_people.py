"""Untidy files, linked with no option set. The cases in fixtures/cases are invented."""

import csv
import gzip
import json
import random
import shutil
from collections import Counter
from pathlib import Path

import pytest

from synthetic import invent_lookalikes, invent_people
from veilmatch.core.linkage.scoring import checks, fitting, whole_record
from veilmatch.core.tables import write_csv

CASES = Path(__file__).parents[2] / "fixtures" / "cases"
CLINICAL = {"Admission Date", "Diagnosis", "Ethnicity", "Date of death", "Cause of death", "weight", "ldl"}


def unpack(case):
    for file in (CASES / case).iterdir():
        Path(file.stem).write_bytes(gzip.decompress(file.read_bytes()))


def report(folder="out"):
    return json.loads(Path(folder, "report.json").read_text())


def edit(name, change):
    """Rewrite a table. `change` gives the rows that take each row's place."""
    with Path(name).open(newline="", encoding="utf-8") as file:
        rows = [new for row in csv.DictReader(file) for new in change(row)]
    write_csv(Path(name), list(rows[0]), (row.values() for row in rows))


def without(*columns):
    return lambda row: [{name: value for name, value in row.items() if name not in columns}]


def outcome(veilmatch, options=""):
    """F1, and the false links. The estimate of those is checked on the way."""
    veilmatch(f"link a.csv b.csv --out out {options}")
    found, true = veilmatch.pairs("out/matches.csv"), veilmatch.pairs("truth.csv")
    false = len(found - true)
    assert false / 2 - 10 <= report()["estimated_false_links"] <= 2 * false + 10
    return 2 * len(found & true) / (len(found) + len(true)), false


def groups(rows, *keys):
    members = {}
    for row in rows:
        members.setdefault(row["person_id"], set()).add(tuple(row[key] for key in keys))
    return members


@pytest.fixture(autouse=True)
def one_secret(monkeypatch):
    monkeypatch.setattr("veilmatch.workers.linkage.pipeline.new_secret", lambda: bytes(32))


@pytest.mark.parametrize(
    ("case", "matching", "least_f1", "fields"),
    [
        ("episodes_and_deaths", "all", 0.98, 7),
        ("repeats_both_files", "all", 1, 5),
        ("frequent_attenders", "all", 1, 5),
        ("payload_columns", "one-to-one", 1, 3),
        ("twins_ssn", "one-to-one", 1, 7),
        ("junior_dob_ssn", "one-to-one", 1, 7),
        ("newborns", "one-to-one", 0.99, 5),
        ("ssn4", "one-to-one", 0.997, 3),
        ("phone", "one-to-one", 0.992, 3),
        ("age", "one-to-one", 0.985, 4),
        ("two_surnames", "one-to-one", 0.99, 3),
        ("state_sex_codes", "one-to-one", 0.99, 4),
    ],
)
def test_each_case_gives_its_right_result(veilmatch, case, matching, least_f1, fields):
    unpack(case)
    assert outcome(veilmatch, f"--matching {matching}")[0] >= least_f1
    names = {field["name"] for field in report()["settings"]["fields"]}
    assert len(names) == fields and not names & CLINICAL
    assert report()["notices"] == []


def three_parties(veilmatch, first="a", options=""):
    """Each custodian's rows, with their person IDs."""
    veilmatch("secret --out key")
    veilmatch(f"fields {first}.csv --out fields.json {options}")
    for side in "ab":
        veilmatch(
            f"encode {side}.csv --fields fields.json --secret key --out {side}.vmenc --ids {side}-ids.csv"
        )
    veilmatch("link a.vmenc b.vmenc --out out")
    for side in "ab":
        veilmatch(f"resolve out/for_{side}.csv --ids {side}-ids.csv --every-row --out {side}-own.csv")
    return [veilmatch.rows(f"{side}-own.csv") for side in "ab"]


@pytest.mark.parametrize(
    ("case", "first", "options", "least_f1"),
    [
        ("episodes_and_deaths", "a", "", 0.99),
        ("episodes_and_deaths", "b", "", 0.99),
        ("episodes_and_deaths", "a", "--whole-record", 0.97),
        ("two_surnames", "a", "", 0.99),
        ("two_surnames", "b", "", 0.99),
        ("twins_ssn", "b", "", 1),
        ("ssn4", "b", "", 0.997),
        ("ssn4", "a", "--last-four", 0.997),
    ],
)
def test_custodians_get_one_person_id_for_all_of_a_persons_rows(veilmatch, case, first, options, least_f1):
    unpack(case)
    own = three_parties(veilmatch, first, options)
    assert [len(rows) for rows in own] == [len(veilmatch.rows(f"{side}.csv")) for side in "ab"]
    in_a, in_b = (groups(rows, "id") for rows in own)
    found = {(*a, *b) for person in in_a.keys() & in_b.keys() for a in in_a[person] for b in in_b[person]}
    true = veilmatch.pairs("truth.csv")
    assert 2 * len(found & true) / (len(found) + len(true)) >= least_f1
    assert not CLINICAL & {field["name"] for field in report()["settings"]["fields"]}
    at_the_unit = Counter(row["person_id"] for row in veilmatch.rows("out/people.csv"))
    assert at_the_unit == Counter(row["person_id"] for rows in own for row in rows)
    assert len(veilmatch.rows("out/for_a.csv")) == report()["matches"]


def test_people_do_not_depend_on_the_matching_and_rows_obey_it(veilmatch):
    unpack("repeats_both_files")
    for matching, links in (("one-to-one", 1000), ("one-to-many", 1000), ("all", 2000)):
        veilmatch(f"link a.csv b.csv --out {matching} --matching {matching}")
        pairs = veilmatch.pairs(f"{matching}/matches.csv")
        assert len(pairs) == links and pairs <= veilmatch.pairs("truth.csv")
        assert Path(matching, "people.csv").read_bytes() == Path("one-to-one/people.csv").read_bytes()
    assert len({a for a, _ in veilmatch.pairs("one-to-one/matches.csv")}) == 1000
    assert [report("all")[key] for key in ("people", "shared_people")] == [1500, 500]


def test_a_file_said_to_have_each_person_once_is_doubted_if_it_repeats_some(veilmatch, people):
    edit("a.csv", lambda row: [row, row | {"id": f"again-{row['id']}"}])
    said = veilmatch("link a.csv b.csv --out out --once a --once b").stderr
    assert "a is said to have each person once" in said and "b is said" not in said


def test_the_papers_rule_joins_the_same_people_under_any_matching(veilmatch):
    invent_people(300, profile="voters").write(Path())
    for matching in ("one-to-one", "all"):
        veilmatch(f"link a.csv b.csv --out {matching} --preset paper --threshold 0.7 --matching {matching}")
    assert report("all")["matches"] > report("one-to-one")["matches"]
    assert Path("all/people.csv").read_bytes() == Path("one-to-one/people.csv").read_bytes()


def test_an_earlier_address_or_name_helps_the_link(veilmatch):
    """No one row of these women is enough: one has the old name, and the other only the old address."""
    invent_people(600).write(Path())
    rows = [(f"b{n}x", f"Ann{'aeiou'[n]}", "Newname", "", f"{n} Elm St", "", "Oldname") for n in range(5)]
    edit("b.csv", lambda row: [row | {"maiden name": ""}])
    with Path("b.csv").open("a") as file:
        file.writelines(",".join(row) + "\n" for row in rows)
    edit("a.csv", lambda row: [row | {"patient no": row["id"]}])
    with Path("a.csv").open("a") as file:
        for n in range(5):
            file.write(f"a{n}x,Ann{'aeiou'[n]},Oldname,195{n}-05-05,{n} Far Rd,11111,p{n}\n")
            file.write(f"a{n}y,Ann{'aeiou'[n]},Thirdname,195{n}-05-05,{n} Elm St,22222,p{n}\n")
    assert "Person numbers" in veilmatch("link a.csv b.csv --out out").stdout
    people = groups(veilmatch.rows("out/people.csv"), "id").values()
    assert all({(f"a{n}x",), (f"a{n}y",), (f"b{n}x",)} in people for n in range(5))


def test_a_few_repeated_rows_cost_no_links(veilmatch):
    invent_people(2000, profile="voters").write(Path())
    before, _ = outcome(veilmatch)
    linked, draw = {a for a, _ in veilmatch.pairs("truth.csv")}, random.Random(1)
    edit(
        "a.csv",
        lambda r: [r, r | {"id": r["id"] + "x"}][: 1 + (r["id"] not in linked and draw.random() < 0.07)],
    )
    assert outcome(veilmatch)[0] >= before - 0.003
    assert report()["a"]["people"] <= 2005 < report()["a"]["records"]


@pytest.mark.parametrize(
    ("case", "dropped"),
    [
        ("twins_ssn", ["ssn"]),
        ("twins_ssn", ["ssn", "sex"]),
        ("junior_dob_ssn", ["ssn", "suffix"]),
    ],
)
def test_relatives_are_kept_apart_by_a_name_or_a_birth_alone(veilmatch, case, dropped):
    unpack(case)
    for name in ("a.csv", "b.csv"):
        edit(name, without(*dropped))
    assert outcome(veilmatch)[1] <= 2


def test_with_no_birth_date_sons_with_their_own_numbers_are_doubtful(veilmatch):
    unpack("junior_dob_ssn")
    for name in ("a.csv", "b.csv"):
        edit(name, without("dob", "suffix"))
    outcome(veilmatch)
    true = veilmatch.pairs("truth.csv")
    for row in veilmatch.rows("out/matches.csv"):
        assert (float(row["probability"]) > 0.9) == ((row["id_a"], row["id_b"]) in true)


def test_a_suffix_inside_the_surname_tells_father_from_son(veilmatch):
    unpack("junior_dob_ssn")
    for name in ("a.csv", "b.csv"):
        edit(
            name,
            lambda row: without("ssn", "dob", "suffix")(
                row | {"last_name": f"{row['last_name']} {row['suffix']}"}
            ),
        )
    assert outcome(veilmatch)[1] <= 3


def test_twins_in_one_file_stay_two_people_even_if_a_row_fits_both(veilmatch):
    unpack("episodes_and_deaths")
    with Path("a.csv").open("a") as file:
        for n, (name, number) in enumerate(
            [("Ola", "4441112223"), ("Baby Girl", ""), ("Una", "7779998881")] * 2
        ):
            file.write(
                f"T{n},,{name},Quill,05/05/2024,2,1 Nest Lane,BD1 1AA,{number},White,01/01/2025,J18.9\n"
            )
    veilmatch("link a.csv b.csv --out out")
    person = {row["id"]: row["person_id"] for row in veilmatch.rows("out/people.csv")}
    assert person["T0"] == person["T3"] != person["T2"] == person["T5"]


def test_a_number_that_differs_is_a_veto_only_where_numbers_are_firm(veilmatch):
    draw = random.Random(1)
    for share, is_linked in ((0, False), (0.08, True)):
        unpack("twins_ssn")
        matches = sorted(b for _, b in veilmatch.pairs("truth.csv"))
        wrong = {matches[0], *draw.sample(matches, int(share * len(matches)))}
        edit(
            "b.csv",
            lambda r, wrong=wrong: [
                r | {"ssn": str(draw.randrange(10**8, 10**9))} if r["id"] in wrong else r
            ],
        )
        veilmatch("link a.csv b.csv --out out")
        assert (matches[0] in {b for _, b in veilmatch.pairs("out/matches.csv")}) is is_linked


def test_a_person_number_that_strangers_share_is_not_followed(veilmatch):
    unpack("episodes_and_deaths")
    first, second = veilmatch.rows("a.csv")[:2]
    edit("a.csv", lambda row: [row | {"Hospital No": first["Hospital No"]} if row == second else row])
    assert "person number of 1 row was not followed" in veilmatch("link a.csv b.csv --out out").stderr
    person = {row["id"]: row["person_id"] for row in veilmatch.rows("out/people.csv")}
    assert person[first["Episode ID"]] != person[second["Episode ID"]]


def test_names_decide_among_strangers_with_one_birth_date_and_country(veilmatch):
    invent_lookalikes(1500).write(Path())
    assert outcome(veilmatch)[0] >= 0.9


def test_a_field_that_never_agrees_is_named_and_vetoes_nothing(veilmatch):
    unpack("twins_ssn")
    edit(
        "b.csv",
        lambda row: [
            row | {"dob": f"{2000 + hash(int(row['ssn'])) % 25}-0{row['ssn'][3].replace('0', '1')}-15"}
        ],
    )
    assert outcome(veilmatch)[0] >= 0.97
    assert [notice[:32] for notice in report()["notices"]] == ["“dob” agrees on almost no links "]


def test_custodians_with_different_codes_are_warned(veilmatch):
    unpack("state_sex_codes")
    for name in ("a.csv", "b.csv"):
        edit(name, without("sex"))
    three_parties(veilmatch)
    [notice] = report()["notices"]
    assert notice.startswith("“state” agrees on almost no links")


@pytest.fixture
def in_one_process(monkeypatch, pool):
    """So that the scoring sees what a test has changed."""
    monkeypatch.setattr(pool, "call", lambda function, *arguments, **_: function(*arguments))


def test_exact_agreements_overrule_a_model_that_finds_nobody(veilmatch, in_one_process, monkeypatch):
    unpack("payload_columns")
    monkeypatch.setattr(fitting.Scored, "odds", lambda _, odds: 0 * odds)
    veilmatch("link a.csv b.csv --out out")
    [notice] = report()["notices"]
    assert notice.startswith("600 pairs of people agree exactly") and "Do not rely" in notice
    assert (report()["matches"], report()["exact_agreements"]) == (0, 600)
    assert report()["estimated_missed_links"] == pytest.approx(600, abs=5)


def test_files_that_agree_in_all_but_the_names_are_not_said_to_share_nobody(veilmatch):
    invent_people(500, edits=0).write(Path())
    for name, letters in (("a.csv", "abcdef"), ("b.csv", "uvwxyz")):
        draw = random.Random(name)
        edit(
            name,
            lambda r, letters=letters, draw=draw: [
                {
                    "id": r["id"],
                    "full name": "".join(draw.choices(letters, k=9)),
                    "birth_date": r["birth_date"],
                    "postcode": r["postcode"],
                }
            ],
        )
    veilmatch("link a.csv b.csv --out out")
    assert "since their names do not" in report()["notices"][0]


@pytest.mark.parametrize(("learner", "options"), [(fitting, ""), (whole_record, "--whole-record")])
def test_a_fit_that_does_not_settle_says_so(veilmatch, people, in_one_process, monkeypatch, learner, options):
    veilmatch(f"link a.csv b.csv --out settled {options}")
    monkeypatch.setattr(learner, "MOST_ROUNDS", 1)
    veilmatch(f"link a.csv b.csv --out out {options}")
    assert (report("settled")["notices"], report()["notices"]) == ([], [checks.NOT_CONVERGED])


def test_roles_can_be_corrected(veilmatch):
    unpack("episodes_and_deaths")
    said = veilmatch("link a.csv b.csv --out out --person '' --ignore 'NHS No'").stdout
    assert "Person numbers" not in said and "NHS" not in said
    assert "Field Diagnosis" in veilmatch("fields a.csv --out fields.json --use diagnosis").stdout
    assert "b.csv has no unused column" in veilmatch.refuses("link a.csv b.csv --out out --use Ethnicity")
    assert "no column “x” to take person numbers" in veilmatch.refuses(
        "link a.csv b.csv --out out --person x"
    )


def test_a_repeated_patient_number_is_not_taken_for_the_row_id(veilmatch):
    unpack("episodes_and_deaths")
    edit("a.csv", lambda row: [{"MRN": row.pop("Hospital No"), **without("Episode ID")(row)[0]}])
    said = veilmatch("link a.csv b.csv --out out").stdout
    assert "row numbers ↔ Registration No" in said and "MRN ↔ none" in said


def test_tables_with_no_personal_column_use_them_all_and_keep_like_things_apart(veilmatch):
    draw = random.Random(1)
    answers = [[draw.randrange(1930, 2000), *draw.choices(range(1, 8), k=7)] for _ in range(900)]
    header = ["id", "birth year", "weight class", *(f"q{n}" for n in range(6))]
    write_csv(Path("a.csv"), header, ([f"a{n}", *row] for n, row in enumerate(answers[:600])))
    write_csv(Path("b.csv"), header, ([f"b{n}", *row] for n, row in enumerate(answers) if n >= 300))
    write_csv(Path("truth.csv"), ["id_a", "id_b"], ((f"a{n}", f"b{n}") for n in range(300, 600)))
    assert outcome(veilmatch)[0] >= 0.99
    assert len(report()["settings"]["fields"]) == 8 and report()["a"]["people"] == 600


def test_a_file_of_the_first_release_is_grouped_by_the_unit_and_still_links(veilmatch):
    first = CASES.parent / "formats" / "1"
    for name in ("a.vmenc", "a-ids.csv", "b.csv", "fields.json", "secret.txt"):
        shutil.copy(first / name, name)
    veilmatch("encode b.csv --fields fields.json --secret secret.txt --out b.vmenc --ids b-ids.csv")
    veilmatch("link a.vmenc b.vmenc --out out")
    for side in "ab":
        veilmatch(f"resolve out/for_{side}.csv --ids {side}-ids.csv --out {side}-own.csv")
    people = groups([*veilmatch.rows("a-own.csv"), *veilmatch.rows("b-own.csv")], "id")
    assert sorted(map(sorted, people.values())) == [[("007",), ("b3",)], [("=1+1",), ("b2",)]]


def households(change, repeated=False):
    """Careful files in which 30 more people of A have a relative in B, or in both files."""
    invent_people(600, overlap=0.5, edits=0).write(Path())
    draw = random.Random(1)
    for name in ("a.csv", "b.csv"):
        edit(name, lambda row: [row | {"sex": "MF"[len(row["first_name"]) % 2]}])
    with Path("a.csv").open("a") as a, Path("b.csv").open("a") as b:
        for n, row in enumerate(zip(*(c.tolist() for c in invent_people(30, seed=5).a.columns), strict=True)):
            person = dict(zip(("id", "first", "last", "born", "address", "postcode"), row, strict=True))
            lines = [
                ",".join([*(each | {"id": f"{letter}{n}"}).values(), "F\n"])
                for letter, each in (("x", person), ("y", person | change(person, draw)))
            ]
            a.writelines(lines[: 1 + repeated])
            b.write(lines[1])
    if repeated:
        edit("a.csv", lambda row: [row, row | {"id": row["id"] + "again"}])


def twin(person, draw):
    return {"first": draw.choice(["Ruth", "Stacey", "Yolanda", "Gwen", "Phoebe", "Heidi"])}


def namesake_child(person, draw):
    year = int(person["born"][:4]) + draw.randint(20, 35)
    return {"born": f"{year}-0{draw.randint(1, 9)}-{draw.randint(10, 28)}"}


@pytest.mark.parametrize("relative", [twin, namesake_child])
def test_in_careful_files_one_firm_field_is_enough_to_leave_relatives_unlinked(veilmatch, relative):
    households(relative)
    assert outcome(veilmatch)[1] <= 3


def test_twins_of_one_sex_are_not_merged_where_rows_repeat(veilmatch):
    households(twin, repeated=True)
    veilmatch("link a.csv b.csv --out out")
    person = {row["id"]: row["person_id"] for row in veilmatch.rows("out/people.csv") if row["source"] == "a"}
    assert all(person[f"x{n}"] == person[f"x{n}again"] for n in range(30))
    assert sum(person[f"x{n}"] == person[f"y{n}"] for n in range(30)) <= 2


def test_twins_with_numbers_that_follow_each_other_are_not_linked(veilmatch):
    unpack("twins_ssn")
    numbers = {(row["address"], row["dob"]): int(row["ssn"]) for row in veilmatch.rows("a.csv")}
    matches = {b for _, b in veilmatch.pairs("truth.csv")}
    edit(
        "b.csv",
        lambda r: [
            r if r["id"] in matches else r | {"ssn": numbers.get((r["address"], r["dob"]), int(r["ssn"])) + 1}
        ],
    )
    assert outcome(veilmatch)[1] == 0


def test_a_national_number_alone_joins_a_persons_rows(veilmatch):
    draw = random.Random(1)
    numbers = [draw.randrange(10**9, 10**10) for _ in range(750)]
    for name, own in (("a.csv", numbers[:500]), ("b.csv", numbers[250:])):
        rows = [(number, draw.randrange(50, 99)) for number in own for _ in range(draw.randint(1, 4))]
        write_csv(Path(name), ["nhs_number", "weight"], rows)
    veilmatch("link a.csv b.csv --out out")
    assert [report()[key] for key in ("people", "shared_people", "notices")] == [750, 250, []]
