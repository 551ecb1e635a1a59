"""The page on which the linkage unit opens the two encoded files."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from ...core.linkage.exchange.encoded_file import SUFFIX, EncodedFile
from ...workers.linkage.parties import open_encoded
from ..shell.context import Context
from ..shell.page import Page
from ..widgets.basics import STRETCH, column, evenly, label
from ..widgets.drop_zone import DropZone
from .models.roles import UnitModel

KINDS = f"Encoded files (*{SUFFIX} *.json)"


class EncodedFilesPage(Page):
    def __init__(self, context: Context, model: UnitModel) -> None:
        super().__init__(
            context,
            "Open the two encoded files",
            "One comes from each custodian. You need no secret, and should never be given one.",
            "link-records#link-encoded-files",
        )
        self._model = model
        self.zones = [
            DropZone(context.prompts, f"File {side}", f"Drop a {SUFFIX} file here.", KINDS) for side in "AB"
        ]
        for side, zone in enumerate(self.zones):
            zone.setMinimumHeight(240)
            zone.chosen.connect(partial(self._open_one, side))
        also = label("Two JSON files from clkhash work too. Their records are known by row number.", "muted")
        self.body.addLayout(column(evenly(*self.zones), also, STRETCH, gap=10))

    def enter(self) -> None:
        model = self._model
        for zone, file in zip(self.zones, model.received, strict=True):
            zone.show_file(_describe(file) if file else None)
        self.messages.post("pair", "error", model.pair_problem)
        if model.inputs:
            is_checked = model.inputs.sources[0].fingerprint is not None
            same = "Both files were encoded with the same secret and the same field settings."
            unknown = (
                "A clkhash file does not say which secret made it. If the secrets differ, nothing links."
            )
            self.messages.post("pair", "success" if is_checked else "info", same if is_checked else unknown)

    def blocker(self) -> str | None:
        if self._model.pair_problem:
            return "Choose two files that belong together."
        return None if self._model.inputs else "Choose both encoded files."

    def drop(self, paths: Sequence[Path]) -> None:
        if len(paths) > 2:
            self.messages.post("task", "error", f"{len(paths)} files were dropped. Drop one or two.")
        else:
            self._open([0, 1] if len(paths) == 2 else [int(self._model.received[0] is not None)], paths)

    def _open_one(self, side: int, path: Path) -> None:
        self._open([side], [path])

    def _open(self, sides: Sequence[int], paths: Sequence[Path]) -> None:
        def take(files: tuple[EncodedFile, ...]) -> None:
            for side, file in zip(sides, files, strict=True):
                self._model.set_received(side, file)
            self.enter()

        self.messages.clear("pair")
        self.task.start(open_encoded, tuple(paths), take)


def _describe(file: EncodedFile) -> str:
    settings, source = file.encoded.settings, file.source
    lines = [
        source.path.name,
        f"{file.encoded.person_count:,} people in {len(file.encoded):,} records, {settings.encoding}",
    ]
    if source.fingerprint:
        lines += [
            ", ".join(field.name for field in settings.fields),
            f"Secret's fingerprint {source.fingerprint}",
        ]
    return "\n".join(lines)
