"""Between headings and the short names that Stata and SPSS allow."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import count

from .layout import Hint

LONGEST_NAME = 32  # Stata's limit. SPSS allows 64.
_RESERVED = re.compile(
    "all|and|by|eq|ge|gt|le|lt|ne|not|or|to|with"  # SPSS
    r"|byte|double|float|if|in|int|long|str\d+|strl|using"  # Stata
    # Mata's words, which pandas would put an underscore before.
    "|aggregate|array|boolean|break|case|catch|class|colvector|complex|const|continue|default|delegate|delete"
    "|do|else|eltypedef|end|enum|explicit|export|external|for|friend|function|global|goto|inline|local|null"
    "|pragma|protected|quad|rowvector|short|typedef|typename|virtual",
    re.IGNORECASE,
)
_ONLY_COUNTS = re.compile(r"([a-z]|var|col|column|field)_?\d+[a-z]?(_\d+)?", re.IGNORECASE)


def variable_names(headings: Iterable[str]) -> list[str]:
    """Names that both programs accept, and that differ by more than capitals."""
    names: dict[str, str] = {}
    for place, heading in enumerate(headings, 1):
        base = _shortened(heading) or f"v{place}"
        endings = (f"_{copy}" if copy > 1 else "" for copy in count(1))
        candidates = (base[: LONGEST_NAME - len(ending)] + ending for ending in endings)
        name = next(name for name in candidates if name.lower() not in names)
        names[name.lower()] = name
    return list(names.values())


def heading_of(name: str, label: str, hint: Hint) -> str:
    """The variable's name, unless its label says what the name does not, or the name was made from it."""
    is_shortened = _shortened(label) in (name, re.sub(r"_\d+$", "", name))
    is_better = _ONLY_COUNTS.fullmatch(name) or is_shortened or hint(label) > 0 >= hint(name)
    return label if label.strip() and is_better else name


def _shortened(heading: str) -> str:
    plain = "".join(c for c in unicodedata.normalize("NFKD", heading) if not unicodedata.combining(c))
    name = "_".join(re.findall("[A-Za-z0-9]+", plain))
    needs_letter = name[:1].isdigit() or _RESERVED.fullmatch(name)
    return (f"v_{name}" if needs_letter else name)[:LONGEST_NAME].rstrip("_")
