"""The options that say how a basket file is read, and reading it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ...core.errors import VeilmatchError
from .options import Command, parse_delimiter
from .running import INPUT_FILE, Summary

if TYPE_CHECKING:
    from ...core.itemsets.baskets.sensitive import SensitiveList
    from ...core.itemsets.baskets.source import BasketFile, BasketOptions, Offer
    from ...workers.pool.monitor import Monitor
    from ...workers.pool.processes import WorkerPool

FLAGS = {
    "keeps_returns": "--keep-returns",
    "suspects_returns": "--suspect-returns",
    "merges_spellings": "--merge-spellings",
}
COLUMN_FLAGS = {
    "id_column": "--id",
    "second_id_column": "--id",
    "item_column": "--item",
    "name_column": "--item",
}


def basket_options(command: Command) -> Command:
    shapes = click.Choice(["rows", "fimi", "orders", "one-hot", "attributes"])
    options = [
        click.argument("baskets", type=INPUT_FILE),
        click.option(
            "--min-support", required=True, metavar="S", help="A share (0.01) or a percentage (1%)."
        ),
        click.option("--shape", type=shapes, help="How the baskets are laid out. [default: guessed]"),
        click.option(
            "--id",
            "id_columns",
            multiple=True,
            metavar="COLUMN",
            help="The column of orders or IDs; '' for none. Repeat it if several name a basket.",
        ),
        click.option(
            "--item",
            "item_columns",
            multiple=True,
            metavar="COLUMN",
            help="An order table's column of items. Or twice: codes, then names.",
        ),
        click.option("--quantity", metavar="COLUMN", help="Zero or less there is a return; '' for none."),
        click.option("--keep-returns", is_flag=True, help="Count returns and cancellations as purchases."),
        click.option("--suspect-returns", is_flag=True, help="Also leave out lines that may be returns."),
        click.option("--merge-spellings", is_flag=True, help="Take near spellings of a name as one item."),
        click.option("--header/--no-header", default=None, help="Whether a row names the columns."),
        click.option("--skip-rows", type=click.IntRange(0, 10_000), metavar="N", help="Rows above the data."),
        click.option(
            "--delimiter", metavar="CHARACTER", help="The separator, tab, or fixed for fixed width."
        ),
        click.option("--encoding", metavar="NAME", help="Such as cp1250. [default: guessed]"),
        click.option("--sheet", metavar="NAME", help="A workbook's sheet. [default: the fullest]"),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def read_baskets(
    path: Path, reading: dict[str, Any], pool: "WorkerPool", monitor: "Monitor"
) -> tuple["BasketFile", Summary]:
    """The baskets, and a summary that says how they were read, since nobody saw a preview."""
    return _read(path, _options(reading), pool, monitor)


def read_with_list(
    path: Path, reading: dict[str, Any], sensitive: Path, pool: "WorkerPool", monitor: "Monitor"
) -> tuple["BasketFile", "SensitiveList", Summary]:
    """The same with a list of sensitive itemsets, in which a name stands for every code that bears it."""
    from ...core.itemsets.baskets.sensitive import shared_names, shared_warning
    from ...workers.itemsets.baskets import load_sensitive

    file, said = read_baskets(path, reading, pool, monitor)
    with telling_reading(said):
        listed = load_sensitive(sensitive, file.baskets, pool, monitor)
    if listed.shared:
        file, said = _read(path, replace(_options(reading), merged_names=listed.shared), pool, monitor)
        listed = load_sensitive(sensitive, file.baskets, pool, monitor)
    said.notes += listed.notes
    if names := shared_names(file.baskets, listed.itemsets):
        said.notes.append(f"{shared_warning(names)} List the item by that name to hide it for them all.")
    return file, listed, said


@contextmanager
def telling_reading(said: Summary) -> Iterator[None]:
    """A failure after reading may come of a misreading, so its message says how the file was read."""
    try:
        yield
    except VeilmatchError as error:
        facts = [f"{label}: {value}" for label, value in said.facts[0]]
        raise VeilmatchError("\n".join([str(error), *facts, *(f"Note: {n}" for n in said.notes)])) from None


def _options(reading: dict[str, Any]) -> "BasketOptions":
    from ...core.itemsets.baskets.source import BasketOptions, Shape, named_by
    from ...core.tables import ReadOptions

    ids, items = reading["id_columns"], reading["item_columns"] or ()
    if len(items) > 2:
        raise VeilmatchError("Give --item once, or twice: the column of codes, and then that of names.")
    delimiter = parse_delimiter(reading["delimiter"])
    return BasketOptions(
        Shape(reading["shape"]) if reading["shape"] else None,
        ReadOptions(
            reading["sheet"], reading["encoding"], delimiter, reading["header"], reading["skip_rows"]
        ),
        **(named_by(ids) if ids else {}),
        **dict(zip(("item_column", "name_column"), items, strict=False)),
        quantity_column=reading["quantity"],
        keeps_returns=reading["keep_returns"],
        suspects_returns=reading["suspect_returns"],
        merges_spellings=reading["merge_spellings"],
    )


def _read(
    path: Path, options: "BasketOptions", pool: "WorkerPool", monitor: "Monitor"
) -> tuple["BasketFile", Summary]:
    from ...core.itemsets.outputs.summary import describe_file
    from ...core.tables.problems import name_columns
    from ...workers.itemsets.baskets import inspect_file

    inspection = inspect_file(path, options, pool, monitor)
    file, used = inspection.file, inspection.options
    if file is None:
        raise VeilmatchError(inspection.problem)
    how = [
        str(used.shape),
        "with a header" if used.read.header else "",
        f"IDs in {name_columns(used.id_columns)}" if used.id_column else "",
        f"items in “{used.item_column}”" if used.item_column else "",
        f"names in “{used.name_column}”" if used.name_column else "",
    ]
    facts = [("Read", describe_file(file.baskets)), ("Shape", ", ".join(filter(None, how)))]
    hints = {
        offer.note: f" {offer.action} with {flags}." for offer in file.offers if (flags := _flags(offer))
    }
    return file, Summary([facts], [note + hints.get(note, "") for note in file.notes])


def _flags(offer: "Offer") -> str:
    changes = {option: value for option, value in offer.changes.items() if value}
    return " ".join(
        [
            *([f"--shape {changes['shape']}"] if "shape" in changes else []),
            *(flag for option, flag in FLAGS.items() if option in changes),
            *(f'{flag} "{changes[option]}"' for option, flag in COLUMN_FLAGS.items() if option in changes),
            *(f'--id "{column}"' for column in changes.get("further_id_columns", ())),
        ]
    )
