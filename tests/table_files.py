"""Saving a table in each format that is read, through that format's own library."""

import zipfile
from datetime import date
from html import escape

import pandas as pd
import pyreadstat
import xlsxwriter
import xlwt
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

ODS_SPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
)


def cells(table):
    return [list(row) for row in zip(*(column.tolist() for column in table.columns), strict=True)]


def save_as(path, columns, **options):
    """`columns` maps each name to its texts, numbers or dates. The ending chooses the format."""
    SAVERS[path.suffix](path, columns, **options)
    return path


def save_parquet(path, arrays):
    with path.open("wb") as file:
        write_parquet(Table.from_pydict(arrays), file)
    return path


def save_ods(path, rows):
    """Each row is the XML of a whole row, or a list of the XML of its cells."""
    lines = (r if isinstance(r, str) else f"<table:table-row>{''.join(r)}</table:table-row>" for r in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {ODS_SPACES}><office:body><office:spreadsheet>"
            f'<table:table table:name="People">{"".join(lines)}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return path


def ods_cell(value, shown=None):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    kind = f'"date" office:date-value="{value}"' if isinstance(value, date) else kind
    text = escape(shown or str(value))
    return f"<table:table-cell office:value-type={kind}><text:p>{text}</text:p></table:table-cell>"


def _rows(columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


def _statistics(writer, **usual):
    return lambda path, columns, **options: writer(pd.DataFrame(columns), str(path), **usual | options)


def _parquet(path, columns):
    def array(values):
        if isinstance(values[0], date):
            days = [(day - date(1970, 1, 1)).days for day in values]
            return Array(days, DataType.int32()).cast(DataType.date32())
        return Array(values, DataType.string() if isinstance(values[0], str) else DataType.float64())

    save_parquet(path, {name: array(values) for name, values in columns.items()})


def _fixed_width(path, columns):
    rows = [list(map(str, row)) for row in _rows(columns)]
    widths = [max(map(len, column)) + 2 for column in zip(*rows, strict=True)]
    path.write_text("".join("".join(map(str.ljust, row, widths)) + "\n" for row in rows), "utf-8")


def _xlsx(path, columns, formats=()):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy"}) as book:
        sheet = book.add_worksheet()
        for place, (name, values) in enumerate(columns.items()):
            style = book.add_format({"num_format": formats[name]}) if name in formats else None
            sheet.write_column(0, place, [name, *values], style)


def _xls(path, columns, formats=()):
    book = xlwt.Workbook()
    sheet = book.add_sheet("People")
    for place, (name, values) in enumerate(columns.items()):
        usual = "dd/mm/yyyy" if isinstance(values[0], date) else "General"
        style = xlwt.easyxf(num_format_str=dict(formats).get(name, usual))
        for row, value in enumerate([name, *values]):
            sheet.write(row, place, value, style)
    book.save(path)


SAVERS = {
    ".dta": _statistics(pyreadstat.write_dta),
    ".sav": _statistics(pyreadstat.write_sav),
    ".zsav": _statistics(pyreadstat.write_sav, compress=True),
    ".por": _statistics(pyreadstat.write_por),
    ".xpt": _statistics(pyreadstat.write_xport),
    ".parquet": _parquet,
    ".txt": _fixed_width,
    ".xlsx": _xlsx,
    ".xls": _xls,
    ".ods": lambda path, columns: save_ods(path, [list(map(ods_cell, row)) for row in _rows(columns)]),
}
