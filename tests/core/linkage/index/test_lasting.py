import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from veilmatch.core.linkage.index.decisions import carry_rulings
from veilmatch.core.linkage.index.lasting import NOBODY, Change, Log, give_ids


class Runs:
    """Call it with each row's person, as a letter. A dot is a row that is absent."""

    def __init__(self):
        self.ids, self.log, self.revision = {}, Log(), 0

    def __call__(self, letters):
        present = {row: ord(letter) for row, letter in enumerate(letters) if letter != "."}
        earlier = np.array([self.ids.get(row, NOBODY) for row in present], np.uint64)
        ended = np.array([key for row, key in self.ids.items() if row not in present], np.uint64)
        self.revision += 1
        people = np.array(list(present.values()), np.int32)
        keys, changes = give_ids(people, earlier, ended, self.log, self.revision)
        self.ids, self.log = dict(zip(present, keys.tolist(), strict=True)), self.log.then(changes)
        columns = changes.change, changes.person, changes.earlier
        self.changes = set(zip(*(each.tolist() for each in columns), strict=True))
        return self.ids

    @property
    def aliases(self):
        return dict(zip(*(each.tolist() for each in self.log.aliases()), strict=True))


def test_the_older_id_survives_a_merge_though_it_has_fewer_rows():
    run = Runs()
    oldest, middle, youngest = run("a")[0], run("abb")[1], run("abbccc")[3]
    assert set(run("abbbbb").values()) == {oldest, middle}
    assert run.changes == {(Change.MERGED, middle, youngest)}
    assert set(run("aaaaaa").values()) == {oldest}
    assert run.aliases == {middle: oldest, youngest: oldest}


def test_most_of_the_old_rows_keep_the_id_in_a_split():
    run = Runs()
    old = run("aaa")[0]
    ids = run("abbaaa")
    assert ids[1] == ids[2] == old != ids[0]
    assert run.changes == {(Change.SPLIT, ids[0], old)}


def test_an_id_is_never_given_out_again(monkeypatch):
    draws = iter([[7], [7], [NOBODY], [8], [7], [8], [9]])
    monkeypatch.setattr("secrets.token_bytes", lambda _: np.array(next(draws), np.uint64).tobytes())
    run = Runs()
    assert run("a") == {0: 7} and run(".b") == {1: 8}
    assert run.changes == {(Change.NEW, 8, NOBODY), (Change.WITHDRAWN, 7, NOBODY)}
    assert run("ab") == {0: 9, 1: 8}


@given(st.lists(st.text("abcd.", min_size=8, max_size=8), min_size=2, max_size=6))
def test_ids_follow_the_people_and_the_log_accounts_for_each(groupings):
    run, ended = Runs(), set()
    for letters in groupings:
        before, ids = run.ids, run(letters)
        old, new = set(before.values()), set(ids.values())
        assert len({(letters[row], key) for row, key in ids.items()}) == len(new) == len(set(letters) - {"."})
        assert not new & ended
        assert old & new == {key for row, key in ids.items() if before.get(row) == key}
        assert new - old <= {person for change, person, _ in run.changes if change != Change.WITHDRAWN}
        assert old - new == {
            earlier or person
            for change, person, earlier in run.changes
            if change in (Change.MERGED, Change.WITHDRAWN)
        }
        ended |= old - new
        assert run(letters) == ids and not run.changes


def test_a_ruling_follows_its_rows_and_lapses_with_them():
    rulings = ((0, 1),), ((2,), (3, 4)), ((2, 5),)
    assert carry_rulings(rulings, np.array([4, 3, 2, -1, 0, -1])) == (((4, 3),), ((2,), (0,)))
