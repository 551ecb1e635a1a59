"""Telling which code stands for which sex, from the first names in the same file."""

from collections import Counter
from collections.abc import Sequence

from .column_types import common_names
from .mapping import Part, Recodes
from .normalise import normalise
from .placeholders import fold
from .spelling import sex_of, take_part

LEAST_NAMES = 5
LEAST_AGREEMENT = 0.8
LEAST_SHARE_OF_TWO_CODES = 0.8
_CONVENTIONS = ({"1": "m", "2": "f"}, {"h": "m", "m": "f"})  # ISO/IEC 5218, and hombre and mujer.
_TITLES = {
    "m": "mr master sir herr monsieur señor sr dhr",
    "f": "mrs ms miss frau mme mlle madame señora sra srta mevr",
}
_SEX_OF_TITLE = {title: sex for sex, titles in _TITLES.items() for title in normalise(titles).split()}


def title_recodes(titles: Sequence[str]) -> Recodes:
    """If these are mostly Mr, Mrs and the like, the sex that each shows."""
    sexes = {
        fold(title): _SEX_OF_TITLE.get(normalise(title)) or sex_of(title) or "" for title in titles if title
    }
    told = Counter(sexes[fold(title)] for title in titles if title)
    is_clear = min(told["m"], told["f"]) > 0 and told[""] <= (1 - LEAST_SHARE_OF_TWO_CODES) * told.total()
    return tuple(sorted(sexes.items())) if is_clear else ()


def sex_recodes(codes: Sequence[str], names: Sequence[str], is_headed: bool) -> Recodes:
    """`names` are the first or full names of the same rows, if there are any.

    With too few known names, a column that is headed as the sex is taken to follow a convention.
    """
    folded = list(map(fold, codes))
    counts = Counter(filter(None, folded))
    usual = dict(counts.most_common(2))
    if sum(usual.values()) < LEAST_SHARE_OF_TWO_CODES * counts.total():
        return ()
    seen = Counter(zip(folded, map(_sex_of_name, names), strict=False))
    sexes = {
        code: sex
        for code in usual
        for sex in "mf"
        if seen[code, sex] >= max(LEAST_NAMES, LEAST_AGREEMENT * (seen[code, "m"] + seen[code, "f"]))
    }
    if sorted(sexes.values()) != ["f", "m"]:
        sexes = next((each for each in _CONVENTIONS if is_headed and each.keys() == usual.keys()), {})
    if all(sex_of(code) == sex for code, sex in sexes.items()):
        return ()
    unknown = {code: "" for code in counts if code.isdecimal() and code not in sexes}
    return tuple(sorted((sexes | unknown).items()))


def _sex_of_name(name: str) -> str | None:
    first = normalise(take_part(name, Part.GIVEN) or name).partition(" ")[0]
    is_female, is_male = first in common_names("female"), first in common_names("male")
    return None if is_female == is_male else "f" if is_female else "m"
