"""The ID map, which stays with its custodian; the result that comes back; and joining the two."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...arrays import Rows, Words
from ...errors import VeilmatchError
from ...files import reading
from ...stored import Format
from ...tables.table import Column
from ..grouping.ids import person_ids, person_keys, row_keys
from .labelled_csv import LabelledCsv, read_labelled, write_labelled
from .source import Source
from .tokens import token_column, token_numbers

ID_MAP = Format(
    "id-map", 1, "Use a backup of the ID map, or encode your table again and have it linked anew."
)
RESULT = Format("result", 1, "Ask the linkage unit to send your result again.")


@dataclass(frozen=True, eq=False)
class Resolved:
    """A custodian's own links, in the order of their table. An ID with several matches is repeated.

    `records` were encoded, from the table whose hash is `table_sha256`. `id_column` is empty if the
    IDs are row numbers. `every_id` and `person_ids` have an entry for each record, linked or not, and
    `rows` are the links' places there.
    """

    ids: Column
    link_ids: Column
    rows: Rows
    every_id: Column
    person_ids: Column
    linked_records: int
    linked_people: int
    people: int
    records: int
    encoding_id: str
    id_column: str
    table_sha256: str
    paths: tuple[Path, Path]


def write_id_map(path: Path, encoding_id: str, tokens: Words, people: Rows, source: Source) -> None:
    facts = {"encoding": encoding_id, "table": source.sha256, "column": source.id_column}
    added = {"person": list(map(str, people.tolist()))}
    write_labelled(
        path, ID_MAP, "id", LabelledCsv(facts, token_column(tokens).tolist(), source.ids.tolist(), added)
    )


def write_result(path: Path, source: Source, rows: Rows, link_ids: Column, keys: Words) -> None:
    """A line for each link, in the order of the link IDs, which says nothing of the scores.

    `keys` has every row's person key. A linked person's rows that are in no link go on their first line.
    """
    people, is_other = person_ids(keys), np.isin(keys, keys[rows])
    is_other[rows] = False
    others = defaultdict(list)
    for row in np.flatnonzero(is_other).tolist():
        others[people[row]].append(source.ids[row])
    lines = sorted(
        zip(link_ids.tolist(), source.ids.take(rows).tolist(), people.take(rows).tolist(), strict=True)
    )
    links, tokens, persons = ([line[place] for line in lines] for place in range(3))
    added = {"person_id": persons, "other_tokens": [" ".join(others.pop(person, ())) for person in persons]}
    write_labelled(
        path, RESULT, "link_id", LabelledCsv({"encoding": source.encoding_id or ""}, tokens, links, added)
    )


def resolve(result_path: Path, map_path: Path) -> Resolved:
    refuse_clkhash_result(result_path)
    result = read_labelled(result_path, RESULT, {"encoding"})
    id_map = read_labelled(map_path, ID_MAP, {"encoding", "table", "column"})
    if result.facts["encoding"] != id_map.facts["encoding"]:
        raise VeilmatchError(
            f"{result_path.name} and {map_path.name} come from different encodings "
            f"({result.facts['encoding']} and {id_map.facts['encoding']}). Choose the ID map that was made "
            "with the encoded file you sent, and check that this result is yours and not your partner's."
        )
    row_of = {token: row for row, token in enumerate(id_map.tokens)}
    try:
        links = sorted(zip(map(row_of.__getitem__, result.tokens), result.values, strict=True))
        people = _person_ids(result, id_map, row_of)
    except (KeyError, ValueError):
        raise RESULT.damaged(result_path) from None
    rows, every_id = np.array([row for row, _ in links], np.int32), Column.of("id", id_map.values)
    return Resolved(
        ids=every_id.take(rows),
        link_ids=Column.of("link_id", (link_id for _, link_id in links)),
        rows=rows,
        every_id=every_id,
        person_ids=people,
        linked_records=len(np.unique(rows)),
        linked_people=len(np.unique(people.codes[rows])),
        people=len(people.values),
        records=len(row_of),
        encoding_id=id_map.facts["encoding"],
        id_column=id_map.facts["column"],
        table_sha256=id_map.facts["table"],
        paths=(result_path, map_path),
    )


def _person_ids(result: LabelledCsv, id_map: LabelledCsv, row_of: dict[str, int]) -> Column:
    """Whoever is not linked has an ID that follows from their tokens, as at the linkage unit."""
    own = np.array(id_map.added.get("person", range(len(row_of))), np.int32)
    keys = row_keys(id_map.facts["encoding"], token_numbers(id_map.tokens))
    ids = person_ids(person_keys([keys], [own])[0]).tolist()
    if result.added:
        for token, person, others in zip(
            result.tokens, result.added["person_id"], result.added["other_tokens"], strict=True
        ):
            for each in (token, *others.split()):
                ids[row_of[each]] = person
    else:  # The first release knew no people, so a person is named after their first link.
        lines = sorted(zip(result.values, result.tokens, strict=True), reverse=True)
        named = {ids[row_of[token]]: f"P{link_id[1:]}" for link_id, token in lines}
        ids = [named.get(person, person) for person in ids]
    return Column.of("person_id", ids)


def refuse_clkhash_result(path: Path) -> None:
    with reading(path) as file:
        if b"row,link_id" in file.read(16):
            raise VeilmatchError(
                f"{path.name} is the result for a clkhash file, so it needs no ID map. Open it in a "
                "spreadsheet: it lists your linked records by row number, counted from 1."
            )
