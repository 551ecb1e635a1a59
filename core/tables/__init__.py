"""Reading and writing people's files."""

from .options import DELIMITERS, ENCODINGS, ReadOptions
from .read import LoadedTable, load_table, read_table
from .rows import RawRows, decode, open_rows, read_bytes
from .table import Column, Table, Texts
from .write import write_csv, write_spreadsheet

__all__ = [
    "DELIMITERS",
    "ENCODINGS",
    "Column",
    "LoadedTable",
    "RawRows",
    "ReadOptions",
    "Table",
    "Texts",
    "decode",
    "load_table",
    "open_rows",
    "read_bytes",
    "read_table",
    "write_csv",
    "write_spreadsheet",
]
