"""The pictures of who is in which files, which the window and the report both draw."""

from collections.abc import Sequence

from ...reports import Bar, UpSet
from ..grouping.overlaps import Overlaps

MOST_BARS = 12
MOST_ROW_CLASSES = 8


def overlap_picture(overlaps: Overlaps, names: Sequence[str]) -> UpSet:
    count = len(overlaps.people)
    shown, rest = overlaps.largest(MOST_BARS if count <= MOST_BARS else MOST_BARS - 1)
    bars = [Bar(people, sides) for sides, people in shown]
    return UpSet(
        "People in each combination of files",
        "A bar counts the people who are in the files marked below it, and in no other.",
        names,
        bars + [Bar(rest, label="others")] * bool(rest),
    )


def rows_picture(overlaps: Overlaps) -> UpSet:
    return UpSet(
        "People by their number of rows",
        "A bar counts the people who have the number of rows below it.",
        (),
        [Bar(people, label=rows) for rows, people in overlaps.by_rows(MOST_ROW_CLASSES)],
    )
