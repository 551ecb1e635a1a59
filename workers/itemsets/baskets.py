"""The jobs around mining and hiding: reading files, exporting lists, and saving and opening projects."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...core.files import file_sha256, places_of, protect_inputs, staged
from ...core.itemsets.baskets.itemsets import Baskets, Itemset, Itemsets
from ...core.itemsets.baskets.read import inspect_baskets
from ...core.itemsets.baskets.sensitive import SensitiveList, read_sensitive
from ...core.itemsets.baskets.source import BasketFile, BasketOptions, Inspection
from ...core.itemsets.hiding.interface import HideResult
from ...core.itemsets.mining.mined import Mined, MineRequest, Rules, TooManyItemsets
from ...core.itemsets.mining.thresholds import least_count, parse_support
from ...core.itemsets.outputs.listing import write_mined, write_rules
from ...core.itemsets.outputs.project import (
    HideProject,
    as_now_named,
    live_result,
    read_project,
    write_project,
)
from ..pool.damage import blaming
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool
from .hiding import verify

ROUND_PERCENTAGES = (100, 99, 95, *range(90, 0, -10), 5, 2, 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01)
ENOUGH_COMBINATIONS, TOO_MANY_TO_BROWSE = 100, 100_000


def inspect_file(
    path: Path, options: BasketOptions, pool: WorkerPool, monitor: Monitor, is_saved: bool = False
) -> Inspection:
    monitor.report("Reading the baskets")
    with blaming(path):
        return pool.call(inspect_baskets, path, options, is_saved, monitor=monitor)


def load_sensitive(path: Path, baskets: Baskets, pool: WorkerPool, monitor: Monitor) -> SensitiveList:
    monitor.report("Reading the sensitive itemsets")
    with blaming(path):
        return pool.call(read_sensitive, path, baskets.names, baskets.aliases, monitor=monitor)


def count_itemsets(
    baskets: Baskets, itemsets: list[Itemset], pool: WorkerPool, monitor: Monitor
) -> dict[Itemset, int]:
    monitor.report("Counting the sensitive itemsets")
    return pool.call(_count_itemsets, baskets, itemsets, monitor=monitor)


def _count_itemsets(baskets: Baskets, itemsets: list[Itemset]) -> dict[Itemset, int]:
    from ...core.itemsets.mining.index import count

    return dict(zip(itemsets, count(baskets.rows, Itemsets.of(itemsets)).tolist(), strict=True))


def suggest_support(baskets: Baskets, pool: WorkerPool, monitor: Monitor) -> str:
    """The highest round threshold that leaves enough combinations to choose from."""
    monitor.report("Finding a threshold to start from")
    return pool.call(_suggest_support, baskets, monitor=monitor)


def _suggest_support(baskets: Baskets) -> str:
    from ...core.itemsets.mining.listing import list_itemsets

    suggestion = "100%"
    for text in (f"{percentage}%" for percentage in ROUND_PERCENTAGES):
        request = MineRequest(baskets, parse_support(text), limit=TOO_MANY_TO_BROWSE)
        if least_count(request.support, len(baskets)) < 2:
            break
        try:
            mined = list_itemsets(request)
        except TooManyItemsets:
            break
        suggestion = text
        if (mined.itemsets.lengths > 1).sum() >= ENOUGH_COMBINATIONS:
            break
    return suggestion


@dataclass(frozen=True)
class ListRequest:
    """`for_spreadsheet` keeps a name such as =A1 from becoming a formula, by marking it."""

    file: BasketFile
    mined: Mined | Rules
    out: Path
    for_spreadsheet: bool
    inputs: tuple[Path, ...] = ()


def export_itemsets(request: ListRequest, pool: WorkerPool, monitor: Monitor) -> None:
    protect_inputs([request.out], [request.file.path, *request.inputs])
    monitor.report("Writing the itemsets")
    with staged(request.out) as [draft]:
        names = request.file.baskets.names
        write = write_rules if isinstance(request.mined, Rules) else write_mined
        pool.call(write, draft, request.mined, names, request.for_spreadsheet, monitor=monitor)


def save_project(path: Path, project: HideProject, inputs: tuple[Path, ...]) -> None:
    protect_inputs([path], [project.source, *inputs])
    with staged(path, private=[path]) as [draft]:
        write_project(draft, replace(project, folder=path.absolute().parent))


@dataclass(frozen=True)
class OpenedProject:
    """`result` is None unless the saved answers still fit the file, and have been verified again."""

    project: HideProject
    path: Path
    inspection: Inspection
    result: HideResult | None = None
    notices: tuple[str, ...] = ()


def open_project(path: Path, pool: WorkerPool, monitor: Monitor) -> OpenedProject:
    project = read_project(path)
    places = places_of(project.source, project.folder, path) or [project.source]
    unchanged = (place for place in places if place.is_file() and file_sha256(place) == project.sha256)
    source = next(unchanged, places[0])
    inspection = inspect_file(source, project.options, pool, monitor, is_saved=True)
    file = inspection.file
    if file is None:
        notice = f"{source.name} could not be read. Choose it again, and your settings will apply to it."
        return OpenedProject(project, source, inspection, None, (notice,))
    if file.sha256 == project.sha256 and inspection.sheets:
        project = as_now_named(project, file.baskets.names)
    saved = project.result
    if file.sha256 != project.sha256 or (saved and saved.names != file.baskets.names):
        notice = f"{source.name} has changed since the project was saved. Your settings are kept; hide again."
        return OpenedProject(project, source, inspection, None, (notice,))
    verifier = partial(verify, pool=pool, monitor=monitor)
    result = live_result(path, project, file.baskets, verifier) if saved else None
    return OpenedProject(project, source, inspection, result)
