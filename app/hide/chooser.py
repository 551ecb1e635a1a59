"""Changes to the sensitive list that need a worker, and what the user is told of each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Signal

from ...core.arrays import Integers
from ...core.errors import VeilmatchError
from ...core.itemsets.baskets.itemsets import Itemset, Sensitive
from ...core.itemsets.baskets.sensitive import SensitiveList
from ...core.itemsets.baskets.subjects import Subject
from ...core.itemsets.mining.mined import Mined, Rules
from ...core.itemsets.mining.thresholds import percent
from ...core.tables.problems import counted
from ...workers.itemsets.baskets import load_sensitive
from ...workers.itemsets.choosing import Cover, find_covers, take_found
from ...workers.pool.monitor import Monitor
from ...workers.pool.processes import WorkerPool
from ..shell.jobs import Task
from ..widgets.messages import Messages
from . import choosing
from .model import HideModel

Result = TypeVar("Result")


class Chooser(QObject):
    done = Signal()  # Whether the addition was made or refused.
    subject_added = Signal()

    def __init__(self, model: HideModel, task: Task, remarks: Messages) -> None:
        super().__init__(remarks)
        self._model, self._task, self._remarks = model, task, remarks

    def import_lists(self, paths: Sequence[Path]) -> None:
        baskets = self._model.baskets

        def take(lists: list[SensitiveList]) -> None:
            self._model.lists += tuple(paths)
            self._report(choosing.add(self._model, [one for each in lists for one in each.itemsets], {}))
            self._remarks.post("read", "info", "\n".join(note for each in lists for note in each.notes))

        self._add(
            lambda pool, monitor: [load_sensitive(path, baskets, pool, monitor) for path in paths], take
        )

    def add_found(self, listed: Mined | Rules, found: Integers, query: str) -> None:
        def take(answer: tuple[list[Sensitive], dict[Itemset, int]]) -> None:
            rest = len(found) - len(answer[0])
            added = choosing.add_found(self._model, query, *answer)
            larger = f"That also hides {counted(rest, 'larger itemset')}. " if rest else ""
            self._report(added, f"{larger}What is just too rare to be listed was not added.")

        self._add(partial(take_found, listed, found), take)

    def add_subject(self, subject: Subject) -> None:
        def report(added: int) -> None:
            self.subject_added.emit()
            model, noun = self._model, "item" if subject.itself else "pair"
            lowest = percent(model.support * (1 - model.margin))
            if not model.covers[subject, model.least_hidden]:
                text = f"No such {noun} reaches {lowest}, so there is nothing to hide yet."
            else:
                text = f"Added {counted(added, noun)}, down to {lowest}. That hides all larger combinations."
            alone = "Hide it alone too", partial(self.add_subject, replace(subject, itself=True))
            self._remarks.post("outcome", "success", text, None if subject.itself else alone)

        self._cover([subject], report)

    def complete(self, subjects: Sequence[Subject]) -> None:
        """Add what lower thresholds have brought to subjects that are in the list already."""

        def report(added: int) -> None:
            text = f"Added {added:,} more, to keep “Everything with” complete."
            self._remarks.post("outcome", "info", text if added else None)

        self._cover(subjects, report, "full")

    def take_out(self, entries: Sequence[Subject | Sensitive]) -> None:
        self._remarks.clear("typed", "outcome", "full")
        if broken := choosing.remove(self._model, entries):
            text = f"{broken[0].label} is no longer hidden whole. Its other itemsets stay in the list."
            self._remarks.post(
                "outcome", "warning", text, ("Put it back", partial(self._cover, broken, self._report))
            )

    def refusing(self, change: Callable[[], object], slot: str = "typed") -> None:
        try:
            change()
        except VeilmatchError as error:
            self._remarks.post(slot, "error", str(error))

    def _add(
        self,
        work: Callable[[WorkerPool, Monitor], Result],
        take: Callable[[Result], object],
        slot: str = "typed",
    ) -> None:
        """A refusal from either half is shown beside the list, and leaves the page's other work to go on."""

        def attempt(pool: WorkerPool, monitor: Monitor) -> Callable[[], object]:
            try:
                return partial(take, work(pool, monitor))
            except VeilmatchError as error:
                return partial(self._remarks.post, slot, "error", str(error))

        def finish(answer: Callable[[], object]) -> None:
            self.refusing(answer, slot)
            self.done.emit()

        self._remarks.clear("typed", "outcome")
        self._task.run(attempt, finish)

    def _cover(self, subjects: Sequence[Subject], report: Callable[[int], None], slot: str = "typed") -> None:
        model, least = self._model, self._model.least_hidden
        assert model.file
        items = {subject: subject.items(model.file) for subject in subjects}

        def take(covers: dict[Subject, Cover]) -> None:
            report(choosing.add_subjects(model, covers, least))

        self._add(partial(find_covers, model.baskets, items, least), take, slot)

    def _report(self, added: int, more: str = "") -> None:
        self._remarks.post("outcome", "success", f"Added {added:,} to the list. {more}".strip())
