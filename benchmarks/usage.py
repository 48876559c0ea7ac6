"""What a process and its workers cost together, from Linux's /proc."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from irls.workers import cores


def _fields(process: int) -> list[str]:
    return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()


def _family(process: int) -> list[int]:
    children = (
        child for path in Path(f"/proc/{process}/task").glob("*/children") for child in path.read_text().split()
    )
    return [process, *(each for child in map(int, children) for each in _family(child))]


def _over_family(process: int, figure: Callable[[int], float]) -> float:
    """A thread or a child may end while it is read. The process itself must not have been reaped."""
    while True:
        try:
            return sum(map(figure, _family(process)))
        except OSError:
            _fields(process)


def cpu_seconds(process: int) -> float:
    """With its children, living or not."""
    return _over_family(process, lambda each: sum(map(int, _fields(each)[11:15]))) / os.sysconf("SC_CLK_TCK")


def resident(process: int, field: str) -> float:
    """Megabytes: `VmRSS` for now, `VmHWM` for the peak. A process that has ended has none."""
    fields = dict(line.split(":", 1) for line in Path(f"/proc/{process}/status").read_text().splitlines())
    return int(fields.get(field, "0").removesuffix("kB")) / 1024


def megabytes(process: int) -> float:
    """Resident now, with its children."""
    return _over_family(process, lambda each: resident(each, "VmRSS"))


def _runs(process: int) -> bool:
    return any(path.read_text().rpartition(")")[2][1] == "R" for path in Path(f"/proc/{process}/task").glob("*/stat"))


@dataclass
class Cost:
    cpu: float = 0
    total_cpu: float = 0
    """Since the process started."""
    seconds: float = 0
    megabytes: float = 0
    """The peak of all processes together."""
    busy: float = 0
    """How many cores had work, on average."""

    def __str__(self) -> str:
        return f"{self.cpu:7.2f} s of CPU in {self.seconds:6.1f} s, on {self.busy:.1f} cores, {self.megabytes:4.0f} MB"


@contextmanager
def measured(process: int) -> Iterator[Cost]:
    cost, done, busy = Cost(), threading.Event(), list[int]()

    def sample() -> None:
        while not done.wait(0.05 if busy else 0):
            with suppress(OSError):
                cost.megabytes = max(cost.megabytes, megabytes(process), resident(process, "VmHWM"))
                busy.append(min(sum(map(_runs, _family(process))), cores()))

    cpu, began, sampler = cpu_seconds(process), time.perf_counter(), threading.Thread(target=sample)
    sampler.start()
    try:
        yield cost
    finally:
        cost.total_cpu, cost.seconds = cpu_seconds(process), time.perf_counter() - began
        cost.cpu = cost.total_cpu - cpu
        done.set()
        sampler.join()
        cost.busy = sum(busy) / max(len(busy), 1)
