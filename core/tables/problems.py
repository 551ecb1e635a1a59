"""Wording for what is wrong with a file."""

from collections.abc import Iterable, Sequence

from ..errors import VeilmatchError

ROWS_NAMED = 8


def name_rows(numbers: Sequence[int]) -> str:
    """ "row 4", "rows 4 and 9" or "rows 4, 9, … and 120 more"."""
    named = [str(number) for number in numbers[:ROWS_NAMED]]
    if len(numbers) > ROWS_NAMED:
        named.append(f"{len(numbers) - ROWS_NAMED:,} more")
    return f"{'row' if len(numbers) == 1 else 'rows'} {listed(named)}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def refuse(problems: Iterable[str]) -> None:
    """Raise one error that names every problem, if there is any."""
    if message := "\n".join(dict.fromkeys(problems)):
        raise VeilmatchError(message)
