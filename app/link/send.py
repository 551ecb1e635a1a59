"""The page that saves a custodian's files, in a folder for each place that they go to."""

from functools import partial

from PySide6.QtCore import Qt

from ...core.linkage.exchange.privacy import PSEUDONYMISED
from ...workers.linkage.parties import save_encoding
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import STRETCH, Card, column, empty, evenly, label
from ..widgets.messages import Message
from .models.custodian_folder import CustodianFolder
from .models.roles import CustodianModel


class SendPage(Page):
    def __init__(self, context: Context, model: CustodianModel) -> None:
        super().__init__(
            context,
            "Save, then send each file to the right place",
            "Veilmatch sends nothing itself. It saves the files in folders named for where they go.",
            "link-records#send",
        )
        self._model = model
        self._cards = column()
        afterwards = label(
            "When the linkage unit returns your result, choose “Open a result I received” on the Start page.",
            "muted",
        )
        self.body.addLayout(
            column(self._cards, Message("warning", PSEUDONYMISED), afterwards, STRETCH, gap=10)
        )

    def enter(self) -> None:
        model = self._model
        folder = model.folder or CustodianFolder.planned(model.sound_files[0].path)
        cards = [
            _card(
                "Send to the linkage unit",
                folder.names([folder.encoded]),
                "Your records as filters, in shuffled order under random tokens. No name or ID is in it.",
                "Never send it to your partner, who has the secret.",
            ),
            _card(
                "Send to your partner",
                folder.names([folder.secret, folder.settings]),
                "They must encode with the same secret and settings. Use a safe channel, not plain e-mail.",
                "Never send the secret to the linkage unit.",
            ),
            _card(
                "Keep",
                folder.names([folder.id_map]),
                "The ID map turns tokens back into your IDs. Without it you cannot read your result.",
                "Never send it to anyone.",
            ),
        ]
        if model.goes_second:
            cards.pop(1).deleteLater()
        empty(self._cards)
        self._cards.addLayout(evenly(*cards))
        reveal = self.opening(folder.path)
        self.messages.post("saved", "success", f"Saved in {folder.path}" if model.folder else None, reveal)

    def next_text(self) -> str | None:
        return None if self._model.folder else "Save the files…"

    def proceed(self) -> None:
        if place := self.context.prompts.choose_folder("Choose where to save the files"):
            folder = CustodianFolder.planned(self._model.sound_files[0].path, place)
            self.save(save_encoding, self._model.save_request(folder), partial(self._saved, folder))

    def _saved(self, folder: CustodianFolder, _encoding_id: str) -> None:
        self._model.folder = folder
        self.enter()


def _card(title: str, files: str, meaning: str, never: str) -> Card:
    names = label(files, "file")
    names.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    card = Card(title, names, label(meaning, "muted"), STRETCH, label(never, "error"))
    card.setMinimumHeight(220)
    return card
