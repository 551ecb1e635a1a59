"""What Python programs may call. Every worker and command imports this file, so it imports late."""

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
    if workers is not None and workers < 1:
        raise VeilmatchError("workers must be at least 1.")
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
