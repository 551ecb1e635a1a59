import pytest

from veilmatch.core.tables import load_table

TABLE = """surname,first name,born,postcode,paid
Lee,Ann,1980-01-31,01234,10.50
Wu,Bo,1975-12-01,00501,99.99
Roe,Cy,1990-06-15,20500,7.00
Poe,Di,2001-02-28,10210,12.25
"""


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "a.csv").write_text(text + "\n", "utf-8")
        return load_table(tmp_path / "a.csv")

    return load


@pytest.mark.parametrize("surname", ["Sum", "SUM", "Summe", "Total", "Totale", "Gesamt", "Sum Yee"])
@pytest.mark.parametrize(
    "rest",
    [",Li,,60601,8.00", ",,1985-05-05,60601,8.00", ",Li,,,", ",Li,1985-05-05,,4", ",,,10211,", ",,1985,,"],
)
def test_a_last_record_with_a_blank_cell_is_kept_whatever_its_surname(load, surname, rest):
    loaded = load(TABLE + surname + rest)
    assert loaded.table["surname"].tolist()[4:] == [surname]
    assert loaded.notes == ("a.csv: kept row 6 among the records. If that is a footer, delete it.",)


@pytest.mark.parametrize(
    "footer",
    [
        *("Total,4,,,", "Sum,,,,129.74", 'Summe,,,,"129,74 €"', "Grand total,,,,", "Total,4 patients,,,"),
        *("Total: 4", "Sum:,,,,130", "(4 rows)", "4 records selected", ",,Total,,129.74", "合计,,,,129.74"),
        *("Total,-,-,,", "Total,,,,129.74\nMean,,,,32.44", "\nSum"),
    ],
)
def test_a_real_footer_is_skipped(load, footer):
    loaded = load(TABLE + footer)
    assert len(loaded.table) == 4 and "skipped the footer" in loaded.notes[0]


def test_the_surname_sum_is_kept_above_a_footer_and_after_a_blank_id(load):
    assert load(TABLE + "Sum,Li,,60601,\nTotal,5,,,").table["surname"].tolist()[4:] == ["Sum"]
    assert len(load("id,surname,first name\n1,Lee,Ann\n2,Wu,Bo\n,Sum,Li").table) == 3


def test_the_total_of_more_rows_than_are_looked_at_is_a_footer(load):
    rows = "".join(f"Lee,Ann,{paid}\n" for paid in range(2000))
    assert len(load(f"surname,first name,paid\n{rows}Sum,,{sum(range(2000))}").table) == 2000


@pytest.mark.parametrize("last", ["TRAILER,30,20240501,,,", "Printed on 01/05/2024,Page 1 of 1,,,,"])
def test_a_last_row_far_emptier_than_any_other_is_pointed_out(tmp_path, last):
    path = tmp_path / "people.csv"
    records = [f"{n},Given{n},Family{n},1980-01-{n:02},F,York" for n in range(1, 31)]
    path.write_text("\n".join(["id,given,family,born,sex,town", *records, last]))
    assert load_table(path).notes == (
        "people.csv: kept row 32 among the records. If that is a footer, delete it.",
    )
