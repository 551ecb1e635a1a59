"""The page on which a custodian makes the shared secret, or loads the partner's."""

from collections.abc import Sequence
from pathlib import Path

from ...core.errors import VeilmatchError
from ...core.linkage.exchange import secret, settings_file
from ...core.stored import stored_kind
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import STRETCH, Card, button, column, evenly, holding, label, row
from ..widgets.choices import Choices
from ..widgets.drop_zone import DropZone
from .models.roles import CustodianModel
from .models.tables import TablesModel

SECRET_KINDS = "Secrets (*.key)"
TURNS = {
    False: ("I go first", "Make the secret and the field settings, and pass them on."),
    True: ("My partner went first", "Load the secret and the field settings that they sent you."),
}


def describe_secret(model: TablesModel) -> str:
    origin = f"From {model.secret_path.name}" if model.secret_path else "New and random"
    return f"{origin}, with the fingerprint {secret.fingerprint(model.secret)}."


class SecretPage(Page):
    def __init__(self, context: Context, model: CustodianModel) -> None:
        super().__init__(
            context,
            "Share a secret with your partner",
            "Records can be compared only if both of you encode with the same secret and field settings.",
            "link-records#secret",
        )
        self._model = model
        self.turns = Choices("Who goes first", TURNS)
        self.turns.chosen.connect(self._choose_turn)
        prompts = context.prompts
        self.secret = DropZone(prompts, "The secret", "Drop secret.key here.", SECRET_KINDS, "shared")
        self.settings = DropZone(
            prompts, "The field settings", "Drop fields.json here.", "Field settings (*.json)", "shared"
        )
        for zone in (self.secret, self.settings):
            zone.setMinimumHeight(170)
            zone.chosen.connect(self._load)
        self.summary = label(look="strong")
        self.reuse = button("Use a secret I already have…", self.secret.choose)
        self._first = Card(
            "Your secret",
            self.summary,
            label(
                "The last step saves it for your partner, with the field settings. It must never reach the "
                "linkage unit: whoever has both the secret and an encoded file can test names against it.",
                "muted",
            ),
            row(self.reuse, STRETCH),
        )
        advice = label(
            "Read the fingerprint to your partner by phone, to be sure that you hold the same secret.",
            "muted",
        )
        self._second = holding(column(evenly(self.secret, self.settings), advice))
        self.body.addLayout(column(self.turns, self._first, self._second, STRETCH, gap=10))

    def enter(self) -> None:
        model, settings = self._model, self._model.partner_settings
        self.turns.set_value(model.goes_second)
        self._first.setVisible(not model.goes_second)
        self._second.setVisible(model.goes_second)
        self.summary.setText(describe_secret(model))
        self.secret.show_file(describe_secret(model) if model.secret_path else None)
        self.settings.show_file(
            f"{', '.join(field.name for field in settings.fields)}: {settings.encoding}."
            if settings
            else None
        )
        self.changed.emit()

    def blocker(self) -> str | None:
        return self._model.secret_lacks

    def drop(self, paths: Sequence[Path]) -> None:
        problems = []
        for path in paths:
            try:
                self._take(path)
            except VeilmatchError as error:
                problems.append(str(error))
        self.messages.post("task", "error", "\n".join(problems))
        self.enter()

    def _load(self, path: Path) -> None:
        self.drop([path])

    def _take(self, path: Path) -> None:
        """Each file goes to its own place, wherever it was dropped."""
        if stored_kind(path) == settings_file.FORMAT.tag or path.suffix.lower() == ".json":
            self._model.set_partner_settings(settings_file.read_settings(path), path)
        else:
            self._model.set_secret(secret.read_secret(path), path)

    def _choose_turn(self, goes_second: bool) -> None:
        self._model.set_turn(goes_second)
        self.enter()
