"""The Results step: the cut-off, the links, review, a check against true pairs, and export."""

from .page import ResultsPage

__all__ = ["ResultsPage"]
