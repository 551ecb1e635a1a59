"""Reading a file as a table of text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ..arrays import Bools, Rows
from ..errors import VeilmatchError
from ..stored import refuse_stored
from . import limits
from .footer import is_footer, starts_like_footer
from .gather import SPACES, Gathered, gather_columns, reach
from .layout import Hint, column_names, find_start, has_header, is_plain_header
from .options import FIXED_WIDTH, ReadOptions
from .problems import counted, name_rows, refuse
from .rows import RawRows, cell_too_long, open_rows
from .table import Column, Table

HEAD_ROWS = 500
MOST_FOOTER_ROWS = 10
LEAST_BYTES_FOR_KERNEL = 3_000_000
_WORD = re.compile(r"[^\W_]")


@dataclass(frozen=True, eq=False)
class LoadedTable:
    """A table and how it was read. `options` holds what was guessed as well as what was asked for.

    `row_numbers` gives each record's row as a spreadsheet shows it. A table with `problems` is fit
    only for a preview; `notes` say what was left out or filled in. Unless `is_first_row_sure`, the names of
    the columns may be someone's record. The last `doubtful_records` were kept, but may be a footer.
    """

    table: Table
    options: ReadOptions
    sheets: tuple[str, ...]
    sha256: str
    row_numbers: Rows
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    is_first_row_sure: bool = True
    doubtful_records: int = 0


def read_table(path: Path, options: ReadOptions | None = None) -> Table:
    """The file's table, or an error that names all its problems."""
    loaded = load_table(path, options)
    refuse(loaded.problems)
    return loaded.table


def load_table(
    path: Path, options: ReadOptions | None = None, hint: Hint = lambda _: 0, presume_header: bool = True
) -> LoadedTable:
    """Read what can be read. `hint` helps to tell a header from a record; `presume_header` settles a tie."""
    used, sheets, sha256 = options or ReadOptions(), tuple[str, ...](), ""
    try:
        if path.is_file():
            refuse_stored(path)
        raw = open_rows(path, used, hint)
        used, sheets, sha256 = raw.options, raw.sheets, raw.sha256
        if raw.variables:
            return _of_variables(raw, raw.variables.columns, path.name)
        head = [
            [cell.strip(SPACES) for cell in row]
            for row in islice(raw.rows, (used.skip_rows or 0) + HEAD_ROWS)
        ]
        limits.check_shape(path.name, columns=max(map(reach, head), default=0))
        start = find_start(head, hint) if used.skip_rows is None else used.skip_rows
        start = next((index for index in range(start, len(head)) if any(head[index])), len(head))
        if start == len(head):
            where = f"The sheet “{used.sheet}” of {path.name}" if len(sheets) > 1 else path.name
            below = f" below row {used.skip_rows}" if used.skip_rows else ""
            raise VeilmatchError(f"{where} is empty{below}. Choose one that holds the records.")
        header = has_header(head[start:], hint, presume_header) if used.header is None else used.header
        is_sure = used.header is not None or (header and is_plain_header(head[start:], hint))
        used = replace(used, header=header, skip_rows=start)
        width = len(head[start]) if header else _usual_width(head[start:])
        gathered = _gather(raw, head, start + header, min(width, limits.MAX_COLUMNS), path.name)
    except VeilmatchError as error:
        return LoadedTable(Table(()), used, sheets, sha256, np.zeros(0, np.int32), (str(error),))
    grid = _Grid(path.name, head[start] if header else [], start + header + 1, used.delimiter)
    for note in raw.notes:
        grid.note(note)
    if used.delimiter == FIXED_WIDTH:
        grid.note(f"read as {counted(width, 'column')} of fixed width")
    if any(map(any, head[:start])):
        grid.note(f"skipped the title above row {start + 1}")
    if header and _is_second_header(head[start], head[start + 1 :], hint):
        grid.note(
            f"row {start + 2} looks like a second header, but is read as a record. If it is one, delete it"
        )
    table, row_numbers = grid.tidy(gathered)
    said = tuple(grid.problems), tuple(grid.notes)
    return LoadedTable(table, used, sheets, sha256, row_numbers, *said, is_sure, grid.doubtful_records)


def _of_variables(raw: RawRows, columns: list[Column], name: str) -> LoadedTable:
    """Every row that is not blank is a record. Rows count from the first, as in the file's own program."""
    rows = np.flatnonzero(np.any([column.codes != 0 for column in columns], axis=0))
    names = column_names([column.name for column in columns], len(columns))
    table = Table(tuple(replace(c.take(rows), name=own) for c, own in zip(columns, names, strict=True)))
    problems = () if len(rows) else (f"{name} has no records. Choose the file that holds the records.",)
    notes = tuple(f"{name}: {note}." for note in raw.notes)
    return LoadedTable(table, raw.options, (), raw.sha256, (rows + 1).astype(np.int32), problems, notes)


def _is_second_header(header: list[str], below: list[list[str]], hint: Hint) -> bool:
    """Survey tools put labels under the names, and some offices a second language."""
    return len(below) > 1 and below[0] != header and is_plain_header(below, hint)


def _usual_width(rows: Sequence[Sequence[str]]) -> int:
    """The greatest that a fifth of the rows reach."""
    widths = sorted(len(row) for row in rows if any(row))
    return widths[(len(widths) - 1) * 4 // 5]


def _gather(raw: RawRows, head: list[list[str]], first: int, width: int, name: str) -> Gathered:
    limits.check_shape(name, raw.lines - 1, width)
    delimiter = raw.options.delimiter or " "
    if len(raw.text) < LEAST_BYTES_FOR_KERNEL or not delimiter.isascii() or delimiter == " ":
        return gather_columns(chain(head[first:], raw.rows), width)
    from .split import CellTooLong, split_columns

    try:
        return split_columns(raw.text, delimiter, first, width)
    except CellTooLong as error:
        raise cell_too_long(name, error.row) from None


class _Grid:
    """Tells the records from the other rows below the header, and says what is wrong with them."""

    def __init__(self, name: str, header: list[str], first_row: int, delimiter: str | None) -> None:
        self.problems: list[str] = []
        self.notes: list[str] = []
        self.doubtful_records = 0
        self._name, self._header, self._first_row, self._delimiter = name, header, first_row, delimiter

    def note(self, text: str) -> None:
        self.notes.append(f"{self._name}: {text}.")

    def tidy(self, gathered: Gathered) -> tuple[Table, Rows]:
        columns = gathered.columns
        is_record = gathered.reaches > 0
        self._drop_repeated_header(columns, is_record)
        self._drop_rule(columns, is_record)
        self._drop_footer(columns, is_record)
        if not is_record.any():
            self.problems.append(
                f"{self._name} has a header but no records. Choose the file that holds the records."
            )
        else:
            self._check_widths(gathered, is_record)
            self._check_quotes(columns)
        if not is_record.all():
            columns = [column.take(is_record) for column in columns]
        headings = chain(self._header, [""] * len(columns))
        named = zip(column_names(self._header, len(columns)), columns, headings, strict=False)
        kept = [
            replace(column, name=name) for name, column, heading in named if heading or column.codes.any()
        ]
        return Table(tuple(kept)), (np.flatnonzero(is_record) + self._first_row).astype(np.int32)

    def _drop_repeated_header(self, columns: list[Column], is_record: Bools) -> None:
        """Files that were joined end to end, or printed in pages, have it more than once."""
        is_header = is_record & (len(self._header) > 1)
        for column, heading in reversed(list(zip(columns, self._header, strict=False))):
            if is_header.any():
                is_header &= column.codes == column.values.find(heading)
        if is_header.any():
            self.note(f"skipped the header, repeated in {self._rows(is_header)}")
            is_record &= ~is_header

    def _drop_rule(self, columns: list[Column], is_record: Bools) -> None:
        """Database tools draw a line of dashes under the header."""
        first = is_record.argmax() if is_record.any() else None
        if (
            first is not None
            and self._header
            and not any(_WORD.search(column[int(first)]) for column in columns)
        ):
            self.note(f"skipped row {first + self._first_row}, which has no letter or digit")
            is_record[first] = False

    def _drop_footer(self, columns: list[Column], is_record: Bools) -> None:
        """A footer is a few sparse rows at the end, which start below a blank row or with a total."""
        rows = np.flatnonzero(is_record)[-HEAD_ROWS:]
        filled = np.sum([column.codes[rows] != 0 for column in columns], axis=0)
        doubtful: list[int] = []
        for place in range(max(1, len(rows) - MOST_FOOTER_ROWS), len(rows)):
            usual, most = np.median(filled[:place]), filled[place:].max()
            # Where every other row is blank, a blank row sets nothing apart.
            is_apart = rows[place] > rows[place - 1] + 1 and rows[place - 1] - rows[0] < 1.5 * place
            cells = [column[rows[place]] for column in columns]
            is_closing = most < usual and starts_like_footer(cells)
            above = [[column[row] for column in columns] for row in rows[:place]] if is_closing else []
            if (is_apart and most <= min(2, usual / 2)) or (
                is_closing and is_footer(cells, above, int(is_record[: rows[place]].sum()))
            ):
                self.note(f"skipped the footer in {name_rows((rows[place:] + self._first_row).tolist())}")
                is_record[rows[place] :] = False
                break
            is_odd = place == len(rows) - 1 and most <= usual / 2 and most < filled[:place].min()
            if is_closing or is_odd:
                doubtful.append(rows[place])
        if doubtful:
            self.doubtful_records = int(is_record[doubtful[0] :].sum())
            kept = name_rows([int(row) + self._first_row for row in doubtful])
            self.note(f"kept {kept} among the records. If that is a footer, delete it")

    def _check_widths(self, gathered: Gathered, is_record: Bools) -> None:
        width, widths = len(gathered.columns), gathered.widths
        is_long = is_record & (gathered.reaches > width)
        # A row that ends in a blank can be shifted too, with nothing in its last cell to show it.
        is_wide = is_record & (widths == width + 1)
        if is_wide.sum() < 0.05 * is_record.sum() and not gathered.columns[-1].codes[is_record].all():
            is_long |= is_wide & (gathered.reaches == width)
        if is_long.any():
            self.problems.append(
                f"{self._name} has {counted(width, 'column')}, but too many cells in "
                f"{self._rows(is_long)}. Put quotation marks around values that hold the separator, "
                "or choose another separator."
            )
        if (is_short := is_record & (widths < (reach(self._header) or width))).any():
            self.note(f"took the cells missing at the end of {self._rows(is_short)} as blank")

    def _check_quotes(self, columns: list[Column]) -> None:
        """A quotation mark that is never closed swallows the rows below it into one cell."""
        delimiter = self._delimiter
        if not delimiter or len(columns) < 2:
            return

        def holds_rows(cell: str) -> bool:
            counts = [line.count(delimiter) for line in cell.splitlines()]
            return sum(counts) > 2 and len(columns) - 1 in counts[1:]

        for column in columns:
            texts = column.values
            breaks = np.flatnonzero(texts.data <= ord("\r"))
            broken = np.unique(np.searchsorted(texts.offsets, breaks, "right") - 1).tolist()
            swallowing = [code for code in broken if holds_rows(texts[code])]
            # A column of notes or postal addresses has many cells of several lines, and few look like rows.
            if len(swallowing) * 2 > len(broken):
                self.problems.append(
                    f'{self._name} has a quotation mark (") that is not closed in '
                    f"{self._rows(np.isin(column.codes, swallowing))}, so the rows below became part of one "
                    "cell. Remove the mark, or close it."
                )

    def _rows(self, is_named: Bools) -> str:
        return name_rows((np.flatnonzero(is_named) + self._first_row).tolist())
