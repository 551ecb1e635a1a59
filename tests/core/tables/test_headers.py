import pytest

from veilmatch.core.linkage.fields.column_types import heading_hint
from veilmatch.core.tables.read import load_table

RECORDS = [
    f"{n:03},Given,Family{'x' * n},1980-01-{n:02},{'FM'[n % 2]},{n + 100},0113{n},9{n}" for n in range(1, 31)
]
HEADER = "id,first name,surname,dob,sex,postcode,phone,ssn"


@pytest.fixture
def load(tmp_path):
    def load(*first_rows):
        (tmp_path / "people.csv").write_text("\n".join([*first_rows, *RECORDS]))
        return load_table(tmp_path / "people.csv", hint=heading_hint, presume_header=False)

    return load


def test_words_above_numbers_prove_no_header_beside_a_cell_that_is_a_value(load):
    assert not load("TEMP,Zzyva,Qwrt,refused,F,homeless,withheld,awaited").is_first_row_sure
    assert load("Rhif,Enw,Cyfenw,Geni,Rhyw,Cod,Ffon,Yswiriant").is_first_row_sure


@pytest.mark.parametrize(
    "labels",
    [
        "Record ID,First name,Last name,Date of birth,Sex,Postcode,Phone,SSN",
        "Rhif,Enw,Cyfenw,Geni,Rhyw,Cod,Ffon,Rhif",
    ],
)
def test_a_second_header_is_pointed_out(load, labels):
    [note] = load(HEADER, labels).notes
    assert "row 2 looks like a second header" in note


@pytest.mark.parametrize(
    "second", [HEADER, "", "---,---", "TEMP,Zzyva,Qwrt,refused,F,homeless,withheld,awaited"]
)
def test_no_other_second_row_is_taken_for_a_header(load, second):
    assert not [note for note in load(HEADER, second).notes if "second header" in note]
