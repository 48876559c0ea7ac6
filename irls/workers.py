"""Worker processes, for work that needs more than one core.

A job is a module-level function; it, its arguments and its result are pickled. Workers are spawned, as they must be on
Windows and macOS. One starts only when a job finds none idle, and ends after a while without work, or with its parent
however that ends. Each is served by a thread of its own, so a worker that dies costs one retry of its own job.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, InvalidStateError, wait
from contextlib import suppress
from math import inf
from multiprocessing.connection import Connection
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

ATTEMPTS = 3
IDLE_SECONDS = 20.0
_POLL_SECONDS = 0.05
_starting = threading.Lock()


class JobFailed(Exception):
    """The job raised, and this has its traceback; or every worker that tried it died."""


Call = tuple[Callable[..., Any], tuple[Any, ...]]


class _Job(NamedTuple):
    future: Future[Any]
    call: Call


def cores() -> int:
    """Those that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def spare_cores() -> int:
    """Those besides this process's own. A worker has none, since the others are working too."""
    return 0 if multiprocessing.parent_process() else cores() - 1


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _work(connection: Connection) -> None:
    """A worker's life."""
    # Ctrl-C reaches the whole process group, and is for the parent to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The parent's standard output may carry the protocol.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The IR is millions of small objects, which the collector would walk again and again.
    gc.set_threshold(150_000, 2, 2)
    with suppress(EOFError, OSError):
        while True:
            job, arguments = connection.recv()
            try:
                connection.send((True, job(*arguments), sys.getallocatedblocks()))
            except Exception:
                connection.send((False, traceback.format_exc(), sys.getallocatedblocks()))
            del job, arguments


class _Worker:
    def __init__(self) -> None:
        self.objects = 0
        """How many it held after its last job."""
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs,), name="irls worker", daemon=True)
        with _starting, theirs:
            # Spawning runs `python -c`, which would import a `pickle.py` from whatever folder is open.
            added = "PYTHONSAFEPATH" not in os.environ
            os.environ.setdefault("PYTHONSAFEPATH", "1")
            try:
                self._process.start()
            finally:
                if added:
                    del os.environ["PYTHONSAFEPATH"]

    def run(self, job: _Job) -> tuple[bool, Any] | None:
        """None where the job was cancelled meanwhile. Raises `EOFError` or `OSError` where the worker has died."""
        self._connection.send(job.call)
        while not self._connection.poll(_POLL_SECONDS):
            if job.future.cancelled():
                return None
        succeeded, result, self.objects = self._connection.recv()
        return succeeded, result

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()


class Pool:
    """At most `size` workers, by default one a core. With none, each job runs at once, on the caller's thread.

    A worker that holds more than `most_objects` after a job is replaced, since Python gives little memory back.
    `start` is what each worker does before its first job. With it, they are all started at once.
    """

    def __init__(
        self,
        size: int | None = None,
        idle_seconds: float = IDLE_SECONDS,
        most_objects: float = inf,
        start: Call | None = None,
    ) -> None:
        self.size = cores() if size is None else size
        self._idle_seconds, self._most_objects = idle_seconds, most_objects
        self._changed = threading.Condition()
        self._waiting: deque[_Job] = deque()
        self._unfinished: set[Future[Any]] = set()
        self._threads = self._idle = 0
        self._closed, self._start = False, start
        for _ in range(self.size if start else 0):
            self.submit(tuple)

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def submit(self, job: Callable[..., T], *arguments: Any) -> Future[T]:
        """Cancelling the future also stops a job that has begun, by ending its worker."""
        future: Future[T] = Future()
        if not self.size:
            try:
                future.set_result(job(*arguments))
            except Exception:
                future.set_exception(JobFailed(traceback.format_exc()))
            return future
        with self._changed:
            if self._closed:
                future.set_exception(JobFailed("The pool is closed."))
                return future
            self._unfinished.add(future)
            future.add_done_callback(self._unfinished.discard)
            self._waiting.append(_Job(future, (job, arguments)))
            if len(self._waiting) > self._idle and self._threads < self.size:
                self._threads += 1
                threading.Thread(target=self._serve, name="irls worker", daemon=True).start()
            self._changed.notify()
        return future

    def take_back(self, future: Future[Any]) -> bool:
        """Cancels the job, unless it has begun."""
        with self._changed:
            job = next((each for each in reversed(self._waiting) if each.future is future), None)
            if job:
                self._waiting.remove(job)
            return job is not None and future.cancel()

    def map(
        self, job: Callable[[Any], T], items: Iterable[Any], checkpoint: Callable[[], object] = lambda: None
    ) -> Iterator[T]:
        """In the order of `items`. What is left is cancelled when `checkpoint` raises, or the iterator is dropped."""
        futures = deque(self.submit(job, item) for item in items)
        try:
            while futures:
                finished([futures[0]], checkpoint)
                yield futures.popleft().result()
        finally:
            for future in futures:
                future.cancel()

    def close(self) -> None:
        """Cancels every job, and waits until the workers are gone."""
        with self._changed:
            self._closed = True
            for future in list(self._unfinished):
                future.cancel()
            self._changed.notify_all()
            self._changed.wait_for(lambda: not self._threads)

    def _next(self) -> _Job | None:
        with self._changed:
            self._idle += 1
            self._changed.wait_for(lambda: self._waiting or self._closed, self._idle_seconds)
            self._idle -= 1
            return self._waiting.popleft() if self._waiting else None

    def _serve(self) -> None:
        worker: _Worker | None = None
        while True:
            while job := self._next():
                worker = self._attempt(job, worker)
                if worker and worker.objects > self._most_objects:
                    worker.end()
                    worker = None
            if worker:
                worker.end()
                worker = None
            with self._changed:
                if not self._waiting:
                    self._threads -= 1
                    self._changed.notify_all()
                    return

    def _attempt(self, job: _Job, worker: _Worker | None) -> _Worker | None:
        """Settles the job's future, and gives the worker that is left."""
        outcome: tuple[bool, Any] | None = None
        for _ in range(ATTEMPTS):
            if job.future.cancelled():
                return worker
            try:
                if worker is None:
                    worker = _Worker()
                    if self._start and not worker.run(_Job(job.future, self._start)):
                        worker.end()
                        return None
                if outcome := worker.run(job):
                    break
            except (EOFError, OSError) as failure:
                outcome = False, f"A worker process died {ATTEMPTS} times on this job: {failure!r}"
            except Exception:
                outcome = False, traceback.format_exc()
            if worker:
                worker.end()
                worker = None
        with suppress(InvalidStateError):
            if outcome and outcome[0]:
                job.future.set_result(outcome[1])
            elif outcome:
                job.future.set_exception(JobFailed(outcome[1]))
        return worker


def finished(futures: Collection[Future[T]], checkpoint: Callable[[], object]) -> list[Future[T]]:
    """Waits for at least one of them. `checkpoint` is called meanwhile, and cancels the wait by raising."""
    while True:
        checkpoint()
        wait(futures, _POLL_SECONDS, FIRST_COMPLETED)
        if done := [future for future in futures if future.done()]:
            return done
