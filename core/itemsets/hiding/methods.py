"""Every way of hiding, under its name on the command line and in a project."""

from .extension.methods import Automatic, Exact, Partition
from .interface import Method

METHODS: dict[str, type[Method]] = {"auto": Automatic, "exact": Exact, "partition": Partition}
