"""The options that several commands share: how to read a table, and how to encode it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any

import click

Command = Callable[..., None]


@dataclass(frozen=True)
class Reading:
    """Each of the first six holds nothing, one value for every table, or one value for each."""

    id_column: tuple[str, ...] = ()
    person: tuple[str, ...] = ()
    sheet: tuple[str, ...] = ()
    encoding: tuple[str, ...] = ()
    delimiter: tuple[str, ...] = ()
    date_order: tuple[str, ...] = ()
    header: bool | None = None
    row_numbers: bool = False
    ignore: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    blank: tuple[str, ...] = ()


_READING_OPTIONS = (
    click.option("--id", "id_column", metavar="COLUMN", multiple=True, help="The column of record IDs."),
    click.option("--row-numbers", is_flag=True, help="Number the records from 1 instead."),
    click.option(
        "--person", metavar="COLUMN", multiple=True, help="The column of person numbers, or '' for none."
    ),
    click.option("--sheet", metavar="NAME", multiple=True, help="The sheet of a workbook."),
    click.option("--encoding", metavar="NAME", multiple=True, help="The text encoding, such as cp1250."),
    click.option(
        "--delimiter",
        metavar="CHARACTER",
        multiple=True,
        help="The separator, tab, or fixed for fixed width.",
    ),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option(
        "--date-order",
        type=click.Choice(["dmy", "mdy", "ymd"]),
        multiple=True,
        help="For dates that can be read either way.",
    ),
    click.option("--ignore", metavar="COLUMN", multiple=True, help="Leave this column out. Repeatable."),
    click.option("--use", metavar="COLUMN", multiple=True, help="Compare this column too. Repeatable."),
    click.option("--blank", metavar="TEXT", multiple=True, help="Take this value as blank. Repeatable."),
)


def reading_options(command: Command) -> Command:
    """Pass the command one argument, `reading`, for all these options."""

    @functools.wraps(command)
    def gathered(**options: Any) -> None:
        reading = Reading(**{field.name: options.pop(field.name) for field in fields(Reading)})
        command(reading=reading, **options)

    return functools.reduce(lambda inner, option: option(inner), reversed(_READING_OPTIONS), gathered)


def encoding_options(command: Command) -> Command:
    for option in (
        click.option(
            "--noise",
            type=float,
            default=0.0,
            metavar="SHARE",
            help="The share of bits to flip in whole-record filters, such as 0.05.",
        ),
        click.option("--whole-record", is_flag=True, help="One filter per record (CLK), which reveals less."),
        click.option(
            "--preset", type=click.Choice(["paper"]), help="The settings of Karapiperis and Verykios."
        ),
    ):
        command = option(command)
    return command


def parse_delimiter(text: str | None) -> str | None:
    if text in ("tab", r"\t"):
        return "\t"
    if text is not None and text != "fixed" and (len(text) != 1 or text in '"\r\n'):
        raise click.UsageError("--delimiter takes one character, such as ; or the word tab or fixed.")
    return text
