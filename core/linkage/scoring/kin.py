"""Different people who look like one: twins, a couple, a son named after his father.

Each sort of kin agrees as a true pair does, except in the fields that tell them apart, where they agree as
strangers do. The number of pairs of each sort is learned beside the weights. So a field that almost never
differs in true pairs becomes a veto, and one that often does stays mere evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from ...arrays import Bools, Floats, Singles
from ..fields.kinds import Kind
from ..fields.meanings import BIRTHS, PERSON_NAMES, PERSON_NUMBERS, Meaning
from .patterns import CLOSE, DIFFERENT_LEVELS, EXACT, NO_LEVEL, SHORT, Patterns
from .priors import Meanings, beyond_errors
from .sides import Sides
from .weights import Weights

PRIOR_PAIRS = 20.0  # The usual rates count as if seen among so many true pairs,
PAIRS_PER_PERSON = 0.2  # and within one file among so many more: it holds kin even if it repeats nobody.
MOST_POINTS = 100
MOST_POINTS_IF_INEXACT = 4.0  # Twins are often given like names,
CLOSE_NUMBERS = 0.05  # and numbers that follow each other: this share of them at each close level.
# The share of relatives whose full names agree at each level, since they share a surname.
FULL_NAME_LEVELS = np.array([0.01, 0.06, 0.2, 0.28, 0.26, 0.15, 0.03, 0.005, 0.004, 0.001])
# Pairs that differ in one firm field alone fit kin and errors equally well, so the fit could drift.
# Those that errors do not account for are held to be kin at these odds, which leaves them doubtful.
KIN_PER_UNEXPLAINED = 3.0
MOST_KIN = 0.06  # More of them than this share of the smaller file are errors after all.
STEPS, SLIGHT = 4, 0.01

# Nothing in the files tells a namesake from a true pair with one of these wrong, so their rates are fixed.
# They hold only while the field differs in fewer true pairs than MOST_DIFFERENT_IF_FIRM.
VETOES = {Meaning.NATIONAL_NUMBER: 0.002, Meaning.SUFFIX: 0.1, Meaning.BIRTH_ORDER: 0.1}
MOST_DIFFERENT_IF_FIRM = 0.01
# With no birth, a son fits his father with a wrong number. Up to this share of true pairs are in that doubt.
MOST_SONS = 0.02
NAMELESS_ODDS = 1.5  # With no name or number to compare, a pair is doubtful however well the rest agrees.

_OWN = (Meaning.MIDDLE_NAME, Meaning.SUFFIX, Meaning.BIRTH_ORDER, Meaning.EMAIL, *PERSON_NUMBERS)
_GIVEN = (Meaning.FIRST_NAME, Meaning.FULL_NAME)


class Sort(NamedTuple):
    """It is looked for only if the fields include one of `shown_by`. A rate is per true pair."""

    shown_by: tuple[Meaning, ...]
    differs: tuple[Meaning, ...]
    usual_rate: float
    told_by: Meaning | None = None  # The one field that may be all that tells them apart.
    shares_surname: bool = True
    counted_by: tuple[Meaning, ...] = ()  # If there are any, the rate is learned only with one of them.


SORTS = {
    "twins": Sort(
        _GIVEN,
        (*_GIVEN, Meaning.SEX, *_OWN),
        0.01,
        told_by=Meaning.FIRST_NAME,
        counted_by=(Meaning.FIRST_NAME, Meaning.SEX, *PERSON_NUMBERS),
    ),
    # Without this sort, a file with no twins of two sexes would seem to have none at all.
    "identical twins": Sort(
        (Meaning.SEX,),
        (*_GIVEN, *_OWN),
        0.01,
        told_by=Meaning.FIRST_NAME,
        counted_by=(Meaning.FIRST_NAME, *PERSON_NUMBERS),
    ),
    "household": Sort(BIRTHS, (*_GIVEN, Meaning.SEX, *BIRTHS, *_OWN), 0.02),
    "named after a parent": Sort(BIRTHS, (*BIRTHS, *_OWN), 0.005, told_by=Meaning.BIRTH_DATE),
    "unrelated": Sort(PERSON_NAMES, (*PERSON_NAMES, Meaning.SEX, *_OWN), 0.01, shares_surname=False),
}
# Under headings that say nothing, a household still differs in a name and a date.
_UNNAMED_HOUSEHOLD = Sort((), (), SORTS["household"].usual_rate)


@dataclass(frozen=True, eq=False)
class Kin:
    """The sorts that these fields can show, the fields in which each differs, and its rate."""

    meanings: Meanings
    sorts: tuple[Sort, ...]
    differing: tuple[list[int], ...]
    rates: Floats
    namesakes: float = 1.0  # How many times the usual number there are for each true pair.

    @classmethod
    def usual(cls, meanings: Meanings, kinds: Sequence[Kind]) -> "Kin":
        if set(meanings).isdisjoint((*PERSON_NAMES, *PERSON_NUMBERS)):
            names, dates = (
                [f for f, kind in enumerate(kinds) if kind is each] for each in (Kind.NAME, Kind.DATE)
            )
            differing = tuple(map(list, product(names, dates[:1])))
            sorts = (_UNNAMED_HOUSEHOLD,) * len(differing)
        else:
            sorts = tuple(
                sort
                for sort in SORTS.values()
                if set(meanings) & set(sort.shown_by) and set(meanings) & set(sort.differs)
            )
            differing = tuple(
                [f for f, meaning in enumerate(meanings) if meaning in s.differs] for s in sorts
            )
        return cls(meanings, sorts, differing, np.array([sort.usual_rate for sort in sorts]))

    def odds(self, patterns: Patterns, field_points: Singles, points: Floats, weights: Weights) -> Floats:
        """By pair and sort: the odds that it is such kin rather than one person."""
        level = patterns.level
        most = np.full((len(self.meanings), NO_LEVEL + 1), np.inf, np.float32)
        most[self._among(*_GIVEN), :EXACT] = MOST_POINTS_IF_INEXACT
        numbers = self._among(*PERSON_NUMBERS)
        most[numbers, CLOSE:EXACT] = np.log2(weights.matching[numbers, CLOSE:EXACT] / CLOSE_NUMBERS)
        telling = {
            f: np.minimum(field_points[:, f], most[f][level[:, f]]) for f in set().union(*self.differing)
        }
        # The rest of the points are for errors that strike together, which kin's differences are not.
        against = np.tile((points - field_points.sum(axis=1)).astype(np.float32), (len(self.sorts), 1))
        for own, sort, fields in zip(against, self.sorts, self.differing, strict=True):
            for field in fields:
                if not sort.shares_surname:
                    own += field_points[:, field]
                elif self.meanings[field] is Meaning.FULL_NAME:
                    own += np.append(np.log2(weights.matching[field] / FULL_NAME_LEVELS), 0)[level[:, field]]
                else:
                    own += telling[field]
        return np.asarray(self.rates[:, None] * np.exp2(-np.clip(against, -MOST_POINTS, MOST_POINTS))).T

    def veto_odds(self, patterns: Patterns, field_points: Singles, weights: Weights) -> Floats:
        """By pair: the odds that it is two namesakes, told apart by a firm field, and not one person."""
        odds = np.zeros(len(field_points))
        for field, meaning in enumerate(self.meanings):
            if meaning in VETOES:
                different = weights.matching[field, :DIFFERENT_LEVELS].sum()
                rate = self.namesakes * VETOES[meaning] / (1 + (different / MOST_DIFFERENT_IF_FIRM) ** 4)
                odds += rate * np.exp2(-field_points[:, field]) * (patterns.level[:, field] < CLOSE)
                if meaning is Meaning.NATIONAL_NUMBER and not self._among(*BIRTHS).any():
                    sons = np.clip(different - weights.matching[field, CLOSE:SHORT].sum(), 0, MOST_SONS)
                    odds += sons / (different + MOST_SONS) * (patterns.level[:, field] < DIFFERENT_LEVELS)
        return odds

    def nameless_odds(self, patterns: Patterns) -> Floats:
        level = patterns.level
        is_nameless: Bools = (level[:, self._among(*PERSON_NAMES)] == NO_LEVEL).all(axis=1)
        others = level[:, self._among(*PERSON_NUMBERS, Meaning.EMAIL, Meaning.PHONE)]
        is_nameless &= ~((others >= CLOSE) & (others != NO_LEVEL)).any(axis=1)
        return np.where(is_nameless & self._among(*PERSON_NAMES).any(), NAMELESS_ODDS, 0.0)

    def learned(
        self,
        sides: Sides,
        step: int,
        patterns: Patterns,
        odds: Floats,
        probability: Floats,
        true_pairs: float,
        weights: Weights,
    ) -> "Kin":
        """`odds` and `probability` are the pairs' under the present rates. They are one in `step` of all."""
        if not self.sorts:
            return self
        usual, people = np.array([sort.usual_rate for sort in self.sorts]), min(sides.sizes) / step
        believed = usual * (PRIOR_PAIRS + PAIRS_PER_PERSON * people * sides.is_one_file)
        is_learned = np.array(
            [not s.counted_by or bool(self._among(*s.counted_by).any()) for s in self.sorts]
        )

        is_telling = probability * odds.sum(axis=1) > SLIGHT
        slight = (probability * ~is_telling) @ odds / self.rates  # These grow in step with the rate.
        true, differs = probability[is_telling, None], patterns.level[is_telling] < DIFFERENT_LEVELS
        per_rate, rates = odds[is_telling] / self.rates, self.rates
        rest = np.maximum(1 - true * odds[is_telling].sum(axis=1, keepdims=True), 0)
        is_twice_apart = np.column_stack([differs[:, fields].sum(axis=1) > 1 for fields in self.differing])
        # A rate that few pairs speak to moves slowly, and these steps cost far less than a whole round.
        for _ in range(STEPS):
            against_one = (per_rate * rates).sum(axis=1, keepdims=True)
            kin = true * per_rate * rates / (rest + true * against_one)
            # Errors strike together too, so two differences make kin only where errors fall far short.
            kin *= np.where(is_twice_apart, against_one / (1 + against_one), 1)
            pairs = slight * rates + kin.sum(axis=0)
            rates = np.where(is_learned, (pairs + believed) / (true_pairs + PRIOR_PAIRS), usual)
        unexplained = [
            beyond_errors(*weights[:2], self.meanings, s.told_by) if s.told_by else 0 for s in self.sorts
        ]
        least = KIN_PER_UNEXPLAINED * np.array(unexplained)
        if not sides.is_one_file and self._among(*BIRTHS).any():  # With no birth, a couple looks like twins.
            is_too_many = (rates + unexplained) * true_pairs > MOST_KIN * people
            is_too_many &= np.array(unexplained) > 0
            rates, least = np.where(is_too_many, np.minimum(rates, usual), rates), least * ~is_too_many
        namesakes = 1 + PAIRS_PER_PERSON * people * sides.is_one_file / (true_pairs + PRIOR_PAIRS)
        return replace(self, rates=np.maximum(rates, least), namesakes=namesakes)

    def _among(self, *meanings: Meaning) -> Bools:
        return np.array([meaning in meanings for meaning in self.meanings])
