"""The pipeline from a snapshot to its facts: verify each function, summarise the sound ones, and solve each module.

A function with an error, or one that irls itself fails on, is left out: to the others it is an unknown callee, and an
unknown caller of all that it names.
"""

import logging
from collections.abc import Callable, Iterator
from functools import cache, partial

from irls.analysis.motion.legality import LastMotion
from irls.analysis.solve.function import Function
from irls.analysis.solve.solver import Solution
from irls.analysis.solve.summary import Summary
from irls.analysis.solve.vertex import StepError
from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.ir.dialect import Dialect, dialect_of
from irls.settings import Settings
from irls.text import Problem
from irls.verify import check_entity

log = logging.getLogger(__name__)


class Analysis:
    def __init__(self, document: Document, settings: Settings) -> None:
        self.document, self.settings = document, settings
        self.faults: list[Problem] = []
        self.last_motion = LastMotion()
        self._functions: dict[Entity, Function] = {}

    def function(self, entity: Entity) -> Function | None:
        """None for anything but a defined function without errors."""
        return self._functions.get(entity)

    def functions(self) -> Iterator[Function]:
        return iter(self._functions.values())

    def _fault(self, entity: Entity, error: BaseException) -> None:
        log.error("The analysis of %s failed", entity.name, exc_info=error)
        problem = Problem(*entity.name_span, "internal-error", f"irls could not analyse this: {error!r}", "warning")
        self.faults += self.document.place(entity, [problem])

    def _add(self, module: Module, checkpoint: Callable[[], None]) -> None:
        summaries: dict[Entity, Summary] = {}
        for entity in module.functions:
            checkpoint()
            if module.symbols.get(entity.name) is not entity or entity.header is None or entity.body.broken:
                continue
            if module.partial and _has_unknown_operand(module, entity):
                continue
            if not any(p.severity == "error" or p.code == "internal-error" for p in check_entity(module, entity)):
                try:
                    summaries[entity] = entity.cached(module.scope, Summary)
                except Exception as error:
                    self._fault(entity, error)
        while True:
            try:
                solution = Solution(module, summaries, self.settings.whole_program, checkpoint)
                break
            except StepError as failed:
                self._fault(failed.entity, failed.__cause__ or failed)
                del summaries[failed.entity]
        dialect = cache(partial(_dialect, module))
        for node in solution.nodes.values():
            self._functions[node.entity] = Function(node, solution, module, self.settings, dialect)


def _has_unknown_operand(module: Module, entity: Entity) -> bool:
    """A type that a fragment does not define could be a name for `ptr`, or for any integer."""
    used = {type_ for form in {each.form for each in entity.body.instructions} for type_ in form.types}
    return any(each.scalar.kind == "named" and module.scope.is_unknown(each.scalar.text) for each in used)


def _dialect(module: Module) -> Dialect:
    return dialect_of((entity.text for entity in module.entities), module.release)


def analyse(
    document: Document, settings: Settings, checkpoint: Callable[[], None] = lambda: None, *, only: Module | None = None
) -> Analysis:
    """`checkpoint` is called between functions, and may raise to cancel."""
    analysis = Analysis(document, settings)
    for module in [only] if only else document.modules:
        if module.checked:
            analysis._add(module, checkpoint)
    return analysis
