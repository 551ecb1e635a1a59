"""Self-contained HTML reports: no script, no outside file, and every text escaped."""

from .page import Block, Facts, Grid, Notice, Report, Section, program_version, write_report
from .plots import Marker, Plot, Series

__all__ = [
    "Block",
    "Facts",
    "Grid",
    "Marker",
    "Notice",
    "Plot",
    "Report",
    "Section",
    "Series",
    "program_version",
    "write_report",
]
