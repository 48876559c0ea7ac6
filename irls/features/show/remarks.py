"""The remarks and warnings of one analysis, cut down to what an editor can show.

They stay relative to their functions, so each is shown for as long as its function is not edited.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter

from irls.document import Document
from irls.engine import Analysis
from irls.explain.demangling import short_name
from irls.explain.remarks import remarks
from irls.grammar.entity import Entity
from irls.prose import say
from irls.settings import Settings
from irls.text import Problem

_OF_LINKING = ("duplicate-symbol", "declaration-mismatch")
_KEPT_LONGEST = ("heap-to-stack", "heap-to-stack-missed", "raise-alignment", "deduced-attributes")


@dataclass(frozen=True)
class Remarks:
    by_entity: Mapping[Entity, Sequence[Problem]] = field(default_factory=dict)
    hidden: int = 0
    """How many the limit left out."""

    def placed(self, document: Document) -> list[Problem]:
        kept = (entity for entity in self.by_entity if entity in document)
        return [problem for entity in kept for problem in document.place(entity, self.by_entity[entity])]


def _rank(remark: Problem) -> int:
    return _KEPT_LONGEST.index(remark.code) if remark.code in _KEPT_LONGEST else len(_KEPT_LONGEST)


def collect_remarks(analysis: Analysis, settings: Settings, checkpoint: Callable[[], None]) -> Remarks:
    """The limit counts only remarks: every warning and fault is kept."""
    found: list[tuple[Entity, Problem]] = []
    for function in analysis.functions():
        checkpoint()
        try:
            found += [(function.entity, problem) for problem in remarks(function, settings)]
        except Exception as fault:
            message = f"irls failed to explain this function: {fault!r}"
            found.append((function.entity, Problem(*function.entity.name_span, "internal-error", message, "warning")))
    for problem in [*analysis.faults, *(analysis.linked.conflicts() if analysis.linked else ())]:
        if holder := analysis.document.entity_at(problem.start):
            found.append((holder[0], problem.shifted(-holder[1])))
    ranked = [(_rank(problem), at) for at, (_, problem) in enumerate(found) if problem.severity == "remark"]
    hidden = set(map(itemgetter(1), sorted(ranked)[settings.remark_limit :]))
    by_entity: dict[Entity, list[Problem]] = {}
    for at, (entity, problem) in enumerate(found):
        if at not in hidden:
            # A list of problems shows no IR around them, and every function has a `%call`.
            is_inside = entity.kind == "function" and problem.code not in _OF_LINKING
            named = (
                replace(problem, message=say("In `{}`: {}", short_name(entity.name), problem.message))
                if is_inside
                else problem
            )
            by_entity.setdefault(entity, []).append(named)
    return Remarks(by_entity, len(hidden))
