"""From filters to links: what the Tune, Run and Results steps share."""

from dataclasses import replace
from pathlib import Path

from ....core.linkage.options import LinkOptions
from ....core.linkage.outputs.linkage import Linkage
from ....core.linkage.scoring.result import LinkResult, Selection
from ....core.linkage.tuning.survey import Survey
from ....core.tables.table import Column
from ....workers.linkage.linking import LinkRequest
from ....workers.linkage.projects import LinkProject
from ....workers.pool.monitor import Monitor
from ....workers.pool.processes import WorkerPool
from .base import Model
from .carrying import carried_over


class LinkingModel(Model):
    options = LinkOptions()
    once: frozenset[int] = frozenset()  # The sides that have each person once.
    survey: Survey | None = None
    truth: Path | None = None
    linkage: Linkage | None = None  # Of the present filters, whatever the options.
    selection = Selection(0)
    _decided_on: tuple[object, LinkResult] | None = None

    def set_options(self, options: LinkOptions) -> None:
        """Cheap. The result is only set aside: it counts again if the options come back."""
        if options != self.options:
            if options.seed != self.options.seed:
                self.survey = None
            self.options = options
            self.revision += 1

    def set_once(self, side: int, is_once: bool) -> None:
        """The filters stay as they are."""
        if is_once != (side in self.once):
            self.once ^= {side}
            self.survey = self.linkage = None
            self.revision += 1

    def remove(self, side: int) -> None:
        self.once = frozenset(each - (each > side) for each in self.once - {side})
        self.truth = None
        super().remove(side)

    def set_linkage(self, linkage: Linkage) -> None:
        """A reviewer's decisions carry over to the same people of the same files."""
        rows, result, selection = self._rows_read(), linkage.result, linkage.selection
        if self._decided_on and self._decided_on[0] == rows:
            selection = carried_over(self.selection, self._decided_on[1], result, selection)
        self.linkage, self.selection, self._decided_on = linkage, selection, (rows, result)
        self.revision += 1

    def set_selection(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.revision += 1

    @property
    def is_alone(self) -> bool:
        return len(self.paths) == 1

    @property
    def has_nothing_to_find(self) -> bool:
        return self.is_alone and 0 in self.once

    @property
    def values(self) -> tuple[tuple[Column, ...], ...] | None:
        """For each source, a column for each field; None where the values are not at hand."""
        return None

    @property
    def link_request(self) -> LinkRequest:
        assert self.inputs
        return LinkRequest(self.inputs.with_once(self.once), self.options, self.survey)

    @property
    def result(self) -> LinkResult | None:
        """None unless it comes from the present filters and options. The balance only moves the cut-off."""
        made = self.linkage and self.linkage.result
        return made if made and replace(self.options, balance=made.options.balance) == made.options else None

    @property
    def input_paths(self) -> list[Path | None]:
        return [*super().input_paths, self.truth]

    def project(self) -> LinkProject:
        project = replace(super().project(), options=self.options, truth=self.truth, once=self.once)
        return (
            replace(project, result=self.linkage.result, selection=self.selection)
            if self.linkage
            else project
        )

    def restore(self, project: LinkProject, pool: WorkerPool, monitor: Monitor) -> None:
        self.options, self.truth, self.once = project.options, project.truth, project.once
        super().restore(project, pool, monitor)

    def _restore_result(self, project: LinkProject) -> None:
        if project.result and self.inputs:
            self.set_linkage(Linkage.of(self.link_request.inputs, project.result))
            self.set_selection(project.selection or self.selection)

    def _make_way(self, side: int, path: Path) -> None:
        """For a file that is about to take the side. What was said of another file does not hold for it."""
        self.truth = None
        if side < len(self.paths) and self.paths[side] not in (None, path):
            self.once -= {side}

    def _rows_read(self) -> object:
        """What changes whenever a row's number may."""
        return [source.sha256 for source in self.link_request.inputs.sources]

    def _drop_filters(self) -> None:
        self.survey = self.linkage = None
        super()._drop_filters()
