"""Where work runs: the local process pool, or Spark through Livy. Only the names in `__all__` are offered."""

from .api import link_people, link_tables

__all__ = ["link_people", "link_tables"]
