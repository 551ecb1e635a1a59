"""The Hide itemsets tab: its five steps, and its project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ...core.itemsets.outputs.project import SUFFIX
from ...core.itemsets.outputs.summary import PRIVATE
from ...workers.itemsets.baskets import OpenedProject, open_project, save_project
from ..shell.context import Context
from ..shell.page import Page
from ..shell.wizard import Step, Wizard, Work
from ..widgets.basics import button, holding, label, row
from ..widgets.messages import Sign
from .choose import ChoosePage
from .data import DataPage
from .model import HideModel
from .solve import SolvePage


class HideTab(Wizard):
    title = "Hide itemsets"
    project_suffix = SUFFIX
    project_contents = f"A project keeps your settings and what hiding changed. {PRIVATE}"
    project_name = "hiding-private"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.model = HideModel()
        self.undo = button("Undo", self._undo, "link")
        words = label("That change sets your result aside.", "strong", wrap=False)
        # In the footer, so that no table moves from under the pointer.
        self.aside = holding(row(Sign("warning"), words, self.undo))
        self.status.addWidget(self.aside)
        self.restart()

    def steps(self) -> Sequence[Step]:
        model = self.model

        def step(name: str, page: Callable[[Context, HideModel], Page], done: Callable[[], object]) -> Step:
            return Step(name, partial(page, self.context, model), lambda: bool(done()))

        return [
            step("Data", DataPage, lambda: model.file),
            step("Mine", _mine_page, lambda: model.settings.support),
            step("Choose", ChoosePage, lambda: model.has_chosen),
            step("Hide", SolvePage, lambda: model.result),
            step("Verify", self._verify_page, lambda: False),
        ]

    def revision(self) -> int | None:
        return self.model.revision if self.model.path and self.model.settings.support else None

    def clear_project(self) -> None:
        self.model = HideModel()

    def saver(self, path: Path) -> Work:
        project, lists = self.model.project(), self.model.lists
        return lambda pool, monitor: save_project(path, project, lists)

    def loader(self, path: Path) -> Work:
        return partial(open_project, path)

    def restore(self, loaded: OpenedProject) -> Sequence[str]:
        self.model = HideModel.reopened(loaded)
        return loaded.notices

    def refresh(self) -> None:
        self.aside.setVisible(self.model.is_set_aside and self.current in ("Mine", "Choose"))
        super().refresh()

    def _undo(self) -> None:
        self.page.leave()
        self.model.undo()
        self.page.enter()
        self.refresh()

    def _verify_page(self, context: Context, model: HideModel) -> Page:
        from .verify import VerifyPage

        page = VerifyPage(context, model)
        page.revised.connect(self.go_to)
        return page


# Mine and Verify draw plots, whose library would slow the window's start.
def _mine_page(context: Context, model: HideModel) -> Page:
    from .mine import MinePage

    return MinePage(context, model)
