"""Where a way of hiding runs its steps, and what it reports on the way."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar

MOST_PARTITIONS = 64
VERIFYING = "Verifying"

Result = TypeVar("Result")


class Outlook(StrEnum):
    QUICK = "That should be quick."
    SLOW = "That may take the whole time limit. The automatic method is much faster."
    TOO_LARGE = "That is too large to finish. Use the automatic method."


class State(StrEnum):
    WAITING = "waiting"
    BUILDING = "building"
    SOLVING = "solving"
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"  # Valid, but not proved the smallest.
    INFEASIBLE = "infeasible"
    STOPPED = "stopped"

    @property
    def is_final(self) -> bool:
        return self not in (State.WAITING, State.BUILDING, State.SOLVING)


@dataclass(frozen=True)
class Part:
    """A programme, or one of its k parts. The best answer so far adds or removes `items`."""

    state: State
    rows: int
    variables: int
    constraints: int
    seconds: float = 0.0
    items: int | None = None

    @property
    def outlook(self) -> Outlook:
        if self.constraints > 600_000:
            return Outlook.TOO_LARGE
        return Outlook.SLOW if self.constraints > 20_000 else Outlook.QUICK


Plan = dict[int, Part]  # The largest part, for each k.


@dataclass(frozen=True)
class HideProgress:
    """The `detail` of a progress report. The best answer so far adds or removes `best`, and loses `lost`."""

    parts: tuple[Part, ...]
    lower_bound: int
    best: int | None
    lost: int = 0


@dataclass(frozen=True)
class Workers:
    """Runs a method's steps in `size` other processes, which can be ended.

    `run(step, tasks, hear=None, seconds=inf)` yields each task's place and result until the time is up.
    With `hear`, a step gets one more argument, which sends a note to `hear(place, note)`.
    """

    size: int
    report: Callable[[str, float | None, HideProgress], None]
    run: Callable[..., Generator[tuple[int, Any], None, None]]

    def call(self, step: Callable[..., Result], *arguments: Any) -> Result:
        results: dict[int, Result] = dict(self.run(step, [arguments]))
        return results[0]
