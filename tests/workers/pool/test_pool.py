import operator
import os
import subprocess
import sys
import threading
import time

import numpy as np
import psutil
import pytest
from multiprocess.connection import Pipe, wait

from veilmatch.core.errors import VeilmatchError
from veilmatch.workers.linkage import sharing
from veilmatch.workers.linkage.sharing import share
from veilmatch.workers.pool import processes
from veilmatch.workers.pool.monitor import Cancelled, Monitor
from veilmatch.workers.pool.processes import OutOfTime, WorkerPool
from veilmatch.workers.pool.worker import tell

DIE_ONCE = """
import os, pathlib
mark = pathlib.Path(path)
if not mark.exists():
    mark.touch()
    os._exit(9)
"""
SLEEPING_PARENT = """
import os, time
from veilmatch.workers.pool import processes
from veilmatch.workers.pool.monitor import Monitor
from veilmatch.workers.pool.processes import WorkerPool
pool = WorkerPool(1)
print(pool.call(os.getpid, monitor=Monitor()), flush=True)
pool.call(time.sleep, 600, monitor=Monitor())
"""


def test_results_keep_their_order_and_progress_reaches_the_end(pool):
    heard = []
    assert pool.map(pow, [(2, n) for n in range(9)], Monitor(heard.append), "Powers") == [
        2**n for n in range(9)
    ]
    assert [progress.fraction for progress in heard] == [n / 9 for n in range(10)]


def test_large_arrays_and_notes_arrive_whole(pool, monitor):
    numbers, notes = np.arange(1_000_000), []
    assert np.array_equal(pool.call(np.negative, numbers, monitor=monitor), -numbers)
    pool.call(tell, "halfway", monitor=monitor, on_note=notes.append)
    assert notes == ["halfway"]


def test_an_error_in_a_task_reaches_the_caller(pool, monitor):
    with pytest.raises(ZeroDivisionError):
        pool.call(operator.truediv, 1, 0, monitor=monitor)
    assert pool.call(abs, -3, monitor=monitor) == 3


def test_a_killed_workers_task_is_retried(monitor, tmp_path):
    with WorkerPool(1) as pool:
        first = pool.call(os.getpid, monitor=monitor)
        pool.call(exec, DIE_ONCE, {"path": str(tmp_path / "died")}, monitor=monitor)
        assert (tmp_path / "died").exists()
        assert pool.call(os.getpid, monitor=monitor) != first


def test_a_task_that_always_kills_its_worker_is_given_up(monitor):
    with WorkerPool(1) as pool, pytest.raises(VeilmatchError, match="memory"):
        pool.call(os._exit, 9, monitor=monitor)


def test_cancel_and_the_time_limit_end_a_busy_worker(monitor):
    with WorkerPool(1) as pool:
        worker = pool.call(os.getpid, monitor=monitor)
        with pytest.raises(OutOfTime):
            pool.call(time.sleep, 600, monitor=monitor, time_limit=0.1)
        assert not psutil.pid_exists(worker)

        worker = pool.call(os.getpid, monitor=monitor)
        threading.Timer(0.1, monitor.cancel).start()
        with pytest.raises(Cancelled):
            pool.call(time.sleep, 600, monitor=monitor)
        assert not psutil.pid_exists(worker)


def test_closing_leaves_no_process(monitor):
    with WorkerPool(2) as pool:
        workers = set(pool.map(os.getpid, [(), ()], monitor, "Asking"))
    assert len(workers) == 2
    assert not any(map(psutil.pid_exists, workers))


def test_workers_end_when_their_parent_is_killed():
    with subprocess.Popen([sys.executable, "-c", SLEEPING_PARENT], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        parent.kill()
        # The worker holds the pipe too, so the pipe ends when the worker does.
        assert parent.communicate(timeout=60)[0] == b""
    assert not psutil.wait_procs([worker], timeout=5)[1] or worker.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("room", [0, 10**9])
def test_shared_filters_are_padded_and_then_removed(monkeypatch, pool, monitor, room):
    monkeypatch.setattr(sharing, "_room_to_share", lambda: room)
    a, b = np.ones((3, 5), np.uint64), np.full((2, 5), 7, np.uint64)
    with share(a, b) as shared, shared.opened() as (left, right):
        assert left.tolist() == [[1] * 5 + [0] * 3] * 3
        assert right.tolist() == [[7] * 5 + [0] * 3] * 2
        del left, right
        pool.call(
            exec, "with shared.opened() as (a, b): assert b.sum() == 70", {"shared": shared}, monitor=monitor
        )
    deadline = time.monotonic() + 30
    with pytest.raises(FileNotFoundError):  # On Windows it goes only once the idle worker lets go.
        while time.monotonic() < deadline:
            with shared.opened():
                pass
            time.sleep(0.02)


@pytest.mark.parametrize("room", [0, 10**9])
def test_a_worker_never_reads_the_filters_of_an_earlier_job(monkeypatch, monitor, room):
    monkeypatch.setattr(sharing, "_room_to_share", lambda: room)
    read = "with shared.opened() as (a, b): assert a[0, 0] == value"
    with WorkerPool(1) as pool:
        for value in range(1, 6):
            filters = np.full((2, 8), value, np.uint64)
            with share(filters, filters) as shared:
                pool.call(exec, read, {"shared": shared, "value": value}, monitor=monitor)


@pytest.mark.skipif(sys.platform != "linux", reason="reads a process's memory map")
def test_an_idle_worker_gives_the_filters_back(monkeypatch, monitor):
    monkeypatch.setattr(sharing, "_room_to_share", lambda: 10**9)
    filters = np.ones((2, 8), np.uint64)
    with WorkerPool(1) as pool, share(filters, filters) as shared:
        worker = psutil.Process(pool.call(os.getpid, monitor=monitor))
        read = "with shared.opened() as (a, b): a.sum()\nassert shared.name in open('/proc/self/maps').read()"
        pool.call(exec, read, {"shared": shared}, monitor=monitor)
        deadline = time.monotonic() + 30
        while any(shared.name in region.path for region in worker.memory_maps()):
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_more_workers_can_be_waited_for_than_windows_allows_at_once(monkeypatch):
    def as_on_windows(pipes, seconds):
        assert len(pipes) < 64
        return wait(pipes, seconds)

    monkeypatch.setattr(processes, "wait", as_on_windows)
    near, far = zip(*(Pipe() for _ in range(200)), strict=True)
    assert processes.readable(near) == []
    for place in (0, 63, 199):
        far[place].send_bytes(b"done")
    assert processes.readable(near) == [near[0], near[63], near[199]]
