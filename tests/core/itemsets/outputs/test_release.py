import gzip
from collections import Counter
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from python_calamine import load_workbook

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.itemsets import Itemsets
from veilmatch.core.itemsets.checking.findings import Changes, Detectability
from veilmatch.core.itemsets.checking.verification import verify
from veilmatch.core.itemsets.hiding.interface import Answer, Sanitisation
from veilmatch.core.itemsets.outputs.release import arrange, release_notes, write_release

from ....basket_files import read_baskets


def answer_of(file, added, sensitive_count=0):
    """Puts the added baskets after the first real one."""
    real, rows = len(file.baskets), len(file.baskets) + len(added)
    counts = np.array([sensitive_count])
    check = verify(file.baskets, file.baskets.rows, Fraction(1, 2), [(0,)])
    check = replace(check, rows_after=rows, sensitive=Changes(Itemsets.of([[0]]), counts, counts))
    order = np.array([0, *range(real, rows), *range(1, real)])
    return Answer(Sanitisation(Itemsets.of(added), order, Fraction(0), Detectability(())), check)


@pytest.fixture
def opened(tmp_path):
    def open_text(text, name="in.csv"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_baskets(tmp_path / name)

    return open_text


SHAPES = [
    ("2 1 \n3\n", "1 2\n1 2 3\n3\n"),
    ("2 1 -1\n3 -1\n", "1 2 -1\n1 2 3 -1\n3 -1\n"),
    ("2 -1 1 -1 -2\n3 -1 -2\n", "1 -1 2 -1 -2\n1 -1 2 -1 3 -1 -2\n3 -1 -2\n"),
    ("b; a;a\nc\n", "a;b\na;b;c\nc\n"),
    ("\ufeffé,a\nc\n", "\ufeffa,é\na,c,é\nc\n"),
    ("item1,item2\nb,a\nc,\n", "item1,item2,item3\na,b,\na,b,c\nc,,\n"),
    ('id,items\n1,"b, a"\n3,c\n', 'id,items\n1,"a, b"\n2,"a, b, c"\n3,c\n'),
    ('id,items\n1,"{b,a}"\n3,{c}\n', 'id,items\n1,"{a,b}"\n2,"{a,b,c}"\n3,{c}\n'),
    (
        """items,shop,id\n"['b, c', ""a's""]",N,1\n['d'],S,3\n""",
        """id,items\n1,"[""a's"", 'b, c']"\n2,"[""a's"", 'b, c', 'd']"\n3,['d']\n""",
    ),
    ("item2,item1,id\nb,a,1\n,c,3\n", "id,item2,item1,item3\n1,a,b,\n2,a,b,c\n3,c,,\n"),
    ("item,price,order\nb,2,A1\na,3,A1\nc,1,A3\n", "item,order\na,A1\nb,A1\na,A2\nb,A2\nc,A2\nc,A3\n"),
    (
        "id,c,d,b,a,note\n1,no,no,yes,yes,hi\n3,yes,no,no,no,ho\n",
        "id,c,d,b,a\n1,no,no,yes,yes\n2,yes,no,yes,yes\n3,yes,no,no,no\n",
    ),
]


@pytest.mark.parametrize(("text", "expected"), SHAPES)
def test_the_export_has_the_shape_of_the_input(opened, tmp_path, text, expected):
    file = opened(text)
    release = arrange(file, answer_of(file, [[0, 1, 2]]))
    write_release(tmp_path / "out.csv", release, file.layout)
    write_release(tmp_path / "out.csv.gz", release, file.layout)
    assert (tmp_path / "out.csv").read_text("utf-8") == expected
    assert gzip.decompress((tmp_path / "out.csv.gz").read_bytes()) == (tmp_path / "out.csv").read_bytes()


def test_a_workbook_keeps_names_that_look_like_formulas_or_numbers(opened, tmp_path):
    file = opened("=A1,007\n007\n")
    write_release(tmp_path / "out.xlsx", arrange(file, answer_of(file, [[1]])), file.layout)
    again = read_baskets(tmp_path / "out.xlsx").baskets
    assert (again.names, again.rows.tolist()) == (("007", "=A1"), [(0, 1), (1,), (0,)])


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("a,b\n1,0\n1,1\n", [["a", "b"], [1, 0], [0, 1], [1, 1]]),
        ("7 -1\n7 8 -1\n", [["7", ""], ["8", ""], ["7", "8"]]),
    ],
)
def test_a_workbook_has_ticks_as_numbers_and_a_cell_for_each_item(opened, tmp_path, text, cells):
    file = opened(text)
    write_release(tmp_path / "out.xlsx", arrange(file, answer_of(file, [[1]])), file.layout)
    assert load_workbook(tmp_path / "out.xlsx").get_sheet_by_index(0).to_python() == cells


def test_ids_past_the_last_are_shuffled_in_reported_and_the_same_each_time(opened):
    file = opened("order,item,price\n" + "".join(f"{order},{'ab'[order % 2]},1\n" for order in range(100)))
    extension = answer_of(file, [[0, 1]] * 20)
    release = arrange(file, extension)
    by_id = dict(zip(map(int, release.ids), release.baskets.rows.tolist(), strict=True))
    assert by_id == {order: (order % 2,) if order < 100 else (0, 1) for order in range(120)}
    assert 2 < sum(int(one) >= 100 for one in release.ids[:60]) < 18
    assert arrange(file, extension).ids == release.ids
    dropped, outside, *_ = release_notes(file.layout, release)
    assert "“price”" in dropped and "20 added baskets" in outside

    renumbered = arrange(file, extension, renumber=True)
    assert renumbered.ids == [str(number) for number in range(1, 121)]
    assert Counter(renumbered.baskets.rows.tolist()) == Counter(by_id.values())
    assert release_notes(file.layout, renumbered)[:2] == (dropped, "")


def test_what_is_not_hidden_is_never_written(opened, tmp_path):
    file = opened("a,b\na\n")
    release = arrange(file, answer_of(file, [[1]], sensitive_count=2))
    with pytest.raises(VeilmatchError, match="still frequent"):
        write_release(tmp_path / "out.csv", release, file.layout)
    with pytest.raises(VeilmatchError, match="cannot write"):
        write_release(tmp_path / "out.ods", replace(release, is_hidden=True), file.layout)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_column_of_ids_with_no_heading_is_not_given_one(opened, tmp_path):
    file = opened(",a,b\n" + "".join(f"{row},True,{row % 2 == 0}\n" for row in range(30)))
    write_release(tmp_path / "out.csv", arrange(file, answer_of(file, [[1]])), file.layout)
    assert (tmp_path / "out.csv").read_text().startswith(",a,b\n")
    assert read_baskets(tmp_path / "out.csv").baskets.names == ("a", "b")
