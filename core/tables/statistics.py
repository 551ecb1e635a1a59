"""Reading Stata, SPSS and SAS files as the text that those programs show."""

import codecs
import io
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ..errors import VeilmatchError
from . import limits
from .cells import Distinct, as_text, single_as_text
from .formats import FileFormat
from .layout import Hint
from .options import CHOOSE_ENCODING, encoding_name
from .problems import VARIABLES_NAMED, damaged, library_errors, name_columns
from .table import Column
from .variable_formats import number_shower
from .variable_names import heading_of
from .variables import Variables

CELLS_PER_PASS = 10_000_000  # The library makes an object for each cell, so a large file is read in parts.
MOST_CATEGORIES = 20
TRANSPORT_RECORD = 80
_READERS = {
    FileFormat.STATA: "read_dta",
    FileFormat.SPSS: "read_sav",
    FileFormat.SPSS_PORTABLE: "read_por",
    FileFormat.SAS: "read_sas7bdat",
    FileFormat.SAS_TRANSPORT: "read_xport",
}
_ICONV_NAMES = {"mac-roman": "MACINTOSH", "shift_jis": "CP932"}

Labels = dict[Any, str]


def read_statistics(
    data: bytes, name: str, format: FileFormat, encoding: str | None, hint: Hint, keeps_ticks: bool
) -> Variables:
    """Missing values of every kind are blank. For `keeps_ticks`, see `open_rows`."""
    if format is FileFormat.SAS_TRANSPORT:
        _check_transport(data, name)
    if format is FileFormat.SPSS_PORTABLE and not data.rstrip(b" \r\n\0\x1a").endswith(b"Z"):
        raise damaged(name, format.value)  # It counts no rows either, but marks its end.
    encoding = encoding if format.takes_encoding else None
    read = partial(_read, data, name, format, encoding)
    _, overview = read(metadataonly=True)
    if not all(overview.column_names):
        raise damaged(name, format.value)
    limits.check_shape(name, overview.number_rows or 0, overview.number_columns)
    columns: list[Column] = []
    titled, with_labels = [], []
    for variable, cells, about in _variables(read, overview, len(data)):
        limits.check_shape(name, len(cells), overview.number_columns)
        heading = heading_of(variable, about.column_names_to_labels[variable] or "", hint)
        titled += [variable] * (heading != variable)
        values, show = Distinct(cells), _shower(format, about, variable)
        labels = {} if keeps_ticks and _has_ticks(about, variable) else _labels(about, variable)
        if labels and _codes_identify(values, labels):
            columns.append(values.column(heading, show))
            columns.append(values.column(f"{heading} label", partial(_labelled, labels, lambda _: "")))
            with_labels.append(heading)
        else:
            columns.append(values.column(heading, partial(_labelled, labels, show) if labels else show))
    notes = [f"headed {name_columns(titled, VARIABLES_NAMED)} by the variable's label"] if titled else []
    if with_labels:
        named = name_columns(with_labels, VARIABLES_NAMED)
        notes.append(f"kept the codes of {named}, and put the value labels beside them")
    return Variables(columns, encoding or _own_encoding(data, format, overview), tuple(notes))


def _read(data: bytes, name: str, format: FileFormat, encoding: str | None, **options: Any) -> Any:
    import pyreadstat

    if encoding:
        options["encoding"] = _ICONV_NAMES.get(encoding, encoding.replace("iso8", "iso-8").replace("_", "-"))
    with library_errors(damaged(name, format.value)):
        try:
            # From memory, so that no path has to pass through C.
            return getattr(pyreadstat, _READERS[format])(
                io.BytesIO(data), output_format="dict", disable_datetime_conversion=True, **options
            )
        except (UnicodeError, pyreadstat.ReadstatError) as error:
            is_text_fault = (
                isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error)
            )
            if not (is_text_fault and format.takes_encoding):
                raise
    used = encoding_name(encoding) if encoding else "the encoding that it states, or UTF-8 if it states none"
    raise VeilmatchError(f"{name} has text that is not in {used}. Unless it is damaged, {CHOOSE_ENCODING}.")


def _variables(read: Callable[..., Any], about: Any, size: int) -> Iterator[tuple[str, list[Any], Any]]:
    """Each variable's name and values, and the file's description as it stands once they are read."""
    names = about.column_names
    rows = about.number_rows or size // (8 * len(names) or 1)  # Some formats do not say.
    step = max(CELLS_PER_PASS // max(rows, 1), 1)
    for first in range(0, len(names), step):
        cells, part = read(usecols=names[first : first + step] if step < len(names) else None)
        for variable in part.column_names:
            yield variable, cells.pop(variable), part


def _shower(format: FileFormat, about: Any, variable: str) -> Callable[[Any], str]:
    stored_as = about.readstat_variable_types[variable]
    if stored_as == "string":
        return as_text
    plain = single_as_text if stored_as == "float" else as_text
    return number_shower(format, about.original_variable_types[variable] or "", plain)


def _labels(about: Any, variable: str) -> Labels:
    labels: Labels = about.variable_value_labels.get(variable, {})
    return {value: label for value, label in labels.items() if label.strip()}


def _labelled(labels: Labels, show: Callable[[Any], str], value: object) -> str:
    return labels.get(value) or show(value)


def _has_ticks(about: Any, variable: str) -> bool:
    """Several variables have the same words for 0 and 1, such as Unchecked and Checked."""
    labels = _labels(about, variable)
    shared = sum(other == labels for other in about.variable_value_labels.values())
    return labels.keys() == {0, 1} and shared > 1


def _codes_identify(values: Distinct, labels: Labels) -> bool:
    """Whether the codes are IDs, which their labels must not replace: two patients may share a name."""
    codes = values.values
    used = [labels[code] for code in sorted(labels.keys() & codes)]
    if len(codes) <= MOST_CATEGORIES or not used:
        return False
    if len(set(used)) < len(used):
        return True
    # Stata's encode and SPSS's AUTORECODE number texts in alphabetical order, and the labels are the values.
    is_sorted = used in (sorted(used), sorted(used, key=str.casefold))
    is_encoded = len(used) == len(codes) and (is_sorted or all(any(map(str.isdigit, text)) for text in used))
    return len(codes) == values.filled and not is_encoded


def _own_encoding(data: bytes, format: FileFormat, about: Any) -> str | None:
    # Before Stata 14 it was the computer's, and the library assumes the West's.
    if format is FileFormat.STATA:
        is_old = not data.startswith(b"<") or b"<release>117" in data[:64]
        return "cp1252" if is_old else "utf-8"
    stated: str = about.file_encoding or "utf-8"
    try:
        return codecs.lookup(stated).name if format.takes_encoding else None
    except LookupError:
        return stated


def _check_transport(data: bytes, name: str) -> None:
    """The format counts neither its data sets nor its rows, and the library reads on regardless."""
    if data.startswith(b"**COMPRESSED**"):
        raise VeilmatchError(
            f"{name} was made by PROC CPORT, which only SAS can read. Save it as .sas7bdat, or with XPORT."
        )
    if len(data) % TRANSPORT_RECORD:
        raise damaged(name, FileFormat.SAS_TRANSPORT.value)
    if data.count(b"HEADER RECORD*******MEMB") > 1:
        raise VeilmatchError(f"{name} holds several data sets. Save the one with the records by itself.")
