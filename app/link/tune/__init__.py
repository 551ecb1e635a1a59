"""The Tune step: choosing how widely and how thoroughly to search."""

from .page import TunePage

__all__ = ["TunePage"]
