"""The ID map, which stays with its custodian; the result that comes back; and joining the two."""

from dataclasses import dataclass
from pathlib import Path

from ...arrays import Words
from ...errors import VeilmatchError
from ...files import reading
from ...stored import Format
from ...tables.table import Column
from .labelled_csv import LabelledCsv, read_labelled, write_labelled
from .source import Source
from .tokens import token_column

ID_MAP = Format(
    "id-map", 1, "Use a backup of the ID map, or encode your table again and have it linked anew."
)
RESULT = Format("result", 1, "Ask the linkage unit to send your result again.")


@dataclass(frozen=True, eq=False)
class Resolved:
    """A custodian's own links, in the order of their table. An ID with several partners is repeated.

    `records` were encoded, from the table whose hash is `table_sha256`. `id_column` is empty if the
    IDs are row numbers.
    """

    ids: Column
    link_ids: Column
    linked_records: int
    records: int
    encoding_id: str
    id_column: str
    table_sha256: str
    paths: tuple[Path, Path]


def write_id_map(path: Path, encoding_id: str, tokens: Words, source: Source, id_column: str | None) -> None:
    facts = {"encoding": encoding_id, "table": source.sha256, "column": id_column or ""}
    write_labelled(path, ID_MAP, "id", LabelledCsv(facts, token_column(tokens).tolist(), source.ids.tolist()))


def write_result(path: Path, encoding_id: str, tokens: Column, link_ids: Column) -> None:
    """In the order of the link IDs, which says nothing of the scores."""
    pairs = sorted(zip(link_ids.tolist(), tokens.tolist(), strict=True))
    content = LabelledCsv({"encoding": encoding_id}, [pair[1] for pair in pairs], [pair[0] for pair in pairs])
    write_labelled(path, RESULT, "link_id", content)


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
    except KeyError:
        raise RESULT.damaged(result_path) from None
    ids = Column.of("id", (id_map.values[row] for row, _ in links))
    return Resolved(
        ids=ids,
        link_ids=Column.of("link_id", (link_id for _, link_id in links)),
        linked_records=len(ids.values),
        records=len(row_of),
        encoding_id=id_map.facts["encoding"],
        id_column=id_map.facts["column"],
        table_sha256=id_map.facts["table"],
        paths=(result_path, map_path),
    )


def refuse_clkhash_result(path: Path) -> None:
    with reading(path) as file:
        if b"row,link_id" in file.read(16):
            raise VeilmatchError(
                f"{path.name} is the result for a clkhash file, so it needs no ID map. Open it in a "
                "spreadsheet: it lists your linked records by row number, counted from 1."
            )
