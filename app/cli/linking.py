"""The steps of `veilmatch link`, from the files to a folder of results."""

from dataclasses import dataclass, replace
from pathlib import Path

import click

from ...core.errors import VeilmatchError
from ...core.files import check_writable, protect_inputs
from ...core.linkage.exchange.encoded_file import is_encoded_file
from ...core.linkage.exchange.source import check_count
from ...core.linkage.options import LinkOptions
from ...core.linkage.outputs.exports import Export, outputs_in
from ...core.linkage.outputs.facts import accuracy_facts, outcome_facts, overlap_facts, search_facts
from ...core.linkage.outputs.leftovers import RESULT_NAME, earlier_outputs
from ...core.stored import refuse_stored
from ...core.tables.problems import listed
from ...workers.linkage.exporting import ExportRequest, export
from ...workers.linkage.linking import Searcher
from ...workers.linkage.pipeline import Job, link_files
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from .options import Reading
from .running import Summary
from .tables import Design, tables_of

OUTPUTS = {
    Export.PEOPLE: "people.csv",
    Export.PAIRS: "matches.csv",
    Export.ODD: "odd_people.csv",
    Export.SUMMARY: "report.json",
    Export.AUDIT: "report.html",
}
RESULTS = {Export.RESULT: RESULT_NAME}


@dataclass(frozen=True)
class LinkRun:
    paths: tuple[Path, ...]
    out: Path
    options: LinkOptions = LinkOptions()  # noqa: RUF009
    reading: Reading = Reading()  # noqa: RUF009
    design: Design = Design()  # noqa: RUF009
    secret: Path | None = None
    truth: Path | None = None
    once: tuple[str, ...] = ()
    study: str = ""


def run_link(run: LinkRun, pool: WorkerPool, monitor: Monitor, searcher: Searcher | None = None) -> Summary:
    check_count(len(run.paths))
    are_encoded = _are_encoded(run)
    names = {each: name for each, name in OUTPUTS.items() if each is not Export.PAIRS or len(run.paths) == 2}
    outputs = outputs_in(run.out, names | RESULTS if are_encoded else names, len(run.paths))
    paths, inputs = [output.path for output in outputs], [*run.paths, run.secret, run.truth]
    protect_inputs(paths, inputs)
    check_writable(*paths)
    obsolete, doubtful = earlier_outputs(run.out, [*paths, *inputs])
    check_writable(*obsolete)

    summary = Summary()
    files = run.paths if are_encoded else tables_of(run.paths, run.reading, run.design, summary)
    linkage = link_files(Job(files, run.options, run.secret, run.truth, run.once), pool, monitor, searcher)
    linkage = replace(linkage, study=run.study)
    if linkage.result.is_pairwise and not len(linkage.odd):  # An earlier run's list is still emptied.
        outputs = tuple(each for each in outputs if each.export is not Export.ODD or each.path.exists())
    export(ExportRequest(linkage, outputs, obsolete=obsolete), pool, monitor)
    summary.facts += [search_facts(linkage), outcome_facts(linkage)]
    summary.facts += [] if linkage.result.is_pairwise else [overlap_facts(linkage)]
    summary.facts += [accuracy_facts(linkage.evaluation)] if linkage.evaluation else []
    summary.notes += linkage.notes
    summary.closing.append(f"Wrote {', '.join(output.path.name for output in outputs)} in {run.out}")
    if obsolete:
        summary.closing.append(f"Removed an earlier run's {listed([path.name for path in obsolete])}.")
    if doubtful:
        summary.notes.append(
            f"This run did not write {listed([path.name for path in doubtful])} in {run.out}."
        )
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
            "Give only tables, or only encoded files. Unpack any that came zipped."
        )
    if any(is_encoded) and run.secret:
        raise click.UsageError("Encoded files are linked without the secret, so leave out --secret.")
    if any(is_encoded) and (run.reading != Reading() or not run.design.encoding.keeps_fields_apart):
        raise click.UsageError("These files are encoded already, so leave out the options for tables.")
    return all(is_encoded)
