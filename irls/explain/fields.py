"""The source's own name for a place in memory, such as `b->data`, where debug info has one."""

from typing import NamedTuple

from irls.analysis.solve.function import Function
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.values import Node, Typed, Value, integer_value, unquote

_MOST_STEPS = 24
_POINTERS = ("DW_TAG_pointer_type", "DW_TAG_reference_type", "DW_TAG_rvalue_reference_type")


class SourceVariable(NamedTuple):
    node: Node
    is_address: bool
    """Whether the value is where the variable lives, and not what it holds."""

    @property
    def name(self) -> str:
        return _name(self.node)


def _name(node: Node) -> str:
    name = node.get("name")
    return unquote(name) if isinstance(name, str) and name[:1] == '"' else ""


def _described(scope: Lookup, statement: Instruction) -> list[tuple[Value, SourceVariable]]:
    """For a debug record, or one of the calls that stood for them up to LLVM 18."""
    kind = str(statement.callee or statement.op).removeprefix("@llvm.dbg.").removeprefix("#dbg_")
    operands = [each.value if isinstance(each, Typed) else each for each in statement.arguments or statement.args]
    if kind not in ("declare", "value", "assign") or len(operands) < (6 if kind == "assign" else 3):
        return []
    variable, expression = scope.node(operands[1]), scope.node(operands[2])
    if variable is None or expression is None or expression.values:
        return []
    found = [(operands[0], SourceVariable(variable, kind == "declare"))]
    return [*found, (operands[4], SourceVariable(variable, True))] if kind == "assign" else found


def source_variables(function: Function, value: Value) -> list[SourceVariable]:
    """In the order of the text."""
    body = function.body
    calls = (body.instructions[at] for at, site in function.summary.sites.items() if site.intrinsic.startswith("dbg."))
    statements = [*(record.statement for record in body.records if value in record.statement.args), *calls]
    found = (each for statement in statements for each in _described(function.scope, statement))
    return [variable for described, variable in found if described == value and variable.name]


def _unqualified(scope: Lookup, reference: Value | None) -> Node | None:
    node = scope.node(reference)
    for _ in range(_MOST_STEPS):
        if node is None or node.kind != "DIDerivedType" or node.get("tag") in _POINTERS:
            break
        node = scope.node(node.get("baseType"))
    return node


def _members(scope: Lookup, type_: Node | None, offset: int) -> list[str]:
    """The fields, outermost first, that hold the byte at `offset`."""
    path, bit = [], offset * 8
    for _ in range(_MOST_STEPS):
        listed = scope.node(type_.get("elements")) if type_ and type_.get("tag") != "DW_TAG_union_type" else None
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
                path.append(_name(member))
                type_, bit = inner, bit - start
                break
        else:
            break
    return list(filter(None, path))


def field_name(function: Function, address: Value) -> str:
    """Empty where debug info does not tell."""
    places, scope = function.summary.places, function.scope
    place, base = places.place(address), address
    for _ in range(_MOST_STEPS):
        if (found := places.defining(base)) is None or found[1].op not in ("getelementptr", "bitcast"):
            break
        base = found[1].args[0]
    variables = source_variables(function, base)
    if found and found[1].op == "load":
        # Unoptimised code loads a pointer variable from its slot.
        variables += [
            each._replace(is_address=False) for each in source_variables(function, found[1].args[0]) if each.is_address
        ]
    offset = place.offset - places.place(base).offset
    for variable in variables if not place.stride and offset >= 0 else ():
        type_ = _unqualified(scope, variable.node.get("type"))
        if variable.is_address:
            return ".".join([variable.name, *_members(scope, type_, offset)])
        if (
            type_
            and type_.get("tag") in _POINTERS
            and (path := _members(scope, _unqualified(scope, type_.get("baseType")), offset))
        ):
            return variable.name + ("->" if type_.get("tag") == _POINTERS[0] else ".") + ".".join(path)
    return ""
