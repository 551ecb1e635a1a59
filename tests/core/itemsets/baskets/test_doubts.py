import pytest

from ....basket_files import read_baskets


def orders(baskets):
    return "Order,Item\n" + "".join(f"{n},{item}\n" for n, items in enumerate(baskets) for item in items)


@pytest.mark.parametrize(
    ("text", "reason", "advice"),
    [
        ("jam\ntea\n", "one item", "separator"),
        (orders("abcabc"), "one item", "columns of IDs"),
        (orders(["abcdefghijklmnop"] * 5), "5 baskets, with 16 of the 16 items", "columns of IDs"),
        (orders(["ax", "bx", "cdx"] * 9), "“x” is in just about every basket", "columns of IDs"),
        ("jam,tea,checked\neggs,checked\n" * 20, "“checked” is in just about every", "delete its column"),
    ],
)
def test_odd_baskets_cast_doubt_on_the_reading(tmp_path, text, reason, advice):
    (tmp_path / "shop.csv").write_text(text)
    file = read_baskets(tmp_path / "shop.csv")
    [doubt] = file.doubts
    assert reason in doubt and any(note.startswith(doubt) and advice in note for note in file.notes)


def test_ordinary_baskets_cast_none(tmp_path):
    (tmp_path / "shop.csv").write_text(orders(["ab", "bc", "cde"] * 9))
    assert read_baskets(tmp_path / "shop.csv").doubts == ()
