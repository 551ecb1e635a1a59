"""Two columns of CSV that any program can read, with a label and a checksum as the third heading.

The checksum covers the cells, not the bytes, so a file survives new line ends or separators.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode

from ...errors import VeilmatchError
from ...stored import Format
from ...tables.rows import open_rows
from ...tables.write import write_csv


@dataclass(frozen=True)
class LabelledCsv:
    facts: dict[str, str]
    tokens: list[str]
    values: list[str]


def write_labelled(path: Path, format: Format, heading: str, content: LabelledCsv) -> None:
    label = f"{format.label} {urlencode({**content.facts, 'check': _check(format.tag, content)})}"
    rows = ((token, value, "") for token, value in zip(content.tokens, content.values, strict=True))
    write_csv(path, ["token", heading, label], rows)


def read_labelled(path: Path, format: Format, facts_needed: set[str]) -> LabelledCsv:
    format.check_label(path)
    try:
        rows = filter(any, open_rows(path).rows)
        facts = dict(parse_qsl(next(rows)[2].split()[-1], keep_blank_values=True))
        check, content = facts.pop("check"), LabelledCsv(facts, [], [])
        for row in rows:
            content.tokens.append(row[0])
            content.values.append(row[1])
    except (VeilmatchError, LookupError, ValueError, StopIteration):
        raise format.damaged(path) from None
    if check != _check(format.tag, content) or facts_needed - facts.keys():
        raise format.damaged(path)
    return content


def _check(tag: str, content: LabelledCsv) -> str:
    cells = json.dumps([tag, content.facts, content.tokens, content.values], sort_keys=True)
    return hashlib.sha256(cells.encode()).hexdigest()[:16]
