"""Metadata on an instruction or a global: which kinds fit which opcode, and what their nodes hold."""

from collections.abc import Callable, Collection
from itertools import compress, count, pairwise
from operator import attrgetter
from typing import NamedTuple

from irls.ir import floats, types, words
from irls.ir.body import Body
from irls.ir.definitions import GlobalValue, Header
from irls.ir.instructions import Form
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Node, Typed, Value
from irls.verify.constants import metadata_faults
from irls.verify.faults import Fault, Faults, Report, counted, gravest, lately, quote
from irls.verify.metadata.operands import is_node, is_string, number_in
from irls.verify.metadata.tbaa import access_tag


def _ranges(_: Lookup, node: Node, result: Type) -> str:
    bounds = [number for value in node.values if (number := number_in(value, result.scalar)) is not None]
    if not bounds or len(bounds) % 2 or len(bounds) < len(node.values):
        return f"pairs of {quote(result.scalar)} bounds"
    if any(low == high for low, high in zip(bounds[::2], bounds[1::2], strict=True)):
        return "ranges whose bounds differ"
    if any(a >= b for a, b in pairwise(bounds[::2])):
        return "ranges in rising order"
    # Only the last range can wrap, and then it must end before the first starts.
    wraps_onto_first = len(bounds) > 2 and bounds[-2] > bounds[-1] >= bounds[0]
    are_apart = all(a < b for a, b in pairwise(bounds[:-1])) and not wraps_onto_first
    return "" if are_apart else "ranges that neither overlap nor touch"


def _bytes(_: Lookup, node: Node, __: Type) -> str:
    return "" if len(node.values) == 1 and number_in(node.values[0], types.I64) is not None else "one `i64`"


def _alignment(scope: Lookup, node: Node, result: Type) -> str:
    return _bytes(scope, node, result) or (
        "" if (number_in(node.values[0]) or 0).bit_count() == 1 else "a power of two"
    )


def _accuracy(_: Lookup, node: Node, __: Type) -> str:
    fits = len(node.values) == 1 and isinstance(node.values[0], Typed) and node.values[0].type.text == "float"
    if not fits:
        return "one `float`"
    size = floats.number(str(node.values[0].value)) if isinstance(node.values[0], Typed) else None
    return "" if size is None or size > 0 else "an accuracy above zero"


def _profile(_: Lookup, node: Node, __: Type) -> str:
    return "" if node.values and is_string(node.values[0]) else 'a name such as `!"branch_weights"` first'


def _not_empty(_: Lookup, node: Node, __: Type) -> str:
    return "" if node.values else "at least one operand"


def _empty(_: Lookup, node: Node, __: Type) -> str:
    return "nothing" if node.values else ""


def _annotations(scope: Lookup, node: Node, result: Type) -> str:
    fits = all(is_string(value) or is_node(value) for value in node.values)
    return _not_empty(scope, node, result) or ("" if fits else "strings, or nodes of strings")


def _nodes(_: Lookup, node: Node, __: Type) -> str:
    return "" if all(map(is_node, node.values)) else "a list of nodes"


def _is_named(name: Value, node: Node, sizes: tuple[int, int]) -> bool:
    """Whether it starts with itself or a string, and has any description last."""
    values = node.values
    return (
        len(values) in sizes and (values[0] == name or is_string(values[0])) and all(map(is_string, values[sizes[0] :]))
    )


def _scopes(scope: Lookup, node: Node, _: Type) -> str:
    for name in node.values:
        if (own := scope.node(name)) is None:
            continue
        if not _is_named(name, own, (2, 3)) or not is_node(own.values[1]):
            return "scopes, each of which holds itself or a string, its domain, and at most a description"
        if (domain := scope.node(own.values[1])) and not _is_named(own.values[1], domain, (1, 2)):
            return "scopes whose domain holds itself or a string, and at most a description"
    return ""


def _call_stack(_: Lookup, node: Node, __: Type) -> str:
    return "" if node.values and None not in map(number_in, node.values) else "one or more integers"


def _memory_profile(scope: Lookup, node: Node, result: Type) -> str:
    blocks = list(filter(None, map(scope.node, node.values)))
    fits = node.values and all(
        len(block.values) > 1 and is_node(block.values[0]) and is_string(block.values[1]) for block in blocks
    )
    return _nodes(scope, node, result) or ("" if fits else "nodes that each start with a call stack and a string")


def _is_tag(node: Node) -> bool:
    return len(node.values) == 2 and all(map(is_string, node.values))


def _relaxations(scope: Lookup, node: Node, _: Type) -> str:
    fits = all(is_node(value) and ((tag := scope.node(value)) is None or _is_tag(tag)) for value in node.values)
    return "" if fits or _is_tag(node) else "two strings, or a list of nodes that do"


def _groups(scope: Lookup, node: Node, _: Type) -> str:
    groups = [scope.node(value) for value in node.values if is_node(value)]
    fits = len(groups) == len(node.values) and all(
        group.distinct and not group.values for group in filter(None, groups)
    )
    return "" if fits else "groups, each of which is `distinct !{}`"


def _address_spaces(scope: Lookup, node: Node, _: Type) -> str:
    return _ranges(scope, node, types.I32)


class _Kind(NamedTuple):
    opcodes: Collection[str] = words.OPCODES
    result: str = ""
    """The kind of scalar that the instruction must give."""
    expected: Callable[[Lookup, Node, Type], str] | None = None
    """Says what the node should hold, where it does not."""
    later: tuple[int, Callable[[Lookup, Node, Type], str]] | None = None
    """The same for a further rule, with the first release that has it."""


_KINDS = {
    "!range": _Kind(("load", "call", "invoke"), "int", _ranges),
    "!nonnull": _Kind(("load",), "ptr", later=(16, _empty)),
    "!align": _Kind(("load",), "ptr", _alignment),
    "!dereferenceable": _Kind(("load", "inttoptr"), "ptr", _bytes),
    "!dereferenceable_or_null": _Kind(("load", "inttoptr"), "ptr", _bytes),
    "!invariant.group": _Kind(("load", "store")),
    "!fpmath": _Kind(expected=_accuracy),
    "!prof": _Kind(expected=_profile),
    "!annotation": _Kind(expected=_annotations),
    **dict.fromkeys(("!alias.scope", "!noalias"), _Kind(expected=_nodes, later=(14, _scopes))),
    "!mmra": _Kind((*sorted(words.ACCESSES), "fence", *sorted(words.CALLS)), expected=_relaxations),
    "!callsite": _Kind(sorted(words.CALLS), expected=_call_stack),
    "!llvm.access.group": _Kind(expected=_groups),
    "!noalias.addrspace": _Kind((*sorted(words.ACCESSES), "call"), expected=_address_spaces),
    "!memprof": _Kind(sorted(words.CALLS), expected=_memory_profile),
    "!tbaa": _Kind(("load", "store", "call", "va_arg", "atomicrmw", "cmpxchg"), expected=access_tag),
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


def _holds(name: str, wanted: str, value: Value) -> Fault:
    see = value if isinstance(value, str) else ""
    return Fault("invalid-metadata", f"The node of `{name}` must hold {wanted}", name, see=see)


def _node_fault(scope: Scope, name: str, value: Value, result: Type) -> Fault | None:
    kind = _KINDS.get(name, _Kind())
    node = scope.node(value) if kind.expected or kind.later else None
    if isinstance(value, Node) and (fault := gravest(metadata_faults(scope, value))):
        return fault
    if node is None or node.kind or (kind.result and result.scalar.kind != kind.result):
        return None
    if kind.expected and (wanted := kind.expected(scope, node, result)):
        return _holds(name, wanted, value)
    if kind.later and (wanted := kind.later[1](scope, node, result)):
        return lately(_holds(name, wanted, value), kind.later[0])
    return None


def _weights_fault(scope: Scope, value: Value, op: str, targets: int) -> Fault | None:
    node = scope.node(value)
    if node is None or node.values[:1] != ('!"branch_weights"',):
        return None
    weights = node.values[1 + (node.values[1:2] == ('!"expected"',)) :]
    counts = _WEIGHTS.get(op, (targets,) if op in ("br", "switch", "indirectbr", "callbr") else ())
    if not counts:
        return Fault("invalid-metadata", f"Branch weights do not apply to `{op}`", "!prof")
    if len(weights) not in counts:
        return _holds("!prof", f"{counted(counts[-1], 'weight')} for this `{op}`, found {len(weights)}", value)
    return _holds("!prof", "integers as its weights", value) if None in map(number_in, weights) else None


def _entry_count(_: Lookup, node: Node, __: GlobalValue) -> str:
    if node.values[:1] == ('!"unknown"',):
        return ""
    fits = len(node.values) > 1 and node.values[0] in _ENTRY_COUNTS and isinstance(node.values[1], Typed)
    return "" if fits else '`!"function_entry_count"` and a number'


def _type_hash(_: Lookup, node: Node, __: GlobalValue) -> str:
    return "" if len(node.values) == 1 and number_in(node.values[0], types.I32) is not None else "one `i32`"


def _bounds(_: Lookup, node: Node, __: GlobalValue) -> str:
    fits = node.values and len(node.values) % 2 == 0 and None not in map(number_in, node.values)
    return "" if fits else "pairs of integer bounds"


def _associate(_: Lookup, node: Node, owner: GlobalValue) -> str:
    held = node.values[0] if len(node.values) == 1 else None
    fits = isinstance(held, Typed) and held.type.kind == "ptr" and held.value != owner.name
    return "" if fits else "one pointer, to another global"


_WEIGHTS = {"call": (1,), "invoke": (1, 2), "select": (2,)}
_ENTRY_COUNTS = ('!"function_entry_count"', '!"synthetic_function_entry_count"')
_GLOBAL_KINDS = {
    "!prof": (_entry_count, 13),
    "!kcfi_type": (_type_hash, 13),
    "!absolute_symbol": (_bounds, 17),
    "!associated": (_associate, 17),
}
"""Each with the first release that checks it."""


def global_attachment_faults(scope: Lookup, owner: GlobalValue) -> Faults:
    for name, value in owner.attachments:
        yield from metadata_faults(scope, value)
        if name in _GLOBAL_KINDS and (name != "!prof" or isinstance(owner, Header)) and (node := scope.node(value)):
            expected, since = _GLOBAL_KINDS[name]
            if wanted := expected(scope, node, owner):
                yield lately(_holds(name, wanted, value), since) if since > 13 else _holds(name, wanted, value)
    for name in ("!prof", "!kcfi_type"):
        if sum(kind == name for kind, _ in owner.attachments) > 1:
            yield Fault("invalid-metadata", f"A function has at most one `{name}`", name)


def check_attachments(view: Lookup, report: Report, body: Body, forms: Collection[Form]) -> None:
    """A node that many instructions share is reported once. `!dbg` alone, the common case, costs no lookup."""
    has_inline_nodes = "!{" in report.text
    slots = {
        form: [slot for slot, name in enumerate(form.attachments) if has_inline_nodes or name in _KINDS]
        for form in forms
    }
    seen = set()
    for index in compress(count(), map(slots.get, map(attrgetter("form"), body.instructions))):
        _, _, form, _, metadata = body.instructions[index]
        for slot in slots[form]:
            if (key := (form.attachments[slot], metadata[slot], form.result or types.VOID)) not in seen:
                seen.add(key)
                if fault := view.ask(_node_fault, *key):
                    report.add(fault, body.span(index))
            if key[0] == "!prof" and (fault := view.ask(_weights_fault, key[1], form.op, len(form.labels))):
                report.add(fault, body.span(index))
