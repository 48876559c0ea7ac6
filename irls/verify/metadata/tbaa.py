"""`!tbaa`: an access tag, and the path from its base type down to the scalar that is accessed.

Two references can mean one node, so types are compared by their names. A node that is missing ends the check. Types of
the format that has sizes, which starts with a node, are taken on trust.
"""

from irls.ir.scope import Lookup
from irls.ir.types import Type
from irls.ir.values import Node
from irls.verify.metadata.operands import is_node, is_string, number_in

_LONGEST_PATH = 256
"""Every tag walks its own path, which without a limit would be quadratic."""


def _is_root(node: Node) -> bool:
    return len(node.values) < 2


def _is_scalar(scope: Lookup, node: Node) -> bool:
    seen = set()
    for _ in range(_LONGEST_PATH):
        values = node.values
        if len(values) not in (2, 3) or not is_node(values[1]) or values[1] in seen:
            return False
        if len(values) == 3 and not (is_string(values[0]) and number_in(values[2]) == 0):
            return False
        seen.add(values[1])
        if (parent := scope.node(values[1])) is None or _is_root(parent):
            break
        node = parent
    return True


def _path(scope: Lookup, base: Node | None, access: Node, offset: int) -> str:
    seen: set[int] = set()
    while base and not _is_root(base) and len(seen) < _LONGEST_PATH:
        if base.values[0] == access.values[0]:
            return "the offset of a field of its access type" if offset and len(base.values) < 4 else ""
        if id(base) in seen:
            return "types that do not hold themselves"
        seen.add(id(base))
        fields, starts = base.values[1::2], [number_in(value) for value in base.values[2::2]] or [0]
        offsets = [start for start in starts if start is not None]
        if len(offsets) != len(fields) or not all(map(is_node, fields)) or offsets != sorted(offsets):
            return "struct types that each have a name, and then types and offsets in rising order"
        if not (before := [pair for pair in zip(fields, offsets, strict=True) if pair[1] <= offset]):
            return "the offset of a field of its base type"
        base, offset = scope.node(before[-1][0]), offset - before[-1][1]
    return "an access type that its base type has at that offset" if base and _is_root(base) else ""


def access_tag(scope: Lookup, tag: Node, _: Type) -> str:
    """What the tag should hold, where it does not. One that starts with no node is of the old kind, and is upgraded."""
    values = tag.values
    if len(values) < 3 or not is_node(values[0]):
        return "" if values else "a base type, an access type and an offset"
    if len(values) > 5 or not is_node(values[1]) or (offset := number_in(values[2])) is None:
        return "a base type, an access type and an offset"
    access = scope.node(values[1])
    if access is None or (len(access.values) > 2 and is_node(access.values[0])):
        return ""
    if len(values) > 4 or any(number_in(value) not in (0, 1, -1) for value in values[3:]):
        return "at most a 0 or a 1 after its offset"
    if not _is_scalar(scope, access):
        return "an access type that is a scalar: a name and a parent, up to a root"
    return _path(scope, scope.node(values[0]), access, offset) if offset >= 0 else ""
