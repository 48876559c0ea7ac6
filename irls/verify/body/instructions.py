"""All that can be said of an instruction without its function, worked out once for each form."""

from collections.abc import Callable
from typing import NamedTuple

from irls.ir.instructions import Form
from irls.ir.scope import Lookup, Scope
from irls.ir.types import Type
from irls.ir.values import Const, Value, integer_value, is_global, is_local
from irls.verify.body import calls
from irls.verify.faults import Fault, Faults, describe, lately
from irls.verify.metadata import attachments
from irls.verify.operations import index_fault, operation_faults
from irls.verify.types import is_unknown, type_fault
from irls.verify.use_lists import order_faults

_CALLING_BUNDLE = "clang.arc.attachedcall"
OperandRule = Callable[[Lookup, Form, tuple[Value, ...]], Faults]


class CalleeType(NamedTuple):
    """An operand that is called, so that inline assembly or an intrinsic may stand there."""

    type: Type


class Plan(NamedTuple):
    """What is left to check for each instruction of a form: its operands against `types`, and `rule`."""

    types: tuple[Type | CalleeType, ...]
    result: Type | None
    """None where it is in doubt, so that its uses are not blamed."""
    faults: tuple[Fault, ...]
    rule: OperandRule | None


def _indices(scope: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    if fault := scope.ask(_index_fault, form, args[2:]):
        yield fault


def _index_fault(scope: Scope, form: Form, indices: tuple[Value, ...]) -> Fault | None:
    return index_fault(scope, form, indices)


def _cases(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    seen = set()
    for slot in range(2, len(args), 2):
        number = integer_value(args[slot], form.types[0].size or None)
        if is_local(args[slot]) or args[slot] in ("undef", "poison"):
            yield Fault("invalid-constant", f"A case is a constant integer, found {describe(args[slot])}", slot=slot)
        elif number is not None and number in seen:
            yield Fault("duplicate-case", f"The `switch` already has a case for {describe(args[slot])}", slot=slot)
        seen.add(number)


def _mask(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    mask, count = args[2], 2 * form.types[0].size
    if is_local(mask) or is_global(mask):
        yield Fault("invalid-constant", f"A shuffle's mask is a constant, found {describe(mask)}", slot=2)
    elif isinstance(mask, Const) and mask.op == "vector":
        for number in filter(None, [integer_value(each.value, 32) for each in mask.operands]):
            if not 0 <= number < count:
                yield Fault("invalid-index", f"Expected mask elements below {count}, found {number}", slot=2)
                return


def _clauses(_: Lookup, __: Form, args: tuple[Value, ...]) -> Faults:
    for slot, value in enumerate(args):
        if is_local(value):
            yield Fault("invalid-constant", f"A clause is a constant, found {describe(value)}", slot=slot)


def _single(_: Lookup, form: Form, args: tuple[Value, ...]) -> Faults:
    if args and integer_value(args[0]) != 1:
        yield lately(Fault("invalid-type", "A `swifterror` alloca holds one pointer, and takes no count", slot=0), 15)


_RULES: dict[str, OperandRule] = {"switch": _cases, "shufflevector": _mask, "landingpad": _clauses}


def _operand_types(form: Form) -> tuple[Type | CalleeType, ...]:
    if form.call is None:
        return form.types
    called = {len(form.call.parameters)}.union(*[slots for tag, slots in form.call.bundles if tag == _CALLING_BUNDLE])
    return tuple([CalleeType(type_) if slot in called else type_ for slot, type_ in enumerate(form.types)])


def plan(scope: Scope, form: Form) -> Plan:
    own_types = dict.fromkeys((*form.types, form.type) if form.type else form.types)
    invalid = tuple(filter(None, [scope.ask(type_fault, each) for each in own_types]))
    if invalid or form.op == "?" or any(is_unknown(scope, each) for each in own_types):
        return Plan(_operand_types(form), None, invalid, None)
    faults = tuple(operation_faults(scope, form))
    if any(fault.code in ("operand-type", "invalid-type", "invalid-cast", "invalid-index") for fault in faults):
        return Plan(_operand_types(form), None, faults, None)
    if form.op == "uselistorder":
        faults += tuple(order_faults(form.indices))
    rule = _indices if form.op == "getelementptr" and len(form.types) > 2 else _RULES.get(form.op)
    if form.op == "alloca" and "swifterror" in form.flags:
        rule = _single
    if form.call:
        faults += tuple(calls.form_faults(scope, form))
        rule = None if any(fault.severity == "error" for fault in faults) else calls.operand_faults
    return Plan(_operand_types(form), scope.result_type(form), (*faults, *attachments.placement_faults(form)), rule)
