"""`noundef`: no bit is undef, and the value is not poison. Everything that needs a well-defined value asks this file.

It follows `isGuaranteedNotToBeUndefOrPoison`, but also knows that an `inbounds` offset within its object is no poison.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from irls.analysis import meanings
from irls.analysis.attributes.fact import Fact, Root
from irls.analysis.attributes.shifts import Shift
from irls.analysis.control.flow import Flow
from irls.analysis.solve.facts import SYNCS
from irls.ir.instructions import Attributes
from irls.ir.values import Const, Value, integer_value, is_local

if TYPE_CHECKING:
    from irls.analysis.attributes.known import Known

_LANES = ("vector", "splat")
_AGGREGATES = (*_LANES, "array", "struct", "packed", "cstring", "inttoptr")
_DEFINED = meanings.words("facts", "defined", "parameter")


class NoUndef(Fact):
    name, of_any_type = "noundef", True

    def written(self, attributes: Attributes, null_is_address: bool) -> bool:
        return not _DEFINED.isdisjoint(attributes)

    def made(self, root: Root) -> bool:
        if root.instruction is None:
            return _is_defined(root.value)
        if (site := root.flow.summary.sites.get(root.at)) is None:
            return root.instruction.op in ("alloca", "freeze")
        # Unlike `abs` or `sqrt`, a library function that works on a stream is never folded, so it passes no poison on.
        on_stream = site.library and not site.intrinsic and site.written.effects & SYNCS
        allocates = (site.allocator and site.allocator.kind != "free") or "allocsize" in site.attributes
        # An allocator promises nothing of what it returns beside its pointer.
        is_real = on_stream or (allocates and site.traits.result == "ptr")
        return bool(is_real) and not root.flow.summary.may_poison(root.at)

    def forward(self, base: "Known", shift: Shift) -> bool:
        return base.noundef and shift.defined_within <= base.dereferenceable.size

    def backward(self, demand: "Known", shift: Shift) -> bool:
        return demand.noundef and shift.is_offset


def _is_defined(constant: Value) -> bool:
    pending = [constant]
    while pending:
        value = pending.pop()
        if isinstance(value, Const) and value.op in _AGGREGATES:
            pending += [operand.value for operand in value.operands]
        elif type(value) is not str or value in ("undef", "poison") or is_local(value):
            return False
    return True


def _is_below(value: Value, limit: int) -> bool:
    number = integer_value(value)
    return number is not None and 0 <= number < limit


def operands(flow: Flow, index: int) -> Sequence[Value] | None:
    """The values that make an instruction's result well defined if they are. None where it may be undefined anyway."""
    instruction, summary = flow.body.instructions[index], flow.summary
    _, _, form, args, _ = instruction
    if summary.may_poison(index):
        return None
    if site := summary.sites.get(index):
        return instruction.arguments if "nocreateundeforpoison" in site.attributes else None
    rules = meanings.of_form(form).facts
    if "shifts" in rules:
        by = args[1]
        amounts = [each.value for each in by.operands] if isinstance(by, Const) and by.op in _LANES else [by]
        return args if all(_is_below(each, form.types[0].scalar.size) for each in amounts) else None
    # A byte may hold a part of a pointer, which as anything else is poison.
    return args if "total" in rules and all(each.scalar.kind != "byte" for each in form.types) else None


NOUNDEF = NoUndef()
