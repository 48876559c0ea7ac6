"""What the rest of a project needs to know of one file: its symbols, what each names, and no body.

An index depends on the text alone, and not on where the file lies or what it is linked with. Making one for an open
buffer is quick, since all that it takes from an entity is cached there.
"""

import sys
from collections.abc import Callable, Iterable, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

from irls import verify
from irls.analysis.solve import callgraph
from irls.analysis.solve.linkage import EXACT_LINKAGES, ODR_LINKAGES
from irls.analysis.solve.reach import Outgoing, Promises, outgoing
from irls.analysis.solve.vertex import Origin, Vertex
from irls.document import Document, Module
from irls.engine import summarise
from irls.grammar.entity import Entity
from irls.ir.definitions import Directive, GlobalValue, Header, Variable
from irls.ir.scope import Lookup
from irls.ir.triples import implied_layout
from irls.ir.values import is_global, is_numbered, leaves
from irls.project.codec import digest, digest_of
from irls.project.interfaces import Interface, interface
from irls.verify.metadata.nodes import NO_SCOPE

_NOTHING = Interface("", "", "")
_SAME_ARCHITECTURE = {"amd64": "x86_64", "x86_64h": "x86_64", "arm64": "aarch64", "arm64e": "aarch64"}


class Claim(IntEnum):
    """What a file says of a name. The linker takes the highest."""

    LOCAL = 0
    DECLARED = 1
    AVAILABLE = 2
    """A copy of a definition that lies elsewhere."""
    WEAK = 3
    STRONG = 4


class Symbol(NamedTuple):
    kind: str
    """The entity's."""
    claim: Claim
    interface: Interface = _NOTHING
    is_odr: bool = False
    comdat: str = ""
    """One from which the linker keeps only one file's members."""
    outgoing: Outgoing = Outgoing()
    body: str = ""
    """The digest of a function that can be solved."""
    size: int = 0
    constants: tuple[tuple[str, int], ...] = ()
    """What every call passes, where all calls are in this file."""
    callers: tuple[str, ...] = ()
    """All of them, where what they pass may bear on what another file is returned."""


class Index(NamedTuple):
    symbols: Mapping[str, Symbol] = {}
    places: Mapping[str, tuple[int, int]] = {}
    """The line and column of each name that is defined."""
    surroundings: str = ""
    """The digest of all that is no body."""
    taken: tuple[str, ...] = ()
    """The functions that are used other than by a call."""
    target: str = ""
    """The architecture, where one is stated."""
    fault: str = ""
    """Why it gives no facts, going on from the file's name. Its names still count."""
    layout: str = ""
    """As `stated_layout` gives it."""

    @property
    def contents(self) -> str:
        return digest(self.surroundings, [symbol.body for symbol in self.symbols.values()])


UNREAD = Index(fault="has not been read yet")


def is_linkable(document: Document) -> bool:
    """Not a pass dump, a `split-file` test or a fragment."""
    return len(modules := document.modules) == 1 and modules[0].closed and not modules[0].is_dump


def stated_layout(scope: Lookup) -> str:
    """The file's own or its triple's, `?` for an unknown triple, and "" with neither."""
    if isinstance(stated := scope.definition("datalayout"), Directive) and stated.value:
        return stated.value
    return (implied_layout(scope.triple) or "?") if scope.triple else ""


def claim_of(value: GlobalValue) -> Claim:
    if value.is_local or is_numbered(value.name):
        return Claim.LOCAL
    if not (value.is_definition if isinstance(value, Header) else isinstance(value, Variable) and value.initializer):
        return Claim.DECLARED
    if value.linkage == "available_externally":
        return Claim.AVAILABLE
    return Claim.STRONG if value.linkage in EXACT_LINKAGES else Claim.WEAK


def _symbol(scope: Lookup, entity: Entity) -> Symbol | None:
    value = scope.definition(entity.name)
    if not isinstance(value, GlobalValue):
        return None
    comdat = scope.definition(value.words["comdat"]) if value.words.get("comdat") else None
    is_selected = isinstance(comdat, Directive) and comdat.value not in ("nodeduplicate", "noduplicates")
    table = value.initializer if isinstance(value, Variable) and value.kind != "global" else None
    named = Outgoing(mentions=tuple(dict.fromkeys(filter(is_global, leaves(table or "null")))))
    group = value.words["comdat"] if is_selected else ""
    return Symbol(entity.kind, claim_of(value), interface(scope, value), value.linkage in ODR_LINKAGES, group, named)


def _digests(_: Lookup, entity: Entity) -> tuple[str, str]:
    """Of what other entities may read in it, and of its body."""
    whole = digest_of(entity.text.encode("utf-8", "surrogatepass"))
    header = entity.header if entity.kind == "function" else None
    return (digest(header.text), whole) if header else (whole, "")


def _fault(document: Document, checkpoint: Callable[[], None]) -> str:
    if not is_linkable(document):
        return "is not one whole module, but a pass dump, a fragment or a part of one"
    is_printed = "source_filename" in document.modules[0].symbols
    for problem in verify.check(document, checkpoint, metadata=False):
        line = document.position(problem.start)[0] + 1
        # A compiler writes its attribute groups last, and a missing one could have held `returns_twice`.
        if problem.severity == "error" or (is_printed and problem.code == "undefined-symbol"):
            return f"is broken or half written, at line {line}: {problem.message.rstrip('.')}"
    return ""


def _told_by_callers(nodes: Mapping[str, Vertex]) -> set[Vertex]:
    """The functions whose arguments may bear on a result that leaves the file. Those are solved with their callers.

    Only a pointer has more to say than `noundef`, which compilers write on nearly every parameter.
    """

    def takes(node: Vertex, *, pointers: bool = True) -> bool:
        each = node.summary.header.parameters
        return node.closed and any((pointers and p.type.kind == "ptr") or "noundef" not in p.attributes for p in each)

    numbers_count = any(takes(node, pointers=False) for node in nodes.values())

    def gives(node: Vertex) -> bool:
        result = node.summary.traits.result
        return result == "ptr" or (numbers_count and result != "void")

    pending = [node for node in nodes.values() if gives(node) and not node.summary.header.is_local]
    seen = set(pending)
    for node in pending:
        others = [each for each in map(nodes.get, node.summary.targets) if each and gives(each)]
        others += [caller for caller, _ in node.callers] if takes(node) else []
        pending += [each for each in dict.fromkeys(others) if each not in seen]
        seen.update(others)
    return set(filter(takes, pending))


def _bodies(module: Module, symbols: dict[str, Symbol], checkpoint: Callable[[], None]) -> Iterable[str]:
    """Adds them to their symbols, and gives the names whose address is taken."""
    summaries = summarise(module, module.scope, checkpoint)
    nodes, mentioned = callgraph.vertices_of(Origin(module, module.scope), summaries, False)
    callgraph.arrange(nodes, {})
    told = _told_by_callers(nodes)
    for name, node in nodes.items():
        if name in symbols:
            symbols[name] = symbols[name]._replace(
                outgoing=node.summary.remember(outgoing),
                body=node.entity.cached(NO_SCOPE, _digests)[1],
                size=len(node.entity.text),
                constants=node.passed or (),
                callers=tuple(dict.fromkeys(caller.name for caller, _ in node.callers)) if node in told else (),
            )
    callgraph.disconnect(nodes)
    return sorted(name for name in mentioned if name in symbols and symbols[name].kind != "variable")


def index_of(document: Document, checkpoint: Callable[[], None] = lambda: None) -> Index:
    fault = _fault(document, checkpoint)
    if len(document.modules) != 1 or document.modules[0].is_dump:
        return Index(fault=fault)
    module, symbols, places = document.modules[0], {}, {}
    for name, entity in module.symbols.items():
        if name[0] == "@" and not name.startswith("@llvm.") and (symbol := entity.cached(module.scope, _symbol)):
            symbols[name] = symbol._replace(interface=_NOTHING, outgoing=Outgoing()) if fault else symbol
            if symbol.claim is not Claim.DECLARED:
                places[name] = document.position(document.start_of(entity) + entity.name_span[0])
    taken = () if fault else tuple(_bodies(module, symbols, checkpoint))
    surroundings = digest([entity.cached(NO_SCOPE, _digests)[0] for entity in module.entities])
    architecture = module.scope.triple.partition("-")[0]
    target = _SAME_ARCHITECTURE.get(architecture, architecture)
    return Index(symbols, places, surroundings, taken, target, fault, stated_layout(module.scope))


def from_json(data: list[Any]) -> Index:
    """The inverse of `json.dumps`. Strings are shared, since each C++ file has its copy of the same functions."""

    def shared(texts: Iterable[str]) -> tuple[Any, ...]:
        return tuple(map(sys.intern, texts))

    listed, places, surroundings, taken, target, fault, layout = data
    symbols = {}
    for name, (kind, claim, seen, is_odr, comdat, calls, body, size, constants, callers) in listed.items():
        type_, promises, *names = calls
        kind, comdat, type_ = shared((kind, comdat, type_))
        symbols[sys.intern(name)] = Symbol(
            kind,
            Claim(claim),
            Interface(*shared(seen)),
            is_odr,
            comdat,
            Outgoing(type_, Promises(*promises), *map(shared, names)),
            body,
            size,
            tuple(map(tuple, constants)),
            shared(callers),
        )
    places = {sys.intern(name): tuple(place) for name, place in places.items()}
    return Index(symbols, places, surroundings, shared(taken), target, fault, sys.intern(layout))
