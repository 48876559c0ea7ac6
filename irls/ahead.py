"""Reads a large document on the other cores, ahead of the check and the analysis.

It only fills caches, so no result depends on it. A worker says which entities it found nothing wrong with, and sends
back the bodies that it has parsed; for a loose function it can send the finished report instead. Whatever else there
is, or was lost, the check and the analysis do as they always do.
"""

import gc
import io
import logging
import pickle
from collections.abc import Callable, Collection, Iterator, Sequence
from concurrent.futures import Future
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID, uuid4

from irls import verify
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.body import Body
from irls.lazy import cached_property
from irls.settings import Settings
from irls.workers import JobFailed, Pool, finished, spare_cores

if TYPE_CHECKING:
    from irls.explain.reports import Report, Reports

WORTH_A_WORKER = 1_000_000
"""Characters of unread functions. A worker takes about as long to start as half of these take to read."""
BATCH = 100_000
MOST_WORKERS = 4
"""Each holds the whole text, and solves again the callees that it shares with the others."""

Checkpoint = Callable[[], None]
Meanwhile = Callable[[Module, Sequence[Entity], Checkpoint], None]
_Sound = list[tuple[int, "Body | None", "Report | None"]]
_log = logging.getLogger(__name__)


class _Batch(NamedTuple):
    """Entities by their place in a module. With none, it is the module's numbered metadata and its debug info."""

    module: int
    entities: tuple[int, ...] = ()
    wants_reports: bool = False


class _Reply(NamedTuple):
    """`data` is the next part of one worker's stream."""

    stream: UUID
    data: bytes
    is_debug_info_sound: bool


class _Writer:
    """A worker's side. One pickler serves all its replies, so that equal lines stay one object for the reader too."""

    def __init__(self, text: str, settings: Settings) -> None:
        self._document, self._settings = Document.parse(text, settings), settings
        self._start_stream()

    def _start_stream(self) -> None:
        self._stream, self._buffer = uuid4(), io.BytesIO()
        self._pickler = pickle.Pickler(self._buffer, pickle.HIGHEST_PROTOCOL)

    @cached_property
    def _reports(self) -> "Reports":
        from irls.explain.reports import Reports

        return Reports(self._document, self._settings)

    def _sound(self, module: Module, batch: _Batch) -> _Sound:
        wanted = batch.entities or [at for at, each in enumerate(module.entities) if each.kind == "metadata"]
        entities = {at: module.entities[at] for at in wanted}
        if batch.wants_reports:
            self._reports.add(list(entities.values()), lambda: None)
        else:
            verify.check_entities(module, list(entities.values()), lambda: None)
        sound = {at: entity for at, entity in entities.items() if verify.is_sound(module, entity)}
        if not batch.wants_reports:
            return [(at, entity.lone_body, None) for at, entity in sound.items()]
        return [(at, None, self._reports.kept.get(entity)) for at, entity in sound.items()]

    def read(self, batch: _Batch) -> _Reply:
        sound = self._sound(module := self._document.modules[batch.module], batch)
        is_debug_info_sound = not batch.entities and verify.has_sound_debug_info(module)
        self._buffer.seek(0)
        self._buffer.truncate()
        try:
            self._pickler.dump(sound)
        except Exception:
            self._start_stream()
            raise
        return _Reply(self._stream, self._buffer.getvalue(), is_debug_info_sound)


_writers: list[_Writer] = []
"""In a worker, its one."""


def _start(text: str, settings: Settings) -> None:
    # All that this worker builds lasts as long as it does.
    gc.disable()
    _writers.append(_Writer(text, settings))


def _read(batch: _Batch) -> _Reply:
    return _writers[0].read(batch)


class _Reader:
    """Of one worker's stream, whose parts must come in their order."""

    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._unpickler = pickle.Unpickler(self._buffer)

    def load(self, data: bytes) -> _Sound:
        self._buffer.seek(0)
        self._buffer.truncate()
        self._buffer.write(data)
        self._buffer.seek(0)
        found: _Sound = self._unpickler.load()
        return found


def _runs(module: Module, places: Sequence[int]) -> Iterator[tuple[int, ...]]:
    members, size = list[int](), 0
    for at in places:
        members.append(at)
        size += len(module.entities[at].text)
        if size >= BATCH or at == places[-1]:
            yield tuple(members)
            members, size = [], 0


def _batches(document: Document, loose: Collection[str]) -> Iterator[_Batch]:
    """Metadata is first, since it cannot be shared out. Loose functions are last, since nothing waits for them."""
    from irls.analysis.solve.parts import parts_of  # A worker that only parses starts sooner without it.

    modules = [(number, module) for number, module in enumerate(document.modules) if module.checked]
    for number, module in modules:
        if sum(len(entity.text) for entity in module.entities if entity.kind == "metadata") >= BATCH:
            yield _Batch(number)
    for number, module in modules:
        code = [(at, each) for at, each in enumerate(module.entities) if each.kind != "metadata"]
        core = [at for at, each in code if each.is_unread and each.name not in loose]
        # This process starts from the end, and has to parse the variables for its summaries in any case.
        core.sort(key=lambda at: module.entities[at].kind != "function")
        yield from (_Batch(number, run) for run in _runs(module, core))
        places = {each.name: at for at, each in code if each.name in loose}
        order = [places[name] for name in parts_of(module).callees_first() if name in places] if places else []
        yield from (_Batch(number, run, True) for run in _runs(module, order))


def is_repaid(document: Document) -> bool:
    if not spare_cores() or document.size < WORTH_A_WORKER:
        return False
    functions = (entity for module in document.modules if module.checked for entity in module.functions)
    return sum(len(entity.text) for entity in functions if entity.is_unread) >= WORTH_A_WORKER


class ReadAhead:
    """`code` and then `metadata`, each once. The workers start at once, and closing it ends them."""

    def __init__(self, document: Document, settings: Settings, workers: int | None = None) -> None:
        self._document = document
        self._pool = Pool(workers or min(spare_cores(), MOST_WORKERS), start=(_start, (document.text, settings)))
        self._running: dict[Future[_Reply], _Batch] = {}
        self._readers: dict[UUID, _Reader] = {}

    def close(self) -> None:
        self._pool.close()

    def code(
        self, checkpoint: Checkpoint, meanwhile: Meanwhile | None = None, reports: "Reports | None" = None
    ) -> None:
        """Adds to `reports`, and hands the other batches to `meanwhile` as they come.

        The workers begin with the first batch. Rather than wait, this process takes back the last.
        """
        loose = reports.find_loose(checkpoint) if reports else ()
        self._running = {self._pool.submit(_read, batch): batch for batch in _batches(self._document, loose)}
        is_core_ahead = bool(loose)
        while left := {future: batch for future, batch in self._running.items() if batch.entities}:
            if reports and is_core_ahead and all(batch.wants_reports for batch in left.values()):
                is_core_ahead = False
                reports.prepare_core(checkpoint)
            if not any(future.done() for future in self._running) and self._pool.take_back(last := [*left][-1]):
                self._do(self._running.pop(last), checkpoint, meanwhile, reports)
                continue
            for batch in self._receive(checkpoint, reports):
                if not batch.wants_reports:
                    self._do(batch, checkpoint, meanwhile, reports)

    def metadata(self, checkpoint: Checkpoint) -> None:
        while self._running:
            self._receive(checkpoint, None)

    def _do(
        self, batch: _Batch, checkpoint: Checkpoint, meanwhile: Meanwhile | None, reports: "Reports | None"
    ) -> None:
        module = self._document.modules[batch.module]
        entities = [module.entities[at] for at in batch.entities]
        if reports and batch.wants_reports:
            reports.add(entities, checkpoint)
            return
        verify.check_entities(module, entities, checkpoint)
        if meanwhile:
            meanwhile(module, entities, checkpoint)

    def _receive(self, checkpoint: Checkpoint, reports: "Reports | None") -> list[_Batch]:
        arrived = []
        # Looked at from the newest, none can be done without the earlier ones of its worker.
        for future in reversed(finished(list(reversed(self._running)), checkpoint)):
            module = self._document.modules[(batch := self._running.pop(future)).module]
            try:
                reply = future.result()
            except JobFailed as failure:
                _log.error("A worker could not read ahead: %s", failure)
                continue
            for at, body, report in self._readers.setdefault(reply.stream, _Reader()).load(reply.data):
                module.entities[at].vouch(module.scope, body)
                if reports and report:
                    reports.kept[module.entities[at]] = report
            module.has_sound_debug_info |= reply.is_debug_info_sound
            arrived.append(batch)
        return arrived
