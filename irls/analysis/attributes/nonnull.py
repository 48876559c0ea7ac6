"""`nonnull`. Outside address space 0, and under `null_pointer_is_valid`, an object may lie at null, so there neither
an object nor an access proves it.
"""

from typing import TYPE_CHECKING

from irls.analysis.attributes.fact import Fact, Root
from irls.analysis.attributes.shifts import Shift
from irls.ir.instructions import Attributes
from irls.ir.values import Const, integer_value

if TYPE_CHECKING:
    from irls.analysis.attributes.known import Known


class NonNull(Fact):
    name = "nonnull"

    def written(self, attributes: Attributes, null_is_address: bool) -> bool:
        return "nonnull" in attributes or (bool(attributes.get("dereferenceable")) and not null_is_address)

    def made(self, root: Root) -> bool:
        summary, value = root.flow.summary, root.value
        if isinstance(value, Const) and value.op == "inttoptr":
            # Only the bits of the address count, and the cast may cut off the rest.
            number = integer_value(value.operands[0].value, value.operands[0].type.size or None) or 0
            return not root.null_is_address and number % 2**summary.address_bits != 0
        return value in summary.sizes and not root.null_is_address

    def forward(self, base: "Known", shift: Shift) -> bool:
        inside = shift.is_exact and 0 <= shift.offset < base.dereferenceable.size and not shift.null_is_address
        return shift.leaves_null or (base.nonnull and (shift.avoids_null or inside))

    def backward(self, demand: "Known", shift: Shift) -> bool:
        # Only null is in bounds of null. Without `inbounds`, null plus an offset may be any address.
        inside = shift.inbounds or (shift.is_exact and 0 <= -shift.offset < demand.dereferenceable.size)
        return demand.nonnull and (shift.is_zero or (inside and not shift.null_is_address))


NONNULL = NonNull()
