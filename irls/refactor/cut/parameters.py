"""Deletes a parameter, and keeps the direct calls of a function in step with its parameters."""

from collections.abc import Iterator

from irls.document import Document, Module
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.dialect import dialect_of
from irls.ir.values import bare
from irls.names import Symbol, occurrences
from irls.refactor.cut.removal import Removal
from irls.refactor.cut.result import absolute, refusal_at
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import arguments_opener, list_items, outermost, with_item, without_items
from irls.text import Edit, Note

_COUNT_PARAMETERS = ("allocsize", '"modular-format"', "preallocated")
_ZEROED = '"alloc-variant-zeroed"'


def _calls(document: Document, function: Entity) -> Iterator[tuple[Entity, int]]:
    """Those of the function's own type. With opaque pointers any other stays valid."""
    assert function.header
    users = dict.fromkeys(each.entity for each in occurrences(document.module_of(function), Symbol(function.name)))
    for entity in users:
        for index, instruction in enumerate(entity.body.instructions):
            if instruction.callee == function.name and instruction.form.type is function.header.type:
                yield entity, index


def _has_zeroed_twin(module: Module, function: Entity) -> bool:
    if not any(_ZEROED in entity.text for entity in module.entities):
        return False
    for entity in module.entities:
        twin = module.scope.attributes(entity.header.attributes).get(_ZEROED) if entity.header else None
        if twin is not None and (entity is function or twin == bare(function.name)):
            return True
    return False


def fixed_signature(document: Document, function: Entity) -> Refusal | None:
    module = document.module_of(function)
    if bare(function.name).startswith("llvm."):
        return Refusal("An intrinsic has the parameters that LLVM gives it.")
    if _has_zeroed_twin(module, function):
        return Refusal(f"`{_ZEROED}` pairs `{function.name}` with a function of its type. Strip the attributes first.")
    own = ((function, index) for index in range(len(function.body.instructions)))
    for entity, index in (*own, *_calls(document, function)):
        if "musttail" in entity.body.instructions[index].form.flags:
            reason = "A `musttail` call needs its caller and its callee to have the same parameters. Delete it first."
            return refusal_at(document, entity, index, reason)
    if dialect_of(entity.text for entity in module.entities).typed_pointers:
        known = {(function, function.name_span[0])}
        for entity, index in _calls(document, function):
            known.add((entity, entity.operand_span(index, len(entity.body.instructions[index].arguments))[0]))
        for _, entity, start, end in occurrences(module, Symbol(function.name)):
            if (entity, start) not in known:
                note = Note("Its address is taken", document.start_of(entity) + start, document.start_of(entity) + end)
                return Refusal(f"With typed pointers, the address of `{function.name}` would change its type.", (note,))
    return None


def call_edits(document: Document, function: Entity, position: int, added: str | None = None) -> Iterator[Edit]:
    """Each call loses the argument at `position`, or gains a `poison` of the type `added` there."""
    for entity, index in _calls(document, function):
        call, tokens = entity.body.instructions[index], lexer.tokens(entity.text, entity.body.span(index))
        lists = {arguments_opener(tokens, call): f"{added} poison"}
        before = list(outermost(tokens, 0, call.form.tokens[len(call.arguments)]))
        if tokens[before[-1]].text == ")" and tokens[before[-3]].text not in ("addrspace", "target"):
            # The call spells the function's type.
            lists[before[-2]] = str(added)
        for opener, item in lists.items():
            if added:
                edits = [with_item(tokens, opener, position, item)]
            else:
                edits = without_items(entity.text, tokens, list_items(tokens, opener), [position])
            yield from absolute(document, entity, edits)


def delete_parameter(document: Document, entity: Entity, position: int) -> Change | Refusal:
    """Of a definition or a declaration. Its uses get `poison`."""
    assert entity.header
    if refusal := fixed_signature(document, entity):
        return refusal
    if entity.header.convention == "x86_intrcc" and position == 0 and len(entity.header.parameters) > 1:
        return Refusal("An interrupt handler takes its frame first. Delete the other parameter first.")
    calls = (caller.body.instructions[index].form.call for caller, index in _calls(document, entity))
    for written in (entity.header.attributes, *(call.attributes for call in calls if call)):
        attributes = document.module_of(entity).scope.attributes(written)
        if word := next((word for word in _COUNT_PARAMETERS if word in attributes), None):
            return Refusal(f"`{word}` counts the parameters of `{entity.name}`. Strip the attributes first.")
    removal, name = Removal(document, entity), entity.header.parameters[position].name
    removal.editor.delete_parameter(position)
    removal.orphan(name)
    return removal.change(f"Delete the parameter {name}", *call_edits(document, entity, position))
