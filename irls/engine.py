"""The pipeline from a snapshot to its facts: verify each function, summarise the sound ones, and solve each module.

A function with an error, or one that irls itself fails on, is left out: to the others it is an unknown callee, and an
unknown caller of all that it names.
"""

import logging
import weakref
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple, Protocol

from irls.analysis.findings import wary
from irls.analysis.motion.legality import LastMotion
from irls.analysis.solve.callgraph import vertices_among, vertices_of
from irls.analysis.solve.function import Function
from irls.analysis.solve.linkage import EXACT_LINKAGES
from irls.analysis.solve.parts import parts_of
from irls.analysis.solve.solver import Solution, Tails
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Origin, StepError, Vertex
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.definitions import Header
from irls.ir.dialect import Dialect, dialect_of
from irls.ir.scope import Scope
from irls.lazy import cached_property
from irls.settings import Settings
from irls.text import Problem
from irls.verify import check_entity

MOST_CALLEE_TEXT = 150_000
"""Characters of the callees that an early answer reads."""

log = logging.getLogger(__name__)


class Linked(Protocol):
    """A project, as one of its files sees it."""

    @property
    def scope(self) -> Scope: ...

    def solve(self, summaries: Mapping[Entity, Summary], checkpoint: Callable[[], None]) -> Solution: ...

    def conflicts(self) -> list[Problem]:
        """Where the file does not fit the others."""

    def forget(self) -> None:
        """Drops what it has solved of other files. That is solved again if it is asked for."""

    def file_of(self, name: str) -> str | None:
        """The path of the other file that defines a global of the solve."""


Linker = Callable[[Document], Linked | None]
"""Gives the project as each version of one file sees it."""


class _Rest:
    """A module's loose functions, which are verified and summarised only when a solution asks for them."""

    def __init__(self, module: Module) -> None:
        self.origin, self.names = Origin(module, module.scope), parts_of(module).loose

    def _summaries(self, names: Iterable[str]) -> dict[Entity, Summary]:
        module = self.origin.module
        entities = [each for each in map(module.symbols.get, names) if each and each.kind == "function"]
        return summarise(module, module.scope, lambda: None, among=entities)

    def summary(self, name: str) -> Summary | None:
        return next(iter(self._summaries([name]).values()), None)

    def vertices(self, names: Iterable[str]) -> dict[str, Vertex]:
        return vertices_among(self.origin, self._summaries(name for name in names if name in self.names), False)


class _Solved(NamedTuple):
    solution: Solution
    tails: Tails
    dialect: Callable[[], Dialect]


class Analysis:
    def __init__(self, document: Document, settings: Settings, linked: Linked | None = None) -> None:
        self.document, self.settings, self.linked = document, settings, linked
        self.faults: list[Problem] = []
        self.last_motion = LastMotion()
        self.loose: Collection[str] = ()
        """The functions that are solved each alone."""
        self._modules: dict[Module, _Solved] = {}
        self._functions: dict[Entity, Function] = {}

    def __del__(self) -> None:
        """A view and its solutions of other files refer to each other, and the server does not look for old cycles."""
        if self.linked:
            self.linked.forget()

    def function(self, entity: Entity) -> Function | None:
        """None for anything but a defined function without errors."""
        if function := self._functions.get(entity):
            return function
        if entity.kind != "function" or entity not in self.document:
            return None
        solved = self._modules.get(self.document.module_of(entity))
        if not (solved and (node := solved.solution.node(entity.name)) and node.entity is entity):
            return None
        return self._functions.setdefault(entity, Function(node, solved.solution, self.settings, solved.dialect))

    @property
    def entities(self) -> list[Entity]:
        """The definitions of functions, with errors or not."""
        return [entity for module in self._modules for entity in module.functions]

    def functions(self) -> Iterator[Function]:
        return filter(None, map(self.function, self.entities))

    def definition_of(self, declaration: Entity) -> Function | None:
        """The function in another file of the project that a declaration stands for."""
        header = self.linked.scope.header(declaration.name) if self.linked else None
        if not (self.linked and self._modules and header and header.is_definition):
            return None
        name, [own] = self.linked.scope.link_name(declaration.name), self._modules.values()
        solution = own.solution.holding(name)
        return Function(solution.nodes[name], solution, self.settings, own.dialect) if solution else None

    @cached_property
    def calls(self) -> Mapping[str, list[tuple[Summary, int]]]:
        """For each function that the file calls by name, the calls of it."""
        found: dict[str, list[tuple[Summary, int]]] = {}
        for function in self.functions():
            for index, site in function.summary.sites.items():
                if site.target:
                    found.setdefault(site.target, []).append((function.summary, index))
        return found

    def calls_through_pointers(self, header: Header) -> list[tuple[Summary, int]]:
        return [call for each in self._modules.values() for call in each.solution.calls_through_pointers(header)]

    @cached_property
    def alone(self) -> "Analysis":
        """Of the same text with no other file."""
        return analyse(self.document, self.settings) if self.linked else self

    def _fault(self, entity: Entity, error: BaseException) -> None:
        log.error("The analysis of %s failed", entity.name, exc_info=error)
        problem = Problem(*entity.name_span, "internal-error", f"irls could not analyse this: {error!r}", "warning")
        self.faults += self.document.place(entity, [problem])

    def _keep(self, module: Module, solution: Solution) -> None:
        self._modules[module] = solved = _Solved(solution, Tails(), cache(partial(dialect, module)))
        solution.tails = weakref.ref(solved.tails)

    def _add(self, module: Module, checkpoint: Callable[[], None], among: Sequence[Entity] | None = None) -> None:
        linked, whole_program, origin = self.linked, _is_whole(self.settings), Origin(module, module.scope)
        summaries = summarise(module, linked.scope if linked else module.scope, checkpoint, self._fault, among)
        while True:
            try:
                if linked:
                    solution = linked.solve(summaries, checkpoint)
                elif among is None:
                    nodes, _ = vertices_of(origin, summaries, whole_program)
                    solution = wary.solve(nodes, _taken(module), checkpoint)
                else:
                    solution = wary.solve(vertices_among(origin, summaries, whole_program), tuple, checkpoint)
                return self._keep(module, solution)
            except StepError as failed:
                self._fault(failed.entity, failed.__cause__ or failed)
                del summaries[failed.entity]

    def _add_in_parts(self, module: Module, checkpoint: Callable[[], None], vouched: Container[Entity]) -> bool:
        """Does nothing where a promise is broken or irls fails, since that bears on every caller."""
        rest, failed = _Rest(module), list[Entity]()
        wanted = [entity for entity in module.functions if entity not in vouched]
        summaries = summarise(module, module.scope, checkpoint, lambda entity, _: failed.append(entity), wanted)
        core = {entity: summary for entity, summary in summaries.items() if entity.name not in rest.names}
        try:
            solution = Solution(vertices_of(rest.origin, core, False)[0], _taken(module), checkpoint, rest=rest)
        except StepError:
            return False
        if failed or not wary.keep_promises(solution, [entity.name for entity in summaries], checkpoint):
            return False
        self.loose = rest.names
        self._keep(module, solution)
        return True


def _taken(module: Module) -> Callable[[], Collection[str]]:
    return lambda: parts_of(module).taken


def _is_whole(settings: Settings) -> bool:
    """With a project, it is the project that is said to be whole."""
    return settings.whole_program and not settings.project_files


def summarise(
    module: Module,
    scope: Scope,
    checkpoint: Callable[[], None],
    fault: Callable[[Entity, Exception], None] = lambda *_: None,
    among: Sequence[Entity] | None = None,
) -> dict[Entity, Summary]:
    """Of each function that has no errors. `scope` is the module's own, or that which its project gives it."""
    summaries: dict[Entity, Summary] = {}
    for entity in module.functions if among is None else among:
        checkpoint()
        if module.symbols.get(entity.name) is not entity or entity.header is None or entity.body.broken:
            continue
        if module.partial and _has_unknown_operand(module, entity):
            continue
        if not any(p.severity == "error" or p.code == "internal-error" for p in check_entity(module, entity)):
            try:
                summaries[entity] = entity.cached(scope, Summary, aside=scope is not module.scope)
            except Exception as error:
                fault(entity, error)
    return summaries


def _has_unknown_operand(module: Module, entity: Entity) -> bool:
    """A type that a fragment does not define could be a name for `ptr`, or for any integer."""
    used = {type_ for form in {each.form for each in entity.body.instructions} for type_ in form.types}
    return any(each.scalar.kind == "named" and module.scope.is_unknown(each.scalar.text) for each in used)


def dialect(module: Module) -> Dialect:
    return dialect_of((entity.text for entity in module.entities), module.release)


def loose_in(document: Document, settings: Settings) -> Collection[str]:
    """The functions that can be analysed each alone, where no project is linked in."""
    [module, *others] = document.modules
    return () if others or not module.checked or _is_whole(settings) else parts_of(module).loose


def analyse(
    document: Document,
    settings: Settings,
    checkpoint: Callable[[], None] = lambda: None,
    *,
    only: Module | None = None,
    linked: Linked | None = None,
    vouched: Container[Entity] = (),
) -> Analysis:
    """`checkpoint` is called between functions, and may raise to cancel.

    `vouched` are loose functions that are known to break no promise. Each is solved only once it is asked for.
    """
    analysis = Analysis(document, settings, linked)
    in_parts = not linked and loose_in(document, settings)
    for module in [only] if only else document.modules:
        if module.checked and not (in_parts and analysis._add_in_parts(module, checkpoint, vouched)):
            analysis._add(module, checkpoint)
    return analysis


class Share(Analysis):
    """Of a document's loose functions alone. It holds only if no function at all turns out to break a promise."""

    def __init__(self, document: Document, settings: Settings) -> None:
        super().__init__(document, settings)
        [module] = document.modules
        self._solution = Solution({}, _taken(module), lambda: None, rest=(rest := _Rest(module)))
        self.loose = rest.names
        self._keep(module, self._solution)

    def vouches(self, entities: Iterable[Entity], checkpoint: Callable[[], None]) -> bool:
        """Solves these, and tells whether they break none."""
        return wary.keep_promises(self._solution, [entity.name for entity in entities], checkpoint)


def _counting(module: Module, settings: Settings, name: str) -> Entity | None:
    """The definition of a callee whose body its callers' facts may rest on."""
    entity = module.symbols.get(name)
    header = entity.header if entity and entity.kind == "function" else None
    return entity if header and (_is_whole(settings) or header.linkage in EXACT_LINKAGES) else None


def analyse_early(document: Document, settings: Settings, wanted: Iterable[Entity]) -> Analysis:
    """Of these functions and their nearest callees alone. It is sound, and the whole analysis may tell more."""
    analysis = Analysis(document, settings)
    for module, entities in groupby(wanted, document.module_of):
        among, room = dict.fromkeys(entities), MOST_CALLEE_TEXT
        level = list(among)
        while level:
            named = (
                name
                for each in summarise(module, module.scope, lambda: None, among=level).values()
                for name in each.named
            )
            level = []
            for callee in filter(None, [_counting(module, settings, name) for name in named]):
                if callee not in among and len(callee.text) <= room:
                    among[callee], room = None, room - len(callee.text)
                    level.append(callee)
        analysis._add(module, lambda: None, list(among))
    return analysis


def prepare(
    document: Document, settings: Settings, module: Module, entities: Sequence[Entity], checkpoint: Callable[[], None]
) -> None:
    """Does for these entities the steps that the whole analysis will find remembered, since they rest on no other."""
    summaries = summarise(
        module, module.scope, checkpoint, among=[each for each in entities if each.kind == "function"]
    )
    alone = [
        entity
        for entity, summary in summaries.items()
        if not summary.header.is_local and not any(_counting(module, settings, name) for name in summary.named)
    ]
    Analysis(document, settings)._add(module, checkpoint, alone)
