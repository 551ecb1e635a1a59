"""The steps of `veilmatch link`, from two files to a folder of results."""

from dataclasses import dataclass, replace
from pathlib import Path

import click

from ...core.errors import VeilmatchError
from ...core.files import check_writable, protect_inputs
from ...core.linkage.encoding.encoded import Encoded
from ...core.linkage.exchange.encoded_file import is_encoded_file
from ...core.linkage.exchange.secret import new_secret, read_secret
from ...core.linkage.exchange.source import Source
from ...core.linkage.options import LinkOptions
from ...core.linkage.outputs.exports import Export, outputs_in
from ...core.linkage.outputs.facts import accuracy_facts, outcome_facts, search_facts
from ...core.linkage.outputs.linkage import Linkage
from ...core.linkage.scoring.evaluation import evaluate
from ...core.stored import refuse_stored
from ...workers.linkage.encoding import encode_prepared
from ...workers.linkage.exporting import ExportRequest, TruthRequest, export, load_truth
from ...workers.linkage.linking import LinkRequest, Searcher, link, shared_once, survey, warm_up
from ...workers.linkage.parties import open_encoded
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from .options import Reading
from .running import Summary
from .tables import Design, describe_fields, prepare_tables

OUTPUTS = {
    Export.PEOPLE: "people.csv",
    Export.PAIRS: "matches.csv",
    Export.SUMMARY: "report.json",
    Export.AUDIT: "report.html",
}
RESULTS = {Export.RESULT: "for_{}.csv"}
MORE_ROWS = (
    "Some people appear more than once in a file. people.csv joins all their rows; matches.csv has only "
    "the pairs of rows that --matching allows."
)

Sides = tuple[tuple[Source, ...], list[Encoded]]


@dataclass(frozen=True)
class LinkRun:
    paths: tuple[Path, ...]
    out: Path
    options: LinkOptions = LinkOptions()  # noqa: RUF009
    reading: Reading = Reading()  # noqa: RUF009
    design: Design = Design()  # noqa: RUF009
    secret: Path | None = None
    truth: Path | None = None


def run_link(run: LinkRun, pool: WorkerPool, monitor: Monitor, searcher: Searcher | None = None) -> Summary:
    are_encoded = _are_encoded(run)
    outputs = outputs_in(run.out, OUTPUTS | RESULTS if are_encoded else OUTPUTS, len(run.paths))
    protect_inputs([output.path for output in outputs], [*run.paths, run.secret, run.truth])
    check_writable(*(output.path for output in outputs))

    summary = Summary()
    sources, filters = _open(run, pool, monitor) if are_encoded else _encode(run, summary, pool, monitor)
    truth = load_truth(TruthRequest(run.truth, sources), pool, monitor) if run.truth else None
    with shared_once(LinkRequest(tuple(filters), run.options)) as request:
        settings, surveyed = request.settings, survey(request, pool, monitor)
        result = link(replace(request, survey=surveyed), pool, monitor, searcher)
    del filters, request

    selection = result.default_selection
    evaluation = evaluate(result, selection, truth.rows) if truth else None
    linkage = Linkage(sources, settings, result, selection, surveyed, evaluation)
    export(ExportRequest(linkage, outputs), pool, monitor)
    summary.facts += [search_facts(linkage), outcome_facts(linkage)]
    summary.facts += [accuracy_facts(evaluation)] if evaluation else []
    summary.notes += [*(truth.notes if truth else ()), *result.notices]
    if len(linkage.row_links.link) and any(
        len(linkage.shared_rows(s)) > len(linkage.linked_rows(s)) for s in (0, 1)
    ):
        summary.notes.append(MORE_ROWS)
    summary.closing.append(f"Wrote {', '.join(output.path.name for output in outputs)} in {run.out}")
    if are_encoded:
        results = (output for output in outputs if output.export is Export.RESULT)
        sendings = (
            f"{each.path.name} only to the custodian of {run.paths[each.side].name}" for each in results
        )
        summary.closing.append(f"Send {', and '.join(sendings)}.")
    return summary


def _are_encoded(run: LinkRun) -> bool:
    is_encoded = [is_encoded_file(path) for path in run.paths]
    if any(is_encoded) and not all(is_encoded):
        table, encoded = (run.paths[is_encoded.index(each)] for each in (False, True))
        refuse_stored(table)
        raise VeilmatchError(
            f"{encoded.name} is an encoded file, but {table.name} is not. "
            "Give two tables, or two encoded files. Unpack any that came zipped."
        )
    return all(is_encoded)


def _open(run: LinkRun, pool: WorkerPool, monitor: Monitor) -> Sides:
    if run.secret:
        raise click.UsageError("Encoded files are linked without the secret, so leave out --secret.")
    if run.reading != Reading() or not run.design.encoding.keeps_fields_apart:
        raise click.UsageError("These files are encoded already, so leave out the options for tables.")
    files = open_encoded(run.paths, pool, monitor)
    warm_up(pool, monitor)
    return tuple(file.source for file in files), [file.encoded for file in files]


def _encode(run: LinkRun, summary: Summary, pool: WorkerPool, monitor: Monitor) -> Sides:
    secret = read_secret(run.secret) if run.secret else new_secret()
    tables = prepare_tables(run.paths, run.reading, run.design, pool, monitor)
    summary.facts.append(describe_fields(tables))
    summary.notes += tables.notes
    if tables.sources[0].sha256 == tables.sources[1].sha256 and len(run.reading.sheet) < 2:
        summary.notes.append("A and B are the same table, so each record is linked to itself.")
    warm_up(pool, monitor)
    made = encode_prepared(tables.prepared, secret, pool, monitor)
    summary.notes += made.notes
    return tables.sources, list(made.encoded)
