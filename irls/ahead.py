"""Parses and verifies a large document on the other cores, ahead of the check and the analysis.

It only fills the caches on the entities, so no result depends on it. A worker sends back the bodies that it has parsed,
and which entities it found nothing wrong with. Whatever else there is, or was lost, the check does as it always does.
"""

import gc
import io
import logging
import pickle
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple
from uuid import UUID, uuid4

from irls import verify
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.body import Body
from irls.settings import Settings
from irls.workers import JobFailed, Pool, finished, spare_cores

WORTH_A_WORKER = 1_000_000
"""Characters of unread functions. A worker takes about as long to start as half of these take to read."""
BATCH = 150_000
MOST_WORKERS = 4
"""More would wait for this process, which does the analyses, and each holds the whole text."""

Checkpoint = Callable[[], None]
Meanwhile = Callable[[Module, Sequence[Entity], Checkpoint], None]
_log = logging.getLogger(__name__)


class _Batch(NamedTuple):
    """Entities by their place in a module. With none, it is the module's numbered metadata and its debug info."""

    module: int
    entities: tuple[int, ...] = ()


class _Reply(NamedTuple):
    """`data` is the next part of one worker's stream: the sound entities, each with its body."""

    stream: UUID
    data: bytes
    is_debug_info_sound: bool


class _Writer:
    """A worker's side. One pickler serves all its replies, so that equal lines stay one object for the reader too."""

    def __init__(self, document: Document) -> None:
        self._document, self._stream, self._buffer = document, uuid4(), io.BytesIO()
        self._pickler = pickle.Pickler(self._buffer, pickle.HIGHEST_PROTOCOL)

    def read(self, batch: _Batch) -> _Reply:
        module = self._document.modules[batch.module]
        wanted = batch.entities or [at for at, each in enumerate(module.entities) if each.kind == "metadata"]
        sound = [(at, entity) for at in wanted if verify.is_sound(module, entity := module.entities[at])]
        self._buffer.seek(0)
        self._buffer.truncate()
        self._pickler.dump([(at, entity.lone_body) for at, entity in sound])
        return _Reply(self._stream, self._buffer.getvalue(), not batch.entities and verify.has_sound_debug_info(module))


_writers: dict[UUID, _Writer] = {}
"""In a worker: by the reading that it serves."""


def _read(key: UUID, text: str | None, settings: Settings, batch: _Batch) -> _Reply | None:
    """None where this worker needs the text. After a fault it starts a new stream."""
    # All that this worker builds lasts as long as it does.
    gc.disable()
    writer = _writers.pop(key, None) or (None if text is None else _Writer(Document.parse(text, settings)))
    if writer is None:
        return None
    reply = writer.read(batch)
    _writers[key] = writer
    return reply


class _Reader:
    """Of one worker's stream, whose parts must come in their order."""

    def __init__(self) -> None:
        self._buffer = io.BytesIO()
        self._unpickler = pickle.Unpickler(self._buffer)

    def load(self, data: bytes) -> list[tuple[int, Body | None]]:
        self._buffer.seek(0)
        self._buffer.truncate()
        self._buffer.write(data)
        self._buffer.seek(0)
        found: list[tuple[int, Body | None]] = self._unpickler.load()
        return found


def _batches(document: Document) -> deque[_Batch]:
    found = deque[_Batch]()
    for number, module in enumerate(document.modules):
        members, size = list[int](), 0
        for at, entity in enumerate(module.entities if module.checked else ()):
            if entity.kind != "metadata" and entity.is_unread:
                members.append(at)
                size += len(entity.text)
            if members and (size >= BATCH or at == len(module.entities) - 1):
                found.append(_Batch(number, tuple(members)))
                members, size = [], 0
    return found


def is_repaid(document: Document) -> bool:
    if not spare_cores() or document.size < WORTH_A_WORKER:
        return False
    functions = (entity for module in document.modules if module.checked for entity in module.functions)
    return sum(len(entity.text) for entity in functions if entity.is_unread) >= WORTH_A_WORKER


class ReadAhead:
    """`code` and then `metadata`, each once. Closing it ends the workers."""

    def __init__(self, document: Document, settings: Settings, pool: Pool | None = None) -> None:
        self._document, self._settings, self._key = document, settings, uuid4()
        self._pool = pool or Pool(min(spare_cores(), MOST_WORKERS))
        self._running: dict[Future[_Reply | None], _Batch] = {}
        self._readers: dict[UUID, _Reader] = {}
        self._sent = 0

    def close(self) -> None:
        self._pool.close()

    def code(self, checkpoint: Checkpoint, meanwhile: Meanwhile | None = None) -> None:
        """Hands each batch to `meanwhile` as it comes. Rather than wait, this process reads the last batch itself."""
        modules, waiting = self._document.modules, _batches(self._document)
        nodes = [_Batch(at) for at, each in enumerate(modules) if each.checked and _has_much_metadata(each)]
        while waiting or any(batch.entities for batch in self._running.values()):
            while len(self._running) < 2 * self._pool.size + 1 and (waiting or nodes):
                self._submit(waiting.popleft() if waiting else nodes.pop(), self._sent < self._pool.size)
            if waiting and not any(future.done() for future in self._running):
                arrived = [waiting.pop()]
            else:
                arrived = self._receive(checkpoint)
            for number, places in arrived:
                entities = [modules[number].entities[at] for at in places]
                for entity in entities:
                    checkpoint()
                    verify.check_entity(modules[number], entity)
                if meanwhile:
                    meanwhile(modules[number], entities, checkpoint)
        for batch in nodes:
            self._submit(batch, False)

    def metadata(self, checkpoint: Checkpoint) -> None:
        while self._running:
            self._receive(checkpoint)

    def _submit(self, batch: _Batch, with_text: bool) -> None:
        text = self._document.text if with_text else None
        self._running[self._pool.submit(_read, self._key, text, self._settings, batch)] = batch
        self._sent += 1

    def _receive(self, checkpoint: Checkpoint) -> list[_Batch]:
        arrived = []
        # Looked at from the newest, none can be done without the earlier ones of its worker.
        for future in reversed(finished(list(reversed(self._running)), checkpoint)):
            batch = self._running.pop(future)
            try:
                reply = future.result()
            except JobFailed as failure:
                _log.error("A worker could not read ahead: %s", failure)
                continue
            if reply is None:
                self._submit(batch, True)
            else:
                self._take(self._document.modules[batch.module], reply)
                arrived.append(batch)
        return arrived

    def _take(self, module: Module, reply: _Reply) -> None:
        for at, body in self._readers.setdefault(reply.stream, _Reader()).load(reply.data):
            module.entities[at].vouch(module.scope, body)
        module.has_sound_debug_info |= reply.is_debug_info_sound


def _has_much_metadata(module: Module) -> bool:
    return sum(len(entity.text) for entity in module.entities if entity.kind == "metadata") >= BATCH
