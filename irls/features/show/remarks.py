"""The remarks and warnings of one analysis, cut down to what an editor can show.

They stay relative to their functions, so each is shown for as long as its function is not edited.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from irls.document import Document
from irls.engine import Analysis
from irls.explain.demangling import listed_name
from irls.explain.reports import Reports
from irls.grammar.entity import Entity
from irls.prose import say
from irls.text import Problem

_OF_LINKING = ("duplicate-symbol", "declaration-mismatch")


@lru_cache(maxsize=1 << 10)
def _in_function(name: str, problem: Problem) -> Problem:
    """A list of problems shows no IR around them, and every function has a `%call`."""
    return replace(problem, message=say("In `{}`: {}", listed_name(name), problem.message))


@dataclass(frozen=True)
class Remarks:
    by_entity: Mapping[Entity, Sequence[Problem]] = field(default_factory=dict)
    has_more: bool = False
    """Whether the limit left some out."""

    def placed(self, document: Document) -> list[Problem]:
        kept = (entity for entity in self.by_entity if entity in document)
        return [problem for entity in kept for problem in document.place(entity, self.by_entity[entity])]


def collect_remarks(analysis: Analysis, checkpoint: Callable[[], None], reports: Reports | None = None) -> Remarks:
    """`reports` are those of the same snapshot. Every warning and fault is kept, whatever the limit."""
    reports = reports or Reports(analysis.document, analysis.settings)
    plain, has_more = reports.of(analysis, analysis.entities, checkpoint)
    found = [(entity, _in_function(entity.name, problem)) for entity, problem in plain]
    for problem in [*analysis.faults, *(analysis.linked.conflicts() if analysis.linked else ())]:
        if holder := analysis.document.entity_at(problem.start):
            entity, relative = holder[0], problem.shifted(-holder[1])
            is_named = entity.kind == "function" and problem.code not in _OF_LINKING
            found.append((entity, _in_function(entity.name, relative) if is_named else relative))
    by_entity: dict[Entity, list[Problem]] = {}
    for entity, problem in found:
        by_entity.setdefault(entity, []).append(problem)
    return Remarks(by_entity, has_more)
