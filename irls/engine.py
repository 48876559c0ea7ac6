"""The pipeline from a snapshot to its facts: verify each function, summarise the sound ones, and solve each module.

A function with an error, or one that irls itself fails on, is left out: to the others it is an unknown callee, and an
unknown caller of all that it names.
"""

import logging
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import groupby
from typing import Protocol

from irls.analysis.findings import wary
from irls.analysis.motion.legality import LastMotion
from irls.analysis.solve.callgraph import vertices_among, vertices_of
from irls.analysis.solve.function import Function
from irls.analysis.solve.linkage import EXACT_LINKAGES
from irls.analysis.solve.solver import Solution, Tails
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import Origin, StepError
from irls.document import Document, Module
from irls.grammar.entity import Entity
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


class Analysis:
    def __init__(self, document: Document, settings: Settings, linked: Linked | None = None) -> None:
        self.document, self.settings, self.linked = document, settings, linked
        self.faults: list[Problem] = []
        self.last_motion = LastMotion()
        self._functions: dict[Entity, Function] = {}
        self._tails: list[Tails] = []
        self._solution: Solution | None = None
        self._dialect: Callable[[], Dialect]
        """Both of the last module. A file of a project has only one."""

    def __del__(self) -> None:
        """A view and its solutions of other files refer to each other, and the server does not look for old cycles."""
        if self.linked:
            self.linked.forget()

    def function(self, entity: Entity) -> Function | None:
        """None for anything but a defined function without errors."""
        return self._functions.get(entity)

    def functions(self) -> Iterator[Function]:
        return iter(self._functions.values())

    def definition_of(self, declaration: Entity) -> Function | None:
        """The function in another file of the project that a declaration stands for."""
        header = self.linked.scope.header(declaration.name) if self.linked else None
        if not (self.linked and self._solution and header and header.is_definition):
            return None
        name = self.linked.scope.link_name(declaration.name)
        solution = self._solution.holding(name)
        return Function(solution.nodes[name], solution, self.settings, self._dialect) if solution else None

    @cached_property
    def calls(self) -> Mapping[str, list[tuple[Summary, int]]]:
        """For each function that the file calls by name, the calls of it."""
        found: dict[str, list[tuple[Summary, int]]] = {}
        for function in self.functions():
            for index, site in function.summary.sites.items():
                if site.target:
                    found.setdefault(site.target, []).append((function.summary, index))
        return found

    @cached_property
    def alone(self) -> "Analysis":
        """Of the same text with no other file."""
        return analyse(self.document, self.settings) if self.linked else self

    def _fault(self, entity: Entity, error: BaseException) -> None:
        log.error("The analysis of %s failed", entity.name, exc_info=error)
        problem = Problem(*entity.name_span, "internal-error", f"irls could not analyse this: {error!r}", "warning")
        self.faults += self.document.place(entity, [problem])

    def _add(self, module: Module, checkpoint: Callable[[], None], among: Sequence[Entity] | None = None) -> None:
        linked, whole_program, origin = self.linked, _is_whole(self.settings), Origin(module, module.scope)
        summaries = summarise(module, linked.scope if linked else module.scope, checkpoint, self._fault, among)
        while True:
            try:
                if linked:
                    solution = linked.solve(summaries, checkpoint)
                elif among is None:
                    solution = wary.solve(*vertices_of(origin, summaries, whole_program), checkpoint)
                else:
                    solution = wary.solve(vertices_among(origin, summaries, whole_program), (), checkpoint)
                break
            except StepError as failed:
                self._fault(failed.entity, failed.__cause__ or failed)
                del summaries[failed.entity]
        self._tails.append(Tails())
        solution.tails = weakref.ref(self._tails[-1])
        self._solution, self._dialect = solution, cache(partial(_dialect, module))
        for entity in summaries:
            self._functions[entity] = Function(solution.nodes[entity.name], solution, self.settings, self._dialect)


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


def _dialect(module: Module) -> Dialect:
    return dialect_of((entity.text for entity in module.entities), module.release)


def analyse(
    document: Document,
    settings: Settings,
    checkpoint: Callable[[], None] = lambda: None,
    *,
    only: Module | None = None,
    linked: Linked | None = None,
) -> Analysis:
    """`checkpoint` is called between functions, and may raise to cancel."""
    analysis = Analysis(document, settings, linked)
    for module in [only] if only else document.modules:
        if module.checked:
            analysis._add(module, checkpoint)
    return analysis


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
