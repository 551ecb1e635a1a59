"""The formats of people's files, known by their first bytes."""

import re
import zlib
from enum import Enum
from pathlib import Path

HEAD_BYTES = 1024
GZIP = b"\x1f\x8b"


class FileFormat(Enum):
    """The value follows "could not be opened as"."""

    TEXT = "text"
    WORKBOOK = "a workbook"
    STATA = "a Stata file"
    SPSS = "an SPSS file"
    SPSS_PORTABLE = "an SPSS portable file"
    SAS = "a SAS file"
    SAS_TRANSPORT = "a SAS transport file"
    PARQUET = "a Parquet file"

    @property
    def names_columns(self) -> bool:
        """The names are kept apart from the records, so no header, title or footer has to be found."""
        return self not in (FileFormat.TEXT, FileFormat.WORKBOOK)

    @property
    def takes_encoding(self) -> bool:
        return self not in (FileFormat.WORKBOOK, FileFormat.SPSS_PORTABLE, FileFormat.PARQUET)


ENDINGS = {
    FileFormat.TEXT: (".csv", ".tsv", ".txt", ".prn", ".gz"),
    FileFormat.WORKBOOK: (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    FileFormat.STATA: (".dta",),
    FileFormat.SPSS: (".sav", ".zsav"),
    FileFormat.SPSS_PORTABLE: (".por",),
    FileFormat.SAS: (".sas7bdat",),
    FileFormat.SAS_TRANSPORT: (".xpt",),
    FileFormat.PARQUET: (".parquet",),
}
TABLE_FILES = " ".join(f"*{ending}" for endings in ENDINGS.values() for ending in endings)  # For dialogs.
FORMAT_NAMES = "CSV, text, Excel, ODS, Stata, SPSS, SAS or Parquet"

# Each asks for more than a heading such as PAR1 could give.
_STARTS = {
    FileFormat.WORKBOOK: rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    FileFormat.STATA: rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    FileFormat.SPSS: rb"\$FL[23](@\(#\)|.{60}(\0\0\0[\2\3]|[\2\3]\0\0\0))",
    FileFormat.SPSS_PORTABLE: rb".{400,480}S\s*P\s*S\s*S\s*P\s*O\s*R\s*T",
    FileFormat.SAS: rb"\0{12}\xc2\xea\x81\x60",
    FileFormat.SAS_TRANSPORT: rb"HEADER RECORD\*{7}LIB|(\*\*COMPRESSED\*\* ){2}",
    FileFormat.PARQUET: rb"PAR1[\x00-\x08\x0e-\x1f]|PARE.*\0",
}


def format_of(data: bytes) -> FileFormat:
    found = (format for format, start in _STARTS.items() if re.match(start, data[:HEAD_BYTES], re.DOTALL))
    return next(found, FileFormat.TEXT)


def format_at(path: Path) -> FileFormat:
    """From the start of the file alone. One that cannot be opened counts as text, and reading it says why."""
    try:
        if not path.is_file():
            return FileFormat.TEXT
        with path.open("rb") as file:
            head = file.read(16 * HEAD_BYTES)
        return format_of(zlib.decompressobj(31).decompress(head, HEAD_BYTES) if head[:2] == GZIP else head)
    except (OSError, zlib.error):
        return FileFormat.TEXT
