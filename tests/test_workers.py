"""The pool, with jobs from the standard library: a worker must be able to import them."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import irls
from irls.workers import JobFailed, Pool, finished

DIES_ONCE = "__import__('os').path.exists(mark) or (open(mark, 'w').close(), __import__('os')._exit(1))"


def is_alive(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return state[:1] not in ("", "Z")


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_results_keep_their_order_and_one_worker_serves_jobs_in_turn():
    with Pool(2) as pool:
        first, second = (pool.submit(os.getpid).result() for _ in range(2))
        assert first != os.getpid() and is_alive(second)
        assert list(pool.map(abs, range(0, -50, -1))) == list(range(50))
    assert not is_alive(first)


def test_a_dead_worker_costs_a_retry_and_a_deadly_job_only_itself(tmp_path):
    with Pool(1) as pool:
        deadly = pool.submit(os._exit, 1)
        assert pool.submit(eval, DIES_ONCE, {"mark": str(tmp_path / "mark")}).result() is True
        with pytest.raises(JobFailed, match="died"):
            deadly.result()


@pytest.mark.parametrize("size", [0, 1])
def test_a_job_that_raises_gives_its_traceback(size):
    with Pool(size) as pool, pytest.raises(JobFailed, match="ValueError"):
        pool.submit(int, "x").result()


def test_cancelling_stops_a_job_that_has_begun(tmp_path):
    mark = tmp_path / "mark"
    with Pool(1) as pool:
        endless = pool.submit(eval, "open(mark, 'w'), __import__('time').sleep(600)", {"mark": str(mark)})
        wait_until(mark.exists)
        with pytest.raises(ZeroDivisionError):
            finished([endless], lambda: 1 / 0)
        endless.cancel()
        assert pool.submit(abs, -1).result(60) == 1


@pytest.mark.parametrize(("most_objects", "is_kept"), [(0, False), (10**9, True)])
def test_only_a_worker_that_has_grown_large_is_replaced(most_objects, is_kept):
    with Pool(1, most_objects=most_objects) as pool:
        assert (pool.submit(os.getpid).result() == pool.submit(os.getpid).result()) == is_kept


def test_only_a_job_that_has_not_begun_is_taken_back(tmp_path):
    with Pool(1, start=(os.chdir, (tmp_path,))) as pool:
        assert pool.submit(os.getcwd).result(60) == str(tmp_path)
        begun, waiting = pool.submit(time.sleep, 60), pool.submit(abs, -1)
        assert pool.take_back(waiting) and waiting.cancelled()
        while pool._waiting:
            time.sleep(0.01)
        assert not pool.take_back(begun) and not begun.done()


def test_an_idle_worker_ends_and_another_starts_when_needed():
    with Pool(1, idle_seconds=0.1) as pool:
        first = pool.submit(os.getpid).result()
        wait_until(lambda: not is_alive(first))
        assert pool.submit(os.getpid).result() != first


def test_a_busy_worker_ends_with_its_parent_and_reads_nothing_from_the_open_folder(tmp_path):
    (tmp_path / "pickle.py").write_text("open('imported', 'w')")
    script = """
import os, time
from irls.workers import Pool
pool = Pool(1)
pool.submit(print, "noise").result()
print(pool.submit(os.getpid).result(), flush=True)
pool.submit(time.sleep, 600)
time.sleep(0.2)
os._exit(0)
"""
    environment = {**os.environ, "PYTHONPATH": str(Path(irls.__file__).parent.parent)}
    done = subprocess.run([sys.executable, "-Pc", script], cwd=tmp_path, env=environment, capture_output=True)
    wait_until(lambda: not is_alive(int(done.stdout)))
    assert not (tmp_path / "imported").exists()
