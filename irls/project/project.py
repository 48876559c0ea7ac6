"""A project's files as they are now, on disk and in open buffers, and the work of bringing its facts up to date.

`refresh` and `complete` wait for workers, and one thread at a time calls them. `view` waits for none, and any thread
may call it: it gives what is known so far.
"""

import json
import logging
import os
import threading
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from concurrent.futures import Future
from functools import lru_cache
from typing import Any

from irls.document import Document
from irls.project import jobs, sources
from irls.project.cache import Cache
from irls.project.index import UNREAD, Claim, Index, from_json, index_of, is_linkable
from irls.project.link import Link
from irls.project.neighbours import Neighbours
from irls.project.program import WORTH_A_WORKER, File, Pass, Program, Progress
from irls.project.results import Results
from irls.project.sources import Changed, Source
from irls.project.view import Loaded, Outlook, demand_of
from irls.reading import Stamp, Unreadable, stamp
from irls.settings import Settings
from irls.workers import JobFailed, Pool, finished

_ATTEMPTS = 3
_FAILED = "could not be summarised, which is a fault in irls"

log = logging.getLogger(__name__)
Checkpoint = Callable[[], None]


@lru_cache(maxsize=64)
def _left_out(fault: str) -> Index:
    """One object for each cause, since a link tells change by identity."""
    return Index(fault=fault)


def _for_one_target(files: dict[str, File]) -> dict[str, File]:
    """Offsets and sizes do not carry over from a host's code to its GPU's."""
    counts = Counter(file.index.target for _, file in sorted(files.items()) if file.index.target)
    for target, _ in counts.most_common(1):
        for path, file in files.items():
            if (own := file.index.target) not in ("", target):
                files[path] = File(file.source, _left_out(f"is for {own}, and the other files are for {target}"))
    return files


class Project:
    def __init__(self, settings: Settings, folder: str, pool: Pool, *, links_all: bool = True) -> None:
        """The patterns of `settings.project_files` count from `folder`. See `_belongs` for `links_all`."""
        self._links_all = links_all
        self._settings, self._folder, self._pool, self._cache = settings, folder, pool, Cache()
        self._results, self.loaded = Results(self._cache), Loaded(settings.llvm_bin)
        self._lock, self._working = threading.Lock(), threading.Lock()
        self.is_listed = False
        """Whether the files have been looked for."""
        self._listed: Mapping[str, str] = {}
        """For each real path, the path by which the file is known."""
        self._disk: dict[str, tuple[Stamp | None, File]] = {}
        self._buffers: dict[str, Document] = {}
        """By real path."""
        self._indexed: dict[str, File] = {}
        """The last text of each buffer to have been indexed."""
        self._programs: dict[str | None, Program] = {}
        """That of the listed files, and one for each open file that is not among them."""
        self._views: dict[str, Outlook] = {}
        self._failed: set[str] = set()

    # Open buffers. These never wait.

    def open(self, path: str, document: Document) -> None:
        self._buffers[os.path.realpath(path)] = document

    def close(self, path: str) -> None:
        real = os.path.realpath(path)
        self._buffers.pop(real, None)
        self._views.pop(real, None)
        self._programs.pop(real, None)
        self._indexed.pop(real, None)

    # The disk

    def _find(self) -> Mapping[str, str]:
        return sources.find(self._settings.project_files, self._folder)

    def is_outdated(self) -> bool:
        """Whether a file has been changed, added or removed since it was read."""
        return self._listed != self._find() or bool(self._unread())

    def _unread(self) -> dict[str, Stamp | None]:
        closed = (path for real, path in self._listed.items() if real not in self._buffers)
        stamps = ((path, stamp(path)) for path in closed)
        return {path: now for path, now in stamps if path not in self._disk or self._disk[path][0] != now}

    def refresh(self, checkpoint: Checkpoint = lambda: None, progress: Progress = lambda *_: None) -> None:
        """Indexes each file that is new or has changed."""
        with self._working:
            self._refresh(checkpoint, progress)

    def _refresh(self, checkpoint: Checkpoint, progress: Progress) -> None:
        self._listed = self._find()
        for path in self._disk.keys() - set(self._listed.values()):
            del self._disk[path]
        unread, missing, llvm_bin = self._unread(), [], self._settings.llvm_bin
        for done, (path, when) in enumerate(unread.items()):
            checkpoint()
            self._failed.discard(path)
            try:
                source = sources.read(path, llvm_bin)[0]
            except Unreadable as cause:
                self._keep(path, when, cause)
                continue
            if path in self._disk and self._disk[path][1].source == source:
                self._disk[path] = when, self._disk[path][1]
            elif known := self._cache.load(f"index {source.digest}"):
                self._disk[path] = when, File(source, from_json(known))
            else:
                missing.append(path)
            progress("Reading files", done + 1 - len(missing), len(unread))
        sizes = {path: (unread[path] or (0,))[0] for path in missing}
        pool = self._pool if sum(sizes.values()) >= WORTH_A_WORKER else Pool(0)
        waiting, running = sorted(missing, key=sizes.__getitem__), dict[Future[Any], str]()
        try:
            while waiting or running:
                while waiting and len(running) <= pool.size:
                    running[pool.submit(jobs.index, waiting[-1], llvm_bin)] = waiting[-1]
                    waiting.pop()
                for future in finished(running, checkpoint):
                    self._receive(path := running.pop(future), unread[path], future)
                    progress("Reading files", len(unread) - len(waiting) - len(running), len(unread))
        finally:
            for future in running:
                future.cancel()
            self._cache.prune()
        self.is_listed = True

    def _receive(self, path: str, when: Stamp | None, future: Future[Any]) -> None:
        try:
            found = future.result()
        except JobFailed as failure:
            log.error("Indexing %s failed: %s", path, failure)
            found = Unreadable(_FAILED)
        if isinstance(found, Unreadable):
            self._keep(path, when, found)
        else:
            source, data = found[0], json.loads(found[1])
            self._cache.store(f"index {source.digest}", data)
            self._disk[path] = when, File(source, from_json(data))

    def _keep(self, path: str, when: Stamp | None, cause: Unreadable) -> None:
        self._disk[path] = when, File(Source(path, ""), _left_out(str(cause)))

    def faults(self) -> dict[str, str]:
        """Why each file that gives no facts does not. An open file shows its own errors."""
        files = _for_one_target({path: file for path, (_, file) in self._disk.copy().items()})
        found = {path: file.index.fault for path, file in files.items()} | dict.fromkeys(self._failed, _FAILED)
        return {
            path: found[path] for real, path in self._listed.items() if found.get(path) and real not in self._buffers
        }

    def complaints(self, besides: Container[str] = ()) -> Iterator[str]:
        """The faults of all files but those, in one message for each cause. "" stands for the lack of any file."""
        if self.is_empty and "" not in besides:
            yield f"The project has no .ll or .bc file: nothing matches {', '.join(self._settings.project_files)}."
        by_cause: dict[str, list[str]] = {}
        for path, cause in self.faults().items():
            if path not in besides:
                by_cause.setdefault(cause, []).append(path)
        for cause, (first, *others) in by_cause.items():
            shown = os.path.relpath(first, self._folder) if self._folder and first.startswith(self._folder) else first
            more = f", and neither do {len(others)} more for the same reason" if others else ""
            yield f"{shown} {cause.rstrip('.')}. It gives the project no facts{more}."

    @property
    def is_empty(self) -> bool:
        return not self._listed

    # Linking

    def _on_disk(self, paths: Iterable[str]) -> dict[str, File]:
        """A file that has been written since it was indexed counts as unread."""
        known = ((path, self._disk.get(path)) for path in paths)
        return {
            path: each[1] if each and each[0] == stamp(path) else File(Source(path, ""), UNREAD) for path, each in known
        }

    def _buffer(self, real: str, path: str, document: Document, checkpoint: Checkpoint = lambda: None) -> File:
        known = self._indexed.get(real)
        if known is None or known.source.text is not document:
            index = index_of(document, checkpoint)
            known = self._indexed[real] = File(Source(path, index.contents, document), index)
        return known

    def _program(self, path: str, document: Document) -> tuple[Program, str]:
        """Brought up to date, and the path by which it knows the file. A file that is being rewritten is left out."""
        real, listed, buffers = os.path.realpath(path), dict(self._listed), self._buffers.copy()
        buffers[real], key = document, None if real in listed else real
        if key:
            listed = {each: known for each, known in listed.items() if each != sources.twin(real)} | {real: path}
        files = self._on_disk(known for each, known in listed.items() if each not in buffers)
        files |= {listed[each]: self._buffer(each, listed[each], buffers[each]) for each in buffers if each in listed}
        files = _for_one_target(files)
        is_whole = self._settings.whole_program and not any(file.index.fault for file in files.values())
        program = self._programs.setdefault(key, Program())
        program.update(files, is_whole)
        return program, listed.get(real, path)

    def _belongs(self, link: Link, path: str) -> bool:
        """A file that is merely open is not linked with a project that has its definitions: it is a copy, or a test."""
        if self._links_all or os.path.realpath(path) in self._listed:
            return True
        symbols = link.files[path].symbols
        return not any(
            is_duplicate and symbols[name].claim is Claim.STRONG
            for name, is_duplicate, _ in link.disputes(link.tags[path])
        )

    def neighbours(self) -> Neighbours:
        listed = self._listed
        files = self._on_disk(path for real, path in listed.items() if real not in self._buffers)
        return Neighbours(files, frozenset(listed), self.loaded, self._find)

    def link(self, path: str | None, document: Document, progress: Progress = lambda *_: None) -> Outlook | None:
        """A complete view, for a command: no other file is open. A text with no path may be a listed file's."""
        for real in self._buffers.keys() - {path and os.path.realpath(path)}:
            self.close(real)
        if path:
            self.open(path, document)
        self.refresh(progress=progress)
        if path is None:
            contents = index_of(document).contents
            path = next((each for each, (_, file) in self._disk.items() if file.index.contents == contents), "-")
        self.complete(path, document, progress=progress)
        return self.view(path, document)

    def view(self, path: str, document: Document, checkpoint: Checkpoint = lambda: None) -> Outlook | None:
        """None for a text that is no whole module, and before the files are known."""
        if not self.is_listed or not is_linkable(document):
            return None
        real = os.path.realpath(path)
        self._buffer(real, self._listed.get(real, path), document, checkpoint)
        with self._lock:
            program, known = self._program(path, document)
            with program.lock:
                if not program.link.files[known].symbols or not self._belongs(program.link, known):
                    return None
                view = self._views[real] = Outlook(program, known, document, self.loaded, self._views.get(real))
        return view

    def complete(
        self, path: str, document: Document, checkpoint: Checkpoint = lambda: None, progress: Progress = lambda *_: None
    ) -> None:
        """Solves all that a file takes from the others."""
        for _ in range(_ATTEMPTS if is_linkable(document) else 0):
            with self._lock:
                program, known = self._program(path, document)
                with program.lock:
                    if not self._belongs(program.link, known):
                        return
                    callees = demand_of(program, program.link.tags[known]).callees
                    units = [program.plan.units[name] for name in callees]
                    work = Pass(program, units, self._results, self._settings.llvm_bin)
            try:
                with self._working:
                    work.run(self._pool, checkpoint, progress)
                return
            except Changed:
                self.refresh(checkpoint, progress)
            finally:
                self._failed |= work.failed
                self._cache.prune()
