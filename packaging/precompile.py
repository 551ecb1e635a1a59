"""Compile the source and the kernels once, so that the first real job does not wait for them."""

import compileall
from pathlib import Path

from veilmatch.workers.itemsets import mining
from veilmatch.workers.linkage import linking
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool

ROOT = Path(__file__).resolve().parents[1]

if __name__ == "__main__":
    for folder in ("app", "core", "resources", "workers"):
        compileall.compile_dir(ROOT / folder, quiet=2)
    with WorkerPool() as pool:
        linking.warm_up(pool, Monitor())
        mining.warm_up(pool, Monitor())
