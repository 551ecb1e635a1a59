"""The Link records tab: which steps each role takes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from ...core.errors import VeilmatchError
from ...core.linkage.exchange.encoded_file import is_encoded_file
from ...core.stored import stored_kind
from ...workers.linkage.projects import SUFFIX, save_project
from ..shell.context import Context
from ..shell.page import Page
from ..shell.wizard import Step, Wizard, Work
from .encode import EncodePage
from .encoded_files import EncodedFilesPage
from .fields import FieldsPage
from .files import FilesPage
from .model import LinkModel, Role
from .project import Reopened, reopen, save_request
from .results import ResultsPage
from .returned import OpenResultPage, OwnLinksPage
from .run import RunPage
from .secret import SecretPage
from .send import SendPage
from .start import StartPage
from .tune import TunePage

ROLE_BY_KIND = {
    "secret": Role.CUSTODIAN,
    "fields": Role.CUSTODIAN,
    "result": Role.RECIPIENT,
    "id-map": Role.RECIPIENT,
}


class LinkTab(Wizard):
    title = "Link records"
    project_suffix = SUFFIX

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.model = LinkModel()
        self.restart()
        self.prepare(self.steps()[1])  # Files is slow to build, and would stall the first click.

    def steps(self) -> Sequence[Step]:
        model = self.model

        def step(name: str, page: Callable[[Context, LinkModel], Page], done: Callable[[], object]) -> Step:
            return Step(name, partial(page, self.context, model), lambda: bool(done()))

        start = partial(
            StartPage, begin=self.begin, begin_sample=self.begin_sample, begin_with=self.begin_with
        )
        encoding = [
            step("Files", FilesPage, lambda: model.sound_files),
            step("Fields", FieldsPage, lambda: model.has_fields),
            step("Encode", EncodePage, lambda: model.inspected),
        ]
        linking = [
            step("Tune", TunePage, lambda: model.survey or model.result),
            step("Run", RunPage, lambda: model.result),
            step("Results", ResultsPage, lambda: False),
        ]
        by_role = {
            Role.BOTH: [*encoding, *linking],
            Role.CUSTODIAN: [
                step("Secret", SecretPage, lambda: not model.secret_lacks),
                *encoding,
                step("Send", SendPage, lambda: model.folder),
            ],
            Role.UNIT: [step("Files", EncodedFilesPage, lambda: model.encoded), *linking],
            Role.RECIPIENT: [
                step("Open", OpenResultPage, lambda: model.resolved),
                step("Export", OwnLinksPage, lambda: False),
            ],
        }
        return [step("Start", start, lambda: True), *by_role[model.role]]

    def begin(self, role: Role, then: Callable[[], object] = lambda: None) -> None:
        """Start afresh in a role, once any work in hand is saved or let go."""

        def enter_role() -> None:
            self.model.set_role(role)
            self.drop_other_pages()
            self.page.enter()
            self.refresh()
            then()

        if self.model.has_work:
            self.context.fresh_start_requested.emit(enter_role)
        else:
            enter_role()

    def begin_sample(self) -> None:
        def open_sample() -> None:
            self.model.use_sample()
            self.go_on()

        self.begin(Role.BOTH, open_sample)

    def begin_with(self, paths: Sequence[Path]) -> None:
        """Take the role that dropped files call for, and hand them to the page that wants them."""

        def hand_over() -> None:
            wants_table = role is Role.CUSTODIAN and kind is None
            self.go_to("Files" if wants_table else self.steps()[1].name)
            self.page.drop(paths)

        try:
            kind = stored_kind(paths[0])
            role = Role.UNIT if is_encoded_file(paths[0]) else ROLE_BY_KIND.get(kind or "")
        except VeilmatchError as error:
            self.page.messages.post("task", "error", str(error))
            return
        role = role or (Role.CUSTODIAN if self.model.role is Role.CUSTODIAN else Role.BOTH)
        if role is self.model.role and not self.model.secret_lacks:
            hand_over()
        else:
            self.begin(role, hand_over)

    def revision(self) -> int | None:
        return self.model.revision if self.model.has_work else None

    def clear_project(self) -> None:
        self.model = LinkModel()

    def saver(self, path: Path) -> Work:
        return partial(save_project, save_request(self.model, path))

    def loader(self, path: Path) -> Work:
        return partial(reopen, path)

    def restore(self, loaded: Reopened) -> Sequence[str]:
        self.model = loaded.model
        return loaded.notices
