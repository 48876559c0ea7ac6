"""Which number stands for what: among the locals of a function, and among the globals of a module."""

import re
from collections.abc import Collection
from typing import Literal, NamedTuple

from irls.document import Document, Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.values import is_numbered
from irls.names import NUMBERED_GLOBAL, numbered_globals, written_names
from irls.refactor.result import Refusal
from irls.text import Edit, Note, Span

_RESULT = re.compile(rf"%{lexer.NAME}")


class Defined(NamedTuple):
    name: str
    kind: Literal["parameter", "block", "result"]
    position: int
    span: Span | None
    """Of the name, with a label's colon. None where its number is left unwritten."""


def definitions(document: Document, entity: Entity) -> list[Defined]:
    """The parameters, blocks and results, in the order of the text.

    A call typed in without a result takes the number that the next line writes. The uses mean the written one, so the
    unwritten one is given a name that nothing mentions.
    """
    body, found = entity.body, []
    if entity.header:
        # Only the module can tell that `call %F @f()` gives nothing, and so takes no number.
        _, body = entity.built(document.module_of(entity).scope)
        tokens = lexer.tokens(entity.text, entity.statements[0][1:])
        for position, parameter in enumerate(entity.header.parameters):
            span = tokens[parameter.token][2:] if parameter.named else None
            found.append(Defined(parameter.name, "parameter", position, span))
    for number, block in enumerate(body.blocks):
        found.append(Defined(block.name, "block", number, block.label))
        for index in range(block.first, block.stop):
            if name := body.names[index]:
                written = _RESULT.match(entity.text, body.starts[index])
                found.append(Defined(name, "result", index, written.span() if written else None))
    taken = {each.name for each in found if each.span}
    for at, each in enumerate(found):
        if each.span is None and each.name in taken:
            found[at] = each._replace(name=f"{each.name}?{at}")
        taken.add(each.name)
    return found


def numbers(document: Document, entity: Entity) -> list[str]:
    return [each.name for each in definitions(document, entity) if is_numbered(each.name)]


def has_gaps(document: Document, entity: Entity) -> bool:
    return any(name != f"%{number}" for number, name in enumerate(numbers(document, entity)))


def number_in_doubt(document: Document, entity: Entity) -> Refusal | None:
    """None if every number that the function uses means one value, so that it can be renumbered."""
    start, spans = document.start_of(entity), dict[str, Span | None]()
    for name, _, _, span in definitions(document, entity):
        if is_numbered(name) and (first := spans.setdefault(name, span)) and span and first != span:
            notes = tuple(Note("Defined here", start + a, start + b) for a, b in (first, span))
            return Refusal(f"`{name}` is defined twice, so its uses could mean either.", notes)
    for found in written_names(document.module_of(entity), entity):
        name, owner = found.symbol
        if owner is entity and is_numbered(name) and name not in spans:
            note = Note("Used here", start + found.start, start + found.end)
            return Refusal(f"`{found.text}` is not defined, and could come to mean another value.", (note,))
    return None


def close_global_gaps(document: Document, module: Module, leaving: Collection[Entity]) -> list[Edit] | Refusal:
    """Renumbers the other globals, once those that are `leaving` have no number any more."""
    numbered = numbered_globals(module)
    staying = [name for name, entity in numbered.items() if entity not in leaving]
    mapping = {name: f"@{number}" for number, name in enumerate(staying) if name != f"@{number}"}
    edits = []
    for entity in module.entities if mapping and len(staying) < len(numbered) else ():
        start = document.start_of(entity)
        for (name, _), _, first, last in written_names(module, entity) if NUMBERED_GLOBAL.search(entity.text) else ():
            if name in mapping:
                edits.append(Edit(start + first, start + last, mapping[name]))
            elif NUMBERED_GLOBAL.match(name) and name not in numbered:
                note = Note("Used here", start + first, start + last)
                return Refusal(f"`{name}` is not defined, and could come to mean another global.", (note,))
    return edits
