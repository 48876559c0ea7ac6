"""Metadata on an instruction: which kinds fit which opcode, and what their nodes hold.

Debug info is left alone, since llvm-as drops it where it is wrong and accepts the file.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise
from typing import NamedTuple

from irls.ir import types, words
from irls.ir.body import Body
from irls.ir.instructions import Form
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Node, Typed, Value, integer_value
from irls.verify.constants import metadata_faults
from irls.verify.faults import Fault, Faults, Report, gravest, quote


def number_in(value: Value, type_: Type | None = None) -> int | None:
    """The integer of `i32 1`, where it has that type or none is asked for."""
    if isinstance(value, Typed) and value.type.kind == "int" and type_ in (None, value.type):
        return integer_value(value.value, value.type.size)
    return None


def is_string(value: Value) -> bool:
    return type(value) is str and value.startswith('!"')


def is_node(value: Value) -> bool:
    return isinstance(value, Node) or (type(value) is str and value[0] == "!" and not is_string(value))


def _ranges(_: Lookup, node: Node, result: Type) -> str:
    bounds = [number for value in node.values if (number := number_in(value, result.scalar)) is not None]
    if not bounds or len(bounds) % 2 or len(bounds) < len(node.values):
        return f"pairs of {quote(result.scalar)} bounds"
    if any(low == high for low, high in zip(bounds[::2], bounds[1::2], strict=True)):
        return "ranges whose bounds differ"
    return "" if all(a < b for a, b in pairwise(bounds[::2])) else "ranges in rising order"


def _bytes(_: Lookup, node: Node, __: Type) -> str:
    return "" if len(node.values) == 1 and number_in(node.values[0], types.I64) is not None else "one `i64`"


def _alignment(scope: Lookup, node: Node, result: Type) -> str:
    return _bytes(scope, node, result) or (
        "" if (number_in(node.values[0]) or 0).bit_count() == 1 else "a power of two"
    )


def _accuracy(_: Lookup, node: Node, __: Type) -> str:
    fits = len(node.values) == 1 and isinstance(node.values[0], Typed) and node.values[0].type.text == "float"
    return "" if fits else "one `float`"


def _profile(_: Lookup, node: Node, __: Type) -> str:
    return "" if node.values and is_string(node.values[0]) else 'a name such as `!"branch_weights"` first'


def _not_empty(_: Lookup, node: Node, __: Type) -> str:
    return "" if node.values else "at least one operand"


def _nodes(_: Lookup, node: Node, __: Type) -> str:
    return "" if all(map(is_node, node.values)) else "a list of nodes"


def _groups(scope: Lookup, node: Node, _: Type) -> str:
    groups = [scope.node(value) for value in node.values if is_node(value)]
    fits = len(groups) == len(node.values) and all(
        group.distinct and not group.values for group in filter(None, groups)
    )
    return "" if fits else "groups, each of which is `distinct !{}`"


def _address_spaces(scope: Lookup, node: Node, _: Type) -> str:
    return _ranges(scope, node, types.I32)


def _access_tag(_: Lookup, node: Node, __: Type) -> str:
    """A tag that does not start with a node is of the old scalar kind, which LLVM upgrades."""
    if len(node.values) < 3 or not is_node(node.values[0]):
        return ""
    fits = len(node.values) <= 5 and is_node(node.values[1]) and number_in(node.values[2]) is not None
    return "" if fits else "a base type, an access type and an offset"


class _Kind(NamedTuple):
    opcodes: Collection[str] = words.OPCODES
    result: str = ""
    """The kind of scalar that the instruction must give."""
    expected: Callable[[Lookup, Node, Type], str] | None = None
    """Says what the node should hold, where it does not."""


_KINDS = {
    "!range": _Kind(("load", "call", "invoke"), "int", _ranges),
    "!nonnull": _Kind(("load",), "ptr"),
    "!align": _Kind(("load",), "ptr", _alignment),
    "!dereferenceable": _Kind(("load", "inttoptr"), "ptr", _bytes),
    "!dereferenceable_or_null": _Kind(("load", "inttoptr"), "ptr", _bytes),
    "!invariant.group": _Kind(("load", "store")),
    "!fpmath": _Kind(expected=_accuracy),
    "!prof": _Kind(expected=_profile),
    "!annotation": _Kind(expected=_not_empty),
    "!alias.scope": _Kind(expected=_nodes),
    "!noalias": _Kind(expected=_nodes),
    "!llvm.access.group": _Kind(expected=_groups),
    "!noalias.addrspace": _Kind((*sorted(words.ACCESSES), "call"), expected=_address_spaces),
    "!memprof": _Kind(sorted(words.CALLS), expected=_not_empty),
    "!tbaa": _Kind(("load", "store", "call", "va_arg", "atomicrmw", "cmpxchg"), expected=_access_tag),
}


def placement_faults(form: Form) -> Faults:
    for name in form.attachments:
        kind, result = _KINDS.get(name, _Kind()), form.result or types.VOID
        if form.op not in kind.opcodes:
            fitting = ", ".join(f"`{op}`" for op in kind.opcodes)
            yield Fault("invalid-metadata", f"`{name}` applies to {fitting}, not to `{form.op}`", name)
        elif kind.result and result.scalar.kind != kind.result:
            wanted = "an integer" if kind.result == "int" else "a pointer"
            yield Fault("invalid-metadata", f"`{name}` applies to {wanted}, found {quote(result)}", name)
        elif name == "!fpmath" and result.scalar.kind in ("int", "ptr", "void"):
            yield Fault("invalid-metadata", f"`{name}` applies to a float, found {quote(result)}", name)


def _node_fault(scope: Scope, name: str, value: Value, result: Type) -> Fault | None:
    kind = _KINDS.get(name, _Kind())
    node = scope.node(value) if kind.expected else None
    if isinstance(value, Node) and (fault := gravest(metadata_faults(scope, value))):
        return fault
    if node is None or node.kind or not kind.expected or (kind.result and result.scalar.kind != kind.result):
        return None
    wanted, see = kind.expected(scope, node, result), value if isinstance(value, str) else ""
    return Fault("invalid-metadata", f"The node of `{name}` must hold {wanted}", name, see=see) if wanted else None


_GLOBAL_KINDS = {"!prof": _profile, "!absolute_symbol": _not_empty}


def global_attachment_faults(scope: Lookup, attachments: Sequence[tuple[str, Value]]) -> Faults:
    """Of a function or a variable."""
    for name, value in attachments:
        yield from metadata_faults(scope, value)
        expected = _GLOBAL_KINDS.get(name)
        if expected and (node := scope.node(value)) and (wanted := expected(scope, node, types.VOID)):
            yield Fault("invalid-metadata", f"The node of `{name}` must hold {wanted}", name)
    for name in ("!prof", "!kcfi_type"):
        if sum(kind == name for kind, _ in attachments) > 1:
            yield Fault("invalid-metadata", f"A function has at most one `{name}`", name)


def check_attachments(view: Lookup, report: Report, body: Body, forms: Collection[Form]) -> None:
    """A node that many instructions share is reported once. `!dbg` alone, the common case, costs no lookup."""
    has_inline_nodes = "!{" in report.text
    slots = {
        form: [slot for slot, name in enumerate(form.attachments) if has_inline_nodes or name in _KINDS]
        for form in forms
    }
    seen = set()
    for index, (_, _, form, _, metadata) in enumerate(body.instructions if any(slots.values()) else ()):
        for slot in slots[form]:
            if (key := (form.attachments[slot], metadata[slot], form.result or types.VOID)) not in seen:
                seen.add(key)
                if fault := view.ask(_node_fault, *key):
                    report.add(fault, body.span(index))
