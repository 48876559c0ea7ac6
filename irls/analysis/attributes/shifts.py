"""How a value comes from its root: the offset that `memory/places.py` gives, and what the flags on the way promise.

A value that is no pointer has a root too, where it is loaded from a private slot that can only hold a copy.
"""

from collections.abc import Collection
from typing import NamedTuple

from irls.analysis.control.flow import Flow
from irls.analysis.memory.places import low_bit
from irls.ir.types import Type
from irls.ir.values import Const, Value, integer_value

NEVER = 2**64
_OFFSET_FLAGS = frozenset({"inbounds", "nusw", "nuw"})


class Shift(NamedTuple):
    """`offset`, plus an unknown multiple of `stride`. Each flag speaks of all the steps."""

    offset: int = 0
    stride: int = 0
    is_offset: bool = True
    """False after a cast to another address space, or whatever else keeps nothing but alignment."""
    inbounds: bool = True
    avoids_null: bool = True
    """Whether it is null only if the root is."""
    leaves_null: bool = False
    """Whether it is not null even if the root is."""
    defined_within: int = 0
    """No step gives poison if the root has so many bytes."""
    null_is_address: bool = False

    @property
    def step(self) -> int:
        return low_bit(self.offset | self.stride)

    @property
    def is_exact(self) -> bool:
        return self.is_offset and not self.stride

    @property
    def is_zero(self) -> bool:
        return self.is_exact and not self.offset


SAME = Shift()
_LOST = Shift(0, 1, False, False, False, False, NEVER)


class Derived(NamedTuple):
    root: Value
    shift: Shift = SAME
    indices: tuple[Value, ...] = ()
    """The variable indices on the way, where the value is well defined if they and the root are."""


class Shifts:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._summary, self._places = flow, flow.summary, flow.summary.places
        self._known: dict[Value, Derived] = {}

    def root(self, value: Value) -> Value:
        root = self._places.place(value).root
        return self.of(value).root if root in self._places.copies else root

    def of(self, value: Value) -> Derived:
        known, chain = self._known, []
        while value not in known:
            if (base := self._base(value)) is None:
                known[value] = Derived(value)
            else:
                chain.append(value)
                value = base
        found = known[value]
        for value in reversed(chain):
            found = known[value] = self._step(value, found)
        return found

    def _base(self, value: Value) -> Value | None:
        places, body = self._places, self._summary.body
        if type(value) is str and value in places.copies:
            # Code that nothing leads to may store a load's own result before it.
            return places.copies[value] if body.cfg.dominators.reaches(body.block_of[body.defs[value]]) else None
        if places.place(value).root == value:
            return None
        if isinstance(value, Const):
            return value.operands[0].value
        index = body.defs[str(value)]
        site = self._summary.sites.get(index)
        return body.instructions[index].args[site.returned or 0 if site else 0]

    def _step(self, value: Value, base: Derived) -> Derived:
        flags: Collection[str]
        if isinstance(value, Const):
            op, flags = value.op, value.words
            types, args = zip(*value.operands, strict=True)
        else:
            index = self._summary.body.defs[str(value)]
            op, _, form, args, _ = self._summary.body.instructions[index]
            flags, types = form.flags, form.types
            if op == "load" and self.may_be_unset(index):
                return Derived(base.root, _LOST)
            if op == "load" or form.call:
                poisons = self._summary.may_poison(index)
                return base._replace(shift=base.shift._replace(defined_within=NEVER)) if poisons else base
        if op == "bitcast":
            return base
        if op == "getelementptr" and _OFFSET_FLAGS.issuperset(flags) and all(each.kind != "vector" for each in types):
            return self._offset(value, base, flags, types, args)
        _, offset, stride, _ = self._places.place(value)
        return Derived(base.root, _LOST._replace(offset=offset, stride=stride | base.shift.stride))

    def _offset(
        self, value: Value, base: Derived, flags: Collection[str], types: tuple[Type, ...], args: tuple[Value, ...]
    ) -> Derived:
        numbers = [integer_value(index, type_.size) for index, type_ in zip(args[1:], types[1:], strict=True)]
        if all(number == 0 for number in numbers):
            return base
        root, before, indices = base
        _, offset, stride, signed = self._places.place(value)
        null_is_address, inbounds = self._summary.null_is_address_in(types[0]), "inbounds" in flags
        avoids_null = "nuw" in flags or (inbounds and not null_is_address)
        within = before.defined_within
        if flags:
            # With no step back, every sum on the way lies within the bytes that the last one does.
            rises = not stride and not signed and before.offset >= 0 and all(0 <= (n or 0) < 2**31 for n in numbers)
            within = max(within, offset, 1) if rises and self._summary.has_offsets else NEVER
        if within < NEVER:
            indices += tuple([index for index, number in zip(args[1:], numbers, strict=True) if number is None])
        shift = Shift(
            offset,
            stride | before.stride * (not before.is_offset),
            before.is_offset,
            before.inbounds and inbounds,
            before.avoids_null and avoids_null,
            avoids_null and (before.leaves_null or (before.is_offset and offset != before.offset)),
            within,
            null_is_address,
        )
        return Derived(root, shift, indices)

    def may_be_unset(self, load: int) -> bool:
        """Whether a load from a private slot may be undefined: nothing was stored since its life began, or it ended."""
        summary, body = self._summary, self._summary.body
        root, stores = self._places.place(body.instructions[load].args[0]).root, self._places.slots[load].stores
        alloca, resets = body.defs[str(root)], summary.markers.get(root, [])
        if summary.restores and not summary.is_permanent(alloca):
            resets = resets + summary.restores
        if not resets and any(body.instruction_dominates(store, load) for store in stores):
            return False
        return self._flow.order.between(stores, sorted([alloca, *resets]), load) is not None
