"""The warning that only one file has a field. It runs outside the workers, so it loads no kernel."""

from collections.abc import Sequence

import numpy as np

from ...tables.problems import listed
from ..encoding.encoded import Encoded

NEARLY_NONE, TIMES_AS_FILLED = 0.05, 5  # A field that is rare in both files, such as a suffix, is no fault.


def one_sided_fields(encoded: Sequence[Encoded], file_names: Sequence[str]) -> list[str]:
    """A warning for each file that lacks fields which another has."""
    filled = np.array([own.rows_filled() for own in encoded])
    shares = filled / [[len(own)] for own in encoded]
    is_lacking = (shares <= NEARLY_NONE) & (
        shares.max(axis=0) > np.maximum(NEARLY_NONE, TIMES_AS_FILLED * shares)
    )
    notices, other = [], "the other file" if len(encoded) == 2 else "some other file"
    for own, name, counts, lacks in zip(encoded, file_names, filled, is_lacking, strict=True):
        if fields := [f"“{own.settings.filter_names[field]}”" for field in np.flatnonzero(lacks)]:
            verb, them = ("is", "it") if len(fields) == 1 else ("are", "them")
            notices.append(
                f"{listed(fields)} {verb} blank in {'nearly ' * bool(counts[lacks].any())}all records of "
                f"{name}, but not of {other}. Without {them}, more links may be false or missed than "
                "is estimated. If the table has the values, its custodian should choose the right column "
                "on the Fields page, or with --field, and encode again."
            )
    return notices
