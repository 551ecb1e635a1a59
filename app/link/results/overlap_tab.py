"""Who is in which files, beside how many rows people have."""

from ....core.linkage.grouping.overlaps import NOBODY
from ....core.linkage.outputs.pictures import overlap_picture, rows_picture
from ...shell.context import Context
from ...widgets.basics import row
from .outcome import Outcome
from .overlap_plot import OverlapPlot
from .tab import Tab


class OverlapTab(Tab):
    def __init__(self, context: Context, outcome: Outcome) -> None:
        super().__init__(context, outcome)
        names, layout = outcome.names, row(gap=10)
        self.files = OverlapPlot(context, overlap_picture(NOBODY, names)) if len(names) > 1 else None
        self.rows = OverlapPlot(context, rows_picture(NOBODY))
        if self.files:
            layout.addWidget(self.files, 62)
        layout.addWidget(self.rows, 38)
        self.body.addLayout(layout)

    def draw(self) -> None:
        if roster := self.outcome.roster:
            self.rows.show_picture(rows_picture(roster.overlaps))
            if self.files:
                self.files.show_picture(overlap_picture(roster.overlaps, self.outcome.names))
