"""The quick fix that declares a missing global as its first use suggests."""

from bisect import bisect_right

from irls.document import Document
from irls.grammar.entity import Entity
from irls.ir.instructions import accessed_type
from irls.text import Edit, Fix
from irls.verify.faults import quote


def _declaration(entity: Entity, name: str, offset: int) -> str:
    index = bisect_right(entity.body.starts, offset) - 1
    held = "i8"
    if index >= 0:
        instruction = entity.body.instructions[index]
        form = instruction.form
        if form.call and form.type and instruction.callee == name:
            result = form.type.parts[0].text
            convention = "" if form.call.convention == "ccc" else f"{form.call.convention} "
            return f"declare {convention}{result} {name}{form.type.text[len(result) + 1 :]}"
        if instruction.address == name:
            held = accessed_type(form).text
    return f"{name} = external global {held}"


def declare(document: Document, name: str, offset: int) -> tuple[Fix, ...]:
    """The new line goes after the entity that holds the use, so that it takes no comment away from that."""
    found = document.entity_at(offset)
    if found is None or name[:1] != "@" or name[1].isdigit():
        return ()
    entity, start = found
    declaration = _declaration(entity, name, offset - start)
    # A typed pointer's pointee is not kept, and LLVM 14 does not take `ptr` in its place.
    if "ptr" in declaration.replace(name, "") and "ptr" not in entity.text:
        return ()
    end = start + (min(entity.body.closing + 1, len(entity.text)) if entity.body.blocks else len(entity.text.rstrip()))
    line, _ = document.position(end)
    rest = document.slice(end, document.offset(line, len(document.line(line))))
    end += len(rest) if rest.lstrip().startswith(";") else 0
    return (Fix(f"Declare {quote(name)}", (Edit(end, end, document.newline * 2 + declaration),)),)
