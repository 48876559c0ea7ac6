"""`align`: the largest power of two that divides the address. Null and poison have every alignment."""

from typing import TYPE_CHECKING

from irls.analysis.attributes.fact import Fact, Root
from irls.analysis.attributes.shifts import Shift
from irls.analysis.memory.places import NULLS, low_bit
from irls.analysis.solve.facts import MAX_ALIGN
from irls.ir.instructions import Attributes
from irls.ir.values import Const, integer_value

if TYPE_CHECKING:
    from irls.analysis.attributes.known import Known


class Align(Fact):
    name, nothing, everything = "align", 1, MAX_ALIGN

    def written(self, attributes: Attributes, null_is_address: bool) -> int:
        return int(attributes.get("align", 1))

    def made(self, root: Root) -> int:
        flow, value, index, instruction, _ = root
        if isinstance(value, Const) and value.op == "inttoptr":
            return low_bit(integer_value(value.operands[0].value) or 1)
        if instruction and (site := flow.summary.sites.get(index)):
            _, _, form, args, _ = instruction
            if site.intrinsic == "ptrmask":
                mask = flow.constants.of(args[1], form.types[1])
                return 1 if mask is None else low_bit(mask | 1 << form.types[1].size)
            if site.allocator and (slot := site.allocator.align) is not None:
                asked = flow.constants.of(args[slot], form.types[slot]) or 1
                return low_bit(asked) if asked & (asked - 1) == 0 else 1
        return MAX_ALIGN if value in NULLS else flow.summary.surely_aligned(value)

    def forward(self, base: "Known", shift: Shift) -> int:
        return min(base.align, shift.step)

    def backward(self, demand: "Known", shift: Shift) -> int:
        return min(demand.align, shift.step)

    def spell(self, claim: int) -> str:
        return f"align {claim}"


ALIGN = Align()
