"""The commands `mine` and `hide`, and the hiding half of `demo`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ... import resources
from ...core.errors import VeilmatchError
from ...core.files import check_writable, protect_inputs
from ...core.itemsets.mining.thresholds import least_count, parse_margin, parse_support, percent
from .options import Command, parse_delimiter
from .running import INPUT_FILE, OUTPUT_FILE, Summary, running, workers_option

if TYPE_CHECKING:
    from ...core.itemsets.baskets.source import BasketFile
    from ...core.itemsets.hiding.interface import Answer, HideRequest, HideResult
    from ...workers.pool.monitor import Monitor
    from ...workers.pool.processes import WorkerPool

MOST_PRINTED = 20
METHOD_NAMES = ("auto", "exact", "partition")  # The keys of METHODS, whose import would slow every command.


def _basket_options(command: Command) -> Command:
    shapes = click.Choice(["rows", "fimi", "orders", "one-hot"])
    options = [
        click.argument("baskets", type=INPUT_FILE),
        click.option(
            "--min-support", required=True, metavar="S", help="A share (0.01) or a percentage (1%)."
        ),
        click.option("--shape", type=shapes, help="How the baskets are laid out. [default: guessed]"),
        click.option("--id", "id_column", metavar="COLUMN", help="The column of orders or IDs; '' for none."),
        click.option("--item", "item_column", metavar="COLUMN", help="An order table's column of items."),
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


@click.command()
@_basket_options
@click.option(
    "--out",
    required=True,
    type=OUTPUT_FILE,
    metavar="CSV",
    help="Gets one itemset a row. Or .xlsx, .dta, .sav.",
)
@click.option(
    "--kind",
    type=click.Choice(["all", "closed", "maximal", "negative-border"]),
    default="all",
    show_default=True,
    help="Which itemsets to list.",
)
def mine(baskets: Path, min_support: str, out: Path, kind: str, **reading: Any) -> None:
    """List the frequent itemsets of BASKETS."""
    from ...core.itemsets.mining.mined import Kind, MineRequest
    from ...core.tables.problems import counted
    from ...core.tables.write import check_ending
    from ...workers.itemsets import mining
    from ...workers.itemsets.baskets import ListRequest, export_itemsets

    support = parse_support(min_support)
    protect_inputs([out], [baskets])
    check_writable(out)
    check_ending(out)
    with running() as (pool, monitor):
        file, said = _read(baskets, reading, pool, monitor)
        mined = mining.mine(MineRequest(file.baskets, support, Kind(kind)), pool, monitor)
        export_itemsets(ListRequest(file, mined, out, for_spreadsheet=False), pool, monitor)
    least = counted(least_count(support, mined.rows), "basket")
    said.facts[0].append(("Minimum support", f"{percent(support)}: {least}"))
    said.closing.append(f"Wrote {counted(len(mined), 'itemset')} to {out}.")
    said.show()


@click.command()
@_basket_options
@click.option(
    "--sensitive", required=True, type=INPUT_FILE, help="A CSV: one itemset a row, one item a cell."
)
@click.option(
    "--out",
    required=True,
    type=OUTPUT_FILE,
    help="Gets the baskets, in the input's shape: text, .xlsx, .dta or .sav.",
)
@click.option("--margin", default="0.1", show_default=True, metavar="M", help="Stay hidden this far below S.")
@click.option(
    "--method",
    type=click.Choice(METHOD_NAMES),
    help="exact and partition are the paper's, and suit small files. [default: auto]",
)
@click.option(
    "--partitions", type=click.IntRange(1, 64), metavar="k", help="Parts for partition. [default: 4]"
)
@click.option(
    "--goal",
    type=click.Choice(["clean", "fewest"]),
    default="clean",
    show_default=True,
    help="No side effects, or the fewest rows, where both cannot be had.",
)
@click.option(
    "--time-limit",
    type=click.IntRange(0, 1_000_000),
    metavar="SECONDS",
    help="Then take the best answer so far; 0 for no limit. [default: 120]",
)
@click.option(
    "--renumber", is_flag=True, help="Give every basket a new ID, so that added ones cannot stand out."
)
@click.option("--report", type=OUTPUT_FILE, metavar="HTML", help="Also write a report, which is private.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeat a run. Keep it private.")
@workers_option
def hide(
    baskets: Path,
    min_support: str,
    sensitive: Path,
    out: Path,
    margin: str,
    method: str | None,
    partitions: int | None,
    goal: str,
    time_limit: int | None,
    renumber: bool,
    report: Path | None,
    seed: int | None,
    workers: int | None,
    **reading: Any,
) -> None:
    """Add rows to BASKETS until the sensitive itemsets are no longer frequent."""
    from ...core.itemsets.hiding.interface import DEFAULT_TIME_LIMIT, Goal, HideRequest, is_large
    from ...core.itemsets.hiding.methods import METHODS
    from ...core.itemsets.outputs.release import check_release_name
    from ...workers.itemsets import hiding
    from ...workers.itemsets.baskets import ReleaseRequest, export_release, load_sensitive

    support, safety = parse_support(min_support), parse_margin(margin)
    method = method or ("partition" if partitions else HideRequest.method)
    if partitions and not METHODS[method].has_parts:
        raise VeilmatchError(f"--partitions does not apply to --method {method}. Use --method partition.")
    outputs = [out, report] if report else [out]
    protect_inputs(outputs, [baskets, sensitive])
    check_writable(*outputs)
    check_release_name(out)
    with running(workers) as (pool, monitor):
        file, said = _read(baskets, reading, pool, monitor)
        listed = load_sensitive(sensitive, file.baskets, pool, monitor)
        said.notes += listed.notes
        request = HideRequest(
            file.baskets,
            support,
            listed.itemsets,
            safety,
            method,
            partitions or HideRequest.partitions,
            Goal(goal),
            DEFAULT_TIME_LIMIT if time_limit is None else time_limit or None,
            seed=seed,
        )
        expected = _look_ahead(request, said, pool, monitor)
        result = hiding.hide(request, pool, monitor)
        release = ReleaseRequest(file, result, request.goal, renumber, out, report)
        notes = export_release(release, pool, monitor)
    said.notes += filter(None, (notes.columns, notes.ids and f"{notes.ids} --renumber prevents that."))
    answer = result.choose(request.goal)
    if (added := answer.verification.added) > expected and is_large(added, len(file.baskets)):
        _warn_of_size(added, len(file.baskets), "added")
    _describe_outcome(file, result, answer, said)
    said.closing.append(f"Wrote {out}." + (f" The report, {report}, is private." if report else ""))
    said.show()


def demo_hiding(out: Path) -> None:
    """Hide the sample's sensitive itemsets, into the folder `out`."""
    click.get_current_context().invoke(
        hide,
        baskets=resources.BASKETS,
        min_support=resources.BASKETS_MIN_SUPPORT,
        sensitive=resources.BASKETS_SENSITIVE,
        out=out / "baskets-sanitised.csv",
        report=out / "hiding-report-private.html",
    )


def _read(
    path: Path, reading: dict[str, Any], pool: "WorkerPool", monitor: "Monitor"
) -> tuple["BasketFile", Summary]:
    """The baskets, and a summary that says how they were read, since nobody saw a preview."""
    from ...core.itemsets.baskets.source import BasketOptions, Shape
    from ...core.itemsets.outputs.summary import describe_file
    from ...core.tables import ReadOptions
    from ...workers.itemsets.baskets import inspect_file

    delimiter = parse_delimiter(reading["delimiter"])
    read = ReadOptions(
        reading["sheet"], reading["encoding"], delimiter, reading["header"], reading["skip_rows"]
    )
    shape = Shape(reading["shape"]) if reading["shape"] else None
    options = BasketOptions(shape, read, reading["id_column"], reading["item_column"])
    inspection = inspect_file(path, options, pool, monitor)
    file, used = inspection.file, inspection.options
    if file is None:
        raise VeilmatchError(inspection.problem)
    how = [
        str(used.shape),
        "with a header" if used.read.header else "",
        f"IDs in “{used.id_column}”" if used.id_column else "",
        f"items in “{used.item_column}”" if used.shape is Shape.ORDERS else "",
    ]
    facts = [("Read", describe_file(file.baskets)), ("Shape", ", ".join(filter(None, how)))]
    return file, Summary([facts], list(file.notes))


def _look_ahead(request: "HideRequest", said: Summary, pool: "WorkerPool", monitor: "Monitor") -> int:
    """Say at once what might make the user stop a long search. Returns the fewest rows that can hide."""
    from ...core.itemsets.hiding.interface import is_large
    from ...core.itemsets.hiding.methods import METHODS
    from ...core.itemsets.hiding.progress import Outlook
    from ...core.itemsets.outputs.summary import already_rare
    from ...workers.itemsets import hiding
    from ...workers.itemsets.baskets import count_itemsets

    baskets, method = request.baskets, METHODS[request.method]
    counts = count_itemsets(baskets, list(request.sensitive), pool, monitor)
    if rare := already_rare(baskets, counts, request.support):
        said.notes.append(rare)
    if method.plan:
        size = hiding.plan(request, pool, monitor)[method.parts_for(request.partitions)]
        if size.outlook is Outlook.TOO_LARGE:
            raise VeilmatchError(method.describe(size))
        click.echo(method.describe(size), err=True)
    fewest = method.minimum_rows(max(counts.values()), len(baskets), request.support, request.margin)
    if is_large(fewest, len(baskets)):
        _warn_of_size(fewest, len(baskets), "takes at least")
    return fewest


def _warn_of_size(added: int, rows: int, verb: str) -> None:
    from ...core.itemsets.hiding.interface import added_share
    from ...core.itemsets.outputs.summary import LARGE_ADDITION

    click.echo(f"Warning: hiding {verb} {added_share(added, rows)}. {LARGE_ADDITION}", err=True)


def _describe_outcome(file: "BasketFile", result: "HideResult", answer: "Answer", said: Summary) -> None:
    from ...core.itemsets.outputs import summary

    check = answer.verification
    said.facts.append(summary.facts(result, answer))
    for title, changes in (("Sensitive", check.sensitive), ("Lost", check.lost), ("Ghost", check.ghosts)):
        rows = summary.change_rows(file.baskets, changes, check, MOST_PRINTED)
        lines = [f"  {itemset}: {before} -> {after}" for itemset, before, after in rows]
        if len(changes) > MOST_PRINTED:
            lines.append(f"  and {len(changes) - MOST_PRINTED:,} more (see --report)")
        if lines:
            said.closing += [f"{title} itemsets, with their support before and after:", *lines, ""]
    said.closing.append(summary.verdict(check))
    said.notes += summary.cautions(result, answer)
    if result.fewest and result.fewest is not answer:
        said.notes.append("--goal fewest adds the fewest baskets, and lists the itemsets lost.")
