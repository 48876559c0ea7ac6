"""Runs work on threads, the most urgent first, so that the event loop only applies edits and sends messages.

Python runs one thread at a time, so priority is by consent: a background job calls its checkpoint between functions,
and sleeps there while any job of a more urgent lane runs. Cancelling the awaiting task ends the job at its next
checkpoint. What it had done stays cached on the entities, so a newer job resumes rather than restarts.
"""

import asyncio
import gc
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from enum import IntEnum
from typing import TypeVar

T = TypeVar("T")
Checkpoint = Callable[[], None]

SWITCH_INTERVAL = 0.0005
"""A request changes threads about six times, and waits this long each time. Python's default is ten times longer."""
QUIET, LONGEST_WAIT = 1.5, 20.0
"""Garbage is collected after this many seconds without work, or at the latest after that many with it."""
MOST_COLLECTED = 100_000
"""Objects that one collection looks at, which takes about 30 ms."""
_DISCARD_DELAY = 0.5


class Lane(IntEnum):
    EDIT = 0
    """The errors of what was just typed."""
    REQUEST = 1
    CHECK = 2
    ANALYSIS = 3
    METADATA = 4
    """Half the lines of a `-g` file, and rarely wrong."""


class _Cancelled(BaseException):
    """Not an `Exception`, so that no guard against faults swallows it."""


async def run_outside(job: Callable[[Checkpoint], T]) -> T:
    """For work that only waits for another program. It is in no lane, so nothing else waits for it."""
    cancelled = threading.Event()

    def checkpoint() -> None:
        if cancelled.is_set():
            raise _Cancelled

    try:
        return await asyncio.to_thread(job, checkpoint)
    finally:
        cancelled.set()


class _Collector:
    """Python's own collector would stop every thread for a second, again and again, while a large file is open.

    So snapshots and analyses are built to be freed by their reference counts alone. In a pause, the collector looks at
    the objects that are new since the last one, if they are few, and then never again.
    """

    def __init__(self, busy: Callable[[], bool]) -> None:
        self._busy, self._deadline = busy, 0.0
        self._timer: asyncio.TimerHandle | None = None

    def postpone(self) -> None:
        loop = asyncio.get_running_loop()
        if self._timer:
            self._timer.cancel()
        else:
            self._deadline = loop.time() + LONGEST_WAIT
        self._timer = loop.call_at(min(loop.time() + QUIET, self._deadline), self._collect)

    def _collect(self) -> None:
        self._timer = None
        if self._busy() and asyncio.get_running_loop().time() < self._deadline:
            return  # The job's end sets the timer again.
        if len(gc.get_objects()) <= MOST_COLLECTED:
            gc.collect()
        gc.freeze()


class Scheduler:
    """Takes over the process's collector and switch interval."""

    def __init__(self) -> None:
        sys.setswitchinterval(SWITCH_INTERVAL)
        gc.disable()
        gc.freeze()
        # With one thread for edits, fast typing in a huge function queues one check, not one for each key.
        self._pools = [ThreadPoolExecutor(1 if lane is Lane.EDIT else 4, lane.name) for lane in Lane]
        self._active = [0] * len(Lane)
        self._changed = threading.Condition()
        self._collector = _Collector(lambda: any(self._active))

    def _count(self, lane: Lane, step: int) -> None:
        with self._changed:
            self._active[lane] += step
            self._changed.notify_all()

    async def run(self, lane: Lane, job: Callable[[Checkpoint], T]) -> T:
        cancelled = False

        def may_go_on() -> bool:
            return cancelled or not any(self._active[:lane])

        def checkpoint() -> None:
            if not may_go_on():
                with self._changed:
                    self._changed.wait_for(may_go_on)
            if cancelled:
                raise _Cancelled

        self._count(lane, 1)
        future = self._pools[lane].submit(job, checkpoint)
        try:
            return await asyncio.wrap_future(future)
        finally:
            cancelled = True
            # After the awaiting task has had its turn, so that it sends its result before slower work resumes.
            asyncio.get_running_loop().call_soon(self._count, lane, -1)
            self._collector.postpone()

    async def answer(self, job: Callable[[], T]) -> T:
        """Work that the user is waiting for."""
        return await self.run(Lane.REQUEST, lambda _: job())

    def discard(self, *large: object) -> None:
        """Lets go of these a little later, on a thread, since freeing millions of objects takes a while."""
        asyncio.get_running_loop().call_later(_DISCARD_DELAY, self._pools[Lane.METADATA].submit, [*large].clear)
