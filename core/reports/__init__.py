"""Self-contained HTML reports: no script, no outside file, and every text escaped."""

from .page import Block, Facts, Grid, Notice, Report, Section, program_version, write_report
from .plots import Marker, Plot, Series
from .upset import Bar, UpSet

__all__ = [
    "Bar",
    "Block",
    "Facts",
    "Grid",
    "Marker",
    "Notice",
    "Plot",
    "Report",
    "Section",
    "Series",
    "UpSet",
    "program_version",
    "write_report",
]
