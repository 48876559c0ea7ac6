"""Which variables of the source the debug records tie to a value."""

from collections.abc import Iterator
from typing import NamedTuple

from irls.analysis.solve.function import Function
from irls.analysis.solve.summary import Summary
from irls.ir.debug import string_field
from irls.ir.instructions import Instruction
from irls.ir.scope import Lookup
from irls.ir.values import Node, Typed, Value, is_global, is_local

_DEREF, _FRAGMENT = "DW_OP_deref", "DW_OP_LLVM_fragment"


class SourceVariable(NamedTuple):
    node: Node
    loads: int
    """How many loads lead from the value to the variable's: 1 where the value is its address."""
    is_part: bool = False
    """Whether the value is only one field of it."""
    location: Value | None = None
    before: int = 0
    """The instruction that follows the record."""

    @property
    def name(self) -> str:
        return string_field(self.node, "name")


def _operands(statement: Instruction) -> list[Value]:
    return [each.value if isinstance(each, Typed) else each for each in statement.arguments or statement.args]


def _statements(summary: Summary) -> dict[Value, list[tuple[int, Instruction]]]:
    """For each local, the debug records that name it, or the calls that stood for them up to LLVM 18."""
    body, found = summary.body, dict[Value, list[tuple[int, Instruction]]]()
    calls = ((at, body.instructions[at]) for at, site in summary.sites.items() if site.intrinsic.startswith("dbg."))
    for at, statement in (*((record.before, record.statement) for record in body.records), *calls):
        for value in dict.fromkeys(filter(is_local, _operands(statement))):
            found.setdefault(value, []).append((at, statement))
    return found


def _described(scope: Lookup, before: int, statement: Instruction) -> Iterator[tuple[Value, SourceVariable]]:
    kind = str(statement.callee or statement.op).removeprefix("@llvm.dbg.").removeprefix("#dbg_")
    operands = _operands(statement)
    if kind not in ("declare", "value", "assign") or len(operands) < (6 if kind == "assign" else 3):
        return
    variable, expression = scope.node(operands[1]), scope.node(operands[2])
    if variable is None or expression is None:
        return
    is_part = expression.values[-3:-2] == (_FRAGMENT,)
    steps = expression.values[:-3] if is_part else expression.values
    location = statement.attachment("!dbg") or operands[-1]
    if all(step == _DEREF for step in steps):
        yield operands[0], SourceVariable(variable, (kind == "declare") + len(steps), is_part, location, before)
    if kind == "assign" and (not is_part or expression.values[-2] == "0"):
        yield operands[4], SourceVariable(variable, 1, False, location, before)


def described_values(function: Function) -> list[Value]:
    return list(function.summary.remember(_statements))


def source_variables(function: Function, value: Value) -> list[SourceVariable]:
    """In the order of the text."""
    scope = function.scope
    if is_global(value):
        attached = scope.node(dict(getattr(scope.definition(str(value)), "attachments", ())).get("!dbg"))
        return [SourceVariable(node, 1)] if attached and (node := scope.node(attached.get("var"))) else []
    statements = function.summary.remember(_statements).get(value, ())
    found = (each for statement in statements for each in _described(scope, *statement))
    return [variable for described, variable in found if described == value and variable.name]
