"""`dereferenceable(N)`: a load of so many bytes cannot trap. Unlike in LLVM, it ends where the object may be freed."""

import re
from math import prod
from typing import TYPE_CHECKING, NamedTuple

from irls.analysis.attributes.fact import Fact, Root
from irls.analysis.attributes.shifts import Shift
from irls.analysis.memory.places import NULLS
from irls.ir.instructions import Attributes

if TYPE_CHECKING:
    from irls.analysis.attributes.known import Known

ENDLESS = 2**62
"""The size at a pointer that is never there to be loaded from. Every real size is less."""
_MOST_SCATTERED = 1024


class Bytes(NamedTuple):
    size: int = 0
    or_null: int = 0
    """The size unless the pointer is null."""
    lasting: int = 0
    """The size that nothing can free before the function returns: that of a global, or of a stack object."""
    scattered: int = 0
    """A bit for each further byte that is accessed with no `inbounds`, and counts once the gap before it is filled."""


class Dereferenceable(Fact):
    name, nothing, everything = "dereferenceable", Bytes(), Bytes(ENDLESS, ENDLESS, ENDLESS)

    def meet(self, one: Bytes, other: Bytes) -> Bytes:
        return Bytes._make([*map(min, one[:3], other[:3]), one.scattered & other.scattered])

    def join(self, one: Bytes, other: Bytes) -> Bytes:
        return Bytes._make([*map(max, one[:3], other[:3]), one.scattered | other.scattered])

    def coarse(self, level: Bytes) -> Bytes:
        return Bytes(*(1 << size.bit_length() >> 1 for size in level[:3]))

    def written(self, attributes: Attributes, null_is_address: bool) -> Bytes:
        return Bytes(*(_real(attributes.get(name)) for name in ("dereferenceable", "dereferenceable_or_null")))

    def made(self, root: Root) -> Bytes:
        flow, value, index, instruction, _ = root
        if size := _real(flow.summary.sizes.get(value)):
            return Bytes(size, size, size * (instruction is None or flow.summary.is_permanent(index)))
        if instruction and (site := flow.summary.sites.get(index)):
            stated = map(int, re.findall(r"\d+", site.attributes.get("allocsize", "")))
            slots = site.allocator.sizes if site.allocator else [each for each in stated if each < len(site.parameters)]
            factors = [flow.constants.of(instruction.args[slot], instruction.form.types[slot]) or 0 for slot in slots]
            return Bytes(or_null=_real(prod(factors)) if factors else 0)
        return Bytes(or_null=ENDLESS * (value in NULLS))

    def forward(self, base: "Known", shift: Shift) -> Bytes:
        level = base.dereferenceable
        if shift.is_zero or level.lasting == ENDLESS:
            return level
        if not shift.is_exact or shift.offset < 0:
            return Bytes()
        size, _, lasting = (max(each - shift.offset, 0) if each < ENDLESS else each for each in level[:3])
        return Bytes(size, size, lasting)

    def backward(self, demand: "Known", shift: Shift) -> Bytes:
        level = demand.dereferenceable
        if shift.is_zero:
            return level
        end = shift.offset + level.size
        if not shift.is_exact or not level.size or end <= 0:
            return Bytes()
        # `inbounds` puts the base and the access in one object, and the bytes between them with it.
        if shift.inbounds or shift.offset < 0:
            return Bytes(_real(end))
        return Bytes(scattered=(1 << end) - (1 << shift.offset) if end <= _MOST_SCATTERED else 0)

    def implied(self, known: "Known") -> Bytes:
        size, or_null, lasting, scattered = known.dereferenceable
        size = max(size, or_null * known.nonnull)
        run = scattered >> min(size, _MOST_SCATTERED)
        size += (run ^ run + 1).bit_length() - 1
        return Bytes(size, max(size, or_null), lasting, scattered)

    def after_free(self, level: Bytes) -> Bytes:
        return Bytes(level.lasting, ENDLESS if level.or_null == ENDLESS else level.lasting, level.lasting)

    def claim(self, known: "Known", null_is_address: bool) -> int:
        # The attribute also says `noundef`, and `nonnull` wherever null is no address.
        return _real(known.dereferenceable.size) if known.noundef and (known.nonnull or null_is_address) else 0

    def spell(self, claim: int) -> str:
        return f"dereferenceable({claim})"


def _real(size: int | None) -> int:
    return size if size and size < ENDLESS else 0


DEREFERENCEABLE = Dereferenceable()
