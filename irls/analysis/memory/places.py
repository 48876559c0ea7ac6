"""What the text alone shows of each pointer: a root, which the model gives objects, and an offset from it.

A private slot is an alloca, or a field of one, that is only ever loaded and stored, and always whole. A load from it
is a merge of what was stored, or plainly a copy where one store dominates it. That makes unoptimised code readable.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import chain
from typing import NamedTuple

from irls.analysis.solve.facts import MAX_ALIGN
from irls.analysis.solve.sites import Site
from irls.ir.body import Body
from irls.ir.instructions import Instruction, accessed_type
from irls.ir.scope import Lookup
from irls.ir.types import I1, Type
from irls.ir.values import Const, Value, integer_value

_MOST_INSERTIONS, _MOST_CHOICES = 16, 6
NULLS = ("null", "zeroinitializer")
NO_OBJECT = (*NULLS, "undef", "poison")
_FLAT = ("amdgcn", "nvptx")
_PROMISES = frozenset({"align", "nonnull", "dereferenceable"})
_SHIFTS = ("getelementptr", "bitcast", "addrspacecast")


class Place(NamedTuple):
    """`root + offset`, plus an unknown multiple of `stride` where that is not 0. `stride` is a power of two."""

    root: Value
    offset: int = 0
    stride: int = 0
    signed: bool = False
    """Whether the multiple may be negative, or the sum may wrap or leave its object."""

    @property
    def step(self) -> int:
        """The largest power of two that divides the distance from the root."""
        return low_bit(self.offset | self.stride)

    @property
    def is_root(self) -> bool:
        return not self.offset and not self.stride

    @property
    def is_anchored(self) -> bool:
        """Whether the same root is the same address wherever it stands. Each address space has its own `null`."""
        return self.root not in NO_OBJECT


class Slot(NamedTuple):
    """Each load reads exactly what some store wrote."""

    stores: list[int]
    loads: list[int]
    resets: list[int]
    """The alloca, and the markers that start its life. Each leaves `undef` in it."""

    @property
    def first(self) -> int:
        """An access that stands for the slot."""
        return (self.stores or self.loads)[0]


def low_bit(number: int) -> int:
    return min(number & -number, MAX_ALIGN) or MAX_ALIGN


class _ByValue(dict[Value, Place]):
    def __missing__(self, root: Value) -> Place:
        place = self[root] = Place(root)
        return place


class Places:
    def __init__(
        self, scope: Lookup, body: Body, sites: Mapping[int, Site], constants: Iterable[Const], forward: bool
    ) -> None:
        """`forward` must be false where a longjmp can make a slot hold an earlier run's value."""
        self.body = body
        self._places = _ByValue()
        self.place: Callable[[Value], Place] = self._places.__getitem__
        self.slots: dict[int, Slot] = {}
        """For each load and store of a private slot."""
        self.copies: dict[str, Value] = {}
        """Loads from a slot that can only give this value."""
        self._sites, self._wrap = sites, scope.layout.wrap
        self._picked: dict[Value, tuple[Value, list[int]]] = {}
        """For a GEP whose one variable index has only a few values, its root and the offsets that they give."""
        for constant in constants:
            self._place_constant(scope, constant)
        instructions, names = body.instructions, body.names
        order = list(chain.from_iterable(range(*body.blocks[block][1:3]) for block in body.cfg.order))
        allocas = []
        for index in order:
            if (op := instructions[index].op) == "alloca":
                allocas.append(names[index] or "")
            elif op in _SHIFTS:
                _, _, form, args, _ = instructions[index]
                if form.types[0].scalar.kind == "ptr":
                    place = self._shift(scope, op, form.type, form.types, args, form.flags)
                    self._places[names[index] or ""] = place
                    if place.stride and op == "getelementptr":
                        self._pick(scope, index, place)
        for alloca in allocas:
            self._find_slots(scope, alloca, forward)
        # A result that promises something of its own stays a root.
        pointers = (
            (i, site) for i, site in sites.items() if site.traits.result == "ptr" and _PROMISES.isdisjoint(site.result)
        )
        returned = {index: slot for index, site in pointers if (slot := site.returned) is not None}
        if self.copies or returned:
            self._follow_copies(order, returned)

    def defining(self, value: Value) -> tuple[int, Instruction] | None:
        index = self.body.defs.get(value) if type(value) is str else None
        return None if index is None else (index, self.body.instructions[index])

    def is_alloca(self, value: Value) -> bool:
        found = self.defining(value)
        return found is not None and found[1].op == "alloca"

    def _place_constant(self, scope: Lookup, constant: Const) -> None:
        if constant.op in _SHIFTS and constant.operands and constant not in self._places:
            types, values = zip(*constant.operands, strict=True)
            if isinstance(values[0], Const):
                self._place_constant(scope, values[0])
            self._places[constant] = self._shift(scope, constant.op, constant.type, types, values, constant.words)

    def _shift(
        self,
        scope: Lookup,
        op: str,
        source: Type | None,
        types: tuple[Type, ...],
        args: tuple[Value, ...],
        flags: Collection[str],
    ) -> Place:
        base, space = self.place(args[0]), types[0].scalar.size
        # GPUs map the stack into the flat address space as one aligned block.
        if op == "addrspacecast" and source and self.is_alloca(base.root) and scope.triple.startswith(_FLAT):
            return base._replace(offset=self._wrap(base.offset, source.scalar.size))
        if op == "bitcast":
            return base
        offset = scope.gep_offset(source, types[1:], args[1:], space) if op == "getelementptr" and source else None
        if any(type_.kind == "vector" for type_ in types):
            return Place(base.root, 0, 1, True)
        if offset is None:
            scalable = scope.extent(source) if op == "getelementptr" and source and len(args) == 2 else None
            return Place(base.root, base.offset, low_bit(base.stride | (scalable.stride if scalable else 1)), True)
        if not (offset.constant or offset.variable or offset.wraps):
            return base
        stride, unsigned = base.stride, "nuw" in flags
        signed = base.signed or offset.wraps or "inbounds" not in flags
        for slot, size in offset.variable:
            stride |= low_bit(size * self._factor(args[slot + 1]))
            signed = signed or not (unsigned or self._is_widened(args[slot + 1], types[slot + 1], scope, space))
        return Place(base.root, self._wrap(base.offset + offset.constant, space), stride & -stride, signed)

    def _pick(self, scope: Lookup, gep: int, place: Place) -> None:
        _, _, form, args, _ = self.body.instructions[gep]
        numbers = next(filter(None, map(self._few_values, args[1:])), None)
        if numbers and form.type and not self.place(args[0]).stride and form.result and form.result.kind == "ptr":
            offset = scope.gep_offset(form.type, form.types[1:], args[1:], form.result.size)
            if offset and len(offset.variable) == 1 and not offset.wraps:
                offsets = [place.offset + number * offset.variable[0][1] for number in numbers]
                self._picked[self.body.names[gep] or ""] = place.root, offsets

    def _few_values(self, index: Value) -> list[int] | None:
        """All that an index can be, where those are small constants that it selects from."""
        if (found := self.defining(index)) is None:
            return None
        op, _, form, args, _ = found[1]
        if op not in ("select", "phi") or form.result is None or form.result.kind != "int":
            return [0, 1] if op == "zext" and form.types[0] is I1 else None
        numbers = [integer_value(each, form.result.size) for each in (args[1:] if op == "select" else args[::2])]
        small = [number for number in numbers if number is not None and 0 <= number < 2**16]
        return small if len(small) == len(numbers) else None

    def choices(self, address: Value) -> list[Place]:
        """Where a select or a phi chooses between a few fields, each of them. Else empty."""
        place = self.place(address)
        found = self.defining(place.root) if not place.stride else None
        if found is None or found[1].op not in ("select", "phi"):
            return self._picks(address) if address in self._picked else []
        op, _, _, args, _ = found[1]
        chosen = {each: None for value in (args[1:] if op == "select" else args[::2]) for each in self._picks(value)}
        if len(chosen) > _MOST_CHOICES or any(each.root == place.root or each.stride for each in chosen):
            return []
        shifted = [Place(each.root, each.offset + place.offset, 0, each.signed or place.signed) for each in chosen]
        return shifted if len({each.offset for each in chosen}) > 1 else []

    def _picks(self, pointer: Value) -> list[Place]:
        place, (root, offsets) = self.place(pointer), self._picked.get(pointer, (None, []))
        return [Place(place.root, each, 0, place.signed) for each in offsets] if root == place.root else [place]

    def _is_widened(self, index: Value, type_: Type, scope: Lookup, space: int) -> bool:
        """Then it is not negative."""
        found = self.defining(index)
        return found is not None and found[1].op == "zext" and type_.size <= scope.layout.pointer(space)[2]

    def _factor(self, index: Value) -> int:
        """A power of two that divides an index."""
        found = self.defining(index)
        if found and found[1].op in ("sext", "zext"):
            found = self.defining(found[1].args[0])
        if found is None or found[1].op not in ("shl", "mul", "and"):
            return 1
        op, _, form, args, _ = found[1]
        by = integer_value(args[1], form.types[0].scalar.size)
        return 1 if by is None else 1 << min(max(by, 0), 32) if op == "shl" else low_bit(by)

    def _accesses(self, alloca: str) -> tuple[list[tuple[int, Place]], list[int]]:
        """Its loads and stores, unless anything else can reach the contents, and the markers that start its life."""
        found, starts, pending, body = [], [], [alloca], self.body
        while pending:
            name = pending.pop()
            for index, slot in body.users.get(name, ()):
                op, _, form, _, _ = body.instructions[index]
                if op == "load" or (op == "store" and slot):
                    if form.flags or form.types[slot].kind != "ptr":
                        return [], []
                    found.append((index, self.place(name)))
                elif op in _SHIFTS and self.place(body.names[index] or "").root == alloca:
                    pending.append(body.names[index] or "")
                elif index not in self._sites or not self._sites[index].intrinsic.startswith("lifetime."):
                    return [], []
                elif self._sites[index].intrinsic == "lifetime.start":
                    starts.append(index)
        return sorted(found, key=lambda access: access[0]), starts

    def _find_slots(self, scope: Lookup, alloca: str, forward: bool) -> None:
        (accesses, starts), instructions = self._accesses(alloca), self.body.instructions
        if not accesses:
            return
        fields: dict[tuple[int, Type], list[int]] = {}
        for index, place in accesses:
            fields.setdefault((place.offset, accessed_type(instructions[index].form)), []).append(index)
        whole, end = not any(place.stride for _, place in accesses), 0
        for offset, type_ in sorted(fields, key=lambda field: field[0]):
            extent = scope.extent(type_)
            whole = whole and offset >= end and extent is not None and not extent.scalable
            end = offset + (extent.size if extent else 0)
        for members in fields.values() if whole else ():
            stores, loads = ([i for i in members if instructions[i].op == op] for op in ("store", "load"))
            slot = Slot(stores, loads, [self.body.defs[alloca], *starts])
            self.slots.update(dict.fromkeys(members, slot))
            if forward:
                self._forward(slot, members, starts)

    def _forward(self, slot: Slot, members: list[int], starts: list[int]) -> None:
        """Each of `starts` leaves `undef` in the slot, which need not be what was stored."""
        body, last = self.body, None
        lasts = len(slot.stores) == 1 and all(body.instruction_dominates(start, slot.stores[0]) for start in starts)
        for index in sorted(members + starts):
            if (op := body.instructions[index].op) != "load":
                last = index if op == "store" else None
            elif last is not None and body.block_of[last] == body.block_of[index]:
                self.copies[body.names[index] or ""] = body.instructions[last].args[0]
            elif lasts and body.instruction_dominates(slot.stores[0], index):
                self.copies[body.names[index] or ""] = body.instructions[slot.stores[0]].args[0]

    def _follow_copies(self, order: list[int], returned: Mapping[int, int]) -> None:
        """In dominance order, so that each source is final before it is read."""
        places, body = self._places, self.body
        for index in order:
            name, (_, _, form, args, _) = body.names[index], body.instructions[index]
            if name is None or form.result is None or form.result.scalar.kind != "ptr":
                continue
            if name in self.copies or index in returned:
                places[name] = self.place(self.copies[name] if name in self.copies else args[returned[index]])
            elif (own := places.get(name)) and (base := places.get(own.root)):
                stride = own.stride | base.stride
                offset = self._wrap(base.offset + own.offset, form.result.scalar.size)
                places[name] = Place(base.root, offset, stride & -stride, own.signed or base.signed)

    def member(self, extraction: Instruction) -> Value:
        """What an `insertvalue` put where this `extractvalue` reads, or else the aggregate that holds it."""
        whole, wanted = extraction.args[0], extraction.form.indices
        for _ in range(_MOST_INSERTIONS):
            if not wanted or (found := self.defining(whole)) is None or found[1].op != "insertvalue":
                break
            _, _, form, (rest, inserted), _ = found[1]
            if all(mine == theirs for mine, theirs in zip(wanted, form.indices, strict=False)):
                return inserted if len(form.indices) <= len(wanted) else whole
            whole = rest
        return whole
