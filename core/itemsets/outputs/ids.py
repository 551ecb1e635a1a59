"""IDs for added baskets that look like the real ones."""

import math
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, islice

import numpy as np

ATTEMPTS = 20
_NUMBERED = re.compile(r"(.*?)([0-9]{1,15})([^0-9]*)", re.DOTALL)


@dataclass(frozen=True)
class NewIds:
    """The last `outside` of `ids` found no room among the real ones, and stand out."""

    ids: list[str]
    outside: int


def invent_ids(
    real: Sequence[str], wanted: int, chance: np.random.Generator, returns: Sequence[str] = ()
) -> NewIds:
    """Numbered IDs fill the gaps in their series. Others, such as hashes, are drawn letter by letter.

    None gets the number or the pattern of one of `returns`, which may share a counter with the real ones.
    """
    credits = _series(returns)
    used = sorted({number for one in credits for number in one.numbers})
    series = [one.around(used) for one in _of_sales(_series(real), credits)]
    taken = {*real, *returns}
    is_numbered = 0 < len(series) <= max(1, len(real) // 4)
    ids = _from_gaps(series, wanted, chance) if is_numbered else _drawn(real, wanted, chance)
    ids = [new for new in dict.fromkeys(ids) if new not in taken]
    taken.update(ids)
    outside = wanted - len(ids)
    ids += islice((new for new in _continued(series, real, set(used)) if new not in taken), outside)
    return NewIds(ids, outside)


@dataclass(frozen=True)
class _Series:
    prefix: str
    suffix: str
    digits: int
    numbers: list[int]

    @property
    def step(self) -> int:
        """10, 20 and 30 leave no room for 25, which would stand out."""
        is_telling = len(self.numbers) > 4
        return math.gcd(*(number - self.numbers[0] for number in self.numbers)) if is_telling else 1

    def around(self, used: list[int]) -> "_Series":
        """With those of the ascending `used` that would otherwise pass for gaps."""
        first, step = self.numbers[0], self.step
        inside = used[bisect(used, first) : bisect(used, self.numbers[-1])]
        return replace(self, numbers=sorted({*self.numbers, *(n for n in inside if (n - first) % step == 0)}))

    def spell(self, number: int) -> str:
        return f"{self.prefix}{number:0{self.digits}}{self.suffix}"


def _series(real: Sequence[str]) -> list[_Series]:
    groups = defaultdict(list)
    for match in filter(None, map(_NUMBERED.fullmatch, real)):
        groups[match[1], match[3]].append(match[2])
    return [
        _Series(prefix, suffix, min(map(len, numbers)), sorted(set(map(int, numbers))))
        for (prefix, suffix), numbers in groups.items()
    ]


def _of_sales(series: list[_Series], credits: list[_Series]) -> list[_Series]:
    """A credit note may have a line that is a sale, which does not make its series one of orders."""
    counts = {(one.prefix, one.suffix): len(one.numbers) for one in credits}
    longest = max((len(one.numbers) for one in series), default=0)
    return [
        one for one in series if len(one.numbers) >= min(longest, counts.get((one.prefix, one.suffix), 0))
    ]


def _from_gaps(series: list[_Series], wanted: int, chance: np.random.Generator) -> list[str]:
    steps = [one.step for one in series]
    owners = np.repeat(np.arange(len(series)), [len(one.numbers) - 1 for one in series])
    below = np.concatenate([np.array(one.numbers[:-1], np.int64) for one in series])
    free = np.concatenate([np.diff(one.numbers) // step - 1 for one, step in zip(series, steps, strict=True)])
    if not free.any():
        return []
    # Keep close to real numbers: the middle of a wide gap, as between two years, is no place to hide.
    reach = max(1, int(np.quantile(free, 0.9)))
    while np.minimum(free, reach).sum() < wanted and reach < free.max():
        reach *= 2
    room = np.minimum(free, reach)
    ends = np.cumsum(room)
    slots = chance.choice(ends[-1], min(wanted, ends[-1]), replace=False)
    gaps = np.searchsorted(ends, slots, "right")
    places = zip(owners[gaps].tolist(), below[gaps].tolist(), (ends[gaps] - slots).tolist(), strict=True)
    return [series[owner].spell(number + place * steps[owner]) for owner, number, place in places]


def _drawn(real: Sequence[str], wanted: int, chance: np.random.Generator) -> list[str]:
    by_length = defaultdict(list)
    for known in filter(None, real):
        by_length[len(known)].append(known)
    models = [known for group in by_length.values() for known in group]
    taken, ids = set(real), list[str]()
    for _ in range(ATTEMPTS * wanted if models else 0):
        alike = by_length[len(models[chance.integers(len(models))])]
        donors = chance.integers(len(alike), size=len(alike[0])).tolist()
        new = "".join(alike[donor][place] for place, donor in enumerate(donors))
        if new not in taken:
            taken.add(new)
            ids.append(new)
            if len(ids) == wanted:
                break
    return ids


def _continued(series: list[_Series], real: Sequence[str], used: set[int]) -> Iterator[str]:
    longest = max(series, key=lambda one: len(one.numbers), default=_Series("", "", 1, [len(real)]))
    numbers = count(longest.numbers[-1] + longest.step, longest.step)
    return (longest.spell(number) for number in numbers if number not in used)
