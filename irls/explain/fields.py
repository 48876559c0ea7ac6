"""The source's own name for a place in memory, such as `b->data`, where debug info has one."""

from collections.abc import Callable, Iterator

from irls.analysis.solve.function import Function
from irls.explain.variables import SourceVariable, source_variables
from irls.ir import debug
from irls.ir.scope import Lookup
from irls.ir.values import Const, Node, Value, integer_value

_MOST_STEPS = 24
_POINTERS = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")


def _unqualified(scope: Lookup, reference: Value | None) -> Node | None:
    node = scope.node(reference)
    for _ in range(_MOST_STEPS):
        if node is None or node.kind != "DIDerivedType" or node.get("tag") in _POINTERS:
            break
        node = scope.node(node.get("baseType"))
    return node


def _members(scope: Lookup, type_: Node | None, offset: int, whole: bool) -> list[str]:
    """The fields, outermost first, that hold the byte at `offset`. Those inside a library's type mean nothing."""
    path, bit = [], offset * 8
    for _ in range(_MOST_STEPS):
        is_open = (
            (bit or not whole) and type_ and type_.get("tag") != "DW_TAG_union_type" and debug.is_own(scope, type_)
        )
        listed = scope.node(type_.get("elements")) if type_ and is_open else None
        for member in filter(None, map(scope.node, listed.values if listed else ())):
            inner = _unqualified(scope, member.get("baseType"))
            start = integer_value(member.get("offset")) or 0
            size = integer_value(member.get("size") or (inner.get("size") if inner else None)) or 0
            # An empty base class has one byte, at the offset of the first field.
            if (
                member.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance")
                and size > 8
                and start <= bit < start + size
            ):
                path.append(debug.string_field(member, "name"))
                type_, bit = inner, bit - start
                break
        else:
            break
    return list(filter(None, path))


def is_pointer(scope: Lookup, variable: SourceVariable) -> bool:
    """rustc describes a `Box` as a pointer, but names it."""
    type_ = _unqualified(scope, variable.node.get("type"))
    return bool(type_ and type_.get("tag") in _POINTERS and "Box<" not in debug.string_field(type_, "name"))


def type_name(scope: Lookup, variable: Node) -> str:
    """Past any typedef and qualifier."""
    return debug.string_field(_unqualified(scope, variable.get("type")), "name")


def _based_on(function: Function, base: Value) -> Iterator[SourceVariable]:
    """Unoptimised code keeps a pointer in a slot, and loads it from there."""
    body, found = function.body, function.summary.places.defining(base)
    yield from source_variables(function, base)
    slots = [found[1].args[0]] if found and found[1].op == "load" else []
    users = (body.instructions[at] for at, slot in body.users.get(str(base), ()) if slot == 0)
    slots += [user.args[1] for user in users if user.op == "store" and base in body.parameter_index]
    for slot in slots:
        yield from (each._replace(loads=each.loads - 1) for each in source_variables(function, slot) if each.loads)


def _spelled(scope: Lookup, variable: SourceVariable, offset: int, is_element: bool, whole: bool) -> str:
    type_, name = _unqualified(scope, variable.node.get("type")), variable.name
    if variable.is_part or variable.loads > 1 or type_ is None:
        return ""
    if is_element or type_.get("tag") == "DW_TAG_array_type":
        return f"{name}[…]" if type_.get("tag") in ("DW_TAG_array_type", _POINTERS[0]) else ""
    if variable.loads:
        return ".".join([name, *_members(scope, type_, offset, whole)])
    if type_.get("tag") not in _POINTERS:
        return ""
    pointee = _unqualified(scope, type_.get("baseType"))
    path = _members(scope, pointee, offset, whole)
    # Only rustc names its pointer types, and Rust has no `->`.
    if type_.get("tag") != _POINTERS[0] or type_.get("name"):
        return ".".join([name, *path])
    if path:
        return f"{name}->{'.'.join(path)}"
    return f"*{name}" if offset * 8 < (integer_value(pointee.get("size")) or 0 if pointee else 0) else ""


def field_name(
    function: Function, address: Value, wanted: Callable[[SourceVariable], bool] = bool, whole: bool = False
) -> str:
    """By way of a variable that is `wanted`. Empty where debug info does not tell.

    A struct and its first field have one address. With `whole` it is the struct's, as when a call may use any field.
    """
    places, scope = function.summary.places, function.scope
    place, base = places.place(address), address
    for _ in range(_MOST_STEPS):
        if (found := places.defining(base)) is None or found[1].op not in ("getelementptr", "bitcast"):
            break
        base = found[1].args[0]
    base = place.root if isinstance(base, Const) else base
    offset = place.offset - places.place(base).offset
    variables = filter(wanted, _based_on(function, base)) if offset >= 0 else ()
    return next(filter(None, (_spelled(scope, each, offset, bool(place.stride), whole) for each in variables)), "")
