"""What the Tune page's three plots share."""

from PySide6.QtCore import Signal

from ...widgets.live_plot import LivePlot
from .outlook import Outlook


class TunePlot(LivePlot):
    """The page hides it until it is drawn, so the mouse and the keys always find an `outlook`."""

    edited = Signal(object)
    outlook: Outlook
    _survey: object = None

    def draw(self, outlook: Outlook) -> None:
        is_new_sample = outlook.survey is not self._survey
        self.outlook, self._survey = outlook, outlook.survey
        self._redraw(is_new_sample)

    def _redraw(self, is_new_sample: bool) -> None:
        raise NotImplementedError
