"""Deletes instructions, and replaces values with `poison` or with a new parameter.

%v = load i32, ptr %p    in    define void @f(ptr %p)    becomes    define void @f(ptr %p, i32 %v)
"""

from irls.document import Document
from irls.grammar.entity import Entity
from irls.grammar.lexer import Token
from irls.ir import types
from irls.ir.body import Body
from irls.ir.dialect import dialect_of
from irls.ir.instructions import Instruction
from irls.ir.words import PADS, PURE, TERMINATORS
from irls.refactor.cut.demands import leaves_for_good
from irls.refactor.cut.parameters import call_edits, fixed_signature
from irls.refactor.cut.removal import UNREACHABLE, Removal
from irls.refactor.cut.result import refusal_at
from irls.refactor.editor import FunctionEditor, Local, branch, location
from irls.refactor.result import Change, Refusal
from irls.refactor.statements import closer, item_start

_NO_PARAMETER = ("token", "x86_amx", "function")
"""The last is that of `call %Signature @f()`, as it is written."""


def only_computes(instruction: Instruction) -> bool:
    """Whether it does nothing but give its result, as far as its opcode shows."""
    is_plain_load = instruction.op == "load" and not instruction.form.flags
    return instruction.op in PURE or instruction.op in ("phi", "alloca") or is_plain_load


def _guaranteed_call(body: Body, last: int) -> int | None:
    """The call that cannot do without the `ret` at `last`."""
    own = ((index, body.instructions[index]) for index in range(body.blocks[body.block_of[last]].first, last))
    return next((index for index, each in own if "musttail" in each.form.flags or leaves_for_good(each)), None)


def delete_instructions(document: Document, entity: Entity, start: int, stop: int) -> Change | Refusal:
    """Their uses get `poison`. An invoke leaves a branch, and any other terminator `unreachable`."""
    removal, body = Removal(document, entity), entity.body
    for index in range(start, stop):
        each = body.instructions[index]
        if each.op in PADS:
            reason = f"A `{each.op}` must stay for as long as its block does. Delete the block instead."
            return refusal_at(document, entity, index, reason)
        if each.op == "unreachable" and stop - start == 1:
            return Refusal("A block needs a terminator, and `unreachable` is the least. Delete the block instead.")
        if each.op == "ret" and (call := _guaranteed_call(body, index)) is not None and call < start:
            return refusal_at(document, entity, call, "The call before it needs this `ret`. Delete the two together.")
        if each.op in TERMINATORS:
            ending = branch(each.normal_target, location(each)) if each.normal_target else UNREACHABLE
            removal.end_with(body.block_of[index], [ending])
        else:
            removal.delete(index)
    removal.sweep()
    what = body.names[start] or f"the {body.instructions[start].op}"
    return removal.change(f"Delete {what if stop - start == 1 else f'{stop - start} instructions'}")


def poison_value(document: Document, entity: Entity, name: str) -> Change | Refusal:
    """The value is a result or a parameter. An instruction that does more than compute it stays."""
    removal, index = Removal(document, entity), entity.body.defs.get(name)
    if name not in entity.body.users:
        return Refusal(f"Nothing uses `{name}`.")
    if index is not None and only_computes(entity.body.instructions[index]):
        removal.delete(index)
    else:
        removal.orphan(name)
        removal.editor.replace_uses(name, "poison")
    return removal.change(f"Replace {name} with poison")


def _type_at(tokens: list[Token], start: int) -> range:
    """The tokens of the first type at or after `start`."""
    while not (tokens[start].text in (*types.PRIMITIVES, "ptr", "[", "<", "{") or tokens[start].kind == "local"):
        if tokens[start].text[0] == "i" and tokens[start].text[1:].isdigit():
            break
        start += 1
    stop = (closer(tokens, start) if tokens[start].text in "[<{" else start) + 1
    while tokens[stop].text in ("*", "(", "addrspace"):
        stop = (closer(tokens, stop) if tokens[stop].text == "(" else stop) + 1
    return range(start, stop)


def _written_type(editor: FunctionEditor, name: str) -> str | None:
    """From a use. The IR model drops what a typed pointer points to, and a definition need not spell its type."""
    for user, slot in editor.body.users[name]:
        instruction, tokens = editor.body.instructions[user], editor.tokens(user)
        if instruction.callee == name and slot == len(instruction.arguments):
            continue
        operand = instruction.form.tokens[slot]
        # A phi's entry, or a comparison's second operand, has the first type of the statement.
        start = 0 if (start := item_start(tokens, operand)) == operand else start
        found = _type_at(tokens, start or 2 * bool(instruction.name))
        return " ".join(editor.text[tokens[found.start].start : tokens[found[-1]].end].split())
    return None


def value_to_parameter(document: Document, entity: Entity, name: str) -> Change | Refusal:
    """The parameter comes last, and each call passes `poison`. An instruction that does more than compute stays."""
    removal, body, module = Removal(document, entity), entity.body, document.module_of(entity)
    if name not in body.defs:
        return Refusal(f"`{name}` is a parameter already.")
    if name not in body.users:
        return Refusal(f"Nothing uses `{name}`.")
    if refusal := fixed_signature(document, entity):
        return refusal
    editor, instruction = removal.editor, body.instructions[body.defs[name]]
    type_ = module.scope.result_type(instruction.form)
    if type_ is None or module.scope.resolve(type_).kind in _NO_PARAMETER:
        return Refusal(f"A parameter cannot have the type of `{name}`.")
    if any("inalloca" in parameter.attributes for parameter in body.parameters):
        return Refusal("The `inalloca` parameter must stay the last.")
    if entity.header and "naked" in module.scope.attributes(entity.header.attributes):
        return Refusal("A `naked` function cannot use a parameter. Strip the attributes first.")
    hides_pointee = "ptr" in type_.text and dialect_of(each.text for each in module.entities).typed_pointers
    if (spelled := _written_type(editor, name) if hides_pointee else type_.text) is None:
        return Refusal(f"With typed pointers, irls reads the type of `{name}` from a use, and it is only called.")
    if only_computes(instruction):
        removal.delete(body.defs[name])
        editor.add_parameter(spelled, name)
    else:
        removal.orphan(name)
        editor.add_parameter(spelled, parameter := editor.fresh(name, "in"))
        editor.replace_uses(name, Local(parameter))
    edits = call_edits(document, entity, len(body.parameters), spelled)
    return removal.change(f"Replace {name} with a new parameter", *edits)
