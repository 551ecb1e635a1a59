"""The first page: pick a role, try the sample, or carry on with a project."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import STRETCH, Card, button, column, empty, evenly, label, literal, row, tooltip
from ..widgets.choices import Choices
from .models.base import Role
from .role_diagram import RoleDiagram

ROLES = {
    Role.BOTH: ("I hold the files", "Find the same people in several tables, or the duplicates in one."),
    Role.CUSTODIAN: (
        "Encode my file for linking",
        "Make a file with no names or IDs, to send to a linkage unit.",
    ),
    Role.UNIT: ("Link encoded files", "Compare files that others encoded. You need no secret."),
    Role.RECIPIENT: ("Open a result I received", "Turn the linkage unit's result into your own IDs."),
}
PROJECTS_LISTED = 3


class StartPage(Page):
    """The `begin` calls start afresh: in a role, with the sample, or with files that were dropped."""

    def __init__(
        self,
        context: Context,
        role: Callable[[], Role],
        begin: Callable[[Role], None],
        begin_sample: Callable[[], None],
        begin_with: Callable[[Sequence[Path]], None],
    ) -> None:
        super().__init__(
            context,
            "Link records without sharing names",
            "Choose your part. Pressing Next on every page gives a good result.",
            "link-records#start",
        )
        self._role, self._begin, self._begin_with = role, begin, begin_with
        self.roles = Choices("Your part", ROLES)
        self.roles.chosen.connect(self._choose)
        self.sample = button("Try the sample", begin_sample)
        self._diagram = RoleDiagram()
        self._recent = column(gap=0)
        about_sample = label("Two small files of invented people, with typing errors and blanks.", "muted")
        cards = evenly(
            Card("New to this?", about_sample, row(self.sample, STRETCH), STRETCH),
            Card("Recent projects", self._recent, STRETCH),
        )
        self.body.addLayout(column(self.roles, Card("", self._diagram), cards, STRETCH, gap=10))
        context.recent_changed.connect(self._list_recent)
        self._list_recent()

    def enter(self) -> None:
        self.roles.set_value(self._role())
        self._diagram.set_role(self._role())

    def drop(self, paths: Sequence[Path]) -> None:
        self._begin_with(paths)

    def _choose(self, role: Role) -> None:
        if role != self._role():
            self._begin(Role(role))
        self.enter()

    def _list_recent(self) -> None:
        empty(self._recent)
        paths = self.context.settings.recent_projects[:PROJECTS_LISTED]
        for path in paths:
            link = button(literal(path.name), partial(self.context.project_requested.emit, path), "link")
            link.setToolTip(tooltip(str(path)))
            link.setMinimumWidth(100)
            self._recent.addWidget(link)
        if not paths:
            self._recent.addWidget(
                label("Work that you save with File > Save project appears here.", "muted")
            )
