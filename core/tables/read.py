"""Reading a file as a table of text."""

import gc
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, count, islice, zip_longest
from pathlib import Path

import numpy as np

from ..arrays import Bools, Rows
from ..errors import VeilmatchError
from . import limits
from .layout import IsHeading, column_names, find_start, has_header
from .options import ReadOptions
from .problems import name_rows, refuse
from .rows import open_rows
from .table import Column, Table, Texts

HEAD_ROWS = 500
ROWS_PER_BATCH = 2_000
MOST_FOOTER_ROWS = 10


@dataclass(frozen=True, eq=False)
class LoadedTable:
    """A table and how it was read. `options` holds what was guessed as well as what was asked for.

    `row_numbers` gives each record's row as a spreadsheet shows it. A table with `problems` is fit
    only for a preview; `notes` say what was left out or filled in.
    """

    table: Table
    options: ReadOptions
    sheets: tuple[str, ...]
    sha256: str
    row_numbers: Rows
    problems: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def read_table(path: Path, options: ReadOptions | None = None) -> Table:
    """The file's table, or an error that names all its problems."""
    loaded = load_table(path, options)
    refuse(loaded.problems)
    return loaded.table


def load_table(
    path: Path, options: ReadOptions | None = None, is_heading: IsHeading = lambda _: False
) -> LoadedTable:
    """Read as much as can be read. `is_heading` knows words that mark a row as the header."""
    used, sheets, sha256 = options or ReadOptions(), tuple[str, ...](), ""
    try:
        raw = open_rows(path, used)
        used, sheets, sha256 = raw.options, raw.sheets, raw.sha256
        head = [[cell.strip() for cell in row] for row in islice(raw.rows, (used.skip_rows or 0) + HEAD_ROWS)]
        _check_width(head, path.name)
        start = find_start(head, is_heading) if used.skip_rows is None else used.skip_rows
        start = next((index for index in range(start, len(head)) if any(head[index])), len(head))
        if start == len(head):
            where = f"The sheet “{used.sheet}” of {path.name}" if len(sheets) > 1 else path.name
            below = f" below row {used.skip_rows}" if used.skip_rows else ""
            raise VeilmatchError(f"{where} is empty{below}. Choose one that holds the records.")
        header = has_header(head[start:], is_heading) if used.header is None else used.header
        used = replace(used, header=header, skip_rows=start)
        with _collector_paused():
            grid = _Grid(path.name, head[start] if header else [], start + header + 1, used.delimiter)
            grid.fill(chain(head[start + header :], raw.rows))
            table, row_numbers = grid.finish()
    except VeilmatchError as error:
        return LoadedTable(Table(()), used, sheets, sha256, np.zeros(0, np.int32), (str(error),))
    if any(map(any, head[:start])):
        grid.notes.insert(0, f"{path.name}: skipped the title above row {start + 1}.")
    if len(sheets) > 1 and not (options and options.sheet):
        grid.notes.insert(0, f"{path.name}: read “{used.sheet}”, the fullest of its {len(sheets)} sheets.")
    return LoadedTable(table, used, sheets, sha256, row_numbers, tuple(grid.problems), tuple(grid.notes))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows are millions of short-lived lists, and looking for cycles among them doubles the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def _check_width(rows: Sequence[Sequence[str]], name: str) -> None:
    if max(map(len, rows), default=0) > limits.MAX_COLUMNS and any(
        any(row[limits.MAX_COLUMNS :]) for row in rows
    ):
        raise VeilmatchError(
            f"{name} has more than {limits.MAX_COLUMNS:,} columns, which is the limit. "
            "Save a copy with only the columns you need."
        )


class _Coder:
    """One column as it is read: each distinct cell gets a number, and the blank is 0."""

    def __init__(self, rows_above: int) -> None:
        self._numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self._batches = [np.zeros(rows_above, np.int32)]

    def add(self, cells: Sequence[str]) -> None:
        numbers = map(self._numbers.__getitem__, map(str.strip, cells))
        self._batches.append(np.fromiter(numbers, np.int32, len(cells)))

    def finish(self, heading: str) -> tuple[Column, int]:
        """The column, and the number of cells that repeat its heading."""
        column = Column("", np.concatenate(self._batches), Texts.of(self._numbers))
        repeat = self._numbers.get(heading, -1)
        self._numbers, self._batches = {}, []
        return column, repeat


class _Grid:
    """The rows below the header, gathered by column."""

    def __init__(self, name: str, header: list[str], first_row: int, delimiter: str | None) -> None:
        self.problems: list[str] = []
        self.notes: list[str] = []
        self._name, self._header, self._first_row, self._delimiter = name, header, first_row, delimiter
        self._coders = [_Coder(0) for _ in header[: limits.MAX_COLUMNS]]
        self._widths = [np.zeros(0, np.int32)]

    def fill(self, rows: Iterator[list[str]]) -> None:
        done = 0
        while batch := list(islice(rows, ROWS_PER_BATCH)):
            widths = np.fromiter(map(len, batch), np.int32, len(batch))
            if widths.max() > limits.MAX_COLUMNS:
                _check_width(batch, self._name)
                batch = [row[: limits.MAX_COLUMNS] for row in batch]
            columns = list(zip_longest(*batch, fillvalue=""))
            self._coders += [_Coder(done) for _ in range(len(columns) - len(self._coders))]
            for coder, cells in zip_longest(self._coders, columns, fillvalue=("",) * len(batch)):
                coder.add(cells)  # type: ignore[union-attr]
            self._widths.append(widths)
            done += len(batch)

    def finish(self) -> tuple[Table, Rows]:
        widths = np.concatenate(self._widths)
        headings = [*self._header, *[""] * len(self._coders)]
        filled, is_header = np.zeros(len(widths), np.int32), np.full(len(widths), bool(self._header))
        columns = []
        for coder, heading in zip(self._coders, headings, strict=False):
            column, repeat = coder.finish(heading)
            filled += column.codes != 0
            is_header &= column.codes == repeat
            columns.append(column)
        is_record = (filled > 0) & ~is_header
        if is_header.any():
            self._note(f"skipped the header, repeated in {self._rows(is_header)}")
        self._drop_footer(is_record, filled)
        if not is_record.any():
            self.problems.append(
                f"{self._name} has a header but no records. Choose the file that holds the records."
            )
        width = self._check_widths(columns, widths, is_record)
        self._check_quotes(columns, width)
        named = zip(column_names(self._header, width), columns, headings, strict=False)
        kept = [
            replace(column.take(is_record), name=name)
            for name, column, heading in named
            if heading or column.codes[is_record].any()
        ]
        return Table(tuple(kept)), (np.flatnonzero(is_record) + self._first_row).astype(np.int32)

    def _drop_footer(self, is_record: Bools, filled: Rows) -> None:
        """A footer is a few sparse rows at the end, below a blank one."""
        rows = np.flatnonzero(is_record)
        if len(rows) < 2:
            return
        usual = np.median(filled[rows])
        for place in range(max(1, len(rows) - MOST_FOOTER_ROWS), len(rows)):
            is_sparse = filled[rows[place:]].max() <= min(2, usual / 2)
            if is_sparse and rows[place] > rows[place - 1] + 1:
                self._note(f"skipped the footer in {name_rows((rows[place:] + self._first_row).tolist())}")
                is_record[rows[place] :] = False
                return

    def _check_widths(self, columns: list[Column], widths: Rows, is_record: Bools) -> int:
        """Report rows with too many or too few cells, and return the table's width."""
        usual = int(np.bincount(widths[is_record]).argmax()) if is_record.any() else 0
        width = min(len(self._header) or usual, len(columns))
        is_long = np.zeros(len(widths), np.bool_)
        for column in columns[width:]:
            is_long |= is_record & (column.codes != 0)
        # A row that ends in blanks can be shifted too, with nothing in its last cell to show it.
        if usual == width and (is_record & (widths > width)).sum() < 0.05 * is_record.sum():
            is_long |= is_record & (widths == width + 1)
        if is_long.any():
            self.problems.append(
                f"{self._name} has {width} columns, but more cells than that in {self._rows(is_long)}. "
                f"Put quotation marks around values that hold the separator ({self._delimiter!r}), "
                "or choose another separator."
            )
        named = max((index + 1 for index, heading in enumerate(self._header) if heading), default=width)
        if (is_short := is_record & (widths < named)).any():
            self._note(f"took the cells missing at the end of {self._rows(is_short)} as blank")
        return width

    def _check_quotes(self, columns: list[Column], width: int) -> None:
        """A quotation mark that is never closed swallows the rows below it into one cell."""
        if not self._delimiter or width < 2:
            return
        for column in columns:
            breaks = np.flatnonzero((column.values.data == ord("\n")) | (column.values.data == ord("\r")))
            broken = np.unique(np.searchsorted(column.values.offsets, breaks, "right") - 1)
            swallowing = [
                code
                for code in broken.tolist()
                if any(
                    line.count(self._delimiter) >= width - 1 for line in column.values[code].splitlines()[1:]
                )
                and column.values[code].count(self._delimiter) > 2
            ]
            if swallowing:
                self.problems.append(
                    f'{self._name} has a quotation mark (") that is not closed in '
                    f"{self._rows(np.isin(column.codes, swallowing))}, so the rows below became part of one "
                    "cell. Remove the mark, or close it."
                )

    def _rows(self, is_named: Bools) -> str:
        return name_rows((np.flatnonzero(is_named) + self._first_row).tolist())

    def _note(self, text: str) -> None:
        self.notes.append(f"{self._name}: {text}.")
