"""Constants that front ends spell in a way which the solver does not fold: `sizeof` as an offset from null, and a load
of a `constant` global. A question looks at a fixed depth of operands, which bounds its recursion.
"""

from irls.analysis.control.constants import FOLDED, fold, literal
from irls.analysis.control.flow import Flow
from irls.analysis.solve.linkage import is_final
from irls.ir.definitions import Variable
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Const, Value, is_global, is_local

MOST_DEPTH = 4


def _initial(scope: Scope, name: str, type_: Type) -> int | None:
    """A query."""
    found = scope.definition(name)
    if not isinstance(found, Variable) or found.kind != "constant" or found.type is not type_:
        return None
    is_settled = is_final(scope, found) and "externally_initialized" not in found.words
    return literal(found.initializer, type_) if is_settled and found.initializer else None


def _from_null(scope: Lookup, pointer: Value) -> int | None:
    if not isinstance(pointer, Const) or pointer.op != "getelementptr" or pointer.type is None:
        return None
    types, values = zip(*pointer.operands, strict=True)
    offset = scope.gep_offset(pointer.type, types[1:], values[1:]) if values[0] == "null" else None
    return None if offset is None or offset.variable else offset.constant


def number(flow: Flow, scope: Lookup, value: Value, type_: Type, depth: int = 0) -> int | None:
    """Unsigned, as `Constants.of` gives it."""
    if (known := flow.constants.of(value, type_)) is not None or type_.kind != "int" or depth > MOST_DEPTH:
        return known
    places = flow.summary.places
    if isinstance(value, Const):
        offset = _from_null(scope, value.operands[0].value) if value.op == "ptrtoint" else None
        return None if offset is None else offset % (1 << type_.size)
    if (found := places.defining(value)) is None:
        return None
    op, _, form, args, _ = found[1]
    if op == "ptrtoint":
        root, offset, stride, _ = places.place(args[0])
        return offset % (1 << type_.size) if root == "null" and not stride and not form.types[0].size else None
    if op == "load" and value in places.copies:
        return number(flow, scope, places.copies[str(value)], type_, depth + 1)
    if op == "load":
        return scope.ask(_initial, args[0], type_) if is_global(args[0]) and not form.flags else None
    if op in ("sub", "xor") and args[0] == args[1] and is_local(args[0]):
        return 0
    if op in ("and", "mul") and "0" in args:
        return 0
    if op not in FOLDED or (first := number(flow, scope, args[0], form.types[0], depth + 1)) is None:
        return None
    others = (number(flow, scope, *each, depth + 1) for each in zip(args[1:], form.types[1:], strict=True))
    return fold(form, [first, *others])
