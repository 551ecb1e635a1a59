"""One source's place on a Files step: a drop zone until a file is chosen, and then a card about it."""

from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QStackedWidget

from ...core.linkage.exchange.source import LETTERS
from ..shell.prompts import Prompts
from ..widgets.basics import STRETCH, Card, HelpButton, button, column, holding, label, row, tooltip
from ..widgets.drop_zone import DropZone
from ..widgets.elided import Elided

ONCE_HELP = (
    "Tick this only if you know that nobody has two rows in this file, as in a register of deaths. Two of "
    "its rows are then never taken for one person, which keeps twins and namesakes apart. If you are not "
    "sure, leave it: Veilmatch finds each person's rows by itself."
)


class SourceSlot(QStackedWidget):
    """The page points it at a `side`. What there is to show of the file goes into `card.body`."""

    wanted = Signal()  # The user asks for the dialog.
    removed = Signal()

    def __init__(self, prompts: Prompts, hint: str, kinds: str, is_only: bool = False) -> None:
        """An `is_only` slot is for the one file that a step takes."""
        super().__init__()
        self.side = 0
        self.zone = DropZone(prompts, "", hint, kinds, browse=self.wanted.emit)
        self.zone.browse.setText("Choose a file…" if is_only else "Choose files…")
        self.do_without = button("Do without this file", self.removed.emit, "link")
        self.zone.more.addLayout(row(STRETCH, self.do_without, STRETCH))
        self.name, self.summary = Elided(look="title"), Elided(look="muted")
        self.another = button("Choose another…", self.wanted.emit, "link")
        self.remove = button("Remove", self.removed.emit, "link")
        self.once = QCheckBox("Has each person once")
        self.once.setAccessibleDescription(ONCE_HELP)
        once = holding(row(self.once, HelpButton("Has each person once", ONCE_HELP), gap=2))
        self.letter = label(look="muted", wrap=False)  # Later pages, and the results' names, go by it.
        top = row(self.letter, self.name, self.another, self.remove, gap=4, grow=self.name)
        self.card = Card("", column(top, row(self.summary, once, grow=self.summary), gap=0))
        if is_only:
            for needless in (self.letter, self.remove, once):
                needless.hide()
        self.addWidget(self.zone)
        self.addWidget(self.card)

    def point_at(self, side: int, title: str, path: Path | None, name: str) -> None:
        self.side = side
        self.setCurrentWidget(self.card if path else self.zone)
        self.zone.title.setText(title)
        self.zone.browse.setAccessibleName(f"Choose a file: {title}")
        self.another.setAccessibleName(f"Choose another file: {title}")
        self.remove.setAccessibleName(f"Remove {name}")
        self.once.setAccessibleName(f"{name} has each person once")
        self.letter.setText(f"{LETTERS[side]}:")
        self.name.setText(name)
        self.name.setToolTip(tooltip(str(path)))
