"""Every way of hiding, under its name on the command line and in a project."""

from .extension.methods import Automatic, Exact, Partition
from .interface import Method
from .removal.method import Removal

METHODS: dict[str, type[Method]] = {
    "auto": Automatic,
    "exact": Exact,
    "partition": Partition,
    "remove": Removal,
}
STANDBYS = ADDING, REMOVING = "auto", "remove"  # One of each kind, for files of any size.
