"""The remarks and warnings of one analysis, cut down to what an editor can show.

They stay relative to their functions, so each is shown for as long as its function is not edited.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from irls.analysis.solve.function import Function
from irls.document import Document
from irls.engine import Analysis
from irls.explain import remarks
from irls.explain.demangling import short_name
from irls.grammar.entity import Entity
from irls.prose import say
from irls.settings import Settings
from irls.text import Problem

_OF_LINKING = ("duplicate-symbol", "declaration-mismatch")


@dataclass(frozen=True)
class Remarks:
    by_entity: Mapping[Entity, Sequence[Problem]] = field(default_factory=dict)
    has_more: bool = False
    """Whether the limit left some out."""

    def placed(self, document: Document) -> list[Problem]:
        kept = (entity for entity in self.by_entity if entity in document)
        return [problem for entity in kept for problem in document.place(entity, self.by_entity[entity])]


def _of_kind(
    analysis: Analysis, kind: Callable[[Function, Settings], Iterable[Problem]], checkpoint: Callable[[], None]
) -> Iterator[tuple[Entity, Problem]]:
    for function in analysis.functions():
        checkpoint()
        try:
            for problem in kind(function, analysis.settings):
                yield function.entity, problem
        except Exception as fault:
            message = f"irls failed to explain this function: {fault!r}"
            yield function.entity, Problem(*function.entity.name_span, "internal-error", message, "warning")


def collect_remarks(analysis: Analysis, settings: Settings, checkpoint: Callable[[], None]) -> Remarks:
    """The limit counts only remarks, and those past it are never worded. Every warning and fault is kept."""
    found = list(_of_kind(analysis, remarks.warnings, checkpoint))
    for problem in [*analysis.faults, *(analysis.linked.conflicts() if analysis.linked else ())]:
        if holder := analysis.document.entity_at(problem.start):
            found.append((holder[0], problem.shifted(-holder[1])))
    room = settings.remark_limit
    for entity, problem in (each for kind in remarks.KINDS for each in _of_kind(analysis, kind, checkpoint)):
        if (room := room - (problem.severity == "remark")) < 0:
            break
        found.append((entity, problem))
    by_entity: dict[Entity, list[Problem]] = {}
    for entity, problem in found:
        if entity.kind == "function" and problem.code not in _OF_LINKING:
            # A list of problems shows no IR around them, and every function has a `%call`.
            problem = replace(problem, message=say("In `{}`: {}", short_name(entity.name), problem.message))
        by_entity.setdefault(entity, []).append(problem)
    return Remarks(by_entity, room < 0)
