"""Where the frozen program starts. Its worker processes start here too, since it stands in for Python."""

import re
import sys

from multiprocess import resource_tracker, spawn

if __name__ == "__main__":
    # multiprocess starts its tracker as `python -c ...`, which only the standard library's copy is spared.
    if tracker := re.fullmatch(
        r"from multiprocess\.resource_tracker import main;main\((\d+)\)", sys.argv[-1]
    ):
        sys.exit(resource_tracker.main(int(tracker[1])))
    spawn.freeze_support()

    from veilmatch.app.cli import main

    main()
