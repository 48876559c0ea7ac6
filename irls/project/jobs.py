"""What runs in a worker: indexing one file, and solving a batch of units. Neither keeps a body once it is done."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from irls import reading
from irls.analysis.findings import wary
from irls.analysis.solve.outside import Answers, Stub
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Origin, StepError, Vertex
from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.values import written_name
from irls.project import codec, sources
from irls.project.index import index_of
from irls.project.link import Link
from irls.project.scope import Naming, Target, linked_scope
from irls.project.sources import Changed, Shelf, Source
from irls.project.units import Solved
from irls.workers import Pool, cores

MOST_WORKERS = 8
_MOST_OBJECTS = 900_000
"""What a worker may hold between jobs: about 120 MB."""
_TEXT_ROOM = 6_000_000
"""Characters of other files that all workers together keep, for the next batch from the same file."""


def pool() -> Pool:
    return Pool(min(cores(), MOST_WORKERS), most_objects=_MOST_OBJECTS)


class Guest(NamedTuple):
    """A function to solve, and what its file's index says of its callers."""

    name: str
    tag: str
    constants: tuple[tuple[str, int], ...]
    callers: tuple[str, ...]


class Batch(NamedTuple):
    bodies: list[Guest]
    sources: dict[str, Source]
    targets: dict[str, Target]
    stubs: dict[str, str]
    is_whole: bool
    llvm_bin: str
    may_want: bool


def bodies_of(link: Link, names: Iterable[str]) -> list[Guest]:
    """In the order of their files, and of each file's text."""
    found = []
    for name in names:
        if binding := link.body(name):
            tag, symbol, _ = binding
            body = Guest(name, tag, symbol.constants, tuple(link.qualified(tag, symbol.callers)))
            found.append((tag, link.index(tag).places[written_name(name)], body))
    return [body for *_, body in sorted(found)]


def copy_of(entity: Entity) -> Entity:
    """What is parsed and solved goes with the copy, and the file's text can be kept without it."""
    return Entity(entity.kind, entity.name, entity.name_span, entity.text)


def guests(
    bodies: Collection[Guest],
    origin_of: Callable[[str], Origin],
    naming: Naming,
    is_whole: bool,
    copy: Callable[[Entity], Entity] = copy_of,
) -> dict[str, Vertex]:
    """The vertices of some functions of some files, which the index has found free of errors."""
    nodes, present, origin_of = {}, {body.name for body in bodies}, cache(origin_of)
    for name, tag, constants, callers in bodies:
        origin = origin_of(tag)
        entity = copy(origin.module.symbols[written_name(name)])
        summary, closed = entity.cached(origin.scope, Summary), bool(callers) and present.issuperset(callers)
        node = Vertex(naming.shown(name), entity, origin, summary, summary.is_exact(is_whole), closed, constants)
        nodes[node.name] = node
    return nodes


def decode_stub(name: str, text: str, naming: Naming) -> Stub:
    stub: Stub = codec.decode(text, naming.shown)
    return stub._replace(name=naming.shown(name))


def _solved(stub: Stub) -> Solved:
    text = codec.encode(stub._replace(name=""))
    transfers = [callee.transfer for callee in (stub.strict, stub.trusting) if callee and callee.transfer]
    named = (name for transfer in transfers for static in transfer.tables for name in static.functions)
    return Solved(text, codec.digest(text), tuple(dict.fromkeys(named)))


@cache
def _documents() -> Shelf[Document]:
    return Shelf(_TEXT_ROOM // min(cores(), MOST_WORKERS))


class Wanting(NamedTuple):
    """A promise looks broken, and only the bodies of these callees can tell. The batch must come again with them."""

    names: list[str]


class _NoBodies:
    """The `Outside` of a batch. It notes what is asked for."""

    def __init__(self, stubs: Mapping[str, Stub]) -> None:
        self._stubs, self.wanted = stubs, dict[str, None]()
        self.answers: Answers = {}

    def solution_of(self, name: str) -> None:
        if (stub := self._stubs.get(name)) and (stub.strict or stub.trusting):
            self.wanted[name] = None

    def version_of(self, name: str) -> None:
        return None

    def spot_of(self, name: str) -> None:
        return None

    def reach_of(self, name: str) -> None:
        return None


def solve(batch: Batch) -> Mapping[str, Solved] | Wanting | Changed:
    """A function that irls fails on gets no stub. Its own file reports that, when it is analysed."""
    naming, bodies = Naming(), batch.bodies

    @cache
    def origin_of(tag: str) -> Origin:
        [module] = sources.document_of(batch.sources[tag], batch.llvm_bin, _documents()).modules
        return Origin(module, linked_scope(module, tag, batch.targets, naming, batch.is_whole))

    stubs = {name: decode_stub(name, text, naming) for name, text in batch.stubs.items()}
    sent = {body.name for body in bodies}
    absent = {name: stub for name, stub in stubs.items() if name not in sent}
    while True:
        try:
            nodes = guests(bodies, origin_of, naming, batch.is_whole)
            solution = wary.solve(nodes, tuple, lambda: None, stubs, outside := _NoBodies(absent))
            if outside.wanted and batch.may_want:
                return Wanting(list(outside.wanted))
            return {name: _solved(solution.stub(name)) for name in nodes}
        except StepError as failed:
            bodies = [body for body in bodies if nodes[body.name].entity is not failed.entity]
        except Changed as changed:
            return changed


def index(path: str, llvm_bin: str) -> tuple[Source, str] | reading.Unreadable:
    """The version that was read, and its index as JSON."""
    try:
        source, data = sources.read(path, llvm_bin)
        return source, json.dumps(index_of(Document.parse(sources.decode(data, llvm_bin))))
    except reading.Unreadable as cause:
        return cause
