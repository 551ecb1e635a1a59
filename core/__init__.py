"""What the work is: plain functions on arrays and tables. Only the names in `__all__` are offered."""

from .errors import VeilmatchError

__all__ = ["VeilmatchError"]
