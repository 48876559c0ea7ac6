"""Quick fixes for an operand of the wrong type: write the type that it has, or cast it to the type that is written.

    %r = add i64 %v, 1    =>    %r = add i32 %v, 1    or    %v.i64 = sext i32 %v to i64
                                                            %r = add i64 %v.i64, 1

Each is tried on the text, and offered only if it leaves its statement without an error.
"""

from collections.abc import Iterator
from itertools import count

from irls import verify
from irls.document import Document
from irls.grammar import lexer
from irls.grammar.entity import Entity
from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import bare, is_local, is_numbered, spell_name
from irls.refactor.statements import inserted
from irls.text import Edit, Fix, Span

_BETWEEN_KINDS = {
    ("int", "float"): ("sitofp", "uitofp"),
    ("float", "int"): ("fptosi", "fptoui"),
    ("ptr", "int"): ("ptrtoint",),
    ("int", "ptr"): ("inttoptr",),
    ("ptr", "ptr"): ("addrspacecast",),
}
_MOST_OPERANDS = 3
"""Each fix costs a check of the function."""


def _casts(own: Type, wanted: Type) -> tuple[str, ...]:
    source, target = own.scalar, wanted.scalar
    if own.with_scalar(target) is not wanted:
        return ("bitcast",)
    if source.kind == target.kind == "int":
        return ("trunc",) if source.size > target.size else ("zext", "sext") if source.size == 1 else ("sext", "zext")
    if source.kind == target.kind == "float":
        return ("fptrunc" if source.size > target.size else "fpext",)
    return _BETWEEN_KINDS.get((source.kind, target.kind), ())


def _type_of(scope: Lookup, entity: Entity, name: str) -> Type | None:
    body = entity.body
    if name in body.parameter_index:
        return body.parameters[body.parameter_index[name]].type
    return scope.result_type(body.instructions[body.defs[name]].form) if name in body.defs else None


def _type_span(entity: Entity, index: int, slot: int) -> Span | None:
    """Where an operand's type is written: the last place before it, since two operands may share one."""
    form, tokens = entity.body.instructions[index].form, lexer.tokens(entity.text, entity.body.span(index))
    spelled = [token.text for token in lexer.scan(form.types[slot].text)]
    for first in range(form.tokens[slot] - len(spelled), -1, -1):
        if [token.text for token in tokens[first : first + len(spelled)]] == spelled:
            return tokens[first].start, tokens[first + len(spelled) - 1].end
    return None


def _new_name(entity: Entity, name: str, type_: Type, apart: int) -> str:
    """`apart` tells the casts of one phi from each other."""
    body = entity.body
    stem = f"{'cast' if is_numbered(name) else bare(name)}.{type_.scalar.text.split()[0]}"
    names = (spell_name("%", f"{stem}.{number}" if number else stem) for number in count())
    free = (new for new in names if all(new not in taken for taken in (body.defs, body.labels, body.parameter_index)))
    return next(new for number, new in enumerate(free) if number == apart)


def _cast(document: Document, entity: Entity, index: int, slots: list[int], own: Type, op: str) -> tuple[Edit, ...]:
    """A phi's operand is cast at the end of the block that it comes from."""
    body = entity.body
    instruction = body.instructions[index]
    name, wanted = str(instruction.args[slots[0]]), instruction.form.types[slots[0]]
    blocks = {entry.slot: body.labels.get(entry.source) for entry in instruction.entries}
    places: dict[int, list[int]] = {}
    for slot in slots:
        block = blocks.get(slot)
        places.setdefault(index if block is None else body.blocks[block].stop - 1, []).append(slot)
    edits = []
    for number, (before, served) in enumerate(places.items()):
        new = _new_name(entity, name, wanted, number)
        statement = f"{new} = {op} {own} {name} to {wanted}"
        edits.append(inserted(entity.text, body.starts[before], [statement], document.newline))
        edits += [Edit(*entity.operand_span(index, slot), new) for slot in served]
    return tuple(edits)


def _operand_fixes(document: Document, entity: Entity, index: int) -> Iterator[Fix]:
    scope, instruction = document.module_of(entity).scope, entity.body.instructions[index]
    wrong: dict[tuple[str, Type, Type], list[int]] = {}
    for slot, (value, wanted) in enumerate(zip(instruction.args, instruction.form.types, strict=True)):
        if is_local(value) and (own := _type_of(scope, entity, str(value))) and own is not wanted:
            wrong.setdefault((str(value), own, wanted), []).append(slot)
    for (name, own, wanted), slots in list(wrong.items())[:_MOST_OPERANDS]:
        if spans := {span for slot in slots if (span := _type_span(entity, index, slot))}:
            yield Fix(f"Change `{wanted}` to `{own}`", tuple(Edit(*span, own.text) for span in sorted(spans)))
        for op in _casts(own, wanted):
            yield Fix(f"Cast `{name}` to `{wanted}` with `{op}`", _cast(document, entity, index, slots, own, op))


def _return_fixes(document: Document, entity: Entity, index: int) -> Iterator[Fix]:
    """For a `ret` whose own type is not the function's."""
    instruction, header = entity.body.instructions[index], entity.header
    if header is None or (value := instruction.returned) is None:
        return
    own, wanted = instruction.form.types[0], header.type.parts[0]
    if own is not wanted and (span := _type_span(entity, index, 0)):
        retyped = Edit(*span, wanted.text)
        yield Fix(f"Change `{own}` to `{wanted}`", (retyped,))
        for op in _casts(own, wanted) if is_local(value) else ():
            new = _new_name(entity, str(value), wanted, 0)
            statement = f"{new} = {op} {own} {value} to {wanted}"
            cast = inserted(entity.text, entity.body.starts[index], [statement], document.newline)
            edits = (cast, retyped, Edit(*entity.operand_span(index, 0), new))
            yield Fix(f"Cast `{value}` to `{wanted}` with `{op}`", edits)


def _errors(document: Document, start: int) -> list[int]:
    """The starts of those in the function at `start`, within it."""
    entity, _ = document.entity_at(start) or (None, 0)
    problems = verify.check_entity(document.module_of(entity), entity) if entity else ()
    return [problem.start for problem in problems if problem.severity == "error"]


def retyping_fixes(document: Document, entity: Entity, index: int) -> list[Fix]:
    """With absolute offsets. A changed type may show the next mistake further on; a cast may add none."""
    base, found = document.start_of(entity), []
    before = len(_errors(document, base))
    for title, edits in [*_operand_fixes(document, entity, index), *_return_fixes(document, entity, index)]:
        placed = tuple(edit.shifted(base) for edit in edits)
        start, end = (
            at + sum(len(edit.text) - edit.end + edit.start for edit in edits if edit.end <= at)
            for at in entity.body.span(index)
        )
        errors = _errors(document.edit(*placed), base)
        if not any(start <= at < end for at in errors) and (title.startswith("Change") or len(errors) <= before):
            found.append(Fix(title, placed))
    return found
