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


def people_of(tmp_path, text, ids=(A, B, B)):
    (tmp_path / "truth.csv").write_text(text, "utf-8")
    truth = read_truth(tmp_path / "truth.csv", ids, ["one", "two", "three"][: len(ids)])
    people = truth.people.tolist()
    return [people.index(person) if person >= 0 else None for person in people], truth.notes


@pytest.mark.parametrize("ids", [(A, B), (A, B, B)])
@pytest.mark.parametrize("header", ["", "source,id,person\n", "file,row,who\n"])
def test_true_people_are_known_by_source_and_id(tmp_path, header, ids):
    people, notes = people_of(tmp_path, f"{header}one,007,p\ntwo,z,p\none,NA,q\ntwo,y,\ntwo,7,q\n", ids)
    assert people[:6] == [0, None, 2, None, None, 0]
    assert "left out 1 row with a source or an ID" in notes[0]
    assert f"leave out {3 * len(ids) - 3} rows" in notes[1]


def test_the_headings_of_true_people_may_be_in_any_order(tmp_path):
    assert people_of(tmp_path, "Person,x,ID,Source\n1,,x,one\n2,,y,one\n1,,z,one\n", [B]) == ([0, 1, 0], ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id_a,id_b\n007,x\n", "has 2 columns. It needs the columns source, id and person"),
        ("source,id,person\nother,x,1\n", "each row of “one”, “two” and “three”"),
        ("one,7,p\none,7,q\n", "two different people"),
    ],
)
def test_a_file_that_gives_no_true_people_is_refused(tmp_path, text, message):
    with pytest.raises(VeilmatchError, match=message):
        people_of(tmp_path, text)
