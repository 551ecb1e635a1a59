import io
from dataclasses import replace
from datetime import date
from pathlib import Path

import pyreadstat
import pytest

from synthetic import invent_people
from veilmatch.core.itemsets.baskets.source import BasketOptions
from veilmatch.core.itemsets.outputs.project import HideProject, HideSettings, write_project
from veilmatch.core.linkage.outputs.exports import resolved_table
from veilmatch.core.tables import read_table
from veilmatch.workers.itemsets.baskets import open_project
from veilmatch.workers.linkage.parties import open_result
from veilmatch.workers.linkage.reading import FileChoice, read_files

from ...basket_files import read_baskets
from ...table_files import cells, save_as

SHOP = [("jam", "thé")] * 12 + [("jam",)] * 10 + [("thé",)] * 10 + [("eggs",)] * 8
PAIRS = [(f"{2 * order:03}", item) for order, basket in enumerate(SHOP) for item in basket]
SHAPES = {
    "orders": dict(zip(("order", "product"), zip(*PAIRS, strict=True), strict=True)),
    "rows": {"item1": [b[0] for b in SHOP], "item2": [b[1] if b[1:] else "" for b in SHOP]},
    "ticks": {item: [int(item in basket) for basket in SHOP] for item in ("eggs", "jam", "thé")},
}
WESTERN = "Western European (Windows-1252)"


def columns_of(table):
    return {column.name: column.tolist() for column in table.columns}


def baskets_in(name):
    baskets = read_baskets(Path(name)).baskets
    return list(map(baskets.named, baskets.rows.tolist()))


def encode_both(veilmatch, table="b.csv"):
    """Returns what was said about `table`, which is B."""
    veilmatch("secret --out key")
    said = [veilmatch(f"fields {table} --out fields.json").stderr]
    for side, name in (("a", "a.csv"), ("b", table)):
        encoded = veilmatch(
            f"encode {name} --fields fields.json --secret key --out {side}.vmenc --ids {side}.ids"
        )
    veilmatch("link a.vmenc b.vmenc --out unit")
    return [*said, encoded.stderr]


def test_every_format_gives_the_links_of_csv(veilmatch):
    people = invent_people(300, edits=0)
    people.write(Path())
    columns = columns_of(people.b)
    columns["birth_date"] = list(map(date.fromisoformat, columns["birth_date"]))
    veilmatch("link a.csv b.csv --out csv")
    for ending in ("dta", "sav", "xpt", "parquet", "txt"):
        veilmatch(f"link a.csv {save_as(Path(f'b.{ending}'), columns)} --out {ending}")
        assert veilmatch.pairs(f"{ending}/matches.csv") == veilmatch.pairs("csv/matches.csv") != set()


def test_true_pairs_may_be_in_a_stata_file(veilmatch, people):
    save_as(Path("truth.dta"), columns_of(read_table(Path("truth.csv"))))
    said = veilmatch("link a.csv b.csv --out out --truth truth.dta")
    assert "left out" not in said.stderr and "F1" in said.stdout


@pytest.mark.parametrize(
    ("out", "read"), [("out.dta", pyreadstat.read_dta), ("out.sav", pyreadstat.read_sav)]
)
def test_a_workbooks_ids_reach_stata_and_spss_as_shown(veilmatch, people, out, read):
    save_as(Path("b.xlsx"), columns_of(people.b) | {"id": range(300)}, formats={"id": "000000"})
    encode_both(veilmatch, "b.xlsx")
    veilmatch(f"resolve unit/for_b.csv --ids b.ids --table b.xlsx --out {out}")
    stored, _ = read(io.BytesIO(Path(out).read_bytes()), output_format="dict")
    assert stored["id"] == [f"{number:06}" for number in range(300)] and any(stored["link_id"])


def test_a_copy_of_a_typed_table_comes_with_a_note_on_what_it_loses(veilmatch, people):
    encode_both(veilmatch)
    resolve = "resolve unit/for_b.csv --ids b.ids --out out.sav"
    for name in ("b.sav", "b.dta", "b.parquet"):
        save_as(Path(name), columns_of(people.b))
        assert (
            f"{name}: in the copy, numbers and dates are text"
            in veilmatch(f"{resolve} --table {name}").stderr
        )
    assert "in the copy" not in veilmatch(f"{resolve} --table b.csv").stderr + veilmatch(resolve).stderr


def test_a_stray_byte_is_remarked_on_wherever_a_table_is_read(veilmatch, people):
    for name in ("b.csv", "truth.csv"):
        Path(name).write_bytes(Path(name).read_bytes().rstrip() + b"\xa0\n")
    linked = veilmatch("link a.csv b.csv --out out --truth truth.csv").stderr
    assert f"truth.csv: read in the encoding {WESTERN}. If letters look wrong, save it as UTF-8" in linked
    said = [linked, *encode_both(veilmatch)]
    said.append(veilmatch("resolve unit/for_b.csv --ids b.ids --table b.csv --out out.csv").stderr)
    for each in said:
        assert f"b.csv: read in the encoding {WESTERN}" in each and "--encoding" in each


@pytest.mark.parametrize("shape", SHAPES)
def test_a_stray_byte_is_remarked_on_once_for_baskets_and_for_their_list(veilmatch, shape):
    rows = [list(SHAPES[shape]), *zip(*SHAPES[shape].values(), strict=True)]
    Path("shop.csv").write_bytes("\n".join(",".join(map(str, row)) for row in rows).encode() + b"\xa0")
    Path("list.csv").write_bytes(b"jam\xa0")
    said = veilmatch("hide shop.csv --min-support 50% --sensitive list.csv --out out.csv").stderr
    assert said.count(WESTERN) == 2 and "--encoding" in said and "list.csv: read in the encoding" in said


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("ending", [".dta", ".sav", ".parquet"])
def test_baskets_of_every_shape_and_format(tmp_path, shape, ending):
    assert baskets_in(save_as(tmp_path / f"shop{ending}", SHAPES[shape])) == SHOP


@pytest.mark.parametrize("shape", ["orders", "ticks"])
def test_baskets_of_fixed_width(tmp_path, shape):
    assert baskets_in(save_as(tmp_path / "shop.txt", SHAPES[shape])) == SHOP


def test_fimi_items_that_happen_to_line_up_stay_items(tmp_path):
    (tmp_path / "shop.txt").write_text("1   4   7\n2   4   9\n3   5   9\n")
    assert baskets_in(tmp_path / "shop.txt") == [("1", "4", "7"), ("2", "4", "9"), ("3", "5", "9")]


def test_labelled_ticks_stay_ticks(tmp_path):
    labels = {item: {0: "Unchecked", 1: "Checked"} for item in SHAPES["ticks"]}
    assert baskets_in(save_as(tmp_path / "shop.sav", SHAPES["ticks"], variable_value_labels=labels)) == SHOP


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("out", ["out.dta", "out.sav"])
def test_a_release_and_a_mined_list_can_be_for_stata_or_spss(veilmatch, shape, out):
    save_as(Path("shop.sav"), SHAPES[shape])
    Path("list.csv").write_text("jam,thé\n", "utf-8")
    for name in (out, "out.csv"):
        veilmatch(f"hide shop.sav --min-support 25% --sensitive list.csv --margin 0 --seed 1 --out {name}")
    assert baskets_in(out) == baskets_in("out.csv") and len(baskets_in(out)) == 49
    veilmatch(f"mine shop.sav --min-support 25% --out mined-{out}")
    assert ["12", "0.3", "2", "jam", "thé"] in cells(read_table(Path(f"mined-{out}")))


def test_a_hiding_project_of_the_first_release_finds_its_items_in_a_workbook(tmp_path, pool, monitor):
    columns = {"order": [1, 1, 2, 3, 3], "product": [10, 20, 10, 20, 30]}
    file = read_baskets(save_as(tmp_path / "shop.xlsx", columns, formats={"product": '"P-"0000'}))
    settings = HideSettings("50%", sensitive=(("10", "20"),))
    write_project(tmp_path / "a.vmhide", HideProject(file.path, file.sha256, BasketOptions(), settings))
    opened = open_project(tmp_path / "a.vmhide", pool, monitor)
    assert opened.project.settings == replace(settings, sensitive=(("P-0010", "P-0020"),))


def test_an_id_map_of_the_first_release_finds_its_rows_in_a_workbook(veilmatch, people, pool, monitor):
    columns = columns_of(people.b) | {"id": range(300)}
    save_as(Path("bare.xlsx"), columns)
    encode_both(veilmatch, "bare.xlsx")
    resolved = open_result((Path("unit/for_b.csv"), Path("b.ids")), pool, monitor)
    [shown] = read_files(
        [FileChoice(save_as(Path("b.xlsx"), columns, formats={"id": "0000"}))], pool, monitor
    )
    table = resolved_table(replace(resolved, table_sha256=shown.sha256), shown.source)
    links = dict(zip(table["id"].tolist(), table["link_id"].tolist(), strict=True))
    assert [links[id.zfill(4)] for id in resolved.ids.tolist()] == resolved.link_ids.tolist() != []
