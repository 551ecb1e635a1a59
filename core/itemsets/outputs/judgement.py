"""How good an answer is, and why: one judgement for the window, the command line and the report."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, StrEnum

from ...tables.problems import counted, listed, named_few
from ..baskets.itemsets import Baskets
from ..baskets.source import BasketFile
from ..checking.findings import EASY_TO_SPOT, RECOGNISABLE, Verification
from ..hiding.interface import Answer, added_share, is_large, removed_share
from .listing import spell
from .release_notes import ReleaseNotes
from .summary import LARGE_ADDITION

ENOUGH_TO_JUDGE = 30  # With fewer added baskets, luck alone can make a clue look strong.


class Grade(IntEnum):
    GOOD = 0
    COSTLY = 1
    BAD = 2

    @property
    def words(self) -> str:
        return ("Good to share", "Hidden, at a cost", "Not fit to share")[self]


class Topic(StrEnum):
    READING = "reading"
    HIDING = "hiding"
    GAP = "gap"
    DISGUISE = "disguise"
    SIZE = "size"
    EFFECTS = "effects"
    RULES = "rules"


@dataclass(frozen=True)
class Concern:
    """`reason` is a few words for the headline. `warning` explains it, unless the figures already do."""

    topic: Topic
    grade: Grade
    reason: str
    warning: str = ""


TELLING_IDS = Concern(Topic.DISGUISE, Grade.BAD, "the IDs give the added baskets away")
TELLING_REST = Concern(Topic.DISGUISE, Grade.COSTLY, "removals show in the rest of the file")
TELLING_NAMES = Concern(Topic.DISGUISE, Grade.BAD, "the file still names the removed items")
TELLING_TOTALS = Concern(Topic.DISGUISE, Grade.BAD, "the removed items can be worked out from the totals")


def of_export(notes: ReleaseNotes) -> tuple[Concern, ...]:
    found = {
        TELLING_IDS: bool(notes.ids),
        TELLING_NAMES: notes.names_remain,
        TELLING_TOTALS: notes.totals_reveal,
        TELLING_REST: notes.show_removals,
    }
    return tuple(concern for concern, holds in found.items() if holds)


@dataclass(frozen=True)
class Judgement:
    """The gravest concern comes first."""

    concerns: tuple[Concern, ...]

    @property
    def grade(self) -> Grade:
        return self.grade_of(*Topic)

    def grade_of(self, *topics: Topic) -> Grade:
        return max((each.grade for each in self.concerns if each.topic in topics), default=Grade.GOOD)

    @property
    def words(self) -> str:
        is_doubt = self.grade is Grade.COSTLY and self.grade_of(Topic.READING)
        return "Check before you share" if is_doubt else self.grade.words

    @property
    def headline(self) -> str:
        reasons = listed([each.reason for each in self.concerns if each.grade is self.grade])
        return f"{self.words}: {reasons or 'the checks found nothing that gives the hiding away'}."


def judge(file: BasketFile, answer: Answer, of_export: Sequence[Concern] = ()) -> Judgement:
    baskets = file.baskets
    found = [*_reading(file, answer), *_hiding(baskets, answer), *_gaps(baskets, answer), *_heaps(answer)]
    found += [*_disguise(answer), *_size(baskets, answer), *of_export]
    found += _effects(answer.verification)
    return Judgement(tuple(sorted(found, key=lambda concern: -concern.grade)))


def _reading(file: BasketFile, answer: Answer) -> Iterator[Concern]:
    """All checks are of the baskets as read, so a misread file would pass them."""
    check = answer.verification
    if file.doubts:
        yield Concern(Topic.READING, Grade.COSTLY, "the file may be misread", file.doubts[0])
    if not check.added and not len(answer.change.removed):
        is_absent = not (check.sensitive.before.any() or check.rules.before.counts.any())
        warning = (
            f"Nothing was changed, as what you chose is {'in no basket' if is_absent else 'rare already'}. "
            "If that is a surprise, check how the file is read."
        )
        yield Concern(Topic.READING, Grade.BAD if is_absent else Grade.COSTLY, "nothing was changed", warning)


def _hiding(baskets: Baskets, answer: Answer) -> Iterator[Concern]:
    if not answer.verification.hidden:
        yield Concern(Topic.HIDING, Grade.BAD, "a miner still finds what you chose")
    elif answer.change.margin < answer.asked_margin:
        yield Concern(Topic.HIDING, Grade.COSTLY, "the safety margin is smaller than you asked")
    if found := answer.verification.found_by_name:
        warning = (
            f"Several product codes bear one name, so whoever mines by name still finds "
            f"{named_few([f'“{spell(baskets, one)}”' for one in found], 1)}. Read those codes as one item."
        )
        yield Concern(Topic.READING, Grade.BAD, "mining by name still finds what you chose", warning)


def _heaps(answer: Answer) -> Iterator[Concern]:
    if heaped := [gap for gap in answer.verification.gaps if gap.is_heaped]:
        gap = max(heaped, key=lambda one: one.heap)
        warning = (
            f"{gap.heap:,} hidden itemsets end in just the same number of baskets. The heap shows your "
            "threshold, and where to look. Hide an item that they share altogether, or add baskets instead."
        )
        grade = Grade.BAD if gap.heap > gap.level else Grade.COSTLY
        yield Concern(Topic.GAP, grade, "the hidden itemsets heap up under the threshold", warning)


def _gaps(baskets: Baskets, answer: Answer) -> Iterator[Concern]:
    if not (gaps := [gap for gap in answer.verification.gaps if gap.shows]):
        return
    widest, *others = gaps
    size = len(widest.itemset)
    peers = counted(widest.peers, "pair") if size == 2 else f"{counted(widest.peers, 'itemset')} of its size"
    place = "the oddest" if widest.rank == 1 else f"number {widest.rank:,} in oddness"
    rest = named_few([f"“{spell(baskets, gap.itemset)}”" for gap in others], 1)
    ways = ["a smaller safety margin"] if answer.change.margin else []
    ways += ["another way of hiding"]
    warning = (
        f"“{spell(baskets, widest.itemset)}” is now so rare that the gap points at it. It occurs "
        f"{widest.lift:.2f} times as often as its items predict (its lift, which was "
        f"{widest.lift_before:.2f}): {place} of {peers}. {rest and f'Gaps also point at {rest}. '}"
        f"Try {', '.join(ways)} or hiding one of its items altogether. If it still shows, do not share."
    )
    yield Concern(Topic.GAP, Grade.BAD, "a gap points at what you hid", warning)


def _disguise(answer: Answer) -> Iterator[Concern]:
    detectability = answer.change.detectability
    clue, chance = detectability.strongest
    if chance < RECOGNISABLE:
        return
    is_sure = answer.verification.added >= ENOUGH_TO_JUDGE
    reason = f"the added baskets {'are' if is_sure else 'may be'} {detectability.verdict}"
    warning = (
        f"{reason.capitalize()}: judged by {clue}, one is told from a real basket {chance:.0%} of the time "
        "(50% is a guess). Whoever strips them out undoes the hiding. Removing items invents nothing."
    )
    yield Concern(
        Topic.DISGUISE, Grade.BAD if is_sure and chance >= EASY_TO_SPOT else Grade.COSTLY, reason, warning
    )


def _size(baskets: Baskets, answer: Answer) -> Iterator[Concern]:
    added, rows = answer.verification.added, len(baskets)
    if is_large(added, rows):
        warning = f"This adds {added_share(added, rows)}. {LARGE_ADDITION}"
        if added > rows:
            yield Concern(Topic.SIZE, Grade.BAD, "most of the baskets are invented", warning)
        else:
            yield Concern(Topic.SIZE, Grade.COSTLY, "many baskets are invented", warning)
    if is_large(len(answer.change.removed), len(baskets.rows.items)):
        warning = f"This removes {removed_share(answer.change, baskets)}."
        yield Concern(Topic.SIZE, Grade.COSTLY, "many items are removed", warning)


def _effects(check: Verification) -> Iterator[Concern]:
    if 2 * len(check.lost) > check.kept:
        yield Concern(Topic.EFFECTS, Grade.BAD, "most other itemsets are lost")
    elif check.lost or check.ghosts:
        yield Concern(Topic.EFFECTS, Grade.COSTLY, "other itemsets are affected")
    if (rules := check.rule_effects) and (rules.lost or rules.ghosts):
        yield Concern(Topic.RULES, Grade.COSTLY, "other rules are affected")
    elif check.confidence and not rules:
        yield Concern(Topic.RULES, Grade.COSTLY, "other rules may be affected")
