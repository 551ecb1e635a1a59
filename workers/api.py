"""What Python programs may call. Every worker and command imports this file, so it imports late."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import VeilmatchError

if TYPE_CHECKING:
    import pandas as pd


def link_tables(
    a: str | PathLike[str],
    b: str | PathLike[str],
    *,
    id_column: str | None = None,
    matching: str = "one-to-one",
    secret: str | PathLike[str] | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> "pd.DataFrame":
    """Link two table files as `veilmatch link` does, and return the links, best first.

    The columns are `id_a`, `id_b`, `distance`, `probability`, `tied` and `person_id`. `secret` is the path
    of a secret file. Raises VeilmatchError, with the cause and the remedy, if the files cannot be linked.
    """
    import pandas as pd

    from ..core.linkage.options import LinkOptions, Matching
    from ..core.linkage.outputs.exports import linked_ids
    from .linkage.pipeline import Job, Tables, link_files
    from .linkage.reading import FileChoice
    from .pool.monitor import Monitor
    from .pool.processes import WorkerPool

    if matching not in list(Matching):
        raise VeilmatchError(f"matching must be one of: {', '.join(Matching)}.")
    _check_workers(workers)
    tables = Tables(tuple(FileChoice(Path(path), id_column=id_column) for path in (a, b)))
    options = LinkOptions(matching=Matching(matching), seed=seed)
    with WorkerPool(workers) as pool:
        linkage = link_files(Job(tables, options, None if secret is None else Path(secret)), pool, Monitor())
    result, found = linkage.result, linkage.row_links
    frame = pd.DataFrame(
        {
            **{column.name: column.tolist() for column in linked_ids(linkage)},
            "distance": found.distance.astype(float),
            "probability": result.probability[found.link],
            "tied": result.links.tied[found.link],
            "person_id": linkage.person_ids(0, found.rows[0]).tolist(),
        }
    )
    frame.attrs["notes"] = list(linkage.notes)
    return frame


def link_people(
    files: Sequence[str | PathLike[str]],
    *,
    index: str | PathLike[str] | None = None,
    once: Sequence[str] = (),
    id_column: str | None = None,
    seed: int = 0,
    workers: int | None = None,
) -> "pd.DataFrame":
    """Find the people in one file or more, all tables or all encoded, as `veilmatch link` does.

    The columns are `source`, `id` and `person_id`, with a row for every input row. `once` names the sources
    that have each person once. The person `index` is started or updated, and `attrs["changes"]` then lists
    what changed. Raises VeilmatchError, with the cause and the remedy, if the files cannot be linked.
    """
    import pandas as pd

    from ..core.linkage.exchange.encoded_file import are_encoded_files
    from ..core.linkage.index.index_file import held
    from ..core.linkage.options import LinkOptions
    from ..core.linkage.outputs.changes import changes_table
    from ..core.linkage.outputs.people import people_table
    from .linkage.exporting import ExportRequest, export_update
    from .linkage.pipeline import IndexJob, Job, Tables, link_files, link_with_index
    from .linkage.reading import FileChoice
    from .pool.monitor import Monitor
    from .pool.processes import WorkerPool

    _check_workers(workers)
    paths = tuple(map(Path, [files] if isinstance(files, str | PathLike) else files))
    given = (
        paths
        if are_encoded_files(paths)
        else Tables(tuple(FileChoice(p, id_column=id_column) for p in paths))
    )
    job = Job(given, LinkOptions(seed=seed), once=(once,) if isinstance(once, str) else tuple(once))
    with WorkerPool(workers) as pool:
        if index is None:
            linkage = link_files(job, pool, Monitor())
        else:
            with held(Path(index)):
                linkage, update = link_with_index(IndexJob(job, Path(index)), pool, Monitor())
                linkage, _ = export_update(ExportRequest(linkage, ()), update, pool, Monitor())
    frame = pd.DataFrame({column.name: column.tolist() for column in people_table(linkage).columns})
    frame.attrs["notes"] = list(linkage.notes)
    if index is not None:
        frame.attrs["changes"] = _Shared({c.name: c.tolist() for c in changes_table(linkage).columns})
    return frame


class _Shared(dict[str, list[str]]):
    """pandas copies a frame's `attrs` deeply at nearly every step, which would be slow for long lists."""

    def __deepcopy__(self, memo: object) -> "_Shared":
        return self


def _check_workers(workers: int | None) -> None:
    if workers is not None and workers < 1:
        raise VeilmatchError("workers must be at least 1.")
