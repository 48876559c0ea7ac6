"""Whether an edit rests on another file of the project: it does if this file alone would not have led to it."""

import os
from collections.abc import Callable, Iterable, Sequence

from irls.analysis.solve.vertex import Vertex
from irls.engine import Analysis
from irls.grammar.entity import Entity
from irls.refactor.result import Change, Refusal

_MOST_NAMED = 3


def files_behind(analysis: Analysis, entities: Iterable[Entity]) -> list[str]:
    """The files that define what these functions use, or what their neighbours in this file do. The nearest first."""
    if (linked := analysis.linked) is None:
        return []
    given = {entity: analysis.function(entity) for entity in entities}
    declared = (linked.file_of(linked.scope.link_name(each.name)) for each in given if each.kind == "declaration")
    pending = [function.node for function in given.values() if function]
    seen, found = set(pending), dict.fromkeys(filter(None, declared))
    for node in pending:
        for name in (*node.summary.named, *(static.name for static in node.summary.statics.values())):
            found.update(dict.fromkeys(filter(None, [linked.file_of(name)])))
        for other in [*node.callees, *(caller for caller, _ in node.callers if node.closed)]:
            if isinstance(other, Vertex) and other not in seen and not other.origin.file:
                seen.add(other)
                pending.append(other)
    return list(found)


def listed(paths: Sequence[str]) -> str:
    names = [os.path.basename(path) for path in paths[:_MOST_NAMED]]
    names += [f"{len(paths) - _MOST_NAMED} more"] * (len(paths) > _MOST_NAMED)
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]])) or "the rest of the project"


def relied_on(analysis: Analysis, entities: Iterable[Entity], outcome: Callable[[Analysis], object]) -> str:
    """The other files in words, or "" where the outcome is the same without them."""
    if analysis.linked is None or outcome(analysis) == outcome(analysis.alone):
        return ""
    return listed(files_behind(analysis, entities))


def caveat(files: str) -> str:
    return f"This edit relies on {files}. It holds only for as long as this file is linked with the same definitions."


def told(
    analysis: Analysis, entities: Iterable[Entity], build: Callable[[Analysis], Change | Refusal]
) -> Change | Refusal:
    """The change, with a caveat that names the files that it relies on."""
    change = build(analysis)
    if isinstance(change, Change) and (
        files := relied_on(analysis, entities, lambda each: change if each is analysis else build(each))
    ):
        return change._replace(caveat=f"{change.caveat} {caveat(files)}".lstrip())
    return change
