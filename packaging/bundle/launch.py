"""Where the frozen program starts. Its worker processes start here too, since it stands in for Python."""

import os
import re
import sys

from multiprocess import resource_tracker, spawn

TRACKER = re.compile(r"from multiprocess\.resource_tracker import main;main\((\d+)\)")


def restore_environment() -> None:
    """A browser or file manager that we open must load the system's libraries, not the bundle's."""
    os.environ.pop("QT_PLUGIN_PATH", None)
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So each worker finds the bundle's for itself.


if __name__ == "__main__":
    if sys.platform == "linux":
        restore_environment()
    # multiprocess starts its tracker as `python -c ...`, which only the standard library's copy is spared.
    if tracker := TRACKER.fullmatch(sys.argv[-1]):
        sys.exit(resource_tracker.main(int(tracker[1])))
    spawn.freeze_support()

    from veilmatch.app.cli import main

    main()
