import re
from pathlib import Path

import pytest

from ...removals import shop_with_totals, totals_add_up

HIDE = "hide shop.csv --min-support 30% --sensitive private.csv --margin 7% --out out.csv"


@pytest.fixture(autouse=True)
def shop(veilmatch):
    Path("shop.csv").write_text(shop_with_totals())
    Path("private.csv").write_text("KETTLE,TEAPOT\n")


def test_each_warning_names_the_flag_that_answers_it(veilmatch):
    said = veilmatch(f"{HIDE} --method remove").stderr
    assert "“total” (5 orders). --mend" in said and "--drop-returns" in said and "not anonymous" in said
    assert set(Path("out.csv").read_text().splitlines()) < set(shop_with_totals().splitlines())
    said = veilmatch(f"{HIDE} --method remove --mend --drop-returns").stderr
    assert "--mend" not in said and "--drop-returns" not in said
    assert totals_add_up(Path("out.csv").read_text()) and ",-1," not in Path("out.csv").read_text()


def test_a_telling_total_is_not_to_be_sent_unless_left_out(veilmatch):
    said = veilmatch(f"{HIDE} --method remove --note note.txt").stdout
    assert "Not fit to share" in said and "Send note.txt" not in said
    said = veilmatch(f"{HIDE} --method remove --note note.txt --drop-column total").stdout
    assert "Send note.txt" in said and "total" not in Path("out.csv").read_text()
    assert "columns were left out" in " ".join(Path("note.txt").read_text().split())
    assert "cannot be left out" in veilmatch.refuses(f"{HIDE} --method remove --drop-column product")


def test_flags_of_the_other_way_of_hiding_are_refused(veilmatch):
    assert "adds none" in veilmatch.refuses(f"{HIDE} --method remove --renumber")
    assert "after removal" in veilmatch.refuses(f"{HIDE} --mend")
    assert "input files" in veilmatch.refuses(f"{HIDE} --note shop.csv")


@pytest.mark.parametrize(("method", "kind"), [("remove", "taken out"), ("auto", "Made-up baskets")])
def test_the_note_says_what_was_done_and_nothing_that_was_hidden(veilmatch, method, kind):
    veilmatch(f"{HIDE} --method {method} --note note.txt")
    note = " ".join(Path("note.txt").read_text().split())
    assert kind in note and "NOT FIT FOR" in note
    assert not re.search(r"kettle|teapot|\.csv|/|\\", note, re.IGNORECASE)
    level, *bounds = re.findall(r"\d[\d.,]*%?", note)
    assert level == "50%" and bounds and set(bounds) <= {"5%", "10%", "25%", "50%", "75%"}

    def shares(name):
        lines = [line for line in veilmatch.rows(name) if line.get("qty") != "-1"]
        orders = len({line["order"] for line in lines})
        return [sum(line["product"] == item for line in lines) / orders for item in ("KETTLE", "TEAPOT")]

    moved = max(abs(new / old - 1) for old, new in zip(shares("shop.csv"), shares("out.csv"), strict=True))
    assert moved < int(bounds[0].rstrip("%")) / 100
