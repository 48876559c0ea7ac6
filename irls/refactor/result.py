"""What a refactoring gives, and the check that stands behind each: no change may bring an error into the text."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from irls.document import Document
from irls.grammar.entity import Entity
from irls.text import Edit, Note, Problem
from irls.verify import check_entity


class Change(NamedTuple):
    """Offsets are absolute. The edits do not overlap, and insertions at one offset keep their order."""

    title: str
    edits: tuple[Edit, ...]
    caveat: str = ""
    """What the user should be told along with it."""


class Refusal(NamedTuple):
    """Offsets are absolute."""

    reason: str
    notes: tuple[Note, ...] = ()


READ_ONLY = Refusal("It is bitcode, which irls shows but cannot write. Edit what `irls disassemble` prints instead.")


def _errors(document: Document, entities: Iterable[Entity]) -> list[Problem]:
    problems = (problem for entity in entities for problem in check_entity(document.module_of(entity), entity))
    return [problem for problem in problems if problem.severity == "error"]


def _only_in(document: Document, other: Document) -> list[Entity]:
    mine, theirs = ([entity for module in each.modules for entity in module.entities] for each in (document, other))
    texts = {entity.text for entity in theirs if entity not in document}
    return [entity for entity in mine if entity not in other and entity.text not in texts]


def _dated(document: Document) -> list[Entity]:
    """Those without an error that the newest release would reject."""
    code = ((module, each) for module in document.modules for each in module.entities if each.kind != "metadata")
    found = ((entity, check_entity(module, entity)) for module, entity in code)
    return [
        entity
        for entity, problems in found
        if any(each.accepted for each in problems) and all(each.severity != "error" for each in problems)
    ]


def checked(document: Document, change: Change) -> Change | Refusal:
    """`change`, unless the entities that it touches have an error afterwards that they did not have before.

    One that only some releases accept counts as touched, since a new word anywhere can rule those out.
    """
    after = document.edit(*change.edits)
    errors = _errors(after, [*_only_in(after, document), *(each for each in _dated(document) if each in after)])
    known = Counter(error.code for error in _errors(document, _only_in(document, after))) if errors else Counter()
    for error in errors:
        known[error.code] -= 1
        if known[error.code] < 0:
            return Refusal(f"The result would not be valid IR: {error.message.rstrip('.')}.")
    return change
