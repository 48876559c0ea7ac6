"""One set of files that are linked together, and the solving of its units.

The link changes under a lock, and may do so while units are being solved. A change drops every unit that it bears on,
so whatever is not dropped is as true of the new link as of the old.
"""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import count
from typing import Any

from irls.document import Document
from irls.project import jobs
from irls.project.codec import digest
from irls.project.index import Index
from irls.project.link import Link
from irls.project.results import Results
from irls.project.scope import targets_of
from irls.project.sources import Changed, Source
from irls.project.units import LARGEST_UNIT, Plan, Solved, Unit, size_of, tags_of
from irls.workers import JobFailed, Pool, finished

WORTH_A_WORKER = 300_000
"""Characters. Less work than this is done in the time that it takes to start a process."""
LARGEST_BATCH = 300_000
_SAVE_SECONDS = 30
"""How much of a long pass is lost if the editor is closed."""

_turns = count(1)
"""Shared by all programs, so that a turn names one solving of one unit."""
log = logging.getLogger(__name__)
Progress = Callable[[str, int, int], None]
"""Takes what is being done, and how much of how much."""


@dataclass(frozen=True)
class File:
    source: Source
    index: Index


def stubs_for(units: Mapping[str, Unit], names: Iterable[str], turn: int) -> dict[str, Solved]:
    """Of the names, and of the functions that those may hand back, as far as they were solved by that turn."""
    found, seen = {}, dict.fromkeys(names)
    for name in (pending := list(seen)):
        unit = units[name].part(name) if name in units else None
        if unit and unit.turn <= turn and (solved := unit.solved and unit.solved.get(name)):
            found[name] = solved
            pending += (fresh := [each for each in solved.leads_to if each not in seen])
            seen.update(dict.fromkeys(fresh))
    return found


def named_by(link: Link, names: Iterable[str]) -> list[str]:
    """All that these functions' scopes may be asked about."""
    return link.through_tables(each for name in names for each in link.named_by(name))


class Program:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.link, self.plan, self.turn = Link({}, False), Plan(), 0
        self.sources: Mapping[str, Source] = {}
        """By tag."""

    def update(self, files: Mapping[str, File], is_whole: bool) -> None:
        with self.lock:
            old, indexes = self.link, {path: file.index for path, file in files.items()}
            is_same = indexes.keys() == old.files.keys() and all(old.files[path] is indexes[path] for path in indexes)
            if is_whole != old.is_whole or not is_same:
                self.link = new = Link(indexes, is_whole, old)
                planned = [name for name in new.touched if name in self.plan.units]
                changed = [name for name in planned if old.fingerprint(name) != new.fingerprint(name)]
                rest_stands = (is_whole, new.layouts) == (old.is_whole, old.layouts)
                self.plan.drop(changed if rest_stands else list(self.plan.units))
            self.sources = {self.link.tags[path]: file.source for path, file in files.items()}

    def key(self, unit: Unit) -> str:
        """For a unit that has nothing left to wait for."""
        if unit.gate:
            unit.gate.key = unit.gate.key or self.key(unit.gate)
            return digest(unit.gate.key, unit.functions)
        link, own = self.link, set(unit.names)
        others = [name for name in named_by(link, unit.names) if name not in own]
        targets = [(name, tag, verdict.name, seen) for name, (tag, verdict, seen) in targets_of(link, others).items()]
        stubs = [(name, each.digest) for name, each in stubs_for(self.plan.units, others, self.turn).items()]
        return digest(link.is_whole, [(name, link.fingerprint(name)) for name in unit.names], targets, stubs)

    def batch(self, units: Sequence[Unit], llvm_bin: str, lent: Sequence[Unit] = ()) -> jobs.Batch:
        """`lent` are solved already, and go along for their bodies."""
        link, names = self.link, [name for unit in (*units, *lent) for name in unit.functions]
        others, sources = named_by(link, names), {tag: self.sources[tag] for tag in tags_of(link, names)}
        for tag, source in sources.items():
            if isinstance(source.text, Document):
                sources[tag] = source._replace(text=source.text.text)
        stubs = {name: each.stub for name, each in stubs_for(self.plan.units, others, self.turn).items()}
        targets = targets_of(link, [*names, *others])
        may_want = size_of(link, names) < LARGEST_UNIT
        return jobs.Batch(jobs.bodies_of(link, names), sources, targets, stubs, link.is_whole, llvm_bin, may_want)


class Pass:
    """Solves some units and all that they wait for. Units of one file go to a worker together."""

    def __init__(self, program: Program, wanted: Iterable[Unit], results: Results, llvm_bin: str) -> None:
        self._program, self._results, self._llvm_bin = program, results, llvm_bin
        self._users: dict[Unit, list[Unit]] = {unit: [] for unit in wanted if unit.solved is None}
        self._waits = Counter[Unit]()
        for unit in (pending := list(self._users)):
            for each in unit.after:
                if each.solved is None:
                    pending += [each] * (each not in self._users)
                    self._users.setdefault(each, []).append(unit)
                    self._waits[unit] += 1
        self._ready = [unit for unit in self._users if not self._waits[unit]]
        self._to_solve: dict[frozenset[str], list[Unit]] = {}
        """The units that are ready and not in the cache, by their files."""
        self._running: dict[Future[Any], tuple[list[Unit], list[Unit]]] = {}
        """Each job's own units, and those that it was lent."""
        self._sent: set[Unit] = set()
        self._done, self._total, self._inline = 0, sum(len(unit.functions) for unit in self._users), 0
        self.failed: set[str] = set()
        """The files on which a job failed."""

    def run(self, pool: Pool, checkpoint: Callable[[], None], progress: Progress) -> None:
        """Raises `Changed` where a file is no longer what was indexed."""
        saved = time.monotonic()
        try:
            while self._ready or self._to_solve or self._running:
                while self._ready:
                    checkpoint()
                    self._look_up(self._ready.pop())
                while self._to_solve and len(self._running) < max(pool.size, 1):
                    self._send(pool)
                for future in finished(self._running, checkpoint) if self._running else ():
                    self._receive(pool, future, *self._running.pop(future))
                    progress("Summarising functions", self._done, self._total)
                if time.monotonic() > saved + _SAVE_SECONDS:
                    self._results.save()
                    saved = time.monotonic()
        finally:
            for future in self._running:
                future.cancel()
            self._results.save()

    def _home(self, unit: Unit) -> tuple[str, Index]:
        link = self._program.link
        return (tag := min(tags_of(link, unit.functions))), link.index(tag)

    def _look_up(self, unit: Unit) -> None:
        with self._program.lock:
            if unit.is_dropped or unit.solved is not None or unit in self._sent:
                return
            if not unit.functions:
                self._finish(unit, {})
                return
            unit.key = self._program.key(unit)
            if (known := self._results.get(*self._home(unit), unit.key)) is not None:
                self._finish(unit, known)
            else:
                self._to_solve.setdefault(tags_of(self._program.link, unit.functions), []).append(unit)

    def _finish(self, unit: Unit, solved: dict[str, Solved]) -> None:
        self._program.turn = next(_turns)
        unit.turn, unit.solved = self._program.turn, solved
        self._done += len(unit.functions)
        for user in self._users[unit]:
            self._waits[user] -= 1
            if not self._waits[user]:
                self._ready.append(user)

    def _send(self, pool: Pool) -> None:
        """The fullest batch. It takes along the units of its files that wait for nothing else."""
        with self._program.lock:
            link, tags = self._program.link, max(self._to_solve, key=lambda each: len(self._to_solve[each]))
            waiting, following, units, size, met = self._to_solve.pop(tags), list[Unit](), [], 0, Counter[Unit]()
            while (following or waiting) and size < LARGEST_BATCH:
                if (unit := (following or waiting).pop()).is_dropped:
                    continue
                units.append(unit)
                size += size_of(link, unit.functions)
                for user in self._users[unit]:
                    met[user] += 1
                    if met[user] == self._waits[user] and tags_of(link, user.functions) <= tags and not user.parts:
                        following.append(user)
            if waiting:
                self._to_solve[tags] = waiting
        self._submit(pool, units, [])

    def _submit(self, pool: Pool, units: list[Unit], lent: list[Unit]) -> None:
        with self._program.lock:
            if not (units := [unit for unit in units if not unit.is_dropped]):
                return
            batch = self._program.batch(units, self._llvm_bin, [unit for unit in lent if not unit.is_dropped])
            self._inline += size_of(self._program.link, (body.name for body in batch.bodies))
        self._sent.update(units)
        self._running[(Pool(0) if self._inline < WORTH_A_WORKER else pool).submit(jobs.solve, batch)] = units, lent

    def _receive(self, pool: Pool, future: Future[Any], units: list[Unit], lent: list[Unit]) -> None:
        try:
            found = future.result()
        except JobFailed as failure:
            log.error("Summarising failed: %s", failure)
            found = None
        if isinstance(found, Changed):
            raise found
        if isinstance(found, jobs.Wanting):
            planned = self._program.plan.units.copy()
            wanted = [planned[name].part(name) for name in found.names if name in planned]
            self._submit(pool, units, list(dict.fromkeys([*lent, *wanted])))
            return
        with self._program.lock:
            for unit in (unit for unit in units if not unit.is_dropped):
                solved = {name: found[name] for name in unit.functions if name in (found or ())}
                if found is None:
                    self.failed.update(
                        map(self._program.link.paths.__getitem__, tags_of(self._program.link, unit.functions))
                    )
                elif unit.functions:
                    solved = self._results.put(*self._home(unit), unit.key or self._program.key(unit), solved)
                self._finish(unit, solved)
