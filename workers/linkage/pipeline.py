"""The stages of a linkage in turn, for the command line and the API. The window runs the same, a page each.

read_files → guess_fields → prepare_fields → encode_prepared (or open_encoded) → link → export
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ...core.linkage.encoding.encodings import DEFAULT_ENCODING
from ...core.linkage.encoding.settings import Encoding, FieldSettings
from ...core.linkage.exchange.encoded_file import inputs_of
from ...core.linkage.exchange.inputs import Inputs
from ...core.linkage.exchange.secret import new_secret, read_secret
from ...core.linkage.exchange.source import sides_named
from ...core.linkage.fields.mapping import DateOrder, Mapping
from ...core.linkage.options import LinkOptions
from ...core.linkage.outputs.linkage import Linkage
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from .encoding import encode_prepared
from .exporting import load_truth
from .linking import LinkRequest, Searcher, link, warm_up
from .parties import open_encoded
from .reading import (
    FileChoice,
    GuessRequest,
    InputFile,
    Prepared,
    PrepareRequest,
    guess_fields,
    prepare_fields,
    read_files,
)

Files = tuple[InputFile, ...]


@dataclass(frozen=True)
class Tables:
    """`choose_fields` is given the files and a way to guess, as the Fields page is."""

    choices: tuple[FileChoice, ...]
    encoding: Encoding = DEFAULT_ENCODING
    partner_settings: FieldSettings | None = None
    choose_fields: Callable[[Files, Callable[[Files], Mapping]], Mapping] = lambda files, guess: guess(files)
    date_orders: tuple[DateOrder | None, ...] = ()
    headings: tuple[str, ...] = ()  # Columns that the user has named.


@dataclass(frozen=True)
class Job:
    """`files` are tables, or the paths of encoded files. Without a `secret`, tables get a random one."""

    files: Tables | tuple[Path, ...]
    options: LinkOptions = LinkOptions()  # noqa: RUF009
    secret: Path | None = None
    truth: Path | None = None
    once: tuple[str, ...] = ()  # The names of the sources that have each person once.


def prepare_tables(tables: Tables, pool: WorkerPool, monitor: Monitor, alone: bool = False) -> Prepared:
    """The tables themselves are large, and are let go. One table is `alone` if it is linked with itself."""
    settings = tables.partner_settings
    headings = (*tables.headings, *(field.name for field in (settings.fields if settings else ())))
    files = read_files(tables.choices, pool, monitor, tables.date_orders, headings)
    mapping = tables.choose_fields(
        files, lambda own: guess_fields(GuessRequest(own, settings, alone=alone), pool, monitor)
    )
    prepared = prepare_fields(PrepareRequest(files, mapping, settings, tables.encoding, alone), pool, monitor)
    return replace(prepared, sources=tuple(replace(source, table=None) for source in prepared.sources))


def link_files(job: Job, pool: WorkerPool, monitor: Monitor, searcher: Searcher | None = None) -> Linkage:
    inputs = _inputs(job, pool, monitor)
    inputs = inputs.with_once(sides_named(job.once, inputs.sources))
    truth = load_truth(job.truth, inputs.sources, pool, monitor) if job.truth else None
    linkage = link(LinkRequest(inputs, job.options), pool, monitor, searcher)
    return replace(linkage, truth=truth, notes=linkage.notes + (truth.notes if truth else ()))


def _inputs(job: Job, pool: WorkerPool, monitor: Monitor) -> Inputs:
    """Compiling waits until the files are known to be sound, so that a refusal is quick."""
    if not isinstance(job.files, Tables):
        inputs = inputs_of(open_encoded(job.files, pool, monitor))
        warm_up(pool, monitor)
        return inputs
    secret = read_secret(job.secret) if job.secret else new_secret()
    prepared = prepare_tables(job.files, pool, monitor, alone=len(job.files.choices) == 1)
    warm_up(pool, monitor)
    return encode_prepared(prepared, secret, pool, monitor)
