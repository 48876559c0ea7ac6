"""What some intrinsics ask of their surroundings beyond their types. A cut must meet that, or be refused."""

from collections.abc import Iterable, Iterator

from irls.grammar.entity import Entity
from irls.ir.instructions import Instruction
from irls.ir.types import VOID
from irls.ir.values import leaves

_NEED_THEIR_OPERAND = (
    "@llvm.amdgcn.init.exec.from.input",
    "@llvm.callbr.landingpad",
    "@llvm.coro.id",
    "@llvm.gcroot",
    "@llvm.localescape",
    "@llvm.stackprotector",
    "@llvm.x86.seh.",
)
_NEED_AN_ATTRIBUTE = {
    "@llvm.amdgcn.cs.chain": "inreg",
    "@llvm.amdgcn.init.exec.from.input": "inreg",
    **{f"@llvm.{name}.element.unordered.atomic": "align" for name in ("memcpy", "memmove", "memset")},
}


def calls(instruction: Instruction, *prefixes: str) -> bool:
    return isinstance(callee := instruction.callee, str) and callee.startswith(prefixes)


def needs_its_operands(instruction: Instruction) -> bool:
    """Whether it takes only an alloca, a parameter or a callbr where it has one, and so neither poison nor another."""
    return calls(instruction, *_NEED_THEIR_OPERAND)


def leaves_for_good(instruction: Instruction) -> bool:
    """Whether the next instruction must return its very result."""
    return calls(instruction, "@llvm.experimental.deoptimize")


def recovered_frames(entities: Iterable[Entity]) -> Iterator[tuple[str, Entity, int]]:
    """Each function that an `llvm.localrecover` names, and that call. It must have a body, and its `localescape`."""
    for entity in (each for each in entities if "localrecover" in each.text):
        for index, instruction in enumerate(entity.body.instructions):
            if calls(instruction, "@llvm.localrecover"):
                yield from ((name, entity, index) for name in leaves(instruction.arguments[0]))


def needed_attributes(entity: Entity) -> set[str]:
    """Those that its calls cannot do without, on their arguments or on its own parameters."""
    own = entity.body.instructions
    return {word for name, word in _NEED_AN_ATTRIBUTE.items() if any(calls(each, name) for each in own)}


def attaches_to_void(entity: Entity) -> bool:
    """Whether a call without a result has an attached call. Only `noreturn`, on it or its callee, allows that."""
    own = entity.body.instructions if "clang.arc.attachedcall" in entity.text else ()
    bundled = (each.form for each in own if each.form.call and each.form.call.bundles)
    return any(form.result is VOID for form in bundled)
