"""A box that completes names as they are typed."""

from functools import partial

from PySide6.QtCore import QEvent, QStringListModel, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCompleter, QLineEdit, QListView

from ...core.itemsets.baskets.completion import Suggester, Term, as_typed, term_at
from ..shell.context import Context

TAKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class NameEdit(QLineEdit):
    """Takes `several` names, with commas or an arrow between, or one. A click then offers the commonest."""

    def __init__(self, context: Context, name: str, placeholder: str, several: bool = True) -> None:
        super().__init__(placeholderText=placeholder, maxLength=10_000)
        self.setAccessibleName(name)
        self.suggester: Suggester | None = None
        self.offers = QStringListModel(self)
        self.popup = QListView(uniformItemSizes=True)
        self._several = several
        self._looking = context.task(self)
        self._completer = QCompleter(self.offers, self)
        self._completer.setPopup(self.popup)
        self._completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self._completer.setMaxVisibleItems(10)
        self._completer.setWidget(self)
        self._completer.activated.connect(self._take)
        self.textEdited.connect(self._look)
        self.editingFinished.connect(self._close)

    def event(self, event: QEvent) -> bool:
        """Tab takes the marked name, or the first. Enter takes only a marked one."""
        is_press = event.type() == QEvent.Type.KeyPress
        if (
            is_press
            and isinstance(event, QKeyEvent)
            and event.key() in TAKING_KEYS
            and self.popup.isVisible()
        ):
            marked = self.popup.selectionModel().selectedIndexes()
            if marked or event.key() == Qt.Key.Key_Tab:
                self._take(marked[0].data() if marked else self.offers.stringList()[0])
                event.accept()
                return True
        return super().event(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not self._several and not self.text():
            self._look()

    def _term(self) -> Term:
        text = self.text()
        if not self._several:
            return Term(text, False, 0, len(text), 0)
        # Qt counts an emoji as two places.
        return term_at(text, len(text.encode("utf-16-le")[: 2 * self.cursorPosition()].decode("utf-16-le")))

    def _look(self) -> None:
        suggester, text = self.suggester, self._term().text
        if suggester and (text.strip() or not self._several):
            self._looking.run(lambda *_: suggester.offer(text), partial(self._offer, self.text(), text))
        else:
            self._close()

    def _offer(self, line: str, typed: str, names: list[str]) -> None:
        if line != self.text() or names in ([], [typed]) or not self.isVisible():
            self._close()
            return
        self.offers.setStringList(names)
        place = self.rect()
        place.setWidth(max(self.width(), min(self._widest(names) + 40, 2 * self.width())))
        self._completer.complete(place)
        self.popup.setCurrentIndex(self.popup.rootIndex())  # Enter then takes what was typed.

    def _widest(self, names: list[str]) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, names))

    def _take(self, name: str) -> None:
        term, text = self._term(), self.text()
        rest = text[term.stop :]
        self.setText(text[: term.start] + (as_typed(name) if self._several else name) + rest)
        self.cursorBackward(False, len(rest))
        self._close()

    def _close(self) -> None:
        self._looking.cancel()
        self.popup.hide()
