"""The jobs that preview and export the sanitised baskets."""

from dataclasses import dataclass
from pathlib import Path

from ...core.files import protect_inputs, staged
from ...core.itemsets.baskets.source import BasketFile
from ...core.itemsets.hiding.interface import Answer, Goal, HideResult
from ...core.itemsets.hiding.methods import METHODS
from ...core.itemsets.outputs.note import write_note
from ...core.itemsets.outputs.own_file.edit import edit_own_file
from ...core.itemsets.outputs.own_file.write import write_own_file
from ...core.itemsets.outputs.preview import Preview, preview_added, preview_removed
from ...core.itemsets.outputs.release import (
    arrange,
    check_hidden,
    check_release_name,
    release_notes,
    write_release,
)
from ...core.itemsets.outputs.release_notes import ReleaseNotes
from ...core.itemsets.outputs.report import write_hiding_report
from ..pool.monitor import Monitor
from ..pool.processes import WorkerPool


@dataclass(frozen=True)
class ReleaseRequest:
    """Writes the baskets to `out`, the private `report` and the recipient's `note`, never over `inputs`.

    `renumber` applies after adding, and `mends`, `drops_returns` and `dropped_columns` after removal.
    """

    file: BasketFile
    result: HideResult
    goal: Goal = Goal.CLEAN
    renumber: bool = False
    out: Path | None = None
    report: Path | None = None
    inputs: tuple[Path, ...] = ()
    note: Path | None = None
    mends: bool = False
    drops_returns: bool = False
    dropped_columns: tuple[str, ...] = ()

    @property
    def answer(self) -> Answer:
        return self.result.choose(self.goal)


class _Extended:
    """The export after adding."""

    def __init__(self, request: ReleaseRequest) -> None:
        self._request, self._file = request, request.file
        self._release = arrange(request.file, request.answer, request.renumber)
        self.notes = release_notes(request.file.layout, self._release)

    def preview(self) -> Preview:
        return preview_added(self._file, self._release)

    def write(self, path: Path) -> None:
        write_release(path, self._release, self._file.layout)

    def write_note(self, path: Path) -> None:
        write_note(path, self._file.baskets, self._request.answer)


class _Reduced:
    """The export after removal."""

    def __init__(self, request: ReleaseRequest) -> None:
        self._request, self._answer = request, request.answer
        self._own = edit_own_file(
            request.file, request.answer, request.mends, request.drops_returns, request.dropped_columns
        )
        self.notes = self._own.notes

    def preview(self) -> Preview:
        return preview_removed(self._own)

    def write(self, path: Path) -> None:
        check_release_name(path)
        verified = self._answer.change.rows(self._request.file.baskets)
        write_own_file(path, self._own.original, self._own.edits, verified)

    def write_note(self, path: Path) -> None:
        drops_returns = self._request.drops_returns and bool(len(self._request.file.returns))
        drops_returns |= self._own.original.unmarks_returns
        done = bool(self._own.mended), drops_returns, bool(self._request.dropped_columns)
        write_note(path, self._request.file.baskets, self._answer, *done)


def preview_release(
    request: ReleaseRequest, pool: WorkerPool, monitor: Monitor
) -> tuple[ReleaseNotes, Preview]:
    monitor.report("Preparing the export")
    return pool.call(_preview_release, request, monitor=monitor)


def export_release(request: ReleaseRequest, pool: WorkerPool, monitor: Monitor) -> ReleaseNotes:
    """Returns what the steward should know about the export."""
    paths = [path for path in (request.out, request.report, request.note) if path]
    protect_inputs(paths, [request.file.path, *request.inputs])
    monitor.report("Writing")
    with staged(*paths, private=[request.report] if request.report else []) as drafts:
        return pool.call(_export_release, request, dict(zip(paths, drafts, strict=True)), monitor=monitor)


def _export_of(request: ReleaseRequest) -> _Extended | _Reduced:
    return (_Reduced if METHODS[request.result.method].keeps_file else _Extended)(request)


def _preview_release(request: ReleaseRequest) -> tuple[ReleaseNotes, Preview]:
    export = _export_of(request)
    return export.notes, export.preview()


def _export_release(request: ReleaseRequest, drafts: dict[Path, Path]) -> ReleaseNotes:
    if request.out or request.note:
        check_hidden(request.answer.verification.hidden)
    export = _export_of(request)
    if request.out:
        export.write(drafts[request.out])
    if request.note:
        export.write_note(drafts[request.note])
    if request.report:
        write_hiding_report(
            drafts[request.report], request.file, request.result, request.answer, export.notes
        )
    return export.notes
