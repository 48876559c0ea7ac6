"""The type that an instruction or a constant expression gives, as far as its own text tells."""

from collections.abc import Sequence

from irls.ir import types, words
from irls.ir.types import Type

_WITHOUT_RESULT = (words.TERMINATORS - words.CALLS - {"catchswitch"}) | {"store", "fence", "uselistorder"}


def result_of(op: str, operands: Sequence[Type], written: Type | None, space: int = 0) -> Type | None:
    if op in _WITHOUT_RESULT or op[0] == "#":
        return types.VOID
    if op == "alloca":
        return types.pointer(space)
    if op == "getelementptr":
        lanes = next((type_ for type_ in operands if type_.kind == "vector"), operands[0])
        return lanes.with_scalar(operands[0].scalar)
    if written:
        return written.parts[0] if op in words.CALLS else written
    if op in words.PADS:
        return types.TOKEN
    match op:
        case "icmp" | "fcmp":
            return operands[0].with_scalar(types.I1)
        case "select" | "atomicrmw":
            return operands[1]
        case "cmpxchg":
            return types.struct((operands[1], types.I1))
        case "extractelement":
            return operands[0].scalar
        case "shufflevector":
            return operands[2].with_scalar(operands[0].scalar)
        case "extractvalue":
            return None
    return operands[0]
