"""The latest results of hiding one file, each under the question that it answers. No Qt."""

from ...core.itemsets.hiding.interface import HideResult
from ...core.itemsets.hiding.methods import METHODS
from ...core.itemsets.mining.thresholds import parse_confidence, parse_margin, parse_support
from ...core.itemsets.outputs.project import HideSettings

MOST_RESULTS = 6

Question = tuple[object, str, int | None]  # The problem, the method and its partitions.


class KeptResults:
    def __init__(self) -> None:
        self.answered: HideSettings | None = None  # The last settings that had a result.
        self._kept: dict[Question, HideResult] = {}  # The latest last.

    def __len__(self) -> int:
        return len(self._kept)

    @property
    def methods(self) -> list[str]:
        """Those that gave the results, the latest first."""
        return [method for _, method, _ in reversed(self._kept)]

    def find(self, settings: HideSettings, method: str) -> HideResult | None:
        return self._kept.get(_question(settings, method))

    def keep(self, result: HideResult, asked: HideSettings) -> None:
        self.answered = asked
        question = _question(asked, asked.method)
        others = [pair for pair in self._kept.items() if pair[0] != question]
        self._kept = dict([*others, (question, result)][-MOST_RESULTS:])


def problem_of(settings: HideSettings) -> object:
    support = settings.support and parse_support(settings.support)
    confidence = settings.confidence and parse_confidence(settings.confidence)
    return support, parse_margin(settings.margin), frozenset(settings.sensitive), confidence


def _question(settings: HideSettings, method: str) -> Question:
    return problem_of(settings), method, settings.partitions if METHODS[method].has_parts else None
