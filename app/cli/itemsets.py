"""The commands `mine` and `hide`, and the hiding half of `demo`."""

from pathlib import Path
from typing import Any

import click

from ... import resources
from ...core.errors import VeilmatchError
from ...core.files import check_writable, protect_inputs
from ...core.itemsets.mining.thresholds import (
    least_count,
    parse_confidence,
    parse_margin,
    parse_support,
    percent,
)
from .baskets import basket_options, read_baskets, read_with_list, telling_reading
from .running import INPUT_FILE, OUTPUT_FILE, running, workers_option

# The keys of METHODS, whose import would slow every command.
METHOD_NAMES = ("auto", "exact", "partition", "remove")


@click.command()
@basket_options
@click.option(
    "--out",
    required=True,
    type=OUTPUT_FILE,
    metavar="CSV",
    help="Gets one itemset a row. Or .xlsx, .dta, .sav.",
)
@click.option(
    "--kind",
    type=click.Choice(["all", "closed", "maximal", "negative-border", "rules"]),
    default="all",
    show_default=True,
    help="Which itemsets to list, or association rules.",
)
@click.option("--min-confidence", metavar="C", help="For rules: a share (0.5) or a percentage (50%).")
def mine(
    baskets: Path, min_support: str, out: Path, kind: str, min_confidence: str | None, **reading: Any
) -> None:
    """List the frequent itemsets of BASKETS, or its rules."""
    from ...core.itemsets.mining.mined import Kind, Mined, MineRequest, RuleRequest, Rules
    from ...core.tables.problems import counted
    from ...core.tables.write import check_ending
    from ...workers.itemsets import mining
    from ...workers.itemsets.baskets import ListRequest, export_itemsets

    support = parse_support(min_support)
    if (kind == "rules") != (min_confidence is not None):
        raise VeilmatchError(
            "Rules need both --kind rules and --min-confidence, such as 50%. Give both or neither."
        )
    confidence = None if min_confidence is None else parse_confidence(min_confidence)
    protect_inputs([out], [baskets])
    check_writable(out)
    check_ending(out)
    with running() as (pool, monitor):
        file, said = read_baskets(baskets, reading, pool, monitor)
        with telling_reading(said):
            mined: Mined | Rules = (
                mining.mine_rules(RuleRequest(file.baskets, support, confidence), pool, monitor)
                if confidence
                else mining.mine(MineRequest(file.baskets, support, Kind(kind)), pool, monitor)
            )
        export_itemsets(ListRequest(file, mined, out, for_spreadsheet=False), pool, monitor)
    least = counted(least_count(support, mined.rows), "basket")
    said.facts[0].append(("Minimum support", f"{percent(support)}: {least}"))
    said.closing.append(f"Wrote {counted(len(mined), 'rule' if confidence else 'itemset')} to {out}.")
    said.show()


@click.command()
@basket_options
@click.option(
    "--sensitive",
    required=True,
    type=INPUT_FILE,
    help="A CSV: one itemset a row, one item a cell, -> in a rule.",
)
@click.option(
    "--out",
    required=True,
    type=OUTPUT_FILE,
    help="Gets the baskets, in the input's shape: text, .xlsx, .dta or .sav.",
)
@click.option("--margin", default="0.1", show_default=True, metavar="M", help="Stay hidden this far below S.")
@click.option(
    "--min-confidence", metavar="C", help="Compare rules too. Removal may hide a rule by confidence."
)
@click.option(
    "--method",
    type=click.Choice(METHOD_NAMES),
    help="remove takes items out, and keeps every column. The others add baskets. [default: auto]",
)
@click.option(
    "--partitions",
    type=click.IntRange(1, 64),
    metavar="k",
    help="Parts for partition (4 by default) or remove.",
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
@click.option("--mend", is_flag=True, help="After removal, make totals and line numbers fit what is left.")
@click.option("--drop-returns", is_flag=True, help="After removal, leave returns out of the export.")
@click.option(
    "--drop-column", multiple=True, metavar="COLUMN", help="After removal, leave it out. May be repeated."
)
@click.option("--note", type=OUTPUT_FILE, metavar="TXT", help="Also write a note for the recipient.")
@click.option("--report", type=OUTPUT_FILE, metavar="HTML", help="Also write a report, which is private.")
@click.option("--seed", type=click.IntRange(0), metavar="N", help="Repeat a run. Keep it private.")
@workers_option
def hide(
    baskets: Path,
    min_support: str,
    sensitive: Path,
    out: Path,
    margin: str,
    min_confidence: str | None,
    method: str | None,
    partitions: int | None,
    goal: str,
    time_limit: int | None,
    renumber: bool,
    mend: bool,
    drop_returns: bool,
    drop_column: tuple[str, ...],
    note: Path | None,
    report: Path | None,
    seed: int | None,
    workers: int | None,
    **reading: Any,
) -> None:
    """Add rows to BASKETS, or remove items, until the sensitive itemsets and rules are not found."""
    from ...core.itemsets.hiding.interface import DEFAULT_TIME_LIMIT, Goal, HideRequest, is_large
    from ...core.itemsets.hiding.methods import METHODS
    from ...core.itemsets.outputs.own_file.original import check_spare
    from ...core.itemsets.outputs.release import adding_problem, check_release_name
    from ...workers.itemsets import hiding, mining
    from ...workers.itemsets.releasing import ReleaseRequest, export_release
    from .hide_summary import alternatives, describe_export, describe_outcome, look_ahead, warn_of_size

    support, safety = parse_support(min_support), parse_margin(margin)
    confidence = None if min_confidence is None else parse_confidence(min_confidence)
    method = method or ("partition" if partitions else HideRequest.method)
    if partitions and not METHODS[method].has_parts:
        raise VeilmatchError(f"--partitions does not apply to --method {method}. Use --method partition.")
    _check_export_flags(METHODS[method].keeps_file, renumber, mend or drop_returns or bool(drop_column))
    outputs = [path for path in (out, report, note) if path]
    protect_inputs(outputs, [baskets, sensitive])
    check_writable(*outputs)
    check_release_name(out)
    with running(workers) as (pool, monitor):
        pool.start()
        file, listed, said = read_with_list(baskets, reading, sensitive, pool, monitor)
        if not METHODS[method].keeps_file and (problem := adding_problem(file.layout)):
            with telling_reading(said):
                raise VeilmatchError(f"{problem} Use --method remove.")
        check_spare(file, drop_column)
        request = HideRequest(
            file.baskets,
            support,
            listed.itemsets,
            safety,
            method,
            partitions,
            Goal(goal),
            DEFAULT_TIME_LIMIT if time_limit is None else time_limit or None,
            seed=seed,
            confidence=confidence,
        )
        mining.load_numba(pool, monitor)
        with telling_reading(said):
            try:
                expected = look_ahead(request, said, pool, monitor)
                result = hiding.hide(request, pool, monitor)
            except VeilmatchError as error:
                raise VeilmatchError(f"{error}{alternatives(file, method)}") from None
        release = ReleaseRequest(
            file, result, request.goal, renumber, out, report, (), note, mend, drop_returns, drop_column
        )
        notes = export_release(release, pool, monitor)
    describe_export(notes, said)
    answer = result.choose(request.goal)
    if (added := answer.verification.added) > expected and is_large(added, len(file.baskets)):
        warn_of_size(added, len(file.baskets), "added")
    is_fit = describe_outcome(file, result, answer, notes, said)
    said.closing.append(f"Wrote {out}." + (f" The report, {report}, is private." if report else ""))
    sending = f"Send {note} with it." if note else "--note writes a note to send with it."
    said.closing.append(sending if is_fit else "Do not send it as it is: see the warnings.")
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


def _check_export_flags(removes: bool, renumber: bool, is_edited: bool) -> None:
    if removes and renumber:
        raise VeilmatchError(
            "--renumber disguises added baskets, and --method remove adds none. It would not make the file "
            "anonymous either, as every other column stays. Leave it out."
        )
    if is_edited and not removes:
        raise VeilmatchError(
            "--mend, --drop-returns and --drop-column apply after removal. Use --method remove, or leave "
            "them out."
        )
