"""The source's own name for a place in memory, such as `b->next->data` or `rows[…]`, where debug info has one."""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import NamedTuple

from irls.analysis.solve.function import Function
from irls.explain.variables import SourceVariable, source_variables
from irls.ir import debug
from irls.ir.scope import Lookup
from irls.ir.values import Const, Node, Value, integer_value

_MOST_STEPS, _MOST_LOADS = 24, 4
_POINTERS = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")

_Opens = Callable[[Node, int], bool]
"""Whether to name the field of this type that holds this bit."""


class _Memory(NamedTuple):
    """In the source: `text` itself, or with an `arrow` what the pointer or reference `text` is to."""

    text: str
    type: Node | None
    arrow: str = ""


class _Distance(NamedTuple):
    """So many bytes, and a multiple of each of `scales`."""

    offset: int
    scales: tuple[int, ...]


def _unqualified(scope: Lookup, reference: Value | None) -> Node | None:
    node = scope.node(reference)
    for _ in range(_MOST_STEPS):
        if node is None or node.kind != "DIDerivedType" or node.get("tag") in _POINTERS:
            break
        node = scope.node(node.get("baseType"))
    return node


def is_pointer(scope: Lookup, variable: SourceVariable) -> bool:
    """rustc describes a `Box` as a pointer, but names it."""
    type_ = _unqualified(scope, variable.node.get("type"))
    return bool(type_ and type_.get("tag") in _POINTERS and "Box<" not in debug.string_field(type_, "name"))


def type_name(scope: Lookup, variable: Node) -> str:
    """Past any typedef and qualifier."""
    return debug.string_field(_unqualified(scope, variable.get("type")), "name")


def _bits(scope: Lookup, node: Node | None) -> int:
    inner = _unqualified(scope, node.get("baseType")) if node and not node.get("size") else node
    return (integer_value(inner.get("size")) or 0) if inner else 0


def _member(scope: Lookup, type_: Node, bit: int) -> tuple[Node, int] | None:
    """The field or base class that holds the bit, and where in it."""
    listed = scope.node(type_.get("elements")) if type_.get("tag") != "DW_TAG_union_type" else None
    members = filter(None, map(scope.node, listed.values if listed else ()))
    # A class of the C++ library has hundreds of methods, which clang lists last, and each would have to be parsed.
    for member in takewhile(lambda each: each.kind != "DISubprogram", members):
        start, size = integer_value(member.get("offset")) or 0, _bits(scope, member)
        # An empty base class has one byte, at the offset of the first field.
        laid_out = size > 8 and not re.search("StaticMember|Virtual", str(member.get("flags")))
        if member.get("tag") in ("DW_TAG_member", "DW_TAG_inheritance") and laid_out and start <= bit < start + size:
            return member, bit - start
    return None


def _index(bit: int, size: int, scales: tuple[int, ...]) -> tuple[str, int, tuple[int, ...]]:
    """The subscript among elements of `size` bits, and the bit and the scales that are left within one."""
    left = tuple([scale for scale in scales if scale * 8 % size])
    return "[…]" if left != scales else f"[{bit // size}]", bit % size, left


def _part(scope: Lookup, whole: _Memory, distance: _Distance, opens: _Opens) -> _Memory | None:
    """The innermost part there. None if a variable index is left that no array accounts for."""
    (text, type_, arrow), bit, scales = whole, distance.offset * 8, distance.scales
    if arrow == "->" and not (size := _bits(scope, type_)):
        return None
    if arrow == "->" and (bit >= size or any(scale * 8 % size == 0 for scale in scales)):
        subscript, bit, scales = _index(bit, size, scales)
        text, arrow = text + subscript, ""
    for _ in range(_MOST_STEPS):
        if type_ is None or type_.kind != "DICompositeType":
            break
        if type_.get("tag") == "DW_TAG_array_type":
            ranges, type_ = scope.node(type_.get("elements")), _unqualified(scope, type_.get("baseType"))
            if not (size := _bits(scope, type_)):
                return None
            subscript, bit, scales = _index(bit, size, scales)
            text = f"(*{text})" if arrow == "->" else text
            text, arrow = text + (subscript if ranges and len(ranges.values) == 1 else "[…]"), ""
        elif not opens(type_, bit):
            scales = ()
            break
        elif found := _member(scope, type_, bit):
            member, bit = found
            if name := debug.string_field(member, "name"):
                text, arrow = text + (arrow or ".") + name, ""
            type_ = _unqualified(scope, member.get("baseType"))
        else:
            break
    return None if scales else _Memory(f"*{text}" if arrow == "->" else text, type_)


def _pointed_to(scope: Lookup, text: str, type_: Node | None) -> list[_Memory]:
    if type_ is None or type_.get("tag") not in _POINTERS:
        return []
    # Only rustc names its pointer types, and Rust has no `->`.
    arrow = "->" if type_.get("tag") == _POINTERS[0] and not type_.get("name") else "."
    return [_Memory(f"({text})" if text[:1] == "*" else text, _unqualified(scope, type_.get("baseType")), arrow)]


def _variables(function: Function, base: Value) -> Iterator[SourceVariable]:
    """Unoptimised code describes a parameter only by the slot that it is kept in."""
    body = function.body
    yield from source_variables(function, base)
    for at, slot in body.users.get(str(base), ()) if base in body.parameter_index else ():
        if slot == 0 and (user := body.instructions[at]).op == "store":
            kept = source_variables(function, user.args[1])
            yield from (each._replace(loads=each.loads - 1) for each in kept if each.loads)


def _wholes(function: Function, base: Value, wanted: Callable[[SourceVariable], bool]) -> list[_Memory]:
    """What the value points to, by each variable that describes it. The user's names come before a library's."""
    scope, found = function.scope, list[_Memory]()
    for each in filter(wanted, _variables(function, base)):
        if not each.is_part and each.loads <= 1 and (type_ := _unqualified(scope, each.node.get("type"))):
            found += [_Memory(each.name, type_)] if each.loads else _pointed_to(scope, each.name, type_)
    # A pointer to a first field has the value of one to the whole.
    return sorted(found, key=lambda each: (each.text == "this" or each.text[:2] == "__", -_bits(scope, each.type)))


def _base(function: Function, address: Value) -> tuple[Value, _Distance]:
    """The value that the address is an offset from."""
    places, base, scales = function.summary.places, address, list[int]()
    for _ in range(_MOST_STEPS):
        if (found := places.defining(base)) is None or found[1].op not in ("getelementptr", "bitcast"):
            break
        op, _, form, args, _ = found[1]
        if op == "getelementptr" and form.type:
            offset = function.scope.gep_offset(form.type, form.types[1:], args[1:], form.types[0].scalar.size)
            scales += [size for _, size in offset.variable] if offset else [1]
        base = args[0]
    base = places.place(base).root if isinstance(base, Const) else base
    return base, _Distance(places.place(address).offset - places.place(base).offset, tuple(scales))


def _name(
    function: Function, address: Value, offset: int, wanted: Callable[[SourceVariable], bool], opens: _Opens
) -> str:
    scope, way, wholes = function.scope, list[_Distance](), list[_Memory]()
    # Back through the loads, as in `a->b->c`, to a value that a variable describes.
    while len(way) < _MOST_LOADS:
        base, distance = _base(function, address)
        way.append(distance if way else distance._replace(offset=distance.offset + offset))
        found = function.summary.places.defining(base)
        if (wholes := _wholes(function, base, wanted)) or found is None or found[1].op != "load":
            break
        address = found[1].args[0]
    parts: list[_Memory] = []
    for number, distance in reversed(list(enumerate(way))):
        # What is loaded on the way is a pointer, and never the struct that starts with it.
        within: _Opens = (lambda type_, _: opens(type_, 1)) if number else opens
        parts = [part for each in wholes if distance.offset >= 0 and (part := _part(scope, each, distance, within))]
        wholes = [each for part in parts for each in _pointed_to(scope, part.text, part.type)]
    return parts[0].text if parts else ""


def field_name(
    function: Function, address: Value, wanted: Callable[[SourceVariable], bool] = bool, whole: bool = False
) -> str:
    """As the author knows it, so not inside a library's type, and by way of a variable that is `wanted`. Or "".

    A struct and its first field have one address. With `whole` it is the struct's, as when a call may use any field.
    """
    scope = function.scope
    return _name(function, address, 0, wanted, lambda type_, bit: bool(bit or not whole) and debug.is_own(scope, type_))


def innermost_field_name(function: Function, address: Value, offset: int) -> str:
    """Of the memory `offset` bytes from `address`, a library's fields included. Or ""."""
    return _name(function, address, offset, bool, lambda *_: True)
