import pytest

from veilmatch.core.errors import VeilmatchError
from veilmatch.core.itemsets.baskets.sensitive import Catalogue, numbered, read_sensitive

NAMES = ("bread", "jam", "milk, whole", "red wine", "Tea", "tea", "15", "1.5")


@pytest.fixture
def read(tmp_path):
    def read_text(text):
        (tmp_path / "list.csv").write_text(text, "utf-8")
        return read_sensitive(tmp_path / "list.csv", NAMES).itemsets

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        "bread,jam\nred wine\n",
        "\ufeffjam; bread ;\r\n\r\nRed Wine;;\r\nbread;jam;jam\r\n",
        "bread jam\nred wine",
        "support,share,size,item_1,item_2\n9,0.5,2,bread,jam\n4,0.2,1,red wine,\n",
    ],
)
def test_lists_as_people_write_them(read, text):
    assert read(text) == ((0, 1), (3,))


def test_every_unknown_item_is_named_with_near_ones(read):
    with pytest.raises(VeilmatchError) as raised:
        read("bread,jam\nbraed,jam\nwine\nTEA\n1-5")
    assert str(raised.value).splitlines() == [
        "list.csv, row 2: No basket holds “braed”. Did you mean “bread”?",
        "list.csv, row 3: No basket holds “wine”. Did you mean “red wine”?",
        "list.csv, row 4: No basket holds “TEA”. Did you mean “Tea” or “tea”?",
        "list.csv, row 5: No basket holds “1-5”. Did you mean “1.5” or “15”?",
    ]


@pytest.mark.parametrize(
    ("text", "words"), [("\n,\n", "lists no itemsets"), ("first,second\nbread", "no header")]
)
def test_unusable_lists(read, text, words):
    with pytest.raises(VeilmatchError, match=words):
        read(text)


@pytest.mark.parametrize(
    ("text", "itemset"),
    [("jam, bread", (0, 1)), ('jam, "milk, whole"', (1, 2)), ("milk, whole", (2,)), ("jam + Tea", (1, 4))],
)
def test_typing(text, itemset):
    assert Catalogue(NAMES).typed(text) == itemset


def test_typing_nothing():
    with pytest.raises(VeilmatchError, match="Type the items"):
        Catalogue(NAMES).typed(" , ")


def test_itemsets_with_unknown_items_get_no_numbers():
    assert numbered([("jam", "bread"), ("jam", "eggs")], NAMES) == {("jam", "bread"): (0, 1)}
