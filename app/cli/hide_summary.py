"""What the command `hide` prints: before its search, and about the result."""

import click

from ...core.errors import VeilmatchError
from ...core.itemsets.baskets.itemsets import Rule
from ...core.itemsets.baskets.source import BasketFile
from ...core.itemsets.hiding.interface import Answer, HideRequest, HideResult, added_share, is_large
from ...core.itemsets.hiding.methods import ADDING, METHODS, REMOVING, STANDBYS
from ...core.itemsets.hiding.progress import Outlook
from ...core.itemsets.outputs import summary
from ...core.itemsets.outputs.changes import listings
from ...core.itemsets.outputs.judgement import Grade, Topic, judge, of_export
from ...core.itemsets.outputs.release import adding_problem
from ...core.itemsets.outputs.release_notes import ReleaseNotes
from ...workers.itemsets import hiding
from ...workers.itemsets.baskets import count_itemsets
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from .running import Summary

MOST_PRINTED = 20


def look_ahead(request: HideRequest, said: Summary, pool: WorkerPool, monitor: Monitor) -> int:
    """Say at once what might make the user stop a long search. Returns the fewest rows that can hide."""
    baskets, method = request.baskets, METHODS[request.method]
    sides = [one.given for one in request.sensitive if isinstance(one, Rule)]
    counts = count_itemsets(baskets, [*request.itemsets, *sides], pool, monitor)
    if rare := summary.already_rare(request, counts):
        said.notes.append(rare)
    if method.plan:
        size = hiding.plan(request, pool, monitor)[method.parts_for(request.partitions)]
        if size.outlook is Outlook.TOO_LARGE:
            raise VeilmatchError(method.describe(size))
        click.echo(method.describe(size), err=True)
    highest = max(counts[itemset] for itemset in request.itemsets)
    fewest = 0 if method.keeps_file else method.least_change(request, highest)
    if is_large(fewest, len(baskets)):
        warn_of_size(fewest, len(baskets), "takes at least")
    return fewest


def alternatives(file: BasketFile, tried: str) -> str:
    """A sentence to follow another, if some other method suits the file."""
    usable = [name for name in STANDBYS if METHODS[name].keeps_file or not adding_problem(file.layout)]
    flags = " or ".join(f"--method {name}" for name in usable if name != tried)
    return flags and f" You can try {flags}."


def warn_of_size(added: int, rows: int, verb: str) -> None:
    click.echo(f"Warning: hiding {verb} {added_share(added, rows)}. {summary.LARGE_ADDITION}", err=True)


def describe_export(notes: ReleaseNotes, said: Summary) -> None:
    said.notes += filter(None, (notes.columns, notes.ids and f"{notes.ids} --renumber prevents that."))
    flags = " ".join(f'--drop-column "{name}"' for name in notes.telling_columns)
    remedies = {
        notes.unmendable: flags and f" To leave out what shows it, add {flags}.",
        notes.unmended: " --mend mends that.",
        notes.returns: " --drop-returns leaves the returns out.",
    }
    shown = filter(None, (notes.unmended, notes.returns, notes.unmendable))
    said.warnings += (text + remedies.get(text, "") for text in shown)


def describe_outcome(
    file: BasketFile, result: HideResult, answer: Answer, notes: ReleaseNotes, said: Summary
) -> bool:
    """Returns whether the export is fit to share."""
    check, judgement = answer.verification, judge(file, answer, of_export(notes))
    said.facts.append(summary.facts(file.baskets, result, answer))
    for listing in listings(file.baskets, check).values():
        lines = [f"  {listing.line.format(*cells)}" for cells in listing.first(MOST_PRINTED)]
        if listing.size > MOST_PRINTED:
            lines.append(f"  and {listing.size - MOST_PRINTED:,} more (see --report)")
        if lines:
            title = f"{listing.title}, with their {listing.columns_named} before and after:"
            said.closing += [title, *lines, ""]
    said.closing += [summary.verdict(check), judgement.headline]
    advice = alternatives(file, ADDING if check.added else REMOVING)
    for concern in judgement.concerns:
        # A large addition has been warned of already.
        if concern.warning and not (concern.topic is Topic.SIZE and check.added):
            remarks = said.warnings if concern.grade is Grade.BAD else said.notes
            remarks.append(concern.warning if concern.topic is Topic.READING else concern.warning + advice)
    said.notes += summary.cautions(result, answer)
    if result.fewest and result.fewest is not answer:
        said.notes.append("--goal fewest adds the fewest baskets, and lists the itemsets lost.")
    return judgement.grade is not Grade.BAD
