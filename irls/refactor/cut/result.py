"""What stands before and after every cut: a module without errors."""

from collections.abc import Callable, Iterator
from typing import Any

from irls.document import Document, Module
from irls.grammar.entity import Entity
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import outermost_edits, without_lines
from irls.text import Edit, Note, Problem
from irls.verify import check_entity

Cut = Callable[..., Change | Refusal]
"""Takes the document, then a function or a module, then what else it needs. With nothing to do, it gives no edits."""


def refusal_at(document: Document, entity: Entity, index: int, reason: str) -> Refusal:
    start, end = (document.start_of(entity) + offset for offset in entity.body.span(index))
    return Refusal(reason, (Note("This is in the way", start, end),))


def absolute(document: Document, entity: Entity, edits: list[Edit]) -> list[Edit]:
    return [edit.shifted(document.start_of(entity)) for edit in edits]


def _first_error(document: Document, module: Module) -> Problem | None:
    for entity in module.entities:
        if errors := [problem for problem in check_entity(module, entity) if problem.severity == "error"]:
            return document.place(entity, errors)[0]
    return None


def _use_list_orders(document: Document, module: Module) -> Iterator[Edit]:
    """Each lists all the uses of a value, so any cut could make it invalid."""
    for entity in (each for each in module.entities if "uselistorder" in each.text):
        spans = [(each.start, each.end) for each in entity.body.records if each.statement.op == "uselistorder"]
        spans += [each[1:] for each in entity.statements if each.definition.name.startswith("uselistorder")]
        yield from absolute(document, entity, without_lines(entity.text, spans))


def perform(cut: Cut, document: Document, subject: Entity | Module, *arguments: Any) -> Change | Refusal:
    module = subject if isinstance(subject, Module) else document.module_of(subject)
    if not module.checked:
        return Refusal("This section is not a module.")
    if error := _first_error(document, module):
        return Refusal("irls does not cut a module that has errors.", (Note(error.message, error.start, error.end),))
    if isinstance(change := cut(document, subject, *arguments), Refusal) or not change.edits:
        return change
    edits = outermost_edits([*change.edits, *_use_list_orders(document, module)])
    after = document.edit(*edits)
    # Only an extraction from a dump changes the number of sections, and it leaves one.
    left = after.modules[min(document.modules.index(module), len(after.modules) - 1)]
    if error := _first_error(after, left):
        return Refusal(f"The result would not be valid IR: {error.message.rstrip('.')}.")
    return Change(change.title, edits)
