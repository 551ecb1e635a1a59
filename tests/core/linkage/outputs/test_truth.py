import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.linkage.outputs.truth import read_truth
from veilmatch.core.tables.table import Column

A, B = Column.of("id", ["007", "7", "NA"]), Column.of("id", ["x", "y", "z"])


def truth_of(tmp_path, text, ids_b=B):
    (tmp_path / "truth.csv").write_text(text, "utf-8")
    truth = read_truth(tmp_path / "truth.csv", (A, ids_b))
    return list(zip(*(rows.tolist() for rows in truth.rows), strict=True)), truth.notes


@pytest.mark.parametrize(
    "text",
    [
        "id_a,id_b\n007,z\nNA,x\n",
        "007,z\nNA,x",
        "left;right\r\nz;007\r\nx;NA\r\n",
        "\ufeffnote,ID B,ID A\nsure,z,007\n\nsure,x,NA\n",
        "id_a,id_b\nz,007\nx,NA\n",
    ],
)
def test_every_layout_gives_the_same_pairs(tmp_path, text):
    assert truth_of(tmp_path, text) == ([(0, 2), (2, 0)], ())


def test_the_header_settles_the_order_when_both_files_have_the_same_ids(tmp_path):
    assert truth_of(tmp_path, "id_b,id_a\n007,7\n", ids_b=A) == ([(1, 0)], ())


def test_unknown_ids_are_counted(tmp_path):
    pairs, [note] = truth_of(tmp_path, "id_a,id_b\n7,y\n8,x\n007,q\n")
    assert pairs == [(1, 1)]
    assert "left out 2 pairs" in note


def test_a_header_alone_says_that_nobody_is_shared(tmp_path):
    assert truth_of(tmp_path, "id_a,id_b\n") == ([], ())


@pytest.mark.parametrize(("text", "message"), [("id_a,id_b\n1,2\n", "No row"), ("007\n7\n", "one column")])
def test_a_file_about_something_else_is_refused(tmp_path, text, message):
    with pytest.raises(VeilmatchError, match=message):
        truth_of(tmp_path, text)
