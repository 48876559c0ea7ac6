"""Which types are valid, sized and equal.

Types reach here resolved, but for aliases too long to expand. `same` sees through those one level at a time.
"""

from irls.ir import types
from irls.ir.definitions import TypeDefinition
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.verify.faults import Fault, counted, quote, undefined

_NO_FIELD = ("void", "label", "metadata", "function", "token")
_TARGET_TYPES = {
    "spirv.IntegralConstant": "unsized",
    "spirv.Literal": "unsized",
    "aarch64.svcount": "scalable",
    "riscv.vector.tuple": "scalable",
}
_TARGETS = ("spirv.", "dx.", "aarch64.", "riscv.", "amdgcn.", "amdgpu.", "wasm.", "llvm.")
"""A target type of any other name has no size."""
_TARGET_PARAMETERS = {"aarch64.svcount": (0, 0), "riscv.vector.tuple": (1, 1), "amdgcn.named.barrier": (0, 1)}
"""How many types and numbers follow the name."""


def _target_name(type_: Type) -> str:
    return type_.text.split('"')[1]


def _unalias(scope: Lookup, type_: Type) -> Type:
    body = scope.resolve(type_)
    return type_ if body.kind in ("struct", "opaque") else body


def plain(scope: Lookup, type_: Type) -> Type:
    return scope.built_type(type_)


def same(scope: Lookup, one: Type, other: Type) -> bool:
    stack, seen = [(one, other)], set()
    while stack:
        pair = stack.pop()
        if pair[0] is pair[1] or pair in seen:
            continue
        seen.add(pair)
        one, other = _unalias(scope, pair[0]), _unalias(scope, pair[1])
        if one is other:
            continue
        if not one.parts or one.kind == "target" or len(one.parts) != len(other.parts):
            return False
        if (one.kind, one.size, one.flag) != (other.kind, other.size, other.flag):
            return False
        stack += zip(one.parts, other.parts, strict=True)
    return True


def _known_contents(_: Scope) -> dict[Type, frozenset[str]]:
    return {}


def _own_kind(scope: Scope, type_: Type, held: frozenset[str]) -> str:
    if type_.kind == "target":
        name = _target_name(type_)
        return _TARGET_TYPES.get(name, "target" if name.startswith(_TARGETS) else "unsized")
    if type_.kind == "struct" and "scalable" in held:
        # Only a tuple of one scalable vector type has a size.
        is_tuple = all(
            scope.resolve(part).kind == "vector" and same(scope, part, type_.parts[0]) for part in type_.parts
        )
        return "struct" if is_tuple else "unsized"
    return (
        "scalable" if type_.kind == "vector" and type_.flag else "unknown" if is_unknown(scope, type_) else type_.kind
    )


def contents(scope: Scope, wanted: Type) -> frozenset[str]:
    """The kinds of all that a value of the type holds, with `unknown`, `scalable`, `unsized`, and `itself` for a type
    inside itself.

    Named types can nest without bound, so parts come first, on a stack, and each is worked out once for the module.
    """
    known, entered, stack = scope.ask(_known_contents), set(), [wanted]
    while stack:
        top = stack[-1]
        if top in known:
            stack.pop()
            continue
        found = scope.definition(top.text) if top.kind == "named" else None
        parts = (found.type,) if isinstance(found, TypeDefinition) else top.parts * (top.kind in ("array", "struct"))
        if top in entered:
            held = frozenset[str]().union(*[known.get(part, ("itself",)) for part in parts])
            known[top] = held | {_own_kind(scope, top, held)}
        else:
            entered.add(top)
            stack += [part for part in parts if part not in entered]
    return known[wanted]


def is_sized(scope: Lookup, type_: Type) -> bool:
    """A type that is not defined gets the benefit of the doubt."""
    return scope.ask(contents, type_).isdisjoint((*_NO_FIELD, "opaque", "unsized", "itself"))


def is_first_class(type_: Type) -> bool:
    return type_.kind not in ("void", "function")


def _part_fault(whole: Type, position: int, part: Type) -> str:
    match whole.kind:
        case "vector" if not 0 < whole.size < 2**32:
            return f"A vector has 1 to 2^32 - 1 elements, found {whole.size}"
        case "vector" if part.kind not in ("int", "byte", "float", "ptr", "target"):
            return f"A vector holds integers, bytes, floats or pointers, found {quote(part)}"
        case "vector" if part.kind == "target" and not _target_name(part).startswith(_TARGETS):
            return f"A vector cannot hold {quote(part)}"
        case "array" if part.kind in (*_NO_FIELD, "x86_amx"):
            return f"An array cannot hold {quote(part)}"
        case "struct" if part.kind in _NO_FIELD:
            return f"A struct cannot hold {quote(part)}"
        case "function" if position == 0 and part.kind in ("function", "label", "metadata"):
            return f"A function cannot return {quote(part)}"
        case "function" if position and not is_first_class(part):
            return f"A function cannot take {quote(part)}"
    return ""


def space_fault(scope: Lookup, space: int) -> Fault | None:
    if space >= 0 or (name := types.space_name(space)) in scope.layout.spaces:
        return None
    message = f'The data layout has no address space named "{name}", as in `p3({name}):32:32`'
    return Fault("invalid-type", message, f'"{name}"')


def _target_fault(type_: Type) -> Fault | None:
    wanted = _TARGET_PARAMETERS.get(name := _target_name(type_))
    numbers = type_.text.count(",") - len(type_.parts) - sum(part.text.count(",") for part in type_.parts)
    if wanted is None or wanted == (len(type_.parts), numbers):
        return None
    return Fault("invalid-type", f"`{name}` takes {counted(wanted[0], 'type')} and {counted(wanted[1], 'number')}")


def type_fault(scope: Scope, type_: Type) -> Fault | None:
    """Of the type as it is written. A named type's body is checked where that is defined."""
    stack = [type_]
    while stack:
        top = stack.pop()
        if top.kind == "named" and scope.definition(top.text) is None:
            return undefined(top.text)
        if top.kind == "ptr" and (fault := space_fault(scope, top.size)):
            return fault
        if top.kind == "target" and (fault := _target_fault(top)):
            return fault
        for position, part in enumerate(top.parts):
            if not is_unknown(scope, part) and (message := _part_fault(top, position, part)):
                return Fault("invalid-type", message)
        stack += reversed(top.parts)
    return None


def is_unknown(scope: Lookup, type_: Type) -> bool:
    """Whether it is a name whose definition is missing or broken, so that nothing more should be said about it."""
    return type_.kind == "named" and not isinstance(scope.definition(type_.text), TypeDefinition)
