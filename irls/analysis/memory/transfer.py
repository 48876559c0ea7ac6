"""All that a caller can see of what a function does to memory: a small graph with no instructions in it.

A node stands for a parameter's object, for what is loaded from another node, or for a fresh object that comes back.
What has escaped is left out: it is the world now, and the bytes that held it are plain. A transfer is plain data, equal
to another with the same contents, so an edit that leaves it as it was costs the callers nothing.
"""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple

from irls.analysis.memory.events import ESCAPES, RELATIONS, UNTOUCHED, fate_of
from irls.analysis.memory.graph import Graph
from irls.analysis.memory.objects import Kind, Object, Pointer
from irls.analysis.memory.spans import ZERO, Offset, Span, compacted, of_null, shifted
from irls.analysis.memory.statics import Entry, Static
from irls.analysis.solve.facts import Behaviour, Fate, either
from irls.analysis.solve.rules import Rule
from irls.ir.types import Type
from irls.lazy import cached_property

MOST_NODES, MOST_GROUPS, MOST_STORES = 80, 24, 4000
"""A function with more has no transfer, and its callers go by its attributes."""
MOST_FRESH = 4
"""Further fresh objects of a kind are merged with the last."""
MOST_GLOBALS = 12
"""Further globals count as the world."""

WORLD, NULL = 0, 1
Refs = tuple[tuple[int, Offset], ...]
"""Nodes with offsets."""

IN_THE_GRAPH = (Rule.HELD, Rule.HANDED, Rule.RETURN, Rule.PENDING, *RELATIONS)
"""What these do depends on the caller's objects, so the transfer has their edges and not their fate."""


class Proxy(NamedTuple):
    kind: Kind
    fate: Fate = UNTOUCHED
    static: Static | None = None
    plain: frozenset[Span] = frozenset()
    zeroed: frozenset[Span] = frozenset()
    numbered: frozenset[Span] = frozenset()
    loads: tuple[tuple[Span, int], ...] = ()
    cells: tuple[tuple[Span, Refs], ...] = ()
    resized: Refs | None = None
    """What `realloc` makes of it. Empty where that dies with the call, and None where it is not resized."""
    shared: bool = False
    kept: bool = False
    escaped: bool = False
    """Only a fresh object that is handed back keeps its node when it escapes."""
    strays: bool = False


class Callee(NamedTuple):
    """What is known of one target of a call."""

    behaviour: Behaviour
    transfer: "Transfer | None" = None


class Signature(NamedTuple):
    """How an indirect call is made, and what its own attributes say."""

    type: Type
    convention: str
    written: Behaviour
    convergent: bool = False

    def fits(self, entry: Entry) -> bool:
        """A convergent function keeps its place in the control flow only by a call that is marked so."""
        return (entry.type, entry.convention) == self[:2] and self.convergent >= entry.convergent


class Deferred(NamedTuple):
    """A call through a pointer from outside. `result` is the object that stands for what it returns."""

    at: int
    signature: Signature
    target: Pointer
    arguments: tuple[Pointer | None, ...]
    result: Object | None


class PendingCall(NamedTuple):
    signature: Signature
    target: Refs
    arguments: tuple[Refs | None, ...]
    result: int | None


class Release(NamedTuple):
    """The parameter, or else the pointer at this offset from it, is null or freed by the time that the call ends."""

    parameter: int
    offset: int | None = None


@dataclass(frozen=True, eq=False)
class Transfer:
    """`effects` and `memory` are what the function does beyond the events of its nodes and its pending calls."""

    parameters: tuple[int, ...]
    """Each one's node, which is the world if it escapes or is no pointer."""
    nodes: tuple[Proxy, ...] = (Proxy(Kind.WORLD), Proxy(Kind.NULL))
    returned: Refs = ()
    groups: tuple[tuple[Rule, tuple[int, ...]], ...] = ()
    """The nodes that meet in a comparison or a difference."""
    calls: tuple[PendingCall, ...] = ()
    releases: tuple[Release, ...] = ()
    effects: int = 0
    memory: int = 0
    null_is_address: bool = False
    loses: bool = False
    """Whether it, or a callee, makes an object that escapes and has no node."""

    @cached_property
    def _contents(self) -> tuple[int, tuple[object, ...]]:
        contents = tuple([getattr(self, name) for name in self.__dataclass_fields__])
        return hash(contents), contents

    def __hash__(self) -> int:
        return self._contents[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transfer) and self._contents == other._contents

    @cached_property
    def tables(self) -> tuple[Static, ...]:
        """The functions, and the tables of them, that it names."""
        return tuple([node.static for node in self.nodes if node.static and node.static.functions])

    @cached_property
    def mixes(self) -> bool:
        """Whether it gives either a fresh object or a pointer into the world, as its result or in one cell."""
        given = self.returned, *(stored for node in self.nodes for _, stored in node.cells)
        return any({Kind.HEAP, Kind.WORLD} <= {self.nodes[number].kind for number, _ in each} for each in given)

    @cached_property
    def sources(self) -> tuple[int, ...]:
        """For each node, the number of loads that give it."""
        found = [0] * len(self.nodes)
        for node in self.nodes:
            for _, child in node.loads:
                found[child] += 1
        return tuple(found)


def _kept(node: int, offset: Offset) -> Offset:
    return offset if node > NULL else of_null(offset) if node == NULL else ZERO


class Export:
    """Numbers the objects that a caller can reach. `members` says which objects each node stands for."""

    def __init__(
        self,
        graph: Graph,
        parameters: list[Object | None],
        deferred: list[Deferred],
        strays: Callable[[Object], bool],
    ) -> None:
        self._graph, self._strays = graph, strays
        self.members: list[list[Object]] = [[graph.world], []]
        self._number: dict[Object, int] = {graph.null: NULL, graph.world: WORLD}
        self._by_kind: dict[Kind, list[int]] = {Kind.FRAME: [], Kind.HEAP: [], Kind.GLOBAL: []}
        self._unvisited: deque[Object] = deque()
        stored = {
            held
            for each in graph.objects
            if each.is_outside
            for cell in each.cells.values()
            for held in cell.places
            if held.kind is Kind.HEAP
        }
        self._handed_back = graph.returned.places.keys() | (() if all(each.escaped for each in stored) else stored)
        """These keep a node when they escape. Else a caller would take the others for all that the call gives it."""
        self._parameters = tuple([self._node(each) if each else WORLD for each in parameters])
        self._returned = self._places((graph.returned, ZERO))
        self._calls = tuple(dict.fromkeys(map(self._call, deferred)))
        for each in graph.objects:
            if each.static and not each.static.constant and any(event.fate.access for event in each.events):
                self._node(each)
        while self._unvisited and len(self.members) <= MOST_NODES:
            self._visit(self._unvisited.popleft())

    def _node(self, target: Object) -> int:
        if (number := self._number.get(target)) is not None:
            return number
        kind, number = target.kind, len(self.members)
        handed_back = kind is Kind.HEAP and target in self._handed_back
        if target.escaped and kind is not Kind.GLOBAL and not handed_back:
            return WORLD
        if (alike := self._by_kind.get(kind)) is not None:
            if kind is Kind.GLOBAL and len(alike) >= MOST_GLOBALS:
                return WORLD
            if kind is not Kind.GLOBAL and len(alike) >= MOST_FRESH:
                number = alike[-1]
            else:
                alike.append(number)
        if number == len(self.members):
            self.members.append([])
        self.members[number].append(target)
        self._number[target] = number
        self._unvisited.append(target)
        return number

    def _visit(self, target: Object) -> None:
        if not target.escaped:
            for each in target.children.values():
                self._node(each)
            for cell in target.cells.values():
                for each in cell.places:
                    self._node(each)

    def _places(self, *pointers: Pointer) -> Refs:
        found = {
            (number := self._node(target), _kept(number, shifted(offset, shift)))
            for targets, shift in pointers
            for target, offset in targets.places.items()
        }
        return tuple(sorted(found))

    def _call(self, call: Deferred) -> PendingCall:
        arguments = tuple([each and self._places(each) for each in call.arguments])
        return PendingCall(
            call.signature, self._places(call.target), arguments, self._node(call.result) if call.result else None
        )

    def _known(self, pointer: Pointer) -> list[int | None]:
        """The nodes that exist already. None for an object that dies with the function."""
        nodes = [self._number.get(each, WORLD if each.escaped else None) for each in pointer[0].places]
        return [*nodes, WORLD] if self._graph.leaves_null(pointer) else nodes

    def _successors(self, result: Pointer) -> Iterator[int]:
        """The nodes that `realloc` makes of an object, through any resizes in between that have none."""
        pending = list(result[0].places)
        for each in pending:
            if each in self._number or each.escaped:
                yield self._number.get(each, WORLD)
                continue
            for event in each.events:
                if event.rule is Rule.RESIZE and event.other:
                    pending += [further for further in event.other[0].places if further not in pending]

    def transfer(self, effects: int, memory: int, releases: tuple[Release, ...], loses: bool) -> Transfer | None:
        if len(self.members) > MOST_NODES:
            return None
        groups: dict[tuple[Rule, tuple[int, ...]], None] = {}
        nodes = [self._world(), Proxy(Kind.NULL), *(self._describe(members, groups) for members in self.members[2:])]
        if len(groups) > MOST_GROUPS or sum(len(stored) for node in nodes for _, stored in node.cells) > MOST_STORES:
            return None
        parts = self._parameters, tuple(nodes), self._returned, tuple(groups), self._calls, releases
        made = (each for each in self._graph.objects if each.kind is Kind.HEAP)
        loses = loses or any(each.escaped and each not in self._number for each in made)
        return Transfer(*parts, effects, memory, self._graph.null_is_address, loses)

    def _world(self) -> Proxy:
        """It also takes what happens to the objects without a node, but for those that no caller could tell of."""
        access, freed = 0, False
        for each in self._graph.objects:
            hidden = each.kind in (Kind.PARAMETER, Kind.FRAME) or (each.static and each.static.constant)
            if self._number.get(each, WORLD) == WORLD and not hidden:
                for event in each.events:
                    if event.rule is not Rule.PENDING:
                        access |= event.fate.access
                        freed = freed or (event.fate.freed and each.kind is not Kind.HEAP)
        return Proxy(Kind.WORLD, Fate(0, access, freed))

    def _describe(self, members: list[Object], groups: dict[tuple[Rule, tuple[int, ...]], None]) -> Proxy:
        plain, zeroed, numbered, resized = set[Span](), set[Span](), set[Span](), set[int]()
        loads, cells, fates = set[tuple[Span, int]](), dict[Span, list[Pointer]](), list[Fate]()
        shared = is_resized = False
        for each in members:
            stated = []
            for event in each.events:
                if event.rule not in IN_THE_GRAPH:
                    stated.append(event)
                    if event.rule is Rule.RESIZE and event.other:
                        is_resized = True
                        resized.update(self._successors(event.other))
                elif event.other and event.rule in RELATIONS and not each.static:
                    peers = self._known(event.other)
                    if event.rule is Rule.COMPARE and not all(peers):
                        stated.append(event)
                    else:
                        groups[event.rule, tuple(sorted({peer or WORLD for peer in peers}))] = None
                        shared = shared or event.rule is Rule.DIFFERENCE
            fates.append(fate_of(each, stated))
            if each.static:
                return Proxy(Kind.GLOBAL, Fate(0, fates[0].access, fates[0].freed), each.static)
            if each.escaped:
                fates.append(ESCAPES)
                continue
            shared = shared or each.shared
            plain |= each.plain
            zeroed |= each.zeroed
            numbered |= each.numbered
            for span, child in each.children.items():
                if child.escaped:
                    plain.add(span)
                else:
                    loads.add((span, self._number[child]))
            for span, cell in each.cells.items():
                cells.setdefault(span, []).append((cell, ZERO))
        return Proxy(
            members[0].kind,
            reduce(either, fates),
            None,
            compacted(frozenset(plain)),
            compacted(frozenset(zeroed)),
            compacted(frozenset(numbered)),
            tuple(sorted(loads)),
            tuple([(span, self._places(*stored)) for span, stored in sorted(cells.items())]),
            tuple([(number, ZERO) for number in sorted(resized)]) if is_resized else None,
            shared,
            any(each.kept for each in members),
            any(each.escaped for each in members),
            members[0].kind is Kind.HEAP and (len(members) > 1 or self._strays(members[0])),
        )
