"""What must stand above what. LLVM reads a module once, from the top, and takes a type that it has not met for an
opaque struct. A module as LLVM prints it costs one look at the kind of each entity.
"""

from collections.abc import Iterator

from irls.document import Module
from irls.grammar.entity import Entity
from irls.grammar.lexer import scan
from irls.grammar.sections import TARGET
from irls.ir.definitions import Header, TypeDefinition, Variable
from irls.ir.instructions import Instruction, accessed_type
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Const, Value, canonical
from irls.text import Problem, Span
from irls.verify.faults import Fault, Report, first_line, lately, quote
from irls.verify.releases.verdicts import settled

_OPENING = (*TARGET, "source_filename")
_Need = tuple[Type, str, bool]
"""A type whose body must be known, what needs it, and whether early releases do without."""


def _late_target(module: Module) -> Iterator[tuple[Entity, Problem]]:
    has_begun = False
    for entity in module.entities:
        if entity.name not in _OPENING:
            has_begun = has_begun or (entity.kind != "text" and not entity.problems)
        elif has_begun:
            word = entity.name if entity.name == "source_filename" else f"target {entity.name}"
            message = f"`{word}` must come before every definition and declaration"
            yield entity, Problem(*first_line(entity.text, (0, len(entity.text))), "order", message)


def _named_types(_: Lookup, entity: Entity) -> dict[str, Span]:
    """Where each is first written."""
    body = entity.body
    statements = [(definition.type_tokens, (start, end)) for definition, start, end in entity.statements]
    statements += [(each.form.type_tokens, body.span(at)) for at, each in enumerate(body.instructions)]
    found: dict[str, Span] = {}
    for indices, span in statements:
        for index, token in enumerate(scan(entity.text, *span)) if indices else ():
            if index in indices:
                found.setdefault(canonical(token.text), (token.start, token.end))
    return found


def _constant_needs(type_: Type, value: Value) -> Iterator[_Need]:
    stack = [(type_, value)]
    while stack:
        type_, value = stack.pop()
        if isinstance(value, Const):
            stack += value.operands
            if value.op == "getelementptr" and value.type and len(value.operands) > 1:
                yield value.type, "`getelementptr`", False
            elif value.op in ("struct", "packed") and value.operands:
                yield type_, "this constant", False
        elif value in ("zeroinitializer", "undef", "poison"):
            yield type_, f"`{value}`", True


def _instruction_needs(instruction: Instruction) -> Iterator[_Need]:
    op, _, form, args, _ = instruction
    if op in ("load", "store"):
        yield accessed_type(form), f"`{op}`", bool(form.align)
    elif form.type and ((op == "alloca" and not form.align) or (op == "getelementptr" and len(args) > 1)):
        yield form.type, f"`{op}`", False
    elif op in ("extractvalue", "insertvalue"):
        yield form.types[0], f"`{op}`", False
    for type_, value in zip(form.types, args, strict=False):
        yield from _constant_needs(type_, value)


def _needs(_: Lookup, entity: Entity) -> list[tuple[_Need, Span]]:
    found: list[tuple[_Need, Span]] = []
    for definition, start, end in entity.statements:
        if isinstance(definition, Header):
            found += [((each.type, "a parameter", True), (start, end)) for each in definition.parameters]
        elif isinstance(definition, Variable) and definition.initializer:
            found += [(need, (start, end)) for need in _constant_needs(definition.type, definition.initializer)]
    for at, instruction in enumerate(entity.body.instructions):
        found += [(need, entity.body.span(at)) for need in _instruction_needs(instruction)]
    return [each for each in found if "%" in each[0][0].text]


def _unread_part(module: Module, whole: Type, below: set[str]) -> str | None:
    """A type defined further down, without which `whole` has no size."""
    stack, seen = [whole], {whole}
    while stack:
        top = stack.pop()
        if top.kind == "named" and top.text in below:
            return top.text
        found = module.scope.definition(top.text) if top.kind == "named" else None
        parts = (found.type,) if isinstance(found, TypeDefinition) else top.parts * (top.kind in ("array", "struct"))
        stack += [part for part in parts if part not in seen]
        seen.update(parts)
    return None


def _early_uses(module: Module, entity: Entity, aliases: set[str], structs: set[str]) -> list[Problem]:
    """Takes what it reports out of the two sets, so that a type draws one error."""
    report = Report(entity.text)
    for name, span in entity.cached(module.scope, _named_types).items() if aliases else ():
        if name in aliases:
            aliases.remove(name)
            message = f"{quote(name)} is no struct, so it must be defined above its first use"
            report.add(Fault("order", message, name, see=name), span)
    for (type_, user, is_recent), span in entity.cached(module.scope, _needs) if structs else ():
        is_member = user in ("this constant", "`extractvalue`", "`insertvalue`")
        late = type_.text if is_recent or is_member else _unread_part(module, type_, structs)
        if late and late in structs:
            structs.remove(late)
            fault = Fault("order", f"{quote(late)} must be defined above this, since {user} needs its body", late)
            report.add((lately(fault) if is_recent else fault)._replace(see=late), span)
    return report.problems


def check_order(module: Module) -> Iterator[tuple[Entity, Problem]]:
    if module.is_dump:
        return
    yield from _late_target(module)
    aliases, structs, has_begun = set[str](), set[str](), False
    for entity in module.entities:
        if entity.kind != "type":
            has_begun = has_begun or entity.kind in ("function", "declaration", "variable")
        elif module.symbols.get(entity.name) is entity and (entity.is_alias or has_begun):
            found = entity.definition
            if isinstance(found, TypeDefinition) and found.type.kind != "opaque":
                (aliases if entity.is_alias else structs).add(entity.name)
    for entity in module.entities:
        if not aliases and not structs:
            return
        if entity.kind == "type":
            aliases.discard(entity.name)
            structs.discard(entity.name)
        if "%" in entity.text:
            for problem in _early_uses(module, entity, aliases, structs):
                yield from ((entity, each) for each in settled(module, problem))
