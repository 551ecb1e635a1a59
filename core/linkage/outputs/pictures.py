"""The pictures of who is in which files, which the window and the report both draw."""

from collections.abc import Sequence

from ...reports import Bar, Grid, UpSet
from ...tables.problems import counted
from ..grouping.overlaps import Overlaps

MOST_BARS = 15  # All the combinations of four files.
MOST_ROW_CLASSES = 8
IN_BOTH = "The people in both files, whatever others they are in. The diagonal has each file's people."


def overlap_picture(overlaps: Overlaps, names: Sequence[str]) -> UpSet:
    """The smallest combinations get no bar: among many files their sum would dwarf the others."""
    shown, rest = overlaps.largest(MOST_BARS)
    smaller = counted(len(overlaps.people) - len(shown), "smaller combination")
    return UpSet(
        "People in each combination of files",
        "A bar counts the people who are in the files marked below it, and in no other."
        + f" Not shown: {counted(rest, 'person', 'people')} in {smaller}." * bool(rest),
        names,
        [Bar(people, sides) for sides, people in shown],
    )


def in_both_grid(overlaps: Overlaps, names: Sequence[str]) -> Grid:
    lines = zip(names, overlaps.in_both, strict=True)
    return Grid(("File", *names), [(name, *(f"{count:,}" for count in counts)) for name, counts in lines])


def rows_picture(overlaps: Overlaps) -> UpSet:
    return UpSet(
        "People by their number of rows",
        "A bar counts the people who have the number of rows below it.",
        (),
        [Bar(people, label=rows) for rows, people in overlaps.by_rows(MOST_ROW_CLASSES)],
    )
