"""A project as one analysis of one file sees it: a snapshot of the link, and of the stubs that were ready by then."""

import logging
import weakref
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from irls.analysis.findings import wary
from irls.analysis.solve.callgraph import vertices_of
from irls.analysis.solve.outside import Answers, Stub
from irls.analysis.solve.reach import Promises, Reach
from irls.analysis.solve.solver import Solution
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Origin, StepError, Vertex
from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.scope import Scope
from irls.ir.values import FILE_MARK, written_name
from irls.project import jobs
from irls.project.conflicts import conflicts
from irls.project.index import UNREAD, Claim
from irls.project.link import Verdict
from irls.project.program import Program, named_by, stubs_for
from irls.project.scope import Naming, keeps_copy, linked_scope, targets_of
from irls.project.sources import Changed, Shelf, Source, document_of
from irls.project.units import LARGEST_UNIT, Solved, Unit, size_of
from irls.text import Problem, Spot

_TEXT_ROOM = 24_000_000
log = logging.getLogger(__name__)


class Loaded:
    """What this process holds of files that are not open: some texts, and the bodies that chains last went through."""

    def __init__(self, llvm_bin: str) -> None:
        self._llvm_bin, self._documents = llvm_bin, Shelf[Document](_TEXT_ROOM)
        self._bodies = Shelf[Entity](LARGEST_UNIT)
        self._scopes = Shelf[dict[Hashable, tuple[object, Scope]]](_TEXT_ROOM)

    def document(self, source: Source) -> Document:
        return document_of(source, self._llvm_bin, self._documents)

    def scope(self, document: Document, purpose: Hashable, *linking: Any) -> Scope:
        """As `linked_scope` gives it. While it stays the same object, no summary of its bodies is checked again."""
        known = self._scopes.get(document, lambda: ({}, document.size))
        if purpose not in known or known[purpose][0] != linking:
            known[purpose] = linking, linked_scope(document.modules[0], *linking)
        return known[purpose][1]

    def body(self, entity: Entity) -> Entity:
        """A copy that may have been solved before."""
        return self._bodies.get(entity, lambda: (jobs.copy_of(entity), len(entity.text)))


class Demand(NamedTuple):
    """What a file takes from the others. All names are link names."""

    own: frozenset[str]
    """The functions for which the file's own body stands."""
    guests: Sequence[str]
    """The functions of other files that share a cycle with one of those."""
    named: Sequence[str]
    """All that the scopes of both may be asked about."""
    callees: Sequence[str]
    """Those of `named` that are to come as stubs."""


def demand_of(program: Program, tag: str) -> Demand:
    """Plans it too. The program's lock is held."""
    link, own = program.link, set[str]()
    symbols = link.index(tag).symbols
    names = link.qualified(tag, symbols)
    for name, symbol in zip(names, symbols.values(), strict=True):
        found = link.body(name) if symbol.body else None
        if found and (found.tag == tag or keeps_copy(found.verdict, link.is_whole)):
            own.add(name)
    program.plan.extend(link, sorted(own))
    cycles = dict.fromkeys(program.plan.units[name].part(name) for name in sorted(own))
    guests = [name for unit in cycles for name in unit.functions if name not in own]
    named = list(dict.fromkeys([*link.through_tables(names), *named_by(link, guests)]))
    solved_here = own.union(guests)
    callees = [name for name in named if name not in solved_here and link.body(name)]
    program.plan.extend(link, callees)
    return Demand(frozenset(own), guests, named, callees)


class Outlook:
    """It is the `Linked` of an analysis, and the `Outside` of its solve."""

    def __init__(
        self, program: Program, path: str, document: Document, loaded: Loaded, earlier: "Outlook | None"
    ) -> None:
        """The program's lock is held. What `earlier` has worked out is taken over where it still holds."""
        self.link, self._sources, self._loaded = program.link, program.sources, loaded
        self.path, self.tag, self.document = path, self.link.tags[path], document
        self._demand = demand = demand_of(program, self.tag)
        self._units, self._turn = program.plan.units.copy(), program.turn
        self.is_complete = UNREAD not in self.link.files.values() and all(
            self._units[name].solved is not None for name in demand.callees
        )
        """Whether no file and no stub is still to come."""
        self._naming = Naming(self.tag, frozenset(self._shadowed()))
        self._given = stubs_for(self._units, demand.callees, self._turn)
        [self._module], self._targets = document.modules, targets_of(self.link, demand.named)
        self._basis = self._module.scope, self._targets, self._naming, self.link.is_whole
        if earlier and earlier._basis == self._basis:
            self.scope: Scope = earlier.scope
        else:
            self.scope = linked_scope(self._module, self.tag, self._targets, self._naming, self.link.is_whole)
        self._earlier_stubs: Mapping[tuple[str, str], Stub] = (
            (earlier._decoded or earlier._earlier_stubs) if earlier and earlier._naming == self._naming else {}
        )
        self.answers: Answers = earlier.answers if earlier else {}
        self._decoded: dict[tuple[str, str], Stub] = {}
        self._main: Callable[[], Solution | None] = lambda: None
        """A weak reference, since a solution refers to its view."""
        self._solutions: dict[Unit, Solution] = {}
        self._held: dict[object, int] = {}
        """What the texts and the units of `_solutions` take, in characters of bodies."""
        self._used: set[str] = set()
        """The files whose text has been read."""
        self._reach: Reach | None = None

    def _shadowed(self) -> Iterable[str]:
        for name, symbol in self.link.index(self.tag).symbols.items():
            if symbol.claim is Claim.LOCAL or (symbol.kind == "function" and name not in self._demand.own):
                yield name

    def stands_for(self, other: "Outlook") -> bool:
        """Whether an analysis with this view, and all that it has shown, would come out the same with a newer one."""

        def inputs(view: Outlook) -> object:
            guests = list(map(view.link.fingerprint, view._demand.guests))
            return view.document, view.scope, view._given, guests, view.link.disputes(view.tag)

        return (
            inputs(self) == inputs(other)
            and all(self._sources[tag][:2] == other._sources.get(tag, ())[:2] for tag in self._used.copy())
            and (self._reach is None or self._reach is other.link.reach)
        )

    def document_of(self, tag: str) -> Document:
        """Raises `Changed`."""
        self._used.add(tag)
        return self._loaded.document(self._sources[tag])

    def conflicts(self) -> list[Problem]:
        return conflicts(self.link, self.tag, self.document, self.document_of)

    def _stubs(self, solved: Mapping[str, Solved]) -> dict[str, Stub]:
        stubs = {}
        for name, (text, digest, _) in solved.items():
            key = name, digest
            stub = self._decoded.get(key) or self._earlier_stubs.get(key) or jobs.decode_stub(name, text, self._naming)
            stubs[stub.name] = self._decoded[key] = stub
        return stubs

    def _guests(self, names: Sequence[str]) -> dict[str, Vertex]:
        link, targets = self.link, targets_of(self.link, [*names, *named_by(self.link, names)])

        def origin_of(tag: str) -> Origin:
            [module] = (document := self.document_of(tag)).modules
            self._held[tag] = document.size // 8
            scope = self._loaded.scope(document, tuple(names), tag, targets, self._naming, link.is_whole)
            return Origin(module, scope, (link.paths[tag], document))

        return jobs.guests(jobs.bodies_of(link, names), origin_of, self._naming, link.is_whole, self._loaded.body)

    def solve(self, summaries: Mapping[Entity, Summary], checkpoint: Callable[[], None]) -> Solution:
        guests, stubs = self._demand.guests, self._stubs(self._given)
        while True:
            nodes, mentioned = vertices_of(Origin(self._module, self.scope), summaries, self.link.is_whole)
            for name in self._naming.shadowed & nodes.keys():
                nodes[name].exact = nodes[name].exact and not self._may_be_replaced(name)
            try:
                solution = wary.solve(nodes | self._guests(guests), mentioned.copy, checkpoint, stubs, self)
                self._main = weakref.ref(solution)
                return solution
            except (StepError, Changed) as failure:
                if isinstance(failure, StepError) and failure.entity in summaries:
                    raise
                log.info("The functions that share a cycle with %s are left out: %r", self.path, failure)
                guests = ()

    def _may_be_replaced(self, name: str) -> bool:
        """By a body that need not mean the same. Of two strong ones, each stands for its own file."""
        [linked] = self.link.qualified(self.tag, [name])
        found = self.link.binding(linked)
        if found is None or found.verdict in (Verdict.EQUIVALENT, Verdict.DUPLICATE):
            return False
        return found.verdict is Verdict.UNDECIDED or found.tag != self.tag

    def forget(self) -> None:
        self._solutions, self._held = {}, {}

    def solution_of(self, name: str) -> Solution | None:
        if (main := self._main()) and name in main.nodes:
            return main
        linked = name.removesuffix(FILE_MARK)
        if linked not in stubs_for(self._units, [linked], self._turn):
            return None
        unit = self._units[linked].part(linked)
        if (solution := self._solutions.get(unit)) is None:
            if sum(self._held.copy().values()) > LARGEST_UNIT:
                self.forget()
            self._held[unit] = size_of(self.link, unit.functions)
            stubs = self._stubs(
                stubs_for(self._units, [*unit.functions, *named_by(self.link, unit.functions)], unit.turn)
            )
            try:
                nodes = wary.without(self._guests(unit.functions), wary.withdrawals(stubs))
                solution = Solution(nodes, tuple, lambda: None, stubs, self)
            except (StepError, Changed):
                return None
            self._solutions[unit] = solution
        return solution if name in solution.nodes else None

    def reach_of(self, name: str) -> tuple[bool, Promises] | None:
        [linked] = [name.removesuffix(FILE_MARK)] if FILE_MARK in name else self.link.qualified(self.tag, [name])
        if name in self._naming.shadowed and not self.link.index(self.tag).symbols[name].body:
            return None
        self._reach = self.link.reach
        return self._reach.of(linked)

    def version_of(self, name: str) -> object:
        """A unit is dropped with any change in it or below it, and its successor has another turn."""
        linked = name.removesuffix(FILE_MARK)
        unit = self._units[linked].part(linked) if linked in self._units else None
        return (unit.turn, self._naming) if unit and unit.solved is not None and unit.turn <= self._turn else None

    def spot_of(self, name: str) -> Spot | None:
        if (path := self.file_of(name)) is None:
            return None
        try:
            document = self.document_of(self.link.tags[path])
        except Changed:
            return None
        entity = document.modules[0].symbols[written_name(name)]
        return document.spot(path, entity, entity.name_span)

    def file_of(self, name: str) -> str | None:
        """The other file that defines a global of the solve."""
        is_own = name in self._naming.shadowed or name in self._demand.own
        found = None if is_own else self.link.binding(name.removesuffix(FILE_MARK))
        return self.link.paths[found.tag] if found and found.verdict.prevails and found.tag != self.tag else None
