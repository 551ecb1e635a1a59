"""Reading and writing people's files."""

from .options import ENCODINGS, SEPARATORS, ReadOptions
from .read import load_table, read_table
from .rows import open_rows
from .table import Column, Table, Texts
from .write import write_csv, write_spreadsheet, write_table

__all__ = [
    "ENCODINGS",
    "SEPARATORS",
    "Column",
    "ReadOptions",
    "Table",
    "Texts",
    "load_table",
    "open_rows",
    "read_table",
    "write_csv",
    "write_spreadsheet",
    "write_table",
]
