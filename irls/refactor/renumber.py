"""Puts the numbered values of a function in order, or gives them all names."""

from itertools import count

from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.values import is_numbered
from irls.refactor.check_lines import with_numbers
from irls.refactor.editor import FunctionEditor
from irls.refactor.numbering import definitions, number_in_doubt
from irls.refactor.result import Change, Refusal, checked

_STEMS = {"parameter": "%arg", "block": "%bb", "result": "%v"}


def _editor(document: Document, entity: Entity) -> FunctionEditor | Refusal:
    if entity.kind != "function" or entity.header is None or entity.body.broken:
        return Refusal(f"`{entity.name}` has a statement that does not parse, so some numbers cannot be found.")
    return number_in_doubt(document, entity) or FunctionEditor(document, entity)


def renumber(document: Document, entity: Entity) -> Change | Refusal:
    change = renumbering(document, entity)
    return change if isinstance(change, Refusal) else checked(document, change)


def name_values(document: Document, entity: Entity) -> Change | Refusal:
    change = naming(document, entity)
    return change if isinstance(change, Refusal) else checked(document, change)


def renumbering(document: Document, entity: Entity) -> Change | Refusal:
    """Has no edits where the numbers are consecutive already."""
    if isinstance(editor := _editor(document, entity), Refusal):
        return editor
    editor.renumber()
    return with_numbers(document, entity, Change(f"Renumber the values of {entity.name}", editor.edits()))


def naming(document: Document, entity: Entity) -> Change | Refusal:
    """A name keeps the number in it (`%arg0`, `%bb2`, `%v3`), so that the function still reads as it did."""
    if isinstance(editor := _editor(document, entity), Refusal):
        return editor
    defined = definitions(document, entity)
    taken = {each.name for each in defined}
    for old, kind, position, _ in defined:
        if is_numbered(old):
            stem = "%entry" if (kind, position) == ("block", 0) else _STEMS[kind] + old[1:].partition("?")[0]
            new = next(name for n in count() if (name := f"{stem}.{n}" if n else stem) not in taken)
            taken.add(new)
            editor.rename(old, new)
    return with_numbers(document, entity, Change(f"Name the values of {entity.name}", editor.edits()))
